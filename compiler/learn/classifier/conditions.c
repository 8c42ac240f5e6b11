// Words terms as conditions: the shortest thresholds, and the most general values.
#include "compiler/learn/classifier/wording.h"

#include "compiler/learn/classifier/numeric.h"
#include "compiler/problem/descriptors.h"
#include "support/bits.h"

#include <stdlib.h>

// The positions next to a cut: it may lie anywhere from `low` to just under `high`.
typedef struct Gap {
    double low, high;
} Gap;

// Narrows the gap by those of the rows that are in one bin. `spare` is another bitset.
static void narrow_gap(const Dataset *data, const Term *term, uint32_t bin, const uint64_t *rows,
                       uint64_t *spare, Gap *gap) {
    const Feature *feature = &data->features.items[term->feature];
    BinSet set = {0};
    bits_add(set.bits, bin);
    KERNEL_PICK(data->kernel, select_bins)(spare, feature->bins, &set, data->words);
    bits_and(spare, rows, data->words);
    BITS_FOR_EACH (row, spare, data->words) {
        const double position = feature_position(data, feature, row);
        if (position <= term->cut && position > gap->low)
            gap->low = position;
        if (position > term->cut && position < gap->high)
            gap->high = position;
        if (feature->low[bin] == feature->high[bin])
            break;
    }
}

static Gap find_gap(const Dataset *data, const Term *term, const uint64_t *rows, uint64_t *spare) {
    const uint32_t end = data->features.items[term->feature].bin_count;
    Gap gap = {-INFINITY, INFINITY};
    for (uint32_t bin = term->cut_bin; bin < end && isinf(gap.high); bin++)
        narrow_gap(data, term, bin, rows, spare, &gap);
    for (uint32_t bin = term->cut_bin - 1; bin >= FIRST_BIN && isinf(gap.low); bin--)
        narrow_gap(data, term, bin, rows, spare, &gap);
    return gap;
}

static void place_threshold(const Dataset *data, Premise *premise, uint32_t index,
                            uint64_t *scratch) {
    Term *term = &premise->terms[index];
    const Attribute *attribute =
        attribute_at(data->task->system, data->features.items[term->feature].attribute);
    premise_cover(data, premise, index, scratch, scratch + data->words);
    Gap gap = find_gap(data, term, scratch, scratch + data->words);
    if (isinf(gap.low) || isinf(gap.high)) {
        rows_fill(data, scratch);
        gap = find_gap(data, term, scratch, scratch + data->words);
    }
    const bool is_free = attribute->kind == ATTRIBUTE_NUMBER && !attribute->cuts.count;
    const double widest = term->kind == TERM_AT_MOST ? gap.high - 1 : gap.low;
    *term = term_threshold(data, term->feature, term->kind,
                           is_free ? shortest_cut(attribute, gap.low, gap.high) : widest);
}

static bool has_only_whole_positions(const Feature *feature) {
    for (uint32_t bin = FIRST_BIN; bin < feature->bin_count; bin++)
        if (feature->low[bin] != feature->high[bin] ||
            feature->low[bin] != floor(feature->low[bin]))
            return false;
    return true;
}

// `above` and `at_most` may each be NULL.
static void word_scale(const Dataset *data, const Term *above, const Term *at_most, Pool *pool,
                       ConditionList *conditions) {
    const Feature *feature = &data->features.items[(above ? above : at_most)->feature];
    const Attribute *attribute = attribute_at(data->task->system, feature->attribute);
    const bool ordered = attribute->kind == ATTRIBUTE_ORDERED;
    const bool single = above && at_most && floor(above->cut) + 1 == floor(at_most->cut) &&
                        !attribute->cuts.count && (ordered || has_only_whole_positions(feature));
    const Term *terms[] = {single ? NULL : above, at_most};
    for (uint32_t upper = 0; upper < 2; upper++) {
        if (!terms[upper])
            continue;
        const double cut = single ? floor(terms[upper]->cut) : terms[upper]->cut;
        const Operator lower = ordered ? OP_GREATER_EQUAL : OP_GREATER;
        Condition condition = {feature->attribute, .op = single  ? OP_EQUAL
                                                         : upper ? OP_LESS_EQUAL
                                                                 : lower};
        if (ordered)
            condition.value = (uint32_t)cut + !upper;
        else
            condition.number = attribute->cuts.count ? attribute->cuts.items[(uint32_t)cut] : cut;
        (void)LIST_PUSH(pool, conditions, condition);
    }
}

// The leaves that a term accepts, ascending.
static IndexList accepted_leaves(const Dataset *data, const Term *term, Pool *pool) {
    const Feature *feature = &data->features.items[term->feature];
    const Attribute *attribute = attribute_at(data->task->system, feature->attribute);
    IndexList leaves = {0};
    BITS_FOR_EACH (bin, term->bins.bits, COUNT_OF(term->bins.bits)) {
        const Value *value = &attribute->values.items[feature->values[bin]];
        for (uint32_t leaf = value->first_leaf; leaf <= value->last_leaf; leaf++)
            (void)LIST_PUSH(pool, &leaves, leaf);
    }
    if (leaves.count)
        qsort(leaves.items, leaves.count, sizeof *leaves.items, compare_indexes);
    // A value that is known only as a group has a bin besides those of the values in it.
    uint32_t kept = 0;
    LIST_FOR_EACH (const uint32_t, leaf, &leaves)
        if (!kept || *leaf != leaves.items[kept - 1])
            leaves.items[kept++] = *leaf;
    leaves.count = kept;
    return leaves;
}

static void keep_common(IndexList *leaves, IndexList others) {
    uint32_t kept = 0;
    LIST_FOR_EACH (const uint32_t, leaf, leaves)
        if (others.count &&
            bsearch(leaf, others.items, others.count, sizeof *leaf, compare_indexes))
            leaves->items[kept++] = *leaf;
    leaves->count = kept;
}

// Replaces each whole group of leaves by the group.
static void generalise(const Attribute *attribute, IndexList *leaves) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < leaves->count;) {
        uint32_t value = leaves->items[i], span = 0;
        for (uint32_t above; (above = attribute->values.items[value].parent) != NO_INDEX;) {
            const Value *group = &attribute->values.items[above];
            const uint32_t width = group->last_leaf - group->first_leaf;
            if (group->first_leaf != leaves->items[i] || i + width >= leaves->count ||
                leaves->items[i + width] != group->last_leaf)
                break;
            value = above;
            span = width;
        }
        leaves->items[kept++] = value;
        i += span + 1;
    }
    leaves->count = kept;
    qsort(leaves->items, kept, sizeof *leaves->items, compare_indexes);
}

static void word_names(const Dataset *data, uint32_t index, IndexList leaves, Pool *pool,
                       ConditionList *conditions) {
    const Attribute *attribute = attribute_at(data->task->system, index);
    uint32_t first_absent = 0;
    while (first_absent < leaves.count && leaves.items[first_absent] == first_absent)
        first_absent++;
    const bool all_but_one = leaves.count + 1 == attribute->leaf_count;
    generalise(attribute, &leaves);
    Condition condition = {index, OP_IN, leaves.count, .set = leaves.items};
    if (leaves.count == 1)
        condition = (Condition){index, OP_EQUAL, .value = leaves.items[0]};
    else if (all_but_one && data->task->options->negation)
        condition = (Condition){index, OP_NOT_EQUAL, .value = first_absent};
    (void)LIST_PUSH(pool, conditions, condition);
}

// Merges the listed terms, which are all those on one attribute.
static void word_attribute(const Dataset *data, const Premise *premise, const Keyed *listed,
                           uint32_t count, Pool *pool, ConditionList *conditions) {
    const uint32_t attribute = (uint32_t)listed->key;
    const Term *of_kind[TERM_ABOVE + 1] = {0};
    IndexList leaves = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Term *term = &premise->terms[listed[i].item];
        if (term->kind == TERM_AMONG && of_kind[TERM_AMONG])
            keep_common(&leaves, accepted_leaves(data, term, pool));
        else if (term->kind == TERM_AMONG)
            leaves = accepted_leaves(data, term, pool);
        of_kind[term->kind] = term;
    }
    if (of_kind[TERM_UNKNOWN])
        (void)LIST_PUSH(pool, conditions, (Condition){attribute, .op = OP_UNKNOWN});
    else if (of_kind[TERM_ABOVE] || of_kind[TERM_AT_MOST])
        word_scale(data, of_kind[TERM_ABOVE], of_kind[TERM_AT_MOST], pool, conditions);
    else if (leaves.count)
        word_names(data, attribute, leaves, pool, conditions);
}

bool premise_to_conditions(const Dataset *data, const Premise *found, uint64_t *scratch, Pool *pool,
                           ConditionList *conditions) {
    Premise premise = *found;
    Keyed order[MAX_TERMS], spare[MAX_TERMS];
    for (uint32_t i = 0; i < premise.count; i++) {
        if (term_is_threshold(&premise.terms[i]))
            place_threshold(data, &premise, i, scratch);
        order[i] = (Keyed){data->features.items[premise.terms[i].feature].attribute, i};
    }
    sort_keyed(order, spare, premise.count);
    for (uint32_t first = 0, end = 0; first < premise.count; first = end) {
        while (end < premise.count && order[end].key == order[first].key)
            end++;
        word_attribute(data, &premise, order + first, end - first, pool, conditions);
    }
    return !pool->failed;
}
