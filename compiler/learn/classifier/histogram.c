// What the proposers share: samples of rows, and histograms of them.
#include "compiler/learn/classifier/propose.h"

#include "compiler/learn/classifier/numeric.h"

#include <string.h>

void sample_start(RowSample *sample, Pool *pool, const Dataset *data) {
    *sample = (RowSample){POOL_NEW(pool, uint64_t, data->words),
                          POOL_NEW(pool, uint32_t, padded_rows(data)),
                          POOL_NEW(pool, uint32_t, padded_rows(data)), 1};
}

void proposer_start(Proposer *proposer, Pool *pool, const Dataset *data) {
    *proposer = (Proposer){.data = data,
                           .rows = POOL_NEW(pool, uint32_t, padded_rows(data)),
                           .amounts = POOL_NEW(pool, Sums, padded_rows(data)),
                           .covered.slots = POOL_NEW(pool, Sums, data->slot_count),
                           .widened.slots = POOL_NEW(pool, Sums, data->slot_count),
                           .gains = POOL_NEW(pool, float, padded_rows(data)),
                           .cover = POOL_NEW(pool, uint64_t, data->words),
                           .spare = POOL_NEW(pool, uint64_t, data->words),
                           .by_level = POOL_NEW(pool, double, data->row_count + 1),
                           .conjuncts = POOL_NEW(pool, Conjunct, MOST_CONJUNCTS + 1)};
    sample_start(&proposer->sample, pool, data);
    for (uint32_t i = 0; i < MAX_PREDICATES; i++)
        proposer->misses[i] = POOL_NEW(pool, uint64_t, data->words);
}

void sample_rows(const Dataset *data, RowSample *sample, const float *values, const float *spreads,
                 double total, double resolution, uint32_t salt) {
    const double grain = fmin(resolution * GRAIN, total / FEWEST_SAMPLED);
    // No row counts for more than its spread and the grain, so no sum passes 2^31.
    sample->unit = (total + grain * data->row_count + 1e-9) * 0x1p-30;
    KERNEL_PICK(data->kernel, draw_sample)
    (sample, values, spreads, (float)grain, salt * 0x632BE5ABU, data->words);
}

static uint32_t list_rows(Proposer *proposer, const RowSample *sample, const uint64_t *rows,
                          Sums *total) {
    uint32_t count = 0;
    Sums sum = 0;
    for (size_t word = 0; word < proposer->data->words; word++)
        for (uint64_t bits = rows[word] & sample->rows[word]; bits; bits &= bits - 1) {
            const uint32_t row = (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(bits);
            proposer->rows[count] = row;
            sum += proposer->amounts[count++] = sample->pros[row] | (Sums)sample->cons[row] << 32;
        }
    *total += sum;
    return count;
}

// Several features at a time, so that rows in the same bin do not wait for each other.
static inline __attribute__((always_inline)) void add_rows(const Proposer *proposer, Sums *slots,
                                                           const uint32_t *features, uint32_t width,
                                                           uint32_t count) {
    const uint16_t *bins[4];
    Sums *sums[4];
    for (uint32_t i = 0; i < width; i++) {
        const Feature *feature = &proposer->data->features.items[features[i]];
        bins[i] = feature->bins;
        sums[i] = slots + feature->first_slot;
    }
    const uint32_t *rows = proposer->rows;
    const Sums *amounts = proposer->amounts;
    for (uint32_t at = 0; at < count; at++) {
        const uint32_t row = rows[at];
        const Sums amount = amounts[at];
        for (uint32_t i = 0; i < width; i++)
            sums[i][bins[i][row]] += amount;
    }
}

void fill_histogram(Proposer *proposer, Histogram *histogram, const Histogram *start,
                    const RowSample *sample, const uint64_t *rows) {
    const IndexList *features = proposer->features;
    LIST_FOR_EACH (const uint32_t, index, features) {
        const Feature *feature = &proposer->data->features.items[*index];
        const size_t size = feature->bin_count * sizeof(Sums);
        if (start)
            memcpy(histogram->slots + feature->first_slot, start->slots + feature->first_slot,
                   size);
        else
            memset(histogram->slots + feature->first_slot, 0, size);
    }
    histogram->total = start ? start->total : 0;
    const uint32_t count = list_rows(proposer, sample, rows, &histogram->total);
    uint32_t done = 0;
    for (; done + 4 <= features->count; done += 4)
        add_rows(proposer, histogram->slots, features->items + done, 4, count);
    for (; done + 2 <= features->count; done += 2)
        add_rows(proposer, histogram->slots, features->items + done, 2, count);
    if (done < features->count)
        add_rows(proposer, histogram->slots, features->items + done, 1, count);
}

Choice best_predicate(const Proposer *proposer, const Histogram *histogram, const Query *query) {
    Choice best = {.merit = -INFINITY};
    LIST_FOR_EACH (const uint32_t, feature, proposer->features)
        scan_feature(proposer->data, histogram, query, *feature, &best);
    return best;
}
