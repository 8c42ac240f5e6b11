#include "compiler/learn/associations/productive.h"

#include "compiler/learn/associations/echoes.h"
#include "support/radix.h"
#include "support/watch.h"

#include <assert.h>
#include <omp.h>

// One thread's walk of the tree.
typedef struct Walker {
    const Judge *judge;
    uint32_t path[MAX_ITEMSET];
    AssociationList *rules;
    Pool pool;
} Walker;

static bool prevails(const Judge *judge, Association *rule, Tally rival) {
    if (!beats(judge, rule->tally, rival, rule->length))
        return false;
    const double strength = -log_chance(judge->log_factorial, rule->tally, rival);
    rule->strength = strength < rule->strength ? strength : rule->strength;
    return true;
}

static bool is_allowed(const Judge *judge, const Premise *premise, uint32_t target) {
    const Items *items = judge->items;
    bool stands_alone = false;
    for (uint32_t i = 0; i < premise->length; i++) {
        if (!items_allow(items, premise->items[i], target))
            return false;
        stands_alone |=
            item_at(items, premise->items[i])->descriptor < items->lexicon.first_modifier;
    }
    return stands_alone;
}

// A wider condition is a rival only if it would do in this one's place. Otherwise a steady trend
// would give no rule, since no cut is much better than the next.
static bool beats_wider_conditions(const Judge *judge, Association *rule) {
    const uint32_t target = rule->items[rule->length];
    for (uint32_t i = 0; i < rule->length; i++) {
        const uint64_t *wider = item_at(judge->items, rule->items[i])->wider;
        BITS_FOR_EACH (item, wider, wider ? judge->items->words : 0) {
            const Premise premise = widened(judge, rule, i, item);
            if (item_is_related(item_at(judge->items, target), item) ||
                !is_allowed(judge, &premise, target))
                continue;
            const Tally rival = tally_of(judge, premise, target);
            if (is_confident(judge, rival) && !prevails(judge, rule, rival))
                return false;
        }
    }
    return true;
}

// Against the conditions in the mask.
static bool beats_part(const Judge *judge, Association *rule, uint32_t mask) {
    const Tally rival =
        tally_of(judge, premise_part(rule->items, rule->length, mask), rule->items[rule->length]);
    rule->base = mask ? rule->base : rival;
    return prevails(judge, rule, rival);
}

static bool is_productive(const Judge *judge, Association *rule, const Premise *premise) {
    const uint32_t target = rule->items[rule->length], whole = (1U << rule->length) - 1;
    rule->tally = tally_of(judge, *premise, target);
    if (rule->tally.covers < judge->min_support || !is_confident(judge, rule->tally))
        return false;
    // The closest forms are the likeliest to be as good, so they come first.
    for (uint32_t i = 0; i < rule->length; i++)
        if (!beats_part(judge, rule, whole ^ 1U << i))
            return false;
    for (uint32_t mask = 0; mask < whole; mask++) {
        const uint32_t dropped = whole ^ mask;
        if (dropped & (dropped - 1) && !beats_part(judge, rule, mask))
            return false;
    }
    return rule->tally.correct >=
               class_share_floor(judge->items->problem->options.class_share, rule->base.correct) &&
           is_allowed(judge, premise, target) && beats_wider_conditions(judge, rule);
}

// The rule that concludes one item of the path from the `length` others.
static void try_rule(Walker *walker, uint32_t length, uint32_t place) {
    Premise premise = premise_part(walker->path, length + 1, ~(1U << place));
    premise.items[length] = walker->path[place];
    Association rule = {premise.items, length, .strength = INFINITY};
    if (is_productive(walker->judge, &rule, &premise) &&
        (rule.items = pool_copy(&walker->pool, premise.items, length + 1, sizeof *rule.items)))
        (void)LIST_PUSH(&walker->pool, walker->rules, rule);
}

// Finds an item that the node has, at the cursor or after it. It is usually near.
static inline Subset next_subset(const ItemsetNode *node, uint32_t item, uint32_t *cursor) {
    enum { NEAR = 8 };
    assert(node);
    uint32_t at = *cursor;
    if (at + NEAR < node->count && node->sets[at + NEAR].item <= item)
        at = itemsets_place(node, item);
    while (node->sets[at].item < item)
        at++;
    *cursor = at + 1;
    return (Subset){node->sets[at].count, node->children ? &node->children[at] : NULL};
}

// The counts at hand dismiss nearly every rule. They include the examples in which the target is
// unknown, so as many exceptions as could be those are forgiven, and none of the rival's others.
static inline bool may_be_productive(const Judge *judge, const Item *target, Tally tally,
                                     Tally rival, uint32_t length) {
    const bool is_frequent = tally.covers >= judge->min_support;
    const uint32_t wrong = tally.covers - tally.correct;
    const uint32_t forgiven = target->unknown < wrong ? target->unknown : wrong;
    tally.covers -= forgiven;
    rival.covers -= forgiven;
    return target->is_target && is_frequent && is_more_confident(tally, rival) &&
           is_confident(judge, tally) && beats(judge, tally, rival, length);
}

// Visits the sets that extend the path, whose subset less its item i is `without[i]`.
static void walk(Walker *walker, Subset path, const Subset *without, uint32_t length) {
    const Judge *judge = walker->judge;
    const Items *items = judge->items;
    const ItemsetNode *node = path.node;
    uint32_t cursors[MAX_ITEMSET] = {0};
    for (uint32_t at = 0; at < node->count; at++) {
        const Itemset set = node->sets[at];
        const Item *last = item_at(items, set.item);
        if (last->descriptor == NO_INDEX)
            break;
        Subset next[MAX_ITEMSET];
        walker->path[length] = set.item;
        next[length] = path;
        for (uint32_t i = 0; i < length; i++) {
            next[i] = next_subset(without[i].node, set.item, &cursors[i]);
            if (set.item < items->premise_count &&
                may_be_productive(judge, item_at(items, walker->path[i]),
                                  (Tally){next[i].count, set.count},
                                  (Tally){without[i].count, path.count}, length))
                try_rule(walker, length, i);
        }
        // For the last item, every rival with one condition less is at hand.
        uint32_t beaten = 0;
        while (beaten < length &&
               may_be_productive(judge, last, (Tally){path.count, set.count},
                                 (Tally){without[beaten].count, next[beaten].count}, length))
            beaten++;
        if (beaten == length)
            try_rule(walker, length, length);
        if (length < MAX_ASSOCIATION_PREMISE && node->children && node->children[at].count)
            walk(walker, (Subset){set.count, &node->children[at]}, next, length + 1);
    }
}

// By strength, and then by confidence. Positive floats are ordered as their bits are.
static bool rank(AssociationList *rules, Pool *pool) {
    const uint32_t count = rules->count;
    SortItem *order = POOL_NEW(pool, SortItem, count);
    const Association *unsorted = pool_copy(pool, rules->items, count, sizeof *unsorted);
    if (!order || !unsorted)
        return false;
    rules->count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Tally tally = unsorted[i].tally;
        const union {
            float figures[2];
            uint32_t bits[2];
        } key = {{(float)unsorted[i].strength, (float)tally.correct / (float)tally.covers}};
        if (unsorted[i].strength > 0)
            order[rules->count++] = (SortItem){~((uint64_t)key.bits[0] << 32 | key.bits[1]), i};
    }
    if (!radix_sort(order, rules->count))
        return false;
    for (uint32_t i = 0; i < rules->count; i++)
        rules->items[i] = unsorted[order[i].index];
    return true;
}

bool find_productive(const Items *items, const ItemsetTree *tree, uint32_t min_support,
                     AssociationList *rules, Pool *pool, Diagnostics *diagnostics) {
    Judge judge;
    AssociationList *lists = POOL_NEW(pool, AssociationList, items->premise_count);
    if (!lists || !judge_start(&judge, items, tree, min_support, pool))
        return false;
    const Subset empty = empty_subset(&judge);
    const ItemsetNode *root = &tree->root;
#pragma omp parallel num_threads(options_threads(&items->problem->options))
    {
        Walker walker = {.judge = &judge};
#pragma omp for schedule(dynamic) nowait
        for (uint32_t item = 0; item < items->premise_count; item++) {
            walker.path[0] = item;
            walker.rules = &lists[item];
            if (may_go_on(diagnostics->watch, &walker.pool))
                walk(&walker, (Subset){root->sets[item].count, &root->children[item]}, &empty, 1);
            if (omp_get_thread_num() == 0)
                report_progress(diagnostics, "testing", (double)item / items->premise_count);
        }
#pragma omp critical(charade_associations)
        pool_adopt(pool, &walker.pool);
    }
    for (uint32_t item = 0; item < items->premise_count; item++)
        LIST_FOR_EACH (const Association, rule, &lists[item])
            (void)LIST_PUSH(pool, rules, *rule);
    return !pool->failed && mark_echoes(&judge, rules, pool) && rank(rules, pool);
}
