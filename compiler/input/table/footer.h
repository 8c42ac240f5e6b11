// Rows at the end of a spreadsheet that are no examples.
#pragma once

#include "compiler/input/table/reader.h"

// Refuses a row of totals or a footer. The table's rows are the examples from `first` on.
bool check_last_rows(const Table *table, const Examples *examples, uint32_t first);
