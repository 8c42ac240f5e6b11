// The columns of answers as CSV, which `run` and the C filter share: one for each concluded
// attribute, then its certainty if it has evidence, then the conflicts if there can be any. A
// SheetRequest adds to these.
#pragma once

#include "runtime/plan.h"
#include "support/text.h"

typedef enum ColumnRole {
    COLUMN_ANSWER,
    COLUMN_CERTAINTY,
    COLUMN_PROBABILITY,
    COLUMN_REASON,
    COLUMN_CONFLICT,
    COLUMN_EXPLANATION,
} ColumnRole;

typedef struct SheetColumn {
    ColumnRole role;
    const char *name; // unique in the sheet
    uint32_t attribute;
    uint32_t index;      // a probability's leaf, or a reason's rank from 0
    const char **cells;  // of an answer: each named value as a CSV cell
    const char *unknown; // of an answer: "?", or "" if that is one of its values
} SheetColumn;

typedef struct SheetRequest {
    StringList kept;    // columns of the cases, which come first
    bool probabilities; // after each certainty that is one
    uint32_t reasons;   // so many after each goal's columns
    bool explanation;   // last
} SheetRequest;

typedef struct Sheet {
    Pool pool;
    StringList kept; // the names of the columns before the others
    LIST(SheetColumn) columns;
} Sheet;

// False when memory ran out. Call sheet_free either way.
bool sheet_build(Sheet *sheet, const Plan *plan, SheetRequest request);
void sheet_free(Sheet *sheet);

// Appends a line.
void sheet_add_header(const Sheet *sheet, Text *lines);
