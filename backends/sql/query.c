// Assigns the nodes of a flow to steps, and writes the query under a heading.
#include "backends/sql/writer.h"
#include "runtime/formula.h"
#include "runtime/phrase.h"

enum {
    BEST_ROWS = 8, // a best takes the square of this in comparisons
    // SQLite and PostgreSQL merge steps by copying an expression to each place that reads its
    // column. A query that would grow past this many terms forbids that.
    MAX_MERGED_TERMS = 1000,
    CELL_TERMS = 50,       // what reading a cell costs, in those
    OPERAND_READINGS = 5,  // about how often a formula reads the column of each operand
    MARIADB_STEPS = 64,    // in one WITH
    MARIADB_LOOPS = 6,     // each one more takes it several times as long to prepare the query
    MARIADB_PASSES = 1000, // after which it ends a recursion with a mere warning
};

static void note_reading(StepLayout *layout, const Node *reader, const Node *read,
                         uint32_t *after) {
    if (!read)
        return;
    const uint32_t step = column_of(layout->query, read)->step;
    *after = step > *after ? step : *after;
    layout->merged[reader->id] += 1 + layout->merged[read->id];
}

static void note_operands(StepLayout *layout, const Node *reader, const Formula *formula,
                          uint32_t *after) {
    if (!formula)
        return;
    for (int i = 0; formula->kind == FORMULA_ATTRIBUTE && i < OPERAND_READINGS; i++)
        note_reading(layout, reader, layout->query->inputs[formula->attribute].node, after);
    note_operands(layout, reader, formula->left, after);
    note_operands(layout, reader, formula->right, after);
}

// The last step that the node reads from.
static uint32_t last_step_read(StepLayout *layout, const Node *node) {
    uint32_t after = 0;
    if (node->kind == NODE_INPUT)
        note_operands(layout, node, declaration_of(layout->query, node)->formula, &after);
    LIST_FOR_EACH (const Row, row, &node->rows) {
        note_reading(layout, node, row->source, &after);
        note_reading(layout, node, row->base, &after);
        for (const Term *term = row->terms; term < row->terms + row->term_count; term++) {
            note_reading(layout, node, term->node, &after);
            note_reading(layout, node, term->kind == TERM_EQUALS ? term->sum : NULL, &after);
        }
    }
    layout->merged[node->id] *= node->kind == NODE_BEST   ? node->rows.count
                                : node->kind == NODE_ODDS ? 2
                                                          : 1;
    return after;
}

// A loop is a step of its own, after all that came before it. A helper is in no step.
static void assign_steps(StepLayout *layout) {
    SqlQuery *query = layout->query;
    uint32_t loop = 0, loop_step = query->flow.loop_count ? 1 : 0;
    LIST_FOR_EACH (Node *const, item, &query->flow.nodes) {
        const Node *node = *item;
        SqlNode *column = column_of(query, node);
        if (is_cell(query, node)) {
            column->step = query->copies_inputs;
            layout->merged[node->id] = CELL_TERMS;
        } else if (node->loop) {
            loop_step = node->loop == loop ? loop_step : layout->step_count + 1;
            loop = node->loop;
            column->step = loop_step;
        } else {
            const uint32_t after = last_step_read(layout, node);
            column->step = (after > loop_step ? after : loop_step) + !node->helper;
        }
        layout->fenced |= layout->merged[node->id] > MAX_MERGED_TERMS || node->loop;
        if (column->step > layout->step_count)
            layout->step_count = column->step;
        if (column->step && !node->helper)
            (void)LIST_PUSH(&query->flow.pool, &layout->steps[column->step], node->id);
    }
    layout->fenced &= query->dialect->fence != NULL;
}

// For an input, the first rule that reads it.
static const Rule *rule_to_name(const RuleSystem *system, const Node *node) {
    if (node->cause)
        return node->cause;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; i < rule->premise_count; i++)
            if (rule->premise[i].attribute == node->attribute)
                return rule;
    return system->rules.items;
}

typedef struct Width {
    uint64_t read, added;
    const Node *first_over; // the dialect's limit
} Width;

// Attributes that no rule mentions have no node, and the table need not have their columns.
static Width measure_width(const SqlQuery *query, bool copies_inputs) {
    Width width = {.added = query->flow.loop_count ? 3 : 0};
    LIST_FOR_EACH (Node *const, item, &query->flow.nodes) {
        const Node *node = *item;
        width.read += is_cell(query, node);
        if (is_cell(query, node))
            width.added += (uint64_t)copies_inputs + query->inputs[node->attribute].has_alias;
        else if (!node->helper)
            width.added += node->kind == NODE_FLAGS ? node->flags.count : 1;
        if (!width.first_over && width.read + width.added > query->dialect->max_columns)
            width.first_over = node;
    }
    return width;
}

static bool check_width(const SqlQuery *query, Diagnostics *diagnostics) {
    const RuleSystem *system = query->flow.plan.system;
    const Width width = measure_width(query, query->copies_inputs);
    if (!width.first_over || !system->rules.count)
        return true;
    const Rule *rule = rule_to_name(system, width.first_over);
    return report_error(
        diagnostics, rule->where,
        "SQL cannot express rule '%s': the rules use %llu column%s of the table and "
        "the query must compute %llu more, which passes the limit of %u "
        "in all; the dialects spark and duckdb have no such limit",
        rule->name, (unsigned long long)width.read, plural(width.read),
        (unsigned long long)width.added, query->dialect->max_columns);
}

// Each step but the last is an element of the WITH, and a loop is two.
static bool check_depth(const StepLayout *layout, Diagnostics *diagnostics) {
    const SqlQuery *query = layout->query;
    uint32_t elements = sql_has_optional_inputs(query);
    for (uint32_t step = 1; query->dialect->family == SQL_MYSQL && step <= layout->step_count;
         step++) {
        const Node *node = NULL;
        uint32_t flags = 0;
        LIST_FOR_EACH (const uint32_t, id, &layout->steps[step]) {
            node = query->flow.nodes.items[*id];
            flags += node->loop ? node->flags.count : 0;
        }
        elements += flags ? 2 : step < layout->step_count || query->flow.loop_count;
        if (elements <= MARIADB_STEPS && flags + 3 <= MARIADB_PASSES &&
            (!flags || node->loop <= MARIADB_LOOPS))
            continue;
        const Rule *rule = rule_to_name(query->flow.plan.system, node);
        return report_error(diagnostics, rule->where,
                            "SQL cannot express rule '%s': MariaDB allows a query %d steps, and %d "
                            "cycles of rules with %d passes each",
                            rule->name, MARIADB_STEPS, MARIADB_LOOPS, MARIADB_PASSES);
    }
    return true;
}

static void list_results(const SqlQuery *query, Text *words) {
    const Flow *flow = &query->flow;
    for (uint32_t i = 0; i < flow->plan.outputs.count; i++) {
        const FlowOutput *output = &flow->outputs[i];
        text_add(words, "  ");
        phrase_name(words, declaration_of(query, output->answer)->name);
        text_format(words, ": %s", column_of(query, output->answer)->name);
        LIST_FOR_EACH (const FlowResult, result, &output->results)
            text_format(words, ", %s", column_of(query, result->node)->name);
        if (output->conflict)
            text_format(words, ", %s", column_of(query, output->conflict)->name);
        text_add(words, "\n");
    }
    if (flow->conflict)
        text_format(words, "  any conflict: %s\n", column_of(query, flow->conflict)->name);
}

static void add_heading(StepLayout *layout) {
    SqlQuery *query = layout->query;
    Text words = {0};
    text_format(&words, "Rules compiled by Charade, for %s.\n", query->dialect->engines);
    if (query->dialect->family == SQL_PORTABLE)
        text_add(&words, "Keep the comments below: by them each engine finds its own spelling.\n"
                         "For quoted names Spark needs spark.sql.ansi.doubleQuotedIdentifiers.\n");
    if (layout->fenced)
        text_add(&words, "The clause that ends each step keeps an engine from computing it again "
                         "for each use.\n");
    text_add(&words, "Each row comes back with working columns, which end in _, and with these:\n");
    list_results(query, &words);
    text_add(&words, "\n");
    flow_phrase_context(&words, &query->flow);
    for (const char *line = text_string(&words); *line && !words.failed;
         line = strchr(line, '\n') + 1) {
        sql_comment(&query->text, line);
        text_add(&query->text, "\n");
    }
    text_add(&query->text, "\n");
    query->text.failed |= words.failed;
    text_free(&words);
}

static void warn_of_date_formats(SqlQuery *query, Diagnostics *diagnostics) {
    const RuleSystem *system = query->flow.plan.system;
    for (uint32_t a = 0; a < system->attributes.count && !query->flow.pool.failed; a++) {
        const Attribute *attribute = attribute_at(system, a);
        const DateFormat format =
            notation_of_column(&query->notation, attribute->name, &query->flow.pool).date_format;
        if (attribute->is_date && query->inputs[a].is_read && *format.order &&
            !sql_reads_date_format(format))
            report_warning(diagnostics, attribute->where,
                           "SQL does not read text as %s, so '%s' must be a column of dates, or of "
                           "text as YYYY-MM-DD",
                           date_format_text(format).text, attribute->name);
    }
}

bool sql_query_build(SqlQuery *query, const Emission *emission) {
    Diagnostics *diagnostics = emission->diagnostics;
    *query = (SqlQuery){.dialect = sql_dialect_named(emission->dialect)};
    if (!query->dialect)
        return report_error(diagnostics, NOWHERE,
                            "SQL has no dialect '%s', only spark, mysql and duckdb",
                            emission->dialect);
    Flow *flow = &query->flow;
    if (!flow_build(flow, emission->system, (FlowStyle){"SQL", BEST_ROWS, 0}, diagnostics))
        return false;
    query->notation = notation_of(emission->system, &flow->pool);
    query->collation = query->dialect->family == SQL_MYSQL ? sql_collation(emission->system) : NULL;
    name_columns(query, emission);
    warn_of_date_formats(query, diagnostics);
    StepLayout layout = {.query = query,
                         .step_count = flow->loop_count > 0,
                         .steps = POOL_NEW(&flow->pool, IndexList, flow->nodes.count + 2),
                         .merged = POOL_NEW(&flow->pool, double, flow->nodes.count)};
    if (flow->pool.failed)
        return report_out_of_memory(diagnostics);
    query->copies_inputs = flow->loop_count || !measure_width(query, true).first_over;
    assign_steps(&layout);
    if (!check_width(query, diagnostics) || !check_depth(&layout, diagnostics))
        return false;
    add_heading(&layout);
    sql_steps(&layout);
    return (!flow->pool.failed && !query->text.failed) || report_out_of_memory(diagnostics);
}

void sql_query_free(SqlQuery *query) {
    flow_free(&query->flow);
    text_free(&query->text);
}

bool emit_sql(const Emission *emission) {
    SqlQuery query;
    const bool done =
        sql_query_build(&query, emission) && emission_drain(emission, &query.text, true);
    sql_query_free(&query);
    return done;
}
