// Counting a rule from the tree of itemsets, and testing it against a rival.
#pragma once

#include "compiler/learn/associations/fisher.h"
#include "compiler/learn/associations/itemsets.h"

typedef struct Judge {
    const Items *items;
    const ItemsetTree *tree;
    uint32_t min_support;
    const double *log_factorial;
    double log_levels[MAX_ITEMSET]; // by length of premise
} Judge;

// A set's count, and the node of the sets that extend it, which may be NULL.
typedef struct Subset {
    uint32_t count;
    const ItemsetNode *node;
} Subset;

// Ascending, and with no item that another implies.
typedef struct Premise {
    uint32_t items[MAX_ITEMSET], length;
} Premise;

typedef struct Association {
    const uint32_t *items; // the premise, ascending, and then the target
    uint32_t length;       // of the premise
    Tally tally, base;     // the base is that of the empty premise
    double strength;       // -log_chance against the rival that it beats by least
} Association;

typedef LIST(Association) AssociationList;

// The fewest examples of which a rule with this support can be right.
uint32_t fewest_correct(const Options *options, uint32_t min_support);
// False when memory ran out.
bool judge_start(Judge *judge, const Items *items, const ItemsetTree *tree, uint32_t min_support,
                 Pool *pool);

// The rule's premise, with a wider item in one place.
Premise widened(const Judge *judge, const Association *rule, uint32_t place, uint32_t item);
// These two are for the forms of a frequent rule that are no narrower, so that the tree has their
// sets. The item may be NO_INDEX, and is related to none of the premise.
uint32_t count_with(const Judge *judge, Premise premise, uint32_t item);
Tally tally_of(const Judge *judge, Premise premise, uint32_t target);

static inline Subset subset_with(const Judge *judge, Subset subset, uint32_t item) {
    const ItemsetNode *node = subset.node;
    if (!node)
        return (Subset){0};
    const uint32_t at = node == &judge->tree->root ? item : itemsets_place(node, item);
    if (at == node->count || node->sets[at].item != item)
        return (Subset){0};
    return (Subset){node->sets[at].count, node->children ? &node->children[at] : NULL};
}

static inline Subset empty_subset(const Judge *judge) {
    return (Subset){judge->items->problem->examples.count, &judge->tree->root};
}

static inline Premise premise_part(const uint32_t *items, uint32_t length, uint32_t mask) {
    Premise part = {.length = 0};
    for (uint32_t i = 0; i < length; i++)
        if (mask >> i & 1)
            part.items[part.length++] = items[i];
    return part;
}

static inline bool is_confident(const Judge *judge, Tally tally) {
    return (double)tally.correct / tally.covers >= judge->items->problem->options.min_confidence;
}

static inline bool beats(const Judge *judge, Tally tally, Tally rival, uint32_t length) {
    return fisher_rejects(judge->log_factorial, tally, rival, judge->log_levels[length]);
}
