// The local proposer. At a fixed weight a rule's gain is a sum over its rows, so a histogram of the
// rows that fail at most one predicate prices every addition, removal, swap and shift.
#include "compiler/learn/classifier/propose/propose.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"

#include <string.h>

// Fills `cover`, and `misses` with the rows that fail each predicate and no other.
static void find_misses(Proposer *proposer, const Premise *premise) {
    const Dataset *data = proposer->data;
    uint64_t *near = memset(proposer->spare, 0, data->words * sizeof *near);
    memcpy(proposer->cover, data->all_rows, data->words * sizeof *near);
    for (uint32_t i = 0; i < premise->count; i++)
        RUN_KERNEL(data, narrow_cover, proposer->cover, near, proposer->misses[i],
                   cached_cover(&proposer->cache, &premise->items[i]), data->words);
    for (uint32_t i = 0; i < premise->count; i++)
        bits_and(proposer->misses[i], near, data->words);
}

// Each histogram stays with its predicate, or goes to the one that replaces it, since few of its
// rows will have changed.
static void remove_predicate(Proposer *proposer, Premise *premise, uint32_t index) {
    premise_remove(premise, index);
    const Histogram freed = proposer->missed[index];
    proposer->missed[index] = proposer->missed[premise->count];
    proposer->missed[premise->count] = freed;
}

// Makes the best move, if it gains enough to be told from the noise of the sample.
static bool move_once(Proposer *proposer, const Revision *revision, Premise *premise) {
    const Dataset *data = proposer->data;
    Query query = {.premise = premise,
                   .without = NO_INDEX,
                   .sign = revision->sign,
                   .unit = proposer->sample.unit,
                   .price = revision->price,
                   .fixed_weight = true};
    find_misses(proposer, premise);
    histogram_fill(&proposer->covered, &proposer->filler, proposer->cover);
    double top = merit_of(&query, proposer->covered.total) + LEAST_MOVE * revision->price;
    Choice addition = {.merit = -INFINITY};
    uint32_t removal = NO_INDEX;
    if (premise->count < longest_premise(data))
        addition = best_predicate(data, &proposer->covered, &query);
    if (addition.merit <= top)
        addition.merit = -INFINITY;
    top = fmax(top, addition.merit);
    for (query.without = 0; query.without < premise->count; query.without++) {
        Histogram *missed = &proposer->missed[query.without];
        histogram_fill(missed, &proposer->filler, proposer->misses[query.without]);
        histogram_add(&proposer->widened, data, &proposer->covered, missed);
        const double refund =
            revision->price * predicate_cost(data, &premise->items[query.without]);
        const Choice swap = best_predicate(data, &proposer->widened, &query);
        const double dropped = premise_is_anchored(data, premise, query.without)
                                   ? merit_of(&query, proposer->widened.total)
                                   : -(double)INFINITY;
        if (fmax(dropped, swap.merit) + refund <= top)
            continue;
        top = fmax(dropped, swap.merit) + refund;
        removal = query.without;
        addition = dropped >= swap.merit ? (Choice){.merit = -INFINITY} : swap;
    }
    if (removal != NO_INDEX)
        remove_predicate(proposer, premise, removal);
    if (!isinf(addition.merit))
        premise_add(premise, &addition.predicate);
    return removal != NO_INDEX || !isinf(addition.merit);
}

// Moves a bound to the best level in the bins around it, judged on all rows.
static bool sharpen_bound(Proposer *proposer, const Revision *revision, Premise *premise,
                          uint32_t index) {
    const Dataset *data = proposer->data;
    Predicate *bound = &premise->items[index];
    const Feature *feature = &data->features.items[bound->feature];
    if (!is_bound(bound) || feature->bins == feature->levels)
        return false;
    uint32_t bin = 1;
    while (feature->ends[bin] < *bound->levels)
        bin++;
    const uint32_t first = feature->ends[bin > 2 ? bin - 2 : 0] + 1U;
    const uint32_t last = feature->ends[smaller(bin + 1, feature->bin_count - 1)];
    uint64_t *near = proposer->spare;
    memset(near, 0, data->words * sizeof *near);
    RUN_KERNEL(data, select_levels, near, feature->levels, first, last, data->words);
    for (size_t word = 0; word < data->words; word++)
        near[word] &= proposer->cover[word] | proposer->misses[index][word];
    double *gains = proposer->sums;
    memset(gains + first, 0, (last - first + 1) * sizeof *gains);
    BITS_FOR_EACH (row, near, data->words)
        gains[feature->levels[row]] +=
            bound->relation == IS_AT_MOST ? proposer->gains[row] : -proposer->gains[row];
    uint32_t best = first;
    for (uint32_t level = first + 1; level <= smaller(last, feature->level_count - 2); level++) {
        gains[level] += gains[level - 1];
        if (gains[level] > gains[best] ||
            (gains[level] == gains[best] && bound->relation == IS_ABOVE))
            best = level;
    }
    if (revision->tight ? best == *bound->levels
                        : gains[best] <= gains[*bound->levels] + SHARPENING_COST * revision->price)
        return false;
    *bound->levels = (uint16_t)best;
    return true;
}

static bool sharpen_bounds(Proposer *proposer, const Revision *revision, Premise *premise) {
    bool changed = false;
    for (uint32_t i = 0; revision->exact && i < premise->count; i++)
        if (sharpen_bound(proposer, revision, premise, i)) {
            changed = true;
            find_misses(proposer, premise);
        }
    return changed;
}

bool revise_premise(Proposer *proposer, const Revision *revision, Premise *premise) {
    sample_rows(proposer->data, &proposer->sample, proposer->gains, NULL, revision->total,
                revision->resolution, revision->salt);
    histogram_reset(&proposer->covered, &proposer->sample, proposer->features);
    for (uint32_t i = 0; i < MAX_PREDICATES; i++)
        histogram_reset(&proposer->missed[i], &proposer->sample, proposer->features);
    uint32_t moves = 0;
    while (moves < MOST_MOVES &&
           (move_once(proposer, revision, premise) || sharpen_bounds(proposer, revision, premise)))
        moves++;
    return moves;
}
