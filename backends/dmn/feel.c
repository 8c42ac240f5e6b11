// FEEL for the cells of tables, and for loops. A table tests a value only for membership, never for
// null, because engines disagree on what a missing input matches.
#include "backends/dmn/model.h"
#include "runtime/certainty.h"
#include "runtime/notation.h"
#include "runtime/phrase.h"
#include "support/bits.h"

#include <math.h>
#include <stdlib.h>

static const Attribute *declaration_of(const Model *model, const Node *node) {
    return attribute_at(model->flow.plan.system, node->attribute);
}

const char *feel_type(const Model *model, const Node *node) {
    if (node->kind == NODE_TEST)
        return "boolean";
    if (node->kind == NODE_FLAGS || flow_gives_labels(node))
        return "string";
    if (node->attribute == NO_INDEX)
        return "number";
    const Attribute *attribute = declaration_of(model, node);
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return attribute->is_date ? "date" : "number";
    return attribute->kind == ATTRIBUTE_BOOLEAN ? "boolean" : "string";
}

static void add_string(Text *text, const char *string) {
    text_add(text, "\"");
    for (const char *at = string; *at; at++) {
        const char *special = strchr("\"\\\n\r\t", *at);
        const size_t forbidden = xml_forbidden_length(at);
        if (special)
            text_format(text, "\\%c",
                        *at == '\n'   ? 'n'
                        : *at == '\r' ? 'r'
                        : *at == '\t' ? 't'
                                      : *at);
        else if (forbidden)
            text_format(text, "\\u%04X", forbidden == 1 ? *at : at[2] == '\xBE' ? 0xFFFE : 0xFFFF);
        else
            text_add_bytes(text, at, 1);
        at += forbidden ? forbidden - 1 : 0;
    }
    text_add(text, "\"");
}

// FEEL's numbers have no exponent.
static void add_decimal(Text *text, double number) {
    const NumberText shortest = number_text(number);
    const char *const mark = strchr(shortest.text, 'e');
    if (!mark) {
        text_add(text, shortest.text);
        return;
    }
    const long exponent = strtol(mark + 1, NULL, 10);
    text_add(text, number < 0 ? "-" : "");
    for (long place = 0; place > exponent; place--)
        text_add(text, place ? "0" : "0.");
    long digits = 0;
    for (const char *at = shortest.text; at < mark; at++) {
        if (*at == '-' || *at == '.')
            continue;
        text_add(text, exponent >= 0 && digits++ == exponent + 1 ? "." : "");
        text_add_bytes(text, at, 1);
    }
    for (; digits <= exponent; digits++)
        text_add(text, "0");
}

static void add_number(Text *text, const Attribute *attribute, double number) {
    if (attribute->is_date)
        text_format(text, "date(\"%s\")", date_text(number).text);
    else
        add_decimal(text, number);
}

static void add_value(Text *text, const Attribute *attribute, uint32_t value) {
    if (attribute->kind == ATTRIBUTE_BOOLEAN)
        text_add(text, attribute->values.items[value].name);
    else
        add_string(text, attribute->values.items[value].name);
}

static void add_interval(Text *text, const Attribute *attribute, const Interval *interval) {
    if (interval_is_point(interval)) {
        add_number(text, attribute, interval->low);
    } else if (interval->has_low && interval->has_high) {
        text_add(text, interval->low_closed ? "[" : "(");
        add_number(text, attribute, interval->low);
        text_add(text, "..");
        add_number(text, attribute, interval->high);
        text_add(text, interval->high_closed ? "]" : ")");
    } else if (interval->has_low) {
        text_add(text, interval->low_closed ? ">= " : "> ");
        add_number(text, attribute, interval->low);
    } else {
        text_add(text, interval->high_closed ? "<= " : "< ");
        add_number(text, attribute, interval->high);
    }
}

// False if the term takes any number at all, which has no positive spelling.
static bool add_members(Model *model, const Term *term, bool others) {
    const Attribute *attribute = declaration_of(model, term->node);
    const size_t start = model->text.length;
    Interval interval;
    for (uint32_t cell = 0; attribute->kind == ATTRIBUTE_NUMBER &&
                            flow_next_interval(&model->flow, term, &cell, &interval);) {
        if (!interval.has_low && !interval.has_high)
            return false;
        text_add(&model->text, model->text.length > start ? ", " : "");
        add_interval(&model->text, attribute, &interval);
    }
    for (uint32_t value = 0; value < attribute->values.count; value++) {
        if (bits_has(term->set, value) == others)
            continue;
        text_add(&model->text, model->text.length > start ? ", " : "");
        add_value(&model->text, attribute, value);
    }
    return model->text.length > start;
}

static bool takes_any_other(const Model *model, const Term *term) {
    const Attribute *attribute = declaration_of(model, term->node);
    return attribute->open && bits_has(term->set, attribute_listed_count(attribute));
}

// The labels that such a term does not take: listed ones, and those that mean unknown.
static void add_exceptions(Model *model, const Term *term) {
    const Notation table = notation_of(model->flow.plan.system, &model->flow.pool);
    const StringList missing =
        notation_of_column(&table, declaration_of(model, term->node)->name, &model->flow.pool)
            .missing;
    bool any = add_members(model, term, true);
    for (uint32_t i = 0; !model->flow.pool.failed && i < missing.count; i++) {
        if (attribute_find_value(declaration_of(model, term->node), missing.items[i]) != NO_INDEX)
            continue;
        text_add(&model->text, any ? ", " : "");
        add_string(&model->text, missing.items[i]);
        any = true;
    }
}

static void add_total(Model *model, const Node *node) {
    text_format(&model->text,
                node->kind == NODE_SUM    ? "sum(%s)"
                : node->kind == NODE_BEST ? "max(%s)"
                                          : "%s",
                name_of(model, node));
}

static void add_contains(Model *model, const char *list, const Term *term) {
    text_format(&model->text, "list contains(%s, ", list);
    add_string(&model->text, term->node->flags.items[term->flag]);
    text_add(&model->text, ")");
}

void feel_subject(Model *model, const Term *term) {
    if (term->kind == TERM_FLAG)
        add_contains(model, name_of(model, term->node), term);
    else if (term->kind == TERM_SEVERAL)
        text_format(&model->text, "count(distinct values(%s)) - 1", name_of(model, term->node));
    else if (term->kind == TERM_EQUALS)
        add_total(model, term->node);
    else
        text_add(&model->text, name_of(model, term->node));
}

void feel_test(Model *model, const Term *term) {
    Text *text = &model->text;
    if (term->kind == TERM_EQUALS && term->sum) {
        add_total(model, term->sum);
    } else if (term->kind == TERM_LABEL) {
        add_string(text, term->label);
    } else if (term->kind != TERM_IN) {
        text_add(text, term->kind == TERM_EQUALS    ? "0"
                       : term->kind == TERM_SEVERAL ? "> 1"
                       : term->kind == TERM_FALSE   ? "false"
                                                    : "true");
    } else if (takes_any_other(model, term)) {
        text_add(text, "not(");
        add_exceptions(model, term);
        text_add(text, ", null)");
    } else if (declaration_of(model, term->node)->kind != ATTRIBUTE_NUMBER &&
               flow_prefers_complement(&model->flow, term)) {
        text_add(text, "not(");
        text_add(text, add_members(model, term, true) ? ", null)" : "null)");
    } else if (!add_members(model, term, false)) {
        text_add(text, "not(null)");
    }
}

// weight_doubt of `unit` times the lead of a best over a sum, or over zero if that is NULL, to five
// decimals: exp(-x) = (1 + x / n)^-n for a large n. Some engines have only small whole powers, and
// mistake the precedence of operators.
static void add_doubt(Model *model, const Node *best, const Node *sum, double unit) {
    enum { POWER = 40 };
    Text *text = &model->text;
    const long scale = lround(POWER * POWER * POWER * WEIGHT_PER_HALVING / M_LN2);
    text_format(text, "((((%1$ld / (%1$ld + ", scale);
    if (sum)
        text_format(text, "(%.0f * (max(%s) - sum(%s)))", unit, name_of(model, best),
                    name_of(model, sum));
    else
        add_total(model, best);
    text_format(text, ")) ** %1$d) ** %1$d) ** %1$d)", POWER);
}

static void add_certainty(Model *model, const Node *best) {
    text_add(&model->text, "1 - ");
    add_doubt(model, best, NULL, 1);
}

static void add_addend(Model *model, const Row *row) {
    if (!row->source || row->number != 1)
        text_format(&model->text, "%.0f%s", row->number, row->source ? " * " : "");
    if (row->source)
        add_total(model, row->source);
}

static void add_choice(Model *model, const Node *node, const Row *row) {
    Text *text = &model->text;
    if (row->result == RESULT_NULL)
        text_add(text, "null");
    else if (row->result == RESULT_COPY)
        text_add(text, name_of(model, row->source));
    else if (row->result == RESULT_LABEL)
        add_string(text, row->label);
    else if (row->result == RESULT_CERTAINTY)
        add_certainty(model, row->source);
    else if (row->result == RESULT_NUMBER)
        add_decimal(text, row->number);
    else if (row->result == RESULT_LEAD)
        text_format(text, "sum(%s) - sum(%s)", name_of(model, row->base),
                    name_of(model, row->source));
    else if (row->result == RESULT_SHARE)
        text_format(text, "%s / sum(%s)", name_of(model, row->source), name_of(model, row->base));
    else if (declaration_of(model, node)->kind == ATTRIBUTE_NUMBER)
        add_number(text, declaration_of(model, node),
                   flow_point(&model->flow, node->attribute, row->index));
    else
        add_value(text, declaration_of(model, node), row->index);
}

void feel_result(Model *model, const Node *node, const Row *row) {
    if (node->kind == NODE_CHOICE)
        add_choice(model, node, row);
    else if (node->kind == NODE_FLAGS)
        add_string(&model->text, node->flags.items[row->index]);
    else if (node->kind == NODE_SUM)
        add_addend(model, row);
    else if (node->kind == NODE_ODDS)
        add_doubt(model, row->base, row->source, row->number);
    else if (node->kind == NODE_BEST)
        add_total(model, row->source);
    else
        text_add(&model->text, "true");
}

static void add_condition(Model *model, const Row *row, uint32_t loop);

// Inside a loop, flags are read from the list `raised`, and helpers are written out.
static void add_term(Model *model, const Term *term, uint32_t loop) {
    Text *text = &model->text;
    if (term->kind == TERM_FLAG) {
        add_contains(model, term->node->loop == loop ? "raised" : name_of(model, term->node), term);
    } else if (term->kind == TERM_IN && takes_any_other(model, term)) {
        text_format(text, "(%s != null and not(list contains([", name_of(model, term->node));
        add_exceptions(model, term);
        text_format(text, "], %s)))", name_of(model, term->node));
    } else if (term->kind == TERM_IN) {
        const size_t start = text->length;
        text_format(text, "(%s in (", name_of(model, term->node));
        if (add_members(model, term, false)) {
            text_add(text, "))");
        } else {
            text->length = start;
            text_format(text, "%s != null", name_of(model, term->node));
        }
    } else {
        text_add(text, term->kind == TERM_TRUE ? "list contains([" : "not(list contains([");
        LIST_FOR_EACH (const Row, row, &term->node->rows) {
            text_add(text, row == term->node->rows.items ? "" : ", ");
            add_condition(model, row, loop);
        }
        text_add(text, term->kind == TERM_TRUE ? "], true)" : "], true))");
    }
}

static void add_condition(Model *model, const Row *row, uint32_t loop) {
    text_add(&model->text, row->term_count ? "" : "true");
    for (uint32_t i = 0; i < row->term_count; i++) {
        text_add(&model->text, i ? " and " : "");
        add_term(model, &row->terms[i], loop);
    }
}

static void add_loop_row(Model *model, const Node *node, const Row *row) {
    Text *text = &model->text;
    text_add(text, "    if ");
    add_condition(model, row, node->loop);
    text_add(text, " then ");
    feel_result(model, node, row);
    text_add(text, " else " NO_FLAG ",");
    if (row->rule) {
        text_add(text, " // ");
        flow_phrase_credit(text, model->flow.plan.system, row->rule);
    }
    text_add(text, "\n");
}

// FEEL has no loop that can stop early, so passes after the last useful one hand its list on.
void feel_cycle(Model *model, const Node *first) {
    Node *const *nodes = model->flow.nodes.items;
    uint32_t end = first->id, flags = 0;
    for (; end < model->flow.nodes.count && nodes[end]->loop == first->loop; end++)
        flags += nodes[end]->flags.count;
    text_format(&model->text,
                "(for pass in 1..%u return if pass > 1 and partial[-1].settled then partial[-1] "
                "else {\n  raised: if pass = 1 then [" NO_FLAG "] else partial[-1].flags,\n"
                "  flags: distinct values([\n",
                flags);
    for (uint32_t id = first->id; id < end; id++)
        LIST_FOR_EACH (const Row, row, &nodes[id]->rows)
            add_loop_row(model, nodes[id], row);
    text_add(&model->text,
             "    " NO_FLAG "]),\n  settled: count(flags) = count(raised)\n})[-1].flags");
}

void feel_flags_of_cycle(Model *model, const Node *node) {
    text_format(&model->text, "%s[item in (", model->elements[cycle_of(model, node)].name);
    for (uint32_t flag = 0; flag < node->flags.count; flag++) {
        add_string(&model->text, node->flags.items[flag]);
        text_add(&model->text, ", ");
    }
    text_add(&model->text, NO_FLAG ")]");
}
