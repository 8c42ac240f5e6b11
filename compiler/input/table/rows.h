// The columns that a scan fills, Table.rows, and their way into a set of examples.
#pragma once

#include "compiler/input/table/decoder.h"

// Empties them. False when memory ran out.
bool rows_start(Table *table);
// Makes room up to row `end`, for a round of this extent.
bool rows_reserve(Table *table, uint32_t end, Extent round);
// Counts a decoder's batch among the rows, right after those that are kept already.
bool rows_keep(Table *table, uint32_t decoder);
// Moves the kept rows to the examples, which have a column for each attribute. Each label must have
// its meaning by now.
bool rows_append(Table *table, Examples *examples);
