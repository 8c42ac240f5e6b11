// Whether rows can hold together. Many rows are first parted into groups that want different
// stretches of one node's values, as those of a lookup, a list of bands or a tree are.
#include "backends/common/flow/flow.h"

#include <stdlib.h>

// A row, with what it wants of the node by which the rows are being parted.
typedef struct Stretch {
    const Row *row;
    Cells cells;
} Stretch;

static Cells cells_wanted(const Row *row, const Node *node) {
    for (const Term *term = row->terms; term < row->terms + row->term_count; term++)
        if (term->kind == TERM_IN && term->node == node)
            return term->set;
    return cells_run(0, NO_INDEX);
}

static bool exclude_each_other(const Row *a, const Row *b) {
    for (const Term *term = a->terms; term < a->terms + a->term_count; term++)
        if (term->kind == TERM_IN && !cells_meet(term->set, cells_wanted(b, term->node)))
            return true;
    return false;
}

static bool some_pair_overlaps(const Stretch *rows, uint32_t count, bool disagreeing) {
    for (const Stretch *a = rows; a < rows + count; a++)
        for (const Stretch *b = rows; b < a; b++)
            if ((!disagreeing || a->row->index != b->row->index) &&
                !exclude_each_other(a->row, b->row))
                return true;
    return false;
}

static int compare_stretches(const void *left, const void *right) {
    const Stretch *a = left, *b = right;
    return a->cells.first != b->cells.first ? compare_indexes(&a->cells.first, &b->cells.first)
                                            : (a->row > b->row) - (a->row < b->row);
}

// Of sorted rows: how many come before the first gap.
static uint32_t group_size(const Stretch *rows, uint32_t count) {
    uint32_t size = 0;
    for (uint32_t last = rows->cells.last; size < count && rows[size].cells.first <= last; size++)
        last = rows[size].cells.last > last ? rows[size].cells.last : last;
    return size;
}

// A node that parts the rows is one that each of them reads, and so the first.
static bool sort_into_groups(Stretch *rows, uint32_t count) {
    const Row *first = rows->row;
    for (const Term *term = first->terms; term < first->terms + first->term_count; term++) {
        for (uint32_t i = 0; i < count; i++)
            rows[i].cells = cells_wanted(rows[i].row, term->node);
        qsort(rows, count, sizeof *rows, compare_stretches);
        if (group_size(rows, count) < count)
            return true;
    }
    return false;
}

static bool may_overlap(Stretch *rows, uint32_t count, bool disagreeing) {
    if (count <= MAX_ROWS_PAIRED)
        return some_pair_overlaps(rows, count, disagreeing);
    if (!sort_into_groups(rows, count))
        return true;
    for (uint32_t size; count; rows += size, count -= size) {
        size = group_size(rows, count);
        if (may_overlap(rows, size, disagreeing))
            return true;
    }
    return false;
}

bool flow_rows_may_overlap(Flow *flow, RowList rows, bool disagreeing) {
    Stretch *stretches = POOL_NEW(&flow->pool, Stretch, rows.count);
    for (uint32_t i = 0; stretches && i < rows.count; i++)
        stretches[i].row = &rows.items[i];
    return !stretches || may_overlap(stretches, rows.count, disagreeing);
}
