// Baskets of items, read whole and held sparsely: a list of items on each row, or a basket and one
// of its items on each.
#pragma once

#include "compiler/input/table/reader.h"

// Everything in it lives in the table's pool.
typedef struct Baskets {
    uint32_t count;
    uint32_t *starts; // basket b has items[starts[b]] up to items[starts[b + 1]]
    IndexList items;  // attributes, in any order; one may repeat
    IndexList lines;  // where each basket starts
    StringList names; // of each, if the table has a column of them
} Baskets;

// After table_open. Items that are no attributes are left out. With `blanks`, a blank line between
// two lists is an empty basket.
bool baskets_read(Baskets *baskets, Table *table, bool blanks);

// Appends the tables' baskets to the examples. If the requests declare, each new item gets an
// attribute, with a sparse column.
bool table_read_baskets(Problem *problem, const TableRequest *requests, uint32_t count);
