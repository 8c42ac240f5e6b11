// The engine's answers as rows of CSV.
#pragma once

#include "backends/common/sheet_columns.h"
#include "compiler/run/explain.h"

// Appends a line. `prose` is working memory.
void sheet_add_row(const Sheet *sheet, Text *lines, Explainer *explainer, Text *prose,
                   const Datum *given, const Outcome *outcome);
