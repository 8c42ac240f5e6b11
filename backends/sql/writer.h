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

// Whether it is read from a column of the user's table. The other inputs are derived.
static inline bool is_cell(const SqlQuery *query, const Node *node) {
    return node->kind == NODE_INPUT && !declaration_of(query, node)->formula;
}

// names.c
void name_columns(SqlQuery *query, const Emission *emission);

// source.c
// Sets `is_optional` and `has_alias`.
void sql_find_aliases(SqlQuery *query);
bool sql_has_optional_inputs(const SqlQuery *query);
// A SELECT of a null for each optional input, which sql_source reads as `absent_`.
void sql_absent_columns(SqlQuery *query);
// What follows FROM, to read the table as `c`.
void sql_source(SqlQuery *query);

// literals.c
void sql_number(Text *text, const Attribute *attribute, double number);
const char *sql_collation(const RuleSystem *system);
// Stand around an expression that gives labels, so that they compare exactly.
void sql_start_labels(Text *text, const SqlQuery *query);
void sql_end_labels(Text *text, const SqlQuery *query);
// Whether they would end or begin a comment in a line that has ONLY_SQLITE.
bool sql_upsets_comments(const char *words);
// "-- " and the first line of `words`, with no line end.
void sql_comment(Text *text, const char *words);

// expressions.c
// Stand around item `index` of `count` that an operator joins. They add the parentheses that keep
// a long expression shallow.
void sql_before_item(Text *text, uint32_t index, uint32_t count, const char *joint);
void sql_after_item(Text *text, uint32_t index, uint32_t count);
void sql_tidy_input(SqlQuery *query, const Node *input);
// Its column, or the cell itself if the query is too wide to copy that.
void sql_reference(SqlQuery *query, const Node *node);
// Any node but flags.
void sql_value(SqlQuery *query, const Node *node);
// "EXPRESSION AS NAME" for each flag, split by commas.
void sql_flags(SqlQuery *query, const Node *node);

// formulas.c
void sql_formula(SqlQuery *query, const Formula *formula);

// steps.c
typedef struct StepLayout {
    SqlQuery *query;
    uint32_t step_count;
    IndexList *steps; // from 1: the nodes that each computes
    double *merged;   // for each node: its terms if all steps were merged
    bool fenced, has_with;
    StringList carried; // with loops: every column so far
} StepLayout;

void sql_steps(StepLayout *layout);

// Between the columns of a SELECT.
#define NEXT_COLUMN ",\n    "
// Before each WHEN of a column, and before its END.
#define NEXT_ROW "\n      "
#define END_OF_ROWS "\n    "
