// Runs the generated query in the shell of SQLite or DuckDB, on each form of a table of the cases.
// The shell prints a line of answers for each case, then a line of what the query made of its
// cells. A line is the row's number, then fields in hexadecimal, each after a bar; NULL is empty.
#include "compiler/verify/sql_table.h"

#include <stdlib.h>

typedef struct Shell {
    Trial *trial;
    SqlQuery *query;
    Text script, field;
    const char *at; // in the output
} Shell;

static bool is_duckdb(const Shell *shell) {
    return shell->query->dialect->family == SQL_DUCKDB;
}

static bool holds_numbers(const Attribute *attribute) {
    return attribute->kind == ATTRIBUTE_NUMBER && !attribute->is_date;
}

// SQLite's own text for a double drops digits.
static void add_field(Shell *shell, const char *value, bool is_number) {
    if (is_number && !is_duckdb(shell))
        text_format(&shell->script, ",\n  hex(iif(%1$s IS NULL, '', printf('%%!.19e', %1$s)))",
                    value);
    else
        text_format(&shell->script, ",\n  coalesce(hex(%s || ''), '')", value);
}

static void add_node_field(Shell *shell, const Node *node, bool is_number) {
    add_field(shell, node ? shell->query->columns[node->id].name : "NULL", is_number);
}

static void add_answers(Shell *shell) {
    const Flow *flow = &shell->query->flow;
    text_add(&shell->script, "CREATE TABLE answers AS\n");
    text_add(&shell->script, text_string(&shell->query->text));
    text_add(&shell->script, "SELECT " ROW_COLUMN);
    add_node_field(shell, flow->conflict, false);
    for (uint32_t i = 0; i < flow->plan.outputs.count; i++) {
        const FlowOutput *output = &flow->outputs[i];
        const Attribute *goal = attribute_at(flow->plan.system, flow->plan.outputs.items[i]);
        add_node_field(shell, output->answer, holds_numbers(goal));
        add_node_field(shell, output->conflict, false);
        if (output->weight) {
            add_node_field(shell, output->decided, false);
            add_node_field(shell, output->weight, false);
        } else if (output->certainty) {
            add_node_field(shell, output->certainty, true);
            for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
                add_node_field(shell, output->probabilities[leaf], true);
        }
    }
    text_add(&shell->script, "\nFROM answers;\n");
}

static void add_readings(Shell *shell) {
    const RuleSystem *system = shell->trial->plan->system;
    const SqlInput *inputs = shell->query->inputs;
    Text *script = &shell->script;
    text_add(script, "SELECT n");
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (inputs[a].is_read) {
            text_format(text_clear(&shell->field), "x%u", a);
            add_field(shell, text_string(&shell->field), holds_numbers(attribute_at(system, a)));
        }
    text_add(script, "\nFROM (SELECT n");
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (inputs[a].is_read) {
            text_add(script, ",\n  ");
            text_format(text_clear(&shell->field), "x%u", a);
            sql_read_cell(script, shell->query, a, text_string(&shell->field));
            text_format(script, " AS x%u", a);
        }
    text_add(script, "\nFROM (SELECT " ROW_COLUMN " AS n");
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (inputs[a].is_read)
            text_format(script, ", %s AS x%u", inputs[a].column, a);
    text_add(script, " FROM cases) c) readings;\n");
}

// The next field, until the one after it is read. A line that ends early gives empty ones.
static const char *next_field(Shell *shell) {
    text_clear(&shell->field);
    shell->at += *shell->at == '|';
    for (size_t digits = strspn(shell->at, "0123456789ABCDEF"); digits >= 2; digits -= 2) {
        const char byte = (char)strtol((char[]){shell->at[0], shell->at[1], '\0'}, NULL, 16);
        text_add_bytes(&shell->field, &byte, 1);
        shell->at += 2;
    }
    return text_string(&shell->field);
}

static double next_number(Shell *shell) {
    const char *text = next_field(shell);
    return *text ? strtod(text, NULL) : NAN;
}

static bool next_datum(Shell *shell, uint32_t attribute, Datum *datum) {
    const Attribute *declared = attribute_at(shell->trial->plan->system, attribute);
    const char *text = next_field(shell);
    *datum = *text ? (Datum){0} : UNKNOWN_DATUM;
    if (!*text)
        return true;
    if (declared->is_date)
        return date_parse(text, strlen(text), &datum->number);
    if (declared->kind != ATTRIBUTE_NUMBER)
        return (datum->value = attribute_match_label(declared, text)) != NO_INDEX;
    datum->number = finite_number(strtod(text, NULL));
    return true;
}

static bool read_answers(Shell *shell, Response *response) {
    const Flow *flow = &shell->query->flow;
    if (response->answered)
        return false;
    response->answered = true;
    response->conflict = *next_field(shell);
    for (uint32_t i = 0; i < flow->plan.outputs.count; i++) {
        const uint32_t goal = flow->plan.outputs.items[i];
        Reply *reply = &response->replies[i];
        if (!next_datum(shell, goal, &reply->datum))
            return false;
        reply->conflict = next_number(shell) == 1;
        if (flow->outputs[i].weight) {
            const bool is_decided = *next_field(shell);
            const double weight = next_number(shell);
            reply->weight = is_decided && weight > 0 ? (uint64_t)weight : 0;
        } else if (flow->outputs[i].certainty) {
            reply->certainty = next_number(shell);
            for (uint32_t leaf = 0; leaf < attribute_at(flow->plan.system, goal)->leaf_count;
                 leaf++)
                reply->probabilities[leaf] = next_number(shell);
        }
    }
    return true;
}

static bool read_readings(Shell *shell, Response *response) {
    for (uint32_t a = 0; a < shell->trial->plan->system->attributes.count; a++)
        if (shell->query->inputs[a].is_read && !next_datum(shell, a, &response->readings[a]))
            return false;
    return true;
}

static bool read_output(Shell *shell) {
    Trial *trial = shell->trial;
    const size_t count = trial->cases->count;
    for (size_t number = 0; number < 2 * count || *shell->at; number++) {
        const char *line = shell->at;
        char *end = NULL;
        const unsigned long row = strtoul(line, &end, 10);
        shell->at = end;
        if (end == line || row >= count ||
            !(number < count ? read_answers : read_readings)(shell, &trial->responses[row]) ||
            *shell->at++ != '\n')
            return report_error(trial->diagnostics, NOWHERE, "%s answered: %.*s", trial->engine,
                                (int)strcspn(line, "\n"), line);
    }
    return !shell->field.failed || report_out_of_memory(trial->diagnostics);
}

static bool run_query(Trial *trial, SqlQuery *query, TableForm form) {
    static const char *const forms[] = {"given the cells as text", "given typed columns",
                                        "given single-precision columns"};
    Shell shell = {.trial = trial, .query = query};
    const char *const arguments[] = {is_duckdb(&shell) ? "duckdb" : "sqlite3",
                                     "-batch",
                                     "-bail",
                                     "-init",
                                     "/dev/null",
                                     "-list",
                                     "-noheader",
                                     ":memory:",
                                     NULL};
    trial->engine = is_duckdb(&shell) ? "DuckDB" : "SQLite";
    trial->form = forms[form];
    // SQLite widens such a number, and no query can tell it from a double.
    trial->is_advisory = form == TABLE_SINGLE && !is_duckdb(&shell);
    sql_table_create(&shell.script, trial, query, form);
    add_answers(&shell);
    add_readings(&shell);
    shell.script.failed |= query->flow.pool.failed || shell.field.failed;
    Text output = {0};
    bool done = trial_expect_readings(trial) && trial_write(trial, "trial.sql", &shell.script) &&
                trial_run(trial, arguments, "trial.sql", &output);
    shell.at = text_string(&output);
    done = done && read_output(&shell);
    text_free(&shell.script);
    text_free(&shell.field);
    text_free(&output);
    return done;
}

static bool run_forms(Trial *trial, SqlQuery *query) {
    const SqlFamily family = query->dialect->family;
    if (family != SQL_PORTABLE && family != SQL_DUCKDB)
        return report_error(
            trial->diagnostics, NOWHERE,
            "verify runs SQL in SQLite, or with --dialect duckdb in DuckDB; it cannot run %s",
            query->dialect->engines);
    if (!trial_has_cells(trial))
        return run_query(trial, query, TABLE_TYPED);
    const TableForm last = sql_table_has_singles(trial, query) ? TABLE_SINGLE : TABLE_TYPED;
    for (TableForm form = TABLE_RAW; form < last; form++)
        if (!run_query(trial, query, form) || !trial_compare(trial) ||
            !trial_clear_responses(trial))
            return false;
    return run_query(trial, query, last);
}

bool verify_sql(Trial *trial) {
    Emission settings = trial->settings;
    settings.table = "cases";
    trial->gives_probabilities = true;
    SqlQuery query;
    const bool done = sql_query_build(&query, &settings) && run_forms(trial, &query);
    sql_query_free(&query);
    return done;
}
