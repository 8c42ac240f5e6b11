#include "compiler/learn/classifier/scan.h"

#include "compiler/learn/classifier/numeric.h"
#include "support/bits.h"

#include <string.h>

enum { LOOKAHEAD = 12 }; // rows; a sample is too scattered for the processor to foresee

// One feature's part of a histogram.
typedef struct View {
    const Query *query;
    uint32_t index;
    const Feature *feature;
    const Sums *amounts;
    const Sums *rows; // NULL without a floor
    Sums known;       // the amounts outside the unknown bin
} View;

static void bars_start(Bars *bars, const Bars *base, const Panel *panel) {
    const size_t bytes = offsetof(Bars, slots) + (panel->slot_count + ENTRY_GROUP) * sizeof(Sums);
    if (base)
        memcpy(bars, base, bytes);
    else
        memset(bars, 0, bytes);
}

static inline void slots_add(Sums *slots, const Panel *panel, uint32_t row, Sums sums) {
    const uint16_t *end = panel->entries + panel->starts[row + 1];
    for (const uint16_t *entry = panel->entries + panel->starts[row]; entry < end;
         entry += ENTRY_GROUP)
        for (int i = 0; i < ENTRY_GROUP; i++)
            slots[entry[i]] += sums;
}

void histogram_fill(Histogram *histogram, const Histogram *base, const Query *query,
                    const Panel *panel, const Sample *sample) {
    bars_start(&histogram->amounts, base ? &base->amounts : NULL, panel);
    Sums total = 0;
    for (uint32_t i = 0; i < sample->count; i++) {
        if (i + 2 * LOOKAHEAD < sample->count) {
            __builtin_prefetch(panel->starts + sample->rows[i + 2 * LOOKAHEAD]);
            __builtin_prefetch(panel->entries + panel->starts[sample->rows[i + LOOKAHEAD]]);
        }
        const Sums sums = sums_of(sample->amounts[i]);
        slots_add(histogram->amounts.slots, panel, sample->rows[i], sums);
        total += sums;
    }
    histogram->amounts.total += total;
    if (!floor_is_set(query->floor))
        return;
    bars_start(&histogram->rows, base ? &base->rows : NULL, panel);
    for (uint32_t i = 0; i < sample->count; i++) {
        const Sums sums = sums_of(class_has(query->class, sample->rows[i]) ? 1 : -1);
        slots_add(histogram->rows.slots, panel, sample->rows[i], sums);
        histogram->rows.total += sums;
    }
}

// A feature's bars, with the usual bin, which the panel leaves out, made up from the total.
static const Sums *bars_of(Bars *bars, const Feature *feature) {
    Sums *slots = bars->slots + feature->first_slot, seen = 0;
    for (uint32_t bin = 0; bin < feature->bin_count; bin++)
        seen += slots[bin];
    slots[feature->usual_bin] += bars->total - seen;
    return slots;
}

double query_score(const Query *query, Sums sums) {
    if (query->of_gains)
        return (double)sums_net(sums);
    const double root = sqrt(sums_for(sums)) - sqrt(sums_against(sums));
    return root * fabs(root);
}

// A quick test that spares most square roots: for a >= b, (sqrt a - sqrt b)^2 is at most a - b,
// and at most (a - b)^2 / (a + 3b).
static inline bool may_beat(const Query *query, Sums sums, double score) {
    const double net = (double)sums_net(sums);
    if (query->of_gains)
        return net > score;
    return score < 0 || net * fabs(net) > score * (net + 4.0 * sums_against(sums));
}

static bool clears_floor(const View *view, Sums rows) {
    const Floor floor = view->query->floor;
    return sums_for(rows) >= floor.class_rows && sums_for(rows) + sums_against(rows) >= floor.rows;
}

static bool range_clears_floor(const View *view, uint32_t first, uint32_t end) {
    Sums rows = 0;
    for (uint32_t bin = first; view->rows && bin < end; bin++)
        rows += view->rows[bin];
    return !view->rows || clears_floor(view, rows);
}

// Raises `best` to the score of these bins if they are better.
static inline bool range_beats(const View *view, Sums sums, uint32_t first, uint32_t end,
                               double *best) {
    if (!may_beat(view->query, sums, *best) || !sums_for(sums))
        return false;
    const double score = query_score(view->query, sums);
    if (score <= *best || !range_clears_floor(view, first, end))
        return false;
    *best = score;
    return true;
}

static void scan_unknown(const View *view, Choice *choice) {
    const double price = view->query->price * (view->feature->cost + 0.2);
    double best = choice->score + price;
    if (range_beats(view, view->amounts[UNKNOWN_BIN], UNKNOWN_BIN, UNKNOWN_BIN + 1, &best))
        *choice = (Choice){best - price, true, term_unknown(view->query->data, view->index)};
}

// The greatest net amount on one side of any cut; few features get past this quick bound.
static double scale_bound(const View *view) {
    int64_t below = 0, most = 0, least = 0;
    for (uint32_t bin = FIRST_BIN; bin + 1 < view->feature->bin_count; bin++) {
        below += sums_net(view->amounts[bin]);
        most = below > most ? below : most;
        least = below < least ? below : least;
    }
    const int64_t above = sums_net(view->known) - least;
    return (double)(most > above ? most : above);
}

static void scan_scale(const View *view, Choice *choice) {
    const uint32_t end = view->feature->bin_count;
    const double price = view->query->price * view->feature->cost;
    double best = choice->score + price;
    if (view->query->of_gains && scale_bound(view) <= best)
        return;
    uint32_t last_below = 0;
    TermKind kind = TERM_AT_MOST;
    Sums below = 0;
    for (uint32_t bin = FIRST_BIN; bin + 1 < end; bin++) {
        below += view->amounts[bin];
        if (range_beats(view, below, FIRST_BIN, bin + 1, &best))
            last_below = bin, kind = TERM_AT_MOST;
        if (range_beats(view, view->known - below, bin + 1, end, &best))
            last_below = bin, kind = TERM_ABOVE;
    }
    if (!last_below)
        return;
    uint32_t gap = 0; // cut in the middle of any empty bins
    while (!view->rows && last_below + gap + 2 < end && !view->amounts[last_below + gap + 1])
        gap++;
    const double cut = view->feature->high[last_below + gap / 2];
    *choice =
        (Choice){best - price, true, term_threshold(view->query->data, view->index, kind, cut)};
}

static void scan_values(const View *view, Choice *choice) {
    const double price = view->query->price * view->feature->cost;
    double best = choice->score + price;
    for (uint32_t bin = FIRST_BIN; bin < view->feature->bin_count; bin++) {
        if (range_beats(view, view->amounts[bin], bin, bin + 1, &best)) {
            BinSet bins = {0};
            bits_add(bins.bits, bin);
            *choice =
                (Choice){best - price, true, term_among(view->query->data, view->index, &bins)};
        }
    }
}

// The best set is a prefix of the values in order of merit.
static void scan_sets(const View *view, Choice *choice) {
    const Query *query = view->query;
    const uint32_t count = view->feature->bin_count - FIRST_BIN;
    int64_t most = 0;
    for (uint32_t bin = FIRST_BIN; bin < FIRST_BIN + count; bin++)
        most += sums_net(view->amounts[bin]) > 0 ? sums_net(view->amounts[bin]) : 0;
    if ((double)most - query->price * view->feature->cost <= choice->score)
        return;
    Keyed order[MAX_BINS], spare[MAX_BINS];
    for (uint32_t i = 0; i < count; i++) {
        const Sums sums = view->amounts[FIRST_BIN + i];
        const double size =
            query->of_gains ? 1 : 1 + query->price + sums_for(sums) + sums_against(sums);
        order[i] = (Keyed){-(double)sums_net(sums) / size, FIRST_BIN + i};
    }
    sort_keyed(order, spare, count);
    Sums sums = 0, rows = 0;
    uint32_t best_size = 0;
    for (uint32_t size = 1; size <= count; size++) {
        sums += view->amounts[order[size - 1].item];
        rows += view->rows ? view->rows[order[size - 1].item] : 0;
        const double price = query->price * set_cost(view->feature, size);
        if (size == 1 || !sums_for(sums) || !may_beat(query, sums, choice->score + price))
            continue;
        const double score = query_score(query, sums) - price;
        if (score > choice->score && (!view->rows || clears_floor(view, rows)))
            choice->score = score, best_size = size;
    }
    BinSet bins = {0};
    for (uint32_t i = 0; i < best_size; i++)
        bits_add(bins.bits, order[i].item);
    if (best_size)
        *choice = (Choice){choice->score, true, term_among(query->data, view->index, &bins)};
}

void histogram_scan(Histogram *histogram, const Query *query, const Panel *panel, Choice *choice) {
    for (uint32_t index = panel->first_feature; index < panel->end_feature; index++) {
        const Feature *feature = &query->data->features.items[index];
        if ((query->no_modifier && feature->modifier) || (query->banned && query->banned[index]))
            continue;
        View view = {query, index, feature, .amounts = bars_of(&histogram->amounts, feature)};
        view.known = histogram->amounts.total - view.amounts[UNKNOWN_BIN];
        if (floor_is_set(query->floor))
            view.rows = bars_of(&histogram->rows, feature);
        if (feature->kind == FEATURE_SCALE)
            scan_scale(&view, choice);
        else
            scan_values(&view, choice);
        if (feature->kind == FEATURE_NAMES && !query->no_sets &&
            (feature->bin_count > FIRST_BIN + 2 || feature->has_unknown))
            scan_sets(&view, choice);
        if (feature->has_unknown)
            scan_unknown(&view, choice);
    }
}
