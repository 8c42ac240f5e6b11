#include "runtime/segment_tree.h"

uint32_t segment_span(uint32_t cell_count, Cells run, uint32_t nodes[MOST_SPANNING_NODES]) {
    uint32_t count = 0;
    for (uint32_t first = cell_count + run.first, end = cell_count + run.last + 1; first < end;
         first /= 2, end /= 2) {
        if (first % 2)
            nodes[count++] = first++;
        if (end % 2)
            nodes[count++] = --end;
    }
    return count;
}

// Until there is room for the items, it only counts them.
static void file_at(const SegmentTree *tree, uint32_t node, uint32_t item) {
    if (tree->items)
        tree->items[tree->starts[node + 1]++] = item;
    else
        tree->starts[node + 2]++;
}

static void file_all(const SegmentTree *tree, const SegmentList *segments) {
    uint32_t nodes[MOST_SPANNING_NODES];
    LIST_FOR_EACH (const Segment, segment, segments)
        for (uint32_t i = segment_span(tree->cell_count, segment->cells, nodes); i--;)
            file_at(tree, nodes[i], segment->item);
}

SegmentTree segment_tree_build(const SegmentList *segments, uint32_t cell_count, Pool *pool) {
    const size_t nodes = 2 * (size_t)cell_count;
    SegmentTree tree = {cell_count, segments->count ? POOL_NEW(pool, uint32_t, nodes + 2) : NULL,
                        NULL};
    if (!tree.starts)
        return tree;
    file_all(&tree, segments);
    for (size_t node = 0; node < nodes; node++)
        tree.starts[node + 2] += tree.starts[node + 1];
    tree.items = POOL_NEW(pool, uint32_t, tree.starts[nodes + 1]);
    if (tree.items)
        file_all(&tree, segments);
    return tree;
}
