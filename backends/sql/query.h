// A rule system as one SQL query, with the names that a caller needs to run it.
#pragma once

#include "backends/common/backend.h"
#include "backends/common/flow/flow.h"
#include "support/text.h"

typedef struct SqlQuery {
    Flow flow; // its pool owns the names
    Text text;
    bool spark; // --dialect spark
    // These names are quoted where they need to be.
    const char *table;
    const char **inputs;     // for each attribute: its column in that table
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
void sql_string(Text *text, const char *string, bool spark);
