// FEEL for terms and the conditions of rows. Each is true or false even of an unknown, since
// engines differ on what a comparison with null gives.
#include "backends/dmn/model.h"

#include <assert.h>

// A test of more rows and terms than this is a decision of its own.
enum { MAX_WRITTEN_OUT = 60 };

void feel_reference(DmnModel *model, uint32_t index) {
    const Element *element = &model->elements.items[index];
    if (element->holder == NO_INDEX) {
        if (model->linking)
            graph_require(model, index);
    } else if (&model->elements.items[element->holder] == model->cycle) {
        text_add(&model->text, "_before.");
    } else if (element->holder != model->core || !model->in_core) {
        // Drools looks for an entry's own entries when it compiles, unless it is in parentheses.
        text_add(&model->text, model->in_core ? "(" : "");
        feel_reference(model, element->holder);
        text_add(&model->text, model->in_core ? ")." : ".");
    }
    text_add(&model->text, element->name ? element->name : "");
}

void feel_node(DmnModel *model, const Node *node) {
    const bool is_total = model->homes[node->id] == NO_INDEX; // a best, or the sum of the odds
    if (is_total)
        text_add(&model->text, node->kind == NODE_BEST ? "max(" : "sum(");
    feel_reference(model, model->homes[(is_total ? node->rows.items->source : node)->id]);
    if (is_total)
        text_add(&model->text, ")");
    else if (node->kind == NODE_SUM || node->kind == NODE_ODDS)
        text_format(&model->text, "[%u]", node->leaf + 1);
}

static void add_comparison(DmnModel *model, const Node *node, const char *symbol, double number) {
    feel_node(model, node);
    text_format(&model->text, " %s ", symbol);
    feel_number(&model->text, declaration_of(model, node->attribute), number);
}

static void add_intervals(DmnModel *model, const Term *term) {
    Text *text = &model->text;
    text_add(text, "(");
    feel_node(model, term->node);
    text_add(text, " != null");
    Interval range;
    bool any = false;
    for (uint32_t cell = 0;
         flow_next_interval(&model->flow, term, &cell, &range) && (range.has_low || range.has_high);
         any = true) {
        text_add(text, any ? " or " : " and (");
        if (range.has_low)
            add_comparison(model, term->node,
                           interval_is_point(&range) ? "="
                           : range.low_closed        ? ">="
                                                     : ">",
                           range.low);
        if (range.has_high && !interval_is_point(&range)) {
            text_add(text, range.has_low ? " and " : "");
            add_comparison(model, term->node, range.high_closed ? "<=" : "<", range.high);
        }
    }
    text_add(text, any ? "))" : ")");
}

static void add_membership(DmnModel *model, const Term *term) {
    Text *text = &model->text;
    const uint32_t size = flow_set_size(&model->flow, term->node->attribute);
    const uint32_t members = cells_count(term->set);
    const bool negates = feel_negates(model, term);
    if (negates && members == size && !declaration_of(model, term->node->attribute)->open) {
        feel_node(model, term->node);
        text_add(text, " != null");
    } else if (!negates && members == 1) {
        feel_node(model, term->node);
        text_add(text, " = ");
        feel_members(model, term);
    } else {
        text_add(text, negates ? "not(list contains([" : "list contains([");
        (negates ? feel_exceptions : feel_members)(model, term);
        text_add(text, "], ");
        feel_node(model, term->node);
        text_add(text, negates ? "))" : ")");
    }
}

// feelin's `list contains` never finds a date.
static void add_flag(DmnModel *model, const Term *term) {
    const Node *node = term->node;
    assert(!node->cells.count || term->flag < node->cells.count); // "any other" is only counted
    const bool is_date = node->cells.count && declaration_of(model, node->subject)->is_date;
    text_add(&model->text, is_date ? "(some _day in " : "list contains(");
    feel_node(model, node);
    text_add(&model->text, is_date ? " satisfies _day = " : ", ");
    if (node->cells.count)
        feel_value(model, node->subject, node->cells.items[term->flag]);
    else
        feel_string(&model->text, node->flags.items[term->flag]);
    text_add(&model->text, ")");
}

// Within a loop every test is written out, as it must see each pass.
static void add_test(DmnModel *model, const Term *term) {
    const Node *test = term->node;
    const bool is_named = test->size > MAX_WRITTEN_OUT && !model->cycle;
    const bool encloses = term->kind == TERM_FALSE || (!is_named && test->rows.count > 1);
    text_add(&model->text, term->kind == TERM_FALSE ? "not(" : encloses ? "(" : "");
    (is_named ? feel_node : feel_any_row)(model, test);
    text_add(&model->text, encloses ? ")" : "");
}

void feel_term(DmnModel *model, const Term *term) {
    Text *text = &model->text;
    if (term->kind == TERM_IN) {
        const bool is_number =
            declaration_of(model, term->node->attribute)->kind == ATTRIBUTE_NUMBER;
        (is_number ? add_intervals : add_membership)(model, term);
    } else if (term->kind == TERM_FLAG) {
        add_flag(model, term);
    } else if (term->kind == TERM_SEVERAL) {
        text_add(text, "count(distinct values(append(");
        feel_node(model, term->node);
        text_add(text, ", null))) > 2");
    } else if (term->kind == TERM_LABEL) {
        feel_node(model, term->node);
        text_add(text, " = ");
        feel_string(text, term->label);
    } else if (term->kind == TERM_EQUALS) {
        assert(!term->sum); // expressions.c finds the leader in one step
        feel_node(model, term->node);
        text_add(text, " = 0");
    } else {
        add_test(model, term);
    }
}

// Engines parse a long run of `and` or `or` by recursion, so that is written as a list.
enum { MAX_JOINED = 50 };

void feel_condition(DmnModel *model, const Row *row) {
    const bool is_long = row->term_count > MAX_JOINED;
    text_add(&model->text, is_long ? "not(list contains([" : row->term_count ? "" : "true");
    for (uint32_t i = 0; i < row->term_count; i++) {
        text_add(&model->text, !i ? "" : is_long ? ", " : " and ");
        feel_term(model, &row->terms[i]);
    }
    text_add(&model->text, is_long ? "], false))" : "");
}

void feel_any_row(DmnModel *model, const Node *test) {
    const bool is_long = test->rows.count > MAX_JOINED;
    text_add(&model->text, is_long ? "list contains([" : test->rows.count ? "" : "false");
    for (uint32_t i = 0; i < test->rows.count; i++) {
        text_add(&model->text, !i ? "" : is_long ? ", " : " or ");
        feel_condition(model, &test->rows.items[i]);
    }
    text_add(&model->text, is_long ? "], true)" : "");
}
