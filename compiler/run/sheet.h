// The engine's answers as rows of CSV.
#pragma once

#include "backends/common/sheet_columns.h"
#include "compiler/run/explain.h"

// Starts a line with a cell for each of Sheet.kept; all are empty if `cells` is NULL.
void sheet_add_kept(const Sheet *sheet, Text *lines, const char *const *cells);
// Appends the rest of the line. `prose` is working memory.
void sheet_add_row(const Sheet *sheet, Text *lines, Explainer *explainer, Text *prose,
                   const Datum *given, const Outcome *outcome);
