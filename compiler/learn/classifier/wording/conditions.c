// Words predicates as conditions: short thresholds, the most general values, the shorter side.
#include "compiler/learn/classifier/wording/wording.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "compiler/problem/descriptors.h"
#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

// The rows that meet all predicates but one.
static void cover_without(CoverCache *cache, Premise premise, uint32_t index, const uint64_t *scope,
                          uint64_t *scratch) {
    premise_remove(&premise, index);
    premise_cover(cache, &premise, scratch);
    bits_and(scratch, scope, cache->data->words);
}

// The nearest levels of the rows on each side of a bound, or its own where a side has no row.
static void find_gap(const Dataset *data, const Predicate *bound, const uint64_t *rows,
                     uint32_t *below, uint32_t *above) {
    const uint16_t *levels = data->features.items[bound->feature].levels, cut = *bound->levels;
    // Counted away from the cut, so that the levels on the other side wrap round to be far.
    uint32_t down = UINT32_MAX, up = UINT32_MAX;
    for (size_t word = 0; word < data->words && (down || up); word++)
        for (uint64_t bits = rows[word]; bits; bits &= bits - 1) {
            const uint32_t level = levels[bits_lowest(bits, word)];
            down = smaller(down, cut - level);
            up = smaller(up, level - cut - 1);
        }
    const bool two_sided = down < cut && up < MAX_LEVELS;
    *below = two_sided ? cut - down : cut;
    *above = cut + 1U + (two_sided ? up : 0);
}

static Condition word_bound(const Dataset *data, const Predicate *bound, const uint64_t *rows) {
    const Feature *feature = &data->features.items[bound->feature];
    const Attribute *attribute = attribute_at(data->task->system, feature->attribute);
    uint32_t below, above;
    find_gap(data, bound, rows, &below, &above);
    const uint32_t low = below * feature->stride - 1, high = (above - 1) * feature->stride;
    const bool upper = bound->relation == IS_AT_MOST;
    Condition condition = {feature->attribute, .op = upper ? OP_LESS_EQUAL : OP_GREATER};
    if (attribute_lacks_cuts(attribute)) {
        const uint32_t count = high - low + 1;
        condition.number =
            shortest_cut(attribute, &(NumberList){feature->positions.items + low, count, count});
        return condition;
    }
    // On a declared scale, the most general bound that covers the same rows.
    const uint32_t last =
        (uint32_t)(upper ? feature->positions.items[high] - 1 : feature->positions.items[low]);
    if (attribute->kind == ATTRIBUTE_NUMBER)
        condition.number = attribute->cuts.items[last];
    else if (last == (upper ? 0 : attribute->leaf_count - 2))
        condition = (Condition){feature->attribute, OP_EQUAL, .value = last + !upper};
    else
        condition = (Condition){feature->attribute, upper ? OP_LESS_EQUAL : OP_GREATER_EQUAL,
                                .value = last + !upper};
    return condition;
}

// The last level below a worded bound.
static uint32_t level_of(const Dataset *data, const Predicate *bound, const Condition *condition) {
    const Feature *feature = &data->features.items[bound->feature];
    const Attribute *attribute = attribute_at(data->task->system, feature->attribute);
    const double last = attribute->kind != ATTRIBUTE_NUMBER
                            ? condition->value - (bound->relation == IS_ABOVE)
                        : attribute->cuts.count ? numbers_below(&attribute->cuts, condition->number)
                                                : condition->number;
    return numbers_below(&feature->positions, nextafter(last, INFINITY)) / feature->stride;
}

static Condition word_set(const Dataset *data, const Predicate *predicate, Pool *pool) {
    const Feature *feature = &data->features.items[predicate->feature];
    const Attribute *attribute = attribute_at(data->task->system, feature->attribute);
    uint32_t count = predicate->count, *set = POOL_NEW(pool, uint32_t, 2 * count);
    bool negated = predicate->relation == IS_NOT_IN;
    if (!set)
        return (Condition){0};
    for (uint32_t i = 0; i < count; i++)
        set[i] = feature->values[predicate->levels[i]];
    qsort(set, count, sizeof *set, compare_indexes);
    const uint32_t rest = attribute->leaf_count - count;
    if (feature->kind == FEATURE_NAMES && !attribute->open && rest && rest < count + negated) {
        uint32_t *others = set + count, taken = 0;
        for (uint32_t value = 0; value < attribute->leaf_count; value++)
            if (!bsearch(&value, set, count, sizeof *set, compare_indexes))
                others[taken++] = value;
        set = others;
        count = rest;
        negated = !negated;
    }
    if (count == 1)
        return (Condition){feature->attribute, negated ? OP_NOT_EQUAL : OP_EQUAL, .value = *set};
    return (Condition){feature->attribute, negated ? OP_NOT_IN : OP_IN, count, .set = set};
}

static int by_attribute(const void *left, const void *right) {
    const Predicate *a = left, *b = right;
    return a->feature != b->feature ? compare_indexes(&a->feature, &b->feature)
                                    : (int)b->relation - (int)a->relation;
}

// `>= v` and `<= v` make `= v`.
static void join_bounds(ConditionList *conditions) {
    if (conditions->count < 2)
        return;
    Condition *last = &conditions->items[conditions->count - 1], *first = last - 1;
    if (first->attribute == last->attribute && first->op == OP_GREATER_EQUAL &&
        first->value == last->value) {
        first->op = OP_EQUAL;
        conditions->count--;
    }
}

bool premise_to_conditions(CoverCache *cache, const Premise *found, const uint64_t *scope,
                           uint64_t *scratch, Pool *pool, ConditionList *conditions) {
    Premise premise = *found;
    const Dataset *data = cache->data;
    qsort(premise.items, premise.count, sizeof *premise.items, by_attribute);
    for (uint32_t i = premise.count; i--;) {
        cover_without(cache, premise, i, scope, scratch);
        const uint64_t *own = cached_cover(cache, &premise.items[i]);
        if (bits_within(scratch, own, data->words) && premise_is_anchored(data, &premise, i))
            memmove(premise.items + i, premise.items + i + 1,
                    (--premise.count - i) * sizeof *premise.items);
    }
    for (uint32_t i = 0; i < premise.count; i++) {
        Predicate *predicate = &premise.items[i];
        const Feature *feature = &data->features.items[predicate->feature];
        Condition condition = {feature->attribute, .op = OP_UNKNOWN};
        if (is_bound(predicate)) {
            cover_without(cache, premise, i, scope, scratch);
            condition = word_bound(data, predicate, scratch);
            // The next bound must be placed among the rows that this one has let in.
            *predicate->levels = (uint16_t)level_of(data, predicate, &condition);
        } else if (predicate->relation != IS_UNKNOWN) {
            condition = word_set(data, predicate, pool);
        }
        if (LIST_PUSH(pool, conditions, condition))
            join_bounds(conditions);
    }
    return !pool->failed;
}
