// One thread's search for itemsets, shared by its driver and its kernel.
#pragma once

#include "compiler/learn/associations/itemsets.h"
#include "support/watch.h"

typedef struct Buffer {
    void *bytes;
    size_t size;
} Buffer;

typedef struct Miner {
    const Transactions *transactions;
    const MiningRequest *request;
    SharedCost *shared;
    Watch *watch;
    Kernel kernel;
    uint32_t first_final; // a set of the greatest size ends in this item or a later one
    Cost cost;            // not yet shared
    uint32_t path[MAX_ITEMSET];
    Buffer buffers[MAX_ITEMSET + 1], projections[MAX_ITEMSET + 1]; // by size of set
    // These have room for each item and an end mark. `counts` is all zeros between uses.
    Itemset *found;
    uint32_t *counts, *listed;
    Pool scratch, results;
} Miner;

// Room with any content. NULL when memory ran out.
void *miner_reserve(Miner *miner, Buffer *buffer, size_t bytes);
// Stores the first `count` of `found` in the node. True if they are to be extended.
bool miner_keep(Miner *miner, ItemsetNode *node, uint32_t count, uint32_t size);

// The rows of each set of a node, one bitset after another.
typedef struct RowBits {
    const uint64_t *columns;
    size_t words;
} RowBits;

// Fills the children from `first` up to `end`. The node's sets have `size` items.
KERNEL_DECLARE(void, extend_by_bits,
               (Miner * miner, ItemsetNode *node, RowBits rows, uint32_t size, uint32_t first,
                uint32_t end));
