// The engine's answers as CSV: a column for each concluded attribute, then its certainty if it has
// evidence, then the conflicts if there can be any, then the explanation if asked for.
#pragma once

#include "compiler/run/explain.h"

typedef enum ColumnRole {
    COLUMN_ANSWER,
    COLUMN_CERTAINTY,
    COLUMN_CONFLICT,
    COLUMN_EXPLANATION,
} ColumnRole;

typedef struct SheetColumn {
    ColumnRole role;
    const char *name; // unique in the sheet
    uint32_t attribute;
    const char **cells;  // of an answer: each named value as a CSV cell
    const char *unknown; // of an answer: "?", or "" if that is one of its values
} SheetColumn;

typedef struct Sheet {
    Pool pool;
    LIST(SheetColumn) columns;
} Sheet;

// False when memory ran out. Call sheet_free either way.
bool sheet_build(Sheet *sheet, const Plan *plan, bool with_explanation);
void sheet_free(Sheet *sheet);

// Both append a line. `prose` is working memory.
void sheet_add_header(const Sheet *sheet, Text *lines);
void sheet_add_row(const Sheet *sheet, Text *lines, Explainer *explainer, Text *prose,
                   const Datum *given, const Outcome *outcome);
