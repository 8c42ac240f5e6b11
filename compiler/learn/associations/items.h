// The examples as transactions. An item is a descriptor, or the fact that an attribute is known.
#pragma once

#include "compiler/problem/lexicon.h"
#include "support/bits.h"

typedef struct Item {
    Condition condition;
    uint32_t descriptor; // NO_INDEX if it says only that the attribute is known
    IndexList rows;      // ascending
    bool is_target;      // a rule may conclude it
    uint32_t known;      // of a target: the item of the rows that count, or NO_INDEX for all rows
    uint32_t unknown;    // how many rows do not count
    // Bitsets of items, or NULL for none: those that it implies, and those that it implies or is
    // implied by. Of two that imply each other, the later is the wider.
    uint64_t *wider, *related;
} Item;

typedef struct Items {
    const Problem *problem;
    Lexicon lexicon;
    LIST(Item) list;
    // Those that a premise may have come first, the rarest first. The rest only end an itemset:
    // targets, and last of all those that say that an attribute is known.
    uint32_t premise_count;
    size_t words;   // of a bitset of items
    bool **sources; // of each derived attribute: flags for itself and all that it is computed from
} Items;

// Leaves out the descriptors with under `min_count` examples. False after reporting an error.
bool items_build(Items *items, const Problem *problem, uint32_t min_count, Pool *pool,
                 Diagnostics *diagnostics);
// Whether the controls let a rule go from the one item to the other.
bool items_allow(const Items *items, uint32_t premise, uint32_t target);

static inline const Item *item_at(const Items *items, uint32_t item) {
    return &items->list.items[item];
}

static inline bool item_implies(const Item *item, uint32_t other) {
    return item->wider && bits_has(item->wider, other);
}

static inline bool item_is_related(const Item *item, uint32_t other) {
    return item->related && bits_has(item->related, other);
}
