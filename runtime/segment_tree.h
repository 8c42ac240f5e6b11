// Items filed under runs of one attribute's cells, to find those whose run holds a given cell.
//
// Cell c is node `cell_count + c`, and node n lies under node n / 2. A run is filed at the few
// nodes that together span it, so the way from a cell up to node 1 meets each of its runs once.
#pragma once

#include "runtime/cells.h"

typedef struct Segment {
    Cells cells; // not empty; only its ends count
    uint32_t item;
} Segment;

typedef LIST(Segment) SegmentList;

// Zeroed is empty.
typedef struct SegmentTree {
    uint32_t cell_count;
    uint32_t *starts; // in `items`: for each node, and the end
    uint32_t *items;
} SegmentTree;

enum { MOST_SPANNING_NODES = 64 };

// Lists the nodes that together span a run, and returns how many.
uint32_t segment_span(uint32_t cell_count, Cells run, uint32_t nodes[MOST_SPANNING_NODES]);
// A lack of memory shows in the pool.
SegmentTree segment_tree_build(const SegmentList *segments, uint32_t cell_count, Pool *pool);

// Where the way up from a cell starts. It ends at 0.
static inline uint32_t segment_leaf(const SegmentTree *tree, uint32_t cell) {
    return tree->items ? tree->cell_count + cell : 0;
}

static inline IndexList segment_items(const SegmentTree *tree, uint32_t node) {
    const uint32_t count = tree->starts[node + 1] - tree->starts[node];
    return (IndexList){tree->items + tree->starts[node], count, count};
}
