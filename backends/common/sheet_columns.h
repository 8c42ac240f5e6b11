// The columns of answers as CSV, which `run` and the C filter share: one for each concluded
// attribute, then its certainty if it has evidence, then the conflicts if there can be any, then
// the explanation if asked for.
#pragma once

#include "runtime/plan.h"
#include "support/text.h"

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

// Appends a line.
void sheet_add_header(const Sheet *sheet, Text *lines);
