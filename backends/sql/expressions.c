// The SQL expression for each kind of node. A condition on an unknown is NULL, which no WHEN takes;
// nothing negates one without turning it into 0 first. Flags and tests are 0 or 1.
#include "backends/sql/writer.h"
#include "runtime/certainty.h"
#include "runtime/phrase.h"

#include <math.h>

// Items at one level of parentheses. SQLite refuses an expression deeper than 1,000.
enum { GROUP = 50 };

void sql_before_item(Text *text, uint32_t index, uint32_t count, const char *joint) {
    text_add(text, index ? joint : "");
    for (uint64_t span = GROUP; span < count && index % span == 0; span *= GROUP)
        text_add(text, "(");
}

void sql_after_item(Text *text, uint32_t index, uint32_t count) {
    for (uint64_t span = GROUP; span < count; span *= GROUP)
        if ((index + 1) % span == 0 || index + 1 == count)
            text_add(text, ")");
}

static void add_column(Text *text, const char *name) {
    text_add(text, "c.");
    text_add(text, name);
}

void sql_tidy_input(SqlQuery *query, const Node *input) {
    sql_read_cell(&query->text, query, input->attribute, query->inputs[input->attribute].cell);
}

void sql_reference(SqlQuery *query, const Node *node) {
    if (is_cell(query, node) && !query->copies_inputs)
        sql_tidy_input(query, node);
    else
        add_column(&query->text, column_of(query, node)->name);
}

static void add_comparison(SqlQuery *query, const Node *node, const char *sign, double number) {
    sql_reference(query, node);
    text_add(&query->text, sign);
    sql_number(&query->text, declaration_of(query, node), number);
}

static void add_interval(SqlQuery *query, const Node *node, const Interval *interval) {
    if (interval_is_point(interval)) {
        add_comparison(query, node, " = ", interval->low);
        return;
    }
    if (interval->has_low)
        add_comparison(query, node, interval->low_closed ? " >= " : " > ", interval->low);
    text_add(&query->text, interval->has_low && interval->has_high ? " AND " : "");
    if (interval->has_high)
        add_comparison(query, node, interval->high_closed ? " <= " : " < ", interval->high);
    if (!interval->has_low && !interval->has_high) {
        sql_reference(query, node);
        text_add(&query->text, " IS NOT NULL");
    }
}

static void add_intervals(SqlQuery *query, const Term *term) {
    Interval interval;
    uint32_t count = 0;
    for (uint32_t cell = 0; flow_next_interval(&query->flow, term, &cell, &interval);)
        count++;
    text_add(&query->text, count > 1 ? "(" : "");
    for (uint32_t cell = 0, i = 0; flow_next_interval(&query->flow, term, &cell, &interval); i++) {
        sql_before_item(&query->text, i, count, " OR ");
        add_interval(query, term->node, &interval);
        sql_after_item(&query->text, i, count);
    }
    text_add(&query->text, count > 1 ? ")" : "");
}

static void add_membership(SqlQuery *query, const Term *term) {
    Text *text = &query->text;
    const Attribute *attribute = declaration_of(query, term->node);
    const bool others = flow_prefers_complement(&query->flow, term);
    const uint32_t members = cells_count(term->set);
    const uint32_t count = others ? attribute->values.count - members : members;
    sql_reference(query, term->node);
    if (count < 2)
        text_add(text, !count ? " IS NOT NULL" : others ? " <> " : " = ");
    else
        text_add(text, others ? " NOT IN (" : " IN (");
    for (uint32_t value = 0, listed = 0; listed < count; value++) {
        value = others ? cells_next_absent(term->set, value) : cells_next(term->set, value);
        text_add(text, listed++ ? ", " : "");
        sql_string(text, attribute->values.items[value].name, query->dialect);
    }
    text_add(text, count > 1 ? ")" : "");
}

static void add_row_condition(SqlQuery *query, const Row *row);

static void add_any_row(SqlQuery *query, const Node *node) {
    for (uint32_t i = 0; i < node->rows.count; i++) {
        sql_before_item(&query->text, i, node->rows.count, " OR ");
        add_row_condition(query, &node->rows.items[i]);
        sql_after_item(&query->text, i, node->rows.count);
    }
}

static void add_test(SqlQuery *query, const Node *test, bool wanted) {
    if (!test->helper) {
        sql_reference(query, test);
        text_add(&query->text, wanted ? " = 1" : " = 0");
        return;
    }
    text_add(&query->text, wanted ? "(" : "CASE WHEN ");
    add_any_row(query, test);
    text_add(&query->text, wanted ? ")" : " THEN 1 ELSE 0 END = 0");
}

static void add_several(SqlQuery *query, const Node *node) {
    for (uint32_t i = 0; i < node->flags.count; i++) {
        sql_before_item(&query->text, i, node->flags.count, " + ");
        add_column(&query->text, column_of(query, node)->flags[i]);
        sql_after_item(&query->text, i, node->flags.count);
    }
    text_add(&query->text, " > 1");
}

static void add_term(SqlQuery *query, const Term *term) {
    if (term->kind == TERM_IN && declaration_of(query, term->node)->kind == ATTRIBUTE_NUMBER) {
        add_intervals(query, term);
    } else if (term->kind == TERM_IN) {
        add_membership(query, term);
    } else if (term->kind == TERM_FLAG) {
        add_column(&query->text, column_of(query, term->node)->flags[term->flag]);
        text_add(&query->text, " = 1");
    } else if (term->kind == TERM_SEVERAL) {
        add_several(query, term->node);
    } else if (term->kind == TERM_LABEL) {
        sql_reference(query, term->node);
        text_add(&query->text, " = ");
        sql_string(&query->text, term->label, query->dialect);
    } else if (term->kind == TERM_EQUALS) {
        sql_reference(query, term->node);
        text_add(&query->text, term->sum ? " = " : " = 0");
        if (term->sum)
            sql_reference(query, term->sum);
    } else {
        add_test(query, term->node, term->kind == TERM_TRUE);
    }
}

static void add_row_condition(SqlQuery *query, const Row *row) {
    text_add(&query->text, row->term_count ? "" : "1 = 1");
    for (uint32_t i = 0; i < row->term_count; i++) {
        sql_before_item(&query->text, i, row->term_count, " AND ");
        add_term(query, &row->terms[i]);
        sql_after_item(&query->text, i, row->term_count);
    }
}

static void add_rule_comment(SqlQuery *query, const Rule *rule) {
    if (!rule)
        return;
    Text words = {0};
    flow_phrase_credit(&words, query->flow.plan.system, rule);
    text_add(&query->text, " ");
    sql_comment(&query->text, text_string(&words));
    query->text.failed |= words.failed;
    text_free(&words);
}

static void add_when(SqlQuery *query, const Row *row, const char *start) {
    text_add(&query->text, start);
    add_row_condition(query, row);
    text_add(&query->text, " THEN ");
}

// Past MAX_WEIGHT a certainty is 1 in a double, and PostgreSQL's exp would end by underflowing.
static void add_certainty(SqlQuery *query, const Node *weight) {
    const char *name = column_of(query, weight)->name;
    text_format(&query->text, "CASE WHEN c.%s < %d THEN 1 - exp(-c.%s * ln(2) / %d) ELSE 1 END",
                name, MAX_WEIGHT, name, WEIGHT_PER_HALVING);
}

static void add_odds(SqlQuery *query, const Row *row) {
    const char *sum = column_of(query, row->source)->name,
               *best = column_of(query, row->base)->name;
    text_format(&query->text,
                "CASE WHEN c.%s - c.%s < %.0f" NEXT_ROW "THEN exp((c.%s - c.%s) * ln(2)", best, sum,
                ceil(MAX_WEIGHT / row->number), sum, best);
    if (row->number != 1)
        text_format(&query->text, " * %.0f", row->number);
    text_format(&query->text, " / %d) ELSE 0 END", WEIGHT_PER_HALVING);
}

static void add_result(SqlQuery *query, const Node *node, const Row *row) {
    Text *text = &query->text;
    if (row->result == RESULT_NULL)
        text_add(text, "NULL");
    else if (row->result == RESULT_COPY)
        sql_reference(query, row->source);
    else if (row->result == RESULT_LABEL)
        sql_string(text, row->label, query->dialect);
    else if (row->result == RESULT_NUMBER)
        text_add(text, number_text(row->number).text);
    else if (row->result == RESULT_LEAD)
        text_format(text, "c.%s - c.%s", column_of(query, row->base)->name,
                    column_of(query, row->source)->name);
    else if (row->result == RESULT_SHARE)
        text_format(text, "c.%s / c.%s", column_of(query, row->source)->name,
                    column_of(query, row->base)->name);
    else if (row->result == RESULT_CERTAINTY)
        add_certainty(query, row->source);
    else if (declaration_of(query, node)->kind == ATTRIBUTE_NUMBER)
        sql_number(text, declaration_of(query, node),
                   flow_point(&query->flow, node->attribute, row->index));
    else
        sql_string(text, declaration_of(query, node)->values.items[row->index].name,
                   query->dialect);
}

static void add_choice(SqlQuery *query, const Node *node) {
    if (node->rows.count == 1 && flow_always_hits(node) && !node->rows.items->rule) {
        add_result(query, node, node->rows.items);
        return;
    }
    const bool gives_labels = node->attribute == NO_INDEX
                                  ? flow_gives_labels(node)
                                  : declaration_of(query, node)->kind != ATTRIBUTE_NUMBER;
    if (gives_labels)
        sql_start_labels(&query->text, query);
    text_add(&query->text, node->rows.count ? "CASE" : "NULL");
    LIST_FOR_EACH (const Row, row, &node->rows) {
        const bool is_default = !row->term_count && row > node->rows.items &&
                                row == node->rows.items + node->rows.count - 1;
        if (is_default)
            text_add(&query->text, NEXT_ROW "ELSE ");
        else
            add_when(query, row, NEXT_ROW "WHEN ");
        add_result(query, node, row);
        add_rule_comment(query, row->rule);
    }
    text_add(&query->text, node->rows.count ? END_OF_ROWS "END" : "");
    if (gives_labels)
        sql_end_labels(&query->text, query);
}

// No sum is further than this from zero.
static double sum_bound(const Node *node) {
    double bound = 0;
    LIST_FOR_EACH (const Row, row, &node->rows)
        bound += fabs(row->number) *
                 (row->source && row->source->kind == NODE_SUM ? sum_bound(row->source) : 1);
    return bound;
}

static void add_addend(SqlQuery *query, const Row *row, bool is_wide) {
    if (is_wide)
        text_format(&query->text, "CAST(%.0f AS %s)%s", row->number, query->dialect->wide_type,
                    row->source ? " * " : "");
    else if (!row->source || row->number != 1)
        text_format(&query->text, "%.0f%s", row->number, row->source ? " * " : "");
    if (row->source)
        sql_reference(query, row->source);
}

static void add_sum(SqlQuery *query, const Node *node) {
    Text *text = &query->text;
    const bool is_wide = 2 * sum_bound(node) > INT32_MAX; // one sum is taken from another
    text_add(text, node->rows.count ? "(" NEXT_ROW "  " : "0");
    for (uint32_t i = 0; i < node->rows.count; i++) {
        const Row *row = &node->rows.items[i];
        sql_before_item(text, i, node->rows.count, NEXT_ROW "+ ");
        if (row->term_count)
            add_when(query, row, "CASE WHEN ");
        add_addend(query, row, is_wide);
        text_add(text, row->term_count ? " ELSE 0 END" : "");
        sql_after_item(text, i, node->rows.count);
        add_rule_comment(query, row->rule);
    }
    text_add(text, node->rows.count ? END_OF_ROWS ")" : "");
}

// SQLite has no GREATEST, and the others have no max of several arguments.
static void add_best(SqlQuery *query, const Node *node) {
    const Row *rows = node->rows.items, *last = rows + node->rows.count - 1;
    text_add(&query->text, rows < last ? "CASE" : "");
    for (const Row *row = rows; row < last; row++) {
        for (const Row *rival = row + 1; rival <= last; rival++) {
            text_add(&query->text, rival == row + 1 ? NEXT_ROW "WHEN " : " AND ");
            sql_reference(query, row->source);
            text_add(&query->text, " >= ");
            sql_reference(query, rival->source);
        }
        text_add(&query->text, " THEN ");
        sql_reference(query, row->source);
    }
    text_add(&query->text, rows < last ? NEXT_ROW "ELSE " : "");
    sql_reference(query, last->source);
    text_add(&query->text, rows < last ? END_OF_ROWS "END" : "");
}

void sql_value(SqlQuery *query, const Node *node) {
    if (is_cell(query, node)) {
        sql_tidy_input(query, node);
    } else if (node->kind == NODE_INPUT) {
        sql_formula(query, declaration_of(query, node)->formula);
    } else if (node->kind == NODE_CHOICE) {
        add_choice(query, node);
    } else if (node->kind == NODE_SUM) {
        add_sum(query, node);
    } else if (node->kind == NODE_ODDS) {
        add_odds(query, node->rows.items);
    } else if (node->kind == NODE_BEST) {
        add_best(query, node);
    } else if (!node->rows.count) {
        text_add(&query->text, "0");
    } else {
        text_add(&query->text, "CASE WHEN ");
        add_any_row(query, node);
        text_add(&query->text, " THEN 1 ELSE 0 END");
    }
}

void sql_flags(SqlQuery *query, const Node *node) {
    Text *text = &query->text;
    const IndexList *rows = flow_rows_by_flag(&query->flow, node);
    for (uint32_t flag = 0; rows && flag < node->flags.count; flag++) {
        text_add(text, flag ? NEXT_COLUMN : "");
        text_add(text, rows[flag].count ? "CASE" : "0");
        LIST_FOR_EACH (const uint32_t, index, &rows[flag]) {
            add_when(query, &node->rows.items[*index], NEXT_ROW "WHEN ");
            text_add(text, "1");
            add_rule_comment(query, node->rows.items[*index].rule);
        }
        text_add(text, rows[flag].count ? END_OF_ROWS "ELSE 0 END AS " : " AS ");
        text_add(text, column_of(query, node)->flags[flag]);
    }
}
