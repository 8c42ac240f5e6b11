// The cases of a trial as a table in SQLite or DuckDB, in one of the forms that users keep them in.
#pragma once

#include "backends/sql/query.h"
#include "compiler/verify/trial.h"

typedef enum TableForm {
    TABLE_RAW,    // text columns, with the cells as they were written
    TABLE_TYPED,  // doubles, booleans, timestamps, and doubles for labels that are whole numbers
    TABLE_SINGLE, // the same, with single precision wherever that holds a whole column's digits
} TableForm;

#define ROW_COLUMN "\"row of the case, counted from 0\""

// Whether TABLE_SINGLE differs from TABLE_TYPED.
bool sql_table_has_singles(const Trial *trial, const SqlQuery *query);
// Appends the statements that make `cases`. It has no column for a goal, so a query that read one
// would fail.
void sql_table_create(Text *script, Trial *trial, const SqlQuery *query, TableForm form);
