// How the filter reads a cell: the C form of runtime/notation.h.
#pragma once

#include "backends/c/model.h"
#include "runtime/notation.h"

// Appends the statements that read the reader's cell into the case, as the attribute of this index.
void c_add_cell_reading(CModel *model, Text *out, const Notation *table, uint32_t index);
// Fills "@cells@" with what those statements need.
void c_fill_cells(CModel *model);
