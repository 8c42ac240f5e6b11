// The table as the first step reads it: with a second name for each column that may be absent, or
// whose own name would not survive the query.
#include "backends/sql/writer.h"

#include <strings.h>

// SQLite renames a column called true or false when it passes through a subquery.
static bool is_lost_in_subquery(const char *name) {
    return !strcasecmp(name, "true") || !strcasecmp(name, "false");
}

// As for `run`, what a rule concludes need not be given; but beside goals, an axiom only completes
// an input.
void sql_find_aliases(SqlQuery *query) {
    const RuleSystem *system = query->flow.plan.system;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            query->inputs[rule->conclusions[i].attribute].is_optional |=
                rule->kind != RULE_AXIOM || !system->goals.count;
    const bool is_portable = query->dialect->family == SQL_PORTABLE;
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        SqlInput *input = &query->inputs[a];
        const char *name = attribute_at(system, a)->name;
        const bool is_lost = is_portable && is_lost_in_subquery(name);
        input->is_optional &= input->is_read && !is_lost;
        input->has_alias =
            input->is_optional ||
            (input->is_read && (is_lost || (is_portable && sql_upsets_comments(name))));
    }
}

static uint32_t count_inputs(const SqlQuery *query, bool only_optional) {
    uint32_t count = 0;
    for (uint32_t a = 0; a < query->flow.plan.system->attributes.count; a++)
        count += only_optional ? query->inputs[a].is_optional : query->inputs[a].has_alias;
    return count;
}

bool sql_has_optional_inputs(const SqlQuery *query) {
    return count_inputs(query, true) > 0;
}

void sql_absent_columns(SqlQuery *query) {
    const char *joint = "SELECT ";
    for (uint32_t a = 0; a < query->flow.plan.system->attributes.count; a++)
        if (query->inputs[a].is_optional) {
            text_format(&query->text, "%sNULL AS %s", joint, query->inputs[a].column);
            joint = NEXT_COLUMN;
        }
}

// In a lateral subquery a name is the table's column if there is one, and else the null outside.
// SQLite and MySQL have no such thing, but a natural join of theirs does not mind the types.
void sql_source(SqlQuery *query) {
    static const char lateral[] = "absent_ CROSS JOIN LATERAL";
    static const char join[] = "NATURAL LEFT JOIN (SELECT * FROM absent_ WHERE 1 = 0) none_";
    Text *text = &query->text;
    const SqlFamily family = query->dialect->family;
    const bool optional = sql_has_optional_inputs(query);
    if (!count_inputs(query, false)) {
        text_format(text, "%s c", query->table);
        return;
    }
    if (optional && family != SQL_MYSQL)
        text_format(text, "%s%s\n  ", family == SQL_PORTABLE ? ONLY_SQLITE NOT_SQLITE " " : "",
                    lateral);
    text_add(text, "(SELECT ");
    for (uint32_t a = 0; a < query->flow.plan.system->attributes.count; a++) {
        const SqlInput *input = &query->inputs[a];
        if (input->has_alias)
            text_format(text, "%s%s AS %s" NEXT_COLUMN, input->is_optional ? "" : "rows_.",
                        input->column, input->cell);
    }
    text_format(text, "rows_.*\n    FROM %s rows_", query->table);
    if (optional && family == SQL_PORTABLE)
        text_format(text, " " ONLY_SQLITE "%s" NOT_SQLITE, join);
    else if (optional && family == SQL_MYSQL)
        text_format(text, " %s", join);
    text_add(text, "\n  ) c");
}
