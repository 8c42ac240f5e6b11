// What the files of this folder share. Each sql_ function appends to the query's text, and reads
// the columns of the previous step as `c.NAME`.
#pragma once

#include "backends/sql/query.h"

static inline SqlNode *column_of(const SqlQuery *query, const Node *node) {
    return &query->columns[node->id];
}

static inline const Attribute *declaration_of(const SqlQuery *query, const Node *node) {
    return attribute_at(query->flow.plan.system, node->attribute);
}

// names.c
void name_columns(SqlQuery *query, const Emission *emission);
// Whether rules can test the user's column as it is, or need a tidy copy of it.
bool input_needs_copy(const SqlQuery *query, const Node *input);

// literals.c
void sql_number(Text *text, const Attribute *attribute, double number);
// "-- " and the first line of `words`, with no line end.
void sql_comment(Text *text, const char *words);

// expressions.c
// Stand around item `index` of `count` that an operator joins. They add the parentheses that keep
// a long expression shallow.
void sql_before_item(Text *text, uint32_t index, uint32_t count, const char *joint);
void sql_after_item(Text *text, uint32_t index, uint32_t count);
void sql_tidy_input(SqlQuery *query, const Node *input);
// Any node but flags.
void sql_value(SqlQuery *query, const Node *node);
// "EXPRESSION AS NAME" for each flag, split by commas.
void sql_flags(SqlQuery *query, const Node *node);

// steps.c
typedef struct Layout {
    SqlQuery *query;
    uint32_t step_count;
    IndexList *steps; // from 1: the nodes that each computes
    double *merged;   // for each node: its terms if all steps were merged
    bool fenced;
    StringList carried; // with loops: every column so far
} Layout;

void sql_steps(Layout *layout);

// Between the columns of a SELECT.
#define NEXT_COLUMN ",\n    "
