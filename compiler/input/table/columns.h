// Gathers the batches of a scan into columns, and adds those to a set of examples.
#pragma once

#include "compiler/input/table/decoder.h"

// Set `table` and `examples`, and leave the rest zero.
typedef struct Columns {
    Table *table;
    Examples *examples;    // NULL to keep no row, and only count the uses of labels
    Column *fields;        // the rows so far; they live in the examples' pool
    const Cell **meanings; // of the codes of each field of DECODE_LABEL; for the caller to set
    NumberList weights;    // of the rows up to the last batch that had any
    uint32_t *first_rows;  // of each batch of the round
    size_t row_count;
} Columns;

// After each scan_start.
bool columns_start(Columns *columns);
bool columns_store_round(Columns *columns);
// Once every field that is read has its attribute.
bool columns_append(Columns *columns);
