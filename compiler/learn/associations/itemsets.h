// Frequent itemsets, counted once and kept in a prefix tree, since each rule is compared with many.
#pragma once

#include "compiler/learn/associations/items.h"
#include "compiler/problem/budget.h"
#include "support/limits.h"

enum { MAX_ITEMSET = MAX_ASSOCIATION_PREMISE + 1 };

// An itemset is the items on the path to its node, and this one.
typedef struct Itemset {
    uint32_t item, count;
} Itemset;

typedef struct ItemsetNode {
    Itemset *sets;                // ascending; the root has every item
    struct ItemsetNode *children; // for each set, or NULL if none is extended
    uint32_t count;
} ItemsetNode;

// The examples as the search starts from them: by column if they are dense, and else by row.
typedef struct Transactions {
    const Items *items;
    uint64_t *columns; // a bitset of rows for each item
    size_t words;
    uint32_t *cells;   // each row's items, ascending, and then the number of items, as an end mark
    uint32_t *ends;    // of each row in `cells`
    uint32_t **places; // for each item, where in `cells` the rest of each of its rows starts
} Transactions;

typedef struct MiningRequest {
    uint32_t min_count, max_size;
    uint32_t stride; // above 1, only every so many first items are extended, to estimate the cost
    Cost budget;     // its size is in bytes
} MiningRequest;

// Zeroed is empty. If its pool has failed, memory ran out.
typedef struct ItemsetTree {
    Pool pool;
    ItemsetNode root;
} ItemsetTree;

// False when memory ran out.
bool transactions_build(Transactions *transactions, const Items *items, Pool *pool);
// Finds the sets with no related items, of which all but the last may be in a premise. The largest
// are left out if they have no target. False if memory ran out, or the budget.
bool itemsets_mine(ItemsetTree *tree, const Transactions *transactions,
                   const MiningRequest *request, Diagnostics *diagnostics);

// The place of the first set whose item is not below the given one.
static inline uint32_t itemsets_place(const ItemsetNode *node, uint32_t item) {
    uint32_t low = 0, span = node->count;
    for (; span > 1; span -= span / 2)
        low += node->sets[low + span / 2].item <= item ? span / 2 : 0;
    return low + (span && node->sets[low].item < item);
}
