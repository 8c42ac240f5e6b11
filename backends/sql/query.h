// A rule system as one SQL query, with the names that a caller needs to run it.
#pragma once

#include "backends/common/backend.h"
#include "backends/common/flow/flow.h"
#include "backends/sql/dialect.h"
#include "runtime/notation.h"

// The names in this file are quoted where they need to be.
typedef struct SqlInput {
    const char *column; // in the user's table
    const char *cell;   // by which the query reads that: the same, unless it has an alias
    const Node *node;   // NULL if the query has no use for it
    bool is_read, is_optional, has_alias;
} SqlInput;

typedef struct SqlQuery {
    Flow flow; // its pool owns the names
    Text text;
    const SqlDialect *dialect;
    const char *collation; // MySQL only: one that compares the system's labels exactly
    Notation notation;
    bool copies_inputs; // into tidy columns; a query too wide for that reads a cell at each use
    const char *table;
    SqlInput *inputs;        // for each attribute
    struct SqlNode *columns; // for each node
} SqlQuery;

typedef struct SqlNode {
    const char *name;   // of its column; NULL for flags and helpers
    const char **flags; // a column for each
    uint32_t step;      // that computes it; 0 for a column of the user's table
    bool is_result;
} SqlNode;

// Leaves `emission->out` alone. Call sql_query_free either way.
bool sql_query_build(SqlQuery *query, const Emission *emission);
void sql_query_free(SqlQuery *query);

// A string literal that the dialect's engines all read as `string`.
void sql_string(Text *text, const char *string, const SqlDialect *dialect);
// What `c.COLUMN` means for the attribute: one of its values, a double, an ISO date, or NULL.
void sql_read_cell(Text *text, SqlQuery *query, uint32_t attribute, const char *column);
// Whether it reads text in this format, beside ISO dates.
bool sql_reads_date_format(DateFormat format);
