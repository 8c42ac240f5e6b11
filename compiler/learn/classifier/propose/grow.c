// The greedy proposer, from general to specific.
#include "compiler/learn/classifier/propose/propose.h"

#include "support/bits.h"

#include <math.h>

void grow_premise(Proposer *proposer, const RowSample *sample, Query query, bool contrast,
                  Growth *growth) {
    const Dataset *data = proposer->data;
    Premise premise = *query.premise;
    query.premise = &premise;
    query.without = NO_INDEX;
    premise_cover(&proposer->cache, &premise, proposer->cover);
    histogram_reset(&proposer->covered, sample, proposer->features);
    growth->count = 0;
    // A step that does not pay may lead to one that does.
    uint32_t losses = 0;
    for (double top = -INFINITY; losses <= LOOKAHEAD && growth->count < MAX_PREDICATES;) {
        histogram_fill(&proposer->covered, &proposer->filler, proposer->cover);
        if (contrast && !growth->count)
            query.parent = proposer->covered.total;
        const double plain = merit_of(&query, proposer->covered.total);
        const double merit = plain - query.price * premise_cost(data, &premise);
        growth->premises[growth->count] = premise;
        growth->merits[growth->count++] = merit;
        losses = merit > top ? 0 : losses + 1;
        top = fmax(top, merit);
        if (premise.count == longest_premise(data) || !proposer->covered.total)
            return;
        const Choice choice = best_predicate(data, &proposer->covered, &query);
        if (isinf(choice.merit) ||
            choice.merit + query.price * predicate_cost(data, &choice.predicate) <= plain)
            return;
        const uint32_t count = premise.count;
        premise_add(&premise, &choice.predicate);
        if (premise.count > count && losses == LOOKAHEAD && choice.merit - plain + merit <= top)
            return;
        bits_and(proposer->cover, cached_cover(&proposer->cache, &choice.predicate), data->words);
    }
}
