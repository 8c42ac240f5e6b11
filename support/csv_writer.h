// Cells of CSV output. They stay text in a spreadsheet, and read back as themselves.
#pragma once

#include "support/text.h"

// Whether a spreadsheet would evaluate the text, once any apostrophes before it were gone.
// Numbers, lone symbols and runs of signs such as +/- are harmless.
bool is_formula(const char *text, size_t length);

// Appends one cell: with an apostrophe before a formula, and in quotes where it needs them.
void csv_add_cell(Text *line, const char *cell);
