// How the filter reads a cell: the C form of runtime/notation.h.
#pragma once

#include "backends/c/model.h"

// Appends the call that reads the reader's cell as the attribute of this index.
void c_add_cell_reading(CModel *model, Text *out, uint32_t index);
// Fills "@cells@" with what those calls need.
void c_fill_cells(CModel *model);
