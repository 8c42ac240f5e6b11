#include "compiler/learn/classifier/data/premise.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"
#include "support/random.h"

#include <assert.h>
#include <string.h>

static void add_levels(const Dataset *data, const Feature *feature, uint32_t first, uint32_t last,
                       uint64_t *rows) {
    RUN_KERNEL(data, select_levels, rows, feature->levels, first, last, data->words);
}

void predicate_cover(const Dataset *data, const Predicate *predicate, uint64_t *rows) {
    const Feature *feature = &data->features.items[predicate->feature];
    const uint16_t *levels = predicate->levels;
    memset(rows, 0, data->words * sizeof *rows);
    if (predicate->relation == IS_AT_MOST) {
        add_levels(data, feature, UNKNOWN_LEVEL + 1, *levels, rows);
    } else if (predicate->relation == IS_ABOVE) {
        add_levels(data, feature, *levels + 1U, MAX_LEVELS, rows);
    } else if (predicate->relation == IS_UNKNOWN) {
        add_levels(data, feature, UNKNOWN_LEVEL, UNKNOWN_LEVEL, rows);
        bits_and(rows, data->all_rows, data->words);
    } else {
        for (uint32_t i = 0; i < predicate->count; i++)
            add_levels(data, feature, levels[i], feature->ends[levels[i]], rows);
    }
    if (predicate->relation == IS_NOT_IN) {
        add_levels(data, feature, UNKNOWN_LEVEL, UNKNOWN_LEVEL, rows);
        for (size_t word = 0; word < data->words; word++)
            rows[word] = ~rows[word];
    }
}

void cache_start(CoverCache *cache, Pool *pool, const Dataset *data) {
    const uint32_t count = smaller(2 * data->slot_count, MOST_CACHED) + 1;
    *cache = (CoverCache){data, count, POOL_NEW(pool, Predicate, count),
                          POOL_NEW(pool, uint64_t, count * data->words)};
}

const uint64_t *cached_cover(CoverCache *cache, const Predicate *predicate) {
    uint64_t hash = (uint64_t)predicate->feature << 3 | predicate->relation;
    for (uint32_t i = 0; i < predicate->count; i++)
        hash = hash * 0x10001 + predicate->levels[i];
    const uint32_t place = random_below(&(Random){hash}, cache->count);
    Predicate *kept = &cache->predicates[place];
    uint64_t *rows = cache->covers + place * cache->data->words;
    if (kept->feature != predicate->feature || kept->relation != predicate->relation ||
        kept->count != predicate->count ||
        memcmp(kept->levels, predicate->levels, kept->count * sizeof *kept->levels) != 0) {
        *kept = *predicate;
        predicate_cover(cache->data, predicate, rows);
    }
    return rows;
}

void premise_cover(CoverCache *cache, const Premise *premise, uint64_t *rows) {
    memcpy(rows, cache->data->all_rows, cache->data->words * sizeof *rows);
    for (uint32_t i = 0; i < premise->count; i++)
        bits_and(rows, cached_cover(cache, &premise->items[i]), cache->data->words);
}

void premise_add(Premise *premise, const Predicate *predicate) {
    uint32_t at = 0;
    while (at < premise->count && (premise->items[at].feature != predicate->feature ||
                                   premise->items[at].relation != predicate->relation))
        at++;
    assert(at < MAX_PREDICATES && (at == premise->count || is_bound(predicate)));
    premise->items[at] = *predicate;
    premise->count += at == premise->count;
}

void premise_remove(Premise *premise, uint32_t index) {
    premise->items[index] = premise->items[--premise->count];
}

double premise_cost(const Dataset *data, const Premise *premise) {
    double cost = premise->count ? RULE_COST : 0;
    for (uint32_t i = 0; i < premise->count; i++)
        cost += predicate_cost(data, &premise->items[i]);
    return cost;
}

double premise_optimism(const Dataset *data, const Premise *premise, double gain) {
    const double length = premise_cost(data, premise) * data->choice;
    double optimism = OPTIMISM * length * fmin(1, length / fmax(1e-9, gain));
    for (const Predicate *item = premise->items; item < premise->items + premise->count; item++)
        if (is_bound(item) && data->features.items[item->feature].level_count > 3)
            optimism += THRESHOLD_OPTIMISM;
    return optimism;
}

bool premise_is_anchored(const Dataset *data, const Premise *premise, uint32_t without) {
    for (uint32_t i = 0; i < premise->count; i++)
        if (i != without && !data->features.items[premise->items[i].feature].modifier)
            return true;
    return false;
}

uint32_t longest_premise(const Dataset *data) {
    const uint32_t asked = data->task->options->max_premise;
    return asked                         ? smaller(asked, MAX_PREDICATES)
           : data->task->options->points ? SCORECARD_PREMISE
                                         : MAX_PREDICATES;
}

bool rule_is_allowed(const Dataset *data, const Premise *premise, const uint64_t *cover,
                     uint32_t class) {
    const Options *options = data->task->options;
    if (!premise_is_anchored(data, premise, NO_INDEX))
        return false;
    if (options->min_support <= 1 && options->class_share == 0)
        return bits_next(cover, data->words, 0) != NO_INDEX;
    // The rows are among the examples, so these counts can only be too low.
    const Class *own = &data->classes.items[class];
    uint32_t correct = 0;
    for (size_t word = 0; word < data->words; word++)
        correct += (uint32_t)__builtin_popcountll(cover[word] & own->members[word]);
    return bits_count(cover, data->words) >= (options->min_support ? options->min_support : 1) &&
           correct >= class_share_floor(options->class_share, own->rows);
}

bool evidence_is_allowed(const Dataset *data, const Premise *premise, const uint64_t *cover,
                         uint32_t class) {
    const Class *own = &data->classes.items[class];
    double masses[2];
    RUN_KERNEL(data, sum_covers, masses, data->masses, cover,
               (const uint64_t *[]){own->members, data->all_rows}, 2, data->words);
    return masses[0] * data->mass >= masses[1] * own->mass &&
           rule_is_allowed(data, premise, cover, class);
}
