#include "compiler/learn/classifier/propose/histogram.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"

#include <string.h>

enum { BATCH_ROWS = 512, COLUMN_GROUP = 4 };

void sample_start(RowSample *sample, Pool *pool, const Dataset *data) {
    *sample = (RowSample){POOL_NEW(pool, uint64_t, data->words),
                          POOL_NEW(pool, uint32_t, padded_rows(data)),
                          POOL_NEW(pool, uint32_t, padded_rows(data)), 1};
}

void histogram_start(Histogram *histogram, Pool *pool, const Dataset *data) {
    *histogram = (Histogram){.slots = POOL_NEW(pool, Sums, data->slot_count + SPARE_SLOTS),
                             .rows = POOL_NEW(pool, uint64_t, block_words(data->row_count))};
}

void filler_start(Filler *filler, Pool *pool, const Dataset *data) {
    *filler = (Filler){data, POOL_NEW(pool, uint64_t, block_words(data->row_count)),
                       POOL_NEW(pool, uint32_t, data->row_count + LIST_SLACK)};
}

void sample_rows(const Dataset *data, RowSample *sample, const float *values, const float *spreads,
                 double total, double resolution, uint32_t salt) {
    const double grain = fmin(resolution * GRAIN, total / FEWEST_SAMPLED);
    // No row counts for more than its spread and the grain, so no sum passes 2^31.
    sample->unit = (total + grain * data->row_count + 1e-9) * 0x1p-30;
    RUN_KERNEL(data, draw_sample, sample, values, spreads, (float)grain, salt * 0x632BE5ABU,
               data->words);
}

void histogram_reset(Histogram *histogram, const RowSample *sample, const IndexList *features) {
    histogram->sample = sample;
    histogram->features = features;
    histogram->empty = true;
}

// The slots of the features that are neighbours, from the one `at` which it then leaves behind.
static void next_run(const Dataset *data, const IndexList *features, uint32_t *at, size_t *first,
                     size_t *end) {
    *first = data->features.items[features->items[*at]].first_slot;
    if (features->count == data->features.count)
        *at = features->count - 1;
    const Feature *last = &data->features.items[features->items[(*at)++]];
    *end = last->first_slot + last->bin_count;
}

static void add_by_row(const Dataset *data, Sums *restrict slots, const uint32_t *rows,
                       const Sums *amounts, uint32_t count) {
    const RowSlots by_row = data->by_row;
    uint32_t starts[BATCH_ROWS], ends[BATCH_ROWS];
    for (uint32_t i = 0; i < count; i++) {
        starts[i] = by_row.starts[rows[i]];
        ends[i] = by_row.starts[rows[i] + 1];
        __builtin_prefetch(by_row.groups + starts[i]);
        __builtin_prefetch((const char *)(by_row.groups + ends[i]) - 1);
    }
    for (uint32_t i = 0; i < count; i++) {
        const Sums amount = amounts[i];
        for (size_t group = starts[i]; group < ends[i]; group++)
            for (size_t j = 0; j < SLOT_GROUP; j++)
                slots[by_row.groups[group][j]] += amount;
    }
}

static void infer_usual_bins(const Dataset *data, Histogram *histogram) {
    LIST_FOR_EACH (const uint32_t, index, histogram->features) {
        const Feature *feature = &data->features.items[*index];
        if (feature->usual_bin == NO_INDEX)
            continue;
        Sums *bins = histogram->slots + feature->first_slot, sum = 0;
        for (size_t bin = 0; bin < feature->bin_count; bin++)
            sum += bins[bin];
        bins[feature->usual_bin] += histogram->total - sum;
    }
}

// Several features at a time, so that rows in the same bin do not wait for each other.
static inline __attribute__((always_inline)) void add_columns(const Dataset *data, Sums *slots,
                                                              const uint32_t *features,
                                                              uint32_t width, const uint32_t *rows,
                                                              const Sums *amounts, uint32_t count) {
    const uint16_t *bins[COLUMN_GROUP];
    Sums *sums[COLUMN_GROUP];
    for (uint32_t i = 0; i < width; i++) {
        const Feature *feature = &data->features.items[features[i]];
        bins[i] = feature->bins;
        sums[i] = slots + feature->first_slot;
    }
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t row = rows[at];
        const Sums amount = amounts[at];
        for (uint32_t i = 0; i < width; i++)
            sums[i][bins[i][row]] += amount;
    }
}

static void add_by_column(const Dataset *data, Histogram *histogram, const uint32_t *rows,
                          const Sums *amounts, uint32_t count) {
    const IndexList *features = histogram->features;
    uint32_t done = 0;
    for (; done + COLUMN_GROUP <= features->count; done += COLUMN_GROUP)
        add_columns(data, histogram->slots, features->items + done, COLUMN_GROUP, rows, amounts,
                    count);
    for (; done < features->count; done++)
        add_columns(data, histogram->slots, features->items + done, 1, rows, amounts, count);
}

// Going by row fills every feature, so columns are faster when few are wanted.
static bool goes_by_row(const Dataset *data, const IndexList *features) {
    return data->by_row.groups && (uint64_t)data->by_row.starts[data->row_count] * SLOT_GROUP <=
                                      UINT64_C(2) * data->row_count * features->count;
}

// Each listed row is added if the histogram now holds it, and otherwise taken away.
static void change_rows(const Dataset *data, Histogram *histogram, const uint32_t *rows,
                        uint32_t count) {
    const RowSample *sample = histogram->sample;
    const bool by_row = goes_by_row(data, histogram->features);
    Sums amounts[BATCH_ROWS], total = histogram->total;
    for (uint32_t first = 0; first < count; first += BATCH_ROWS) {
        const uint32_t *batch = rows + first, size = smaller(count - first, BATCH_ROWS);
        for (uint32_t i = 0; i < size; i++) {
            const Sums amount = sample->pros[batch[i]] | (Sums)sample->cons[batch[i]] << 32;
            const Sums gone = (Sums)bits_has(histogram->rows, batch[i]) - 1;
            total += amounts[i] = (amount ^ gone) - gone;
        }
        if (by_row)
            add_by_row(data, histogram->slots, batch, amounts, size);
        else
            add_by_column(data, histogram, batch, amounts, size);
    }
    histogram->total = total;
    if (by_row)
        infer_usual_bins(data, histogram);
}

void histogram_fill(Histogram *histogram, const Filler *filler, const uint64_t *rows) {
    const Dataset *data = filler->data;
    const int64_t saved = RUN_KERNEL(data, replace_rows, histogram->rows, filler->changes, rows,
                                     histogram->sample->rows, data->words);
    const bool afresh = histogram->empty || saved <= 0;
    size_t first, end;
    for (uint32_t at = 0; afresh && at < histogram->features->count;) {
        next_run(data, histogram->features, &at, &first, &end);
        memset(histogram->slots + first, 0, (end - first) * sizeof(Sums));
    }
    histogram->total = afresh ? 0 : histogram->total;
    histogram->empty = false;
    const uint32_t count = RUN_KERNEL(data, list_rows, filler->rows,
                                      afresh ? histogram->rows : filler->changes, data->words);
    change_rows(data, histogram, filler->rows, count);
}

void histogram_add(Histogram *sum, const Dataset *data, const Histogram *a, const Histogram *b) {
    histogram_reset(sum, a->sample, a->features);
    sum->total = a->total + b->total;
    size_t first, end;
    for (uint32_t at = 0; at < a->features->count;) {
        next_run(data, a->features, &at, &first, &end);
        for (size_t slot = first; slot < end; slot++)
            sum->slots[slot] = a->slots[slot] + b->slots[slot];
    }
}
