// FEEL's constants, and the tests that fill a table's cells.
#include "backends/dmn/model.h"
#include "runtime/phrase.h"

#include <stdlib.h>

void feel_string(Text *text, const char *string) {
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
void feel_decimal(Text *text, double number) {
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

void feel_number(Text *text, const Attribute *attribute, double number) {
    if (attribute->is_date)
        text_format(text, "date(\"%s\")", date_text(number).text);
    else
        feel_decimal(text, number);
}

void feel_value(DmnModel *model, uint32_t attribute, uint32_t index) {
    const Attribute *declared = declaration_of(model, attribute);
    if (declared->kind == ATTRIBUTE_NUMBER)
        feel_number(&model->text, declared, flow_point(&model->flow, attribute, index));
    else if (declared->kind == ATTRIBUTE_BOOLEAN)
        text_add(&model->text, declared->values.items[index].name);
    else
        feel_string(&model->text, declared->values.items[index].name);
}

void feel_first_values(DmnModel *model, uint32_t attribute, uint32_t count) {
    for (uint32_t value = 0; value < count; value++) {
        text_add(&model->text, value ? ", " : "");
        feel_value(model, attribute, value);
    }
}

void feel_members(DmnModel *model, const Term *term) {
    for (uint32_t value = term->set.first; value != NO_INDEX;
         value = cells_next(term->set, value + 1)) {
        text_add(&model->text, value == term->set.first ? "" : ", ");
        feel_value(model, term->node->attribute, value);
    }
}

// Null, after the labels that an open attribute takes for unknown.
static void feel_unknowns(DmnModel *model, uint32_t attribute) {
    const Attribute *declared = declaration_of(model, attribute);
    const StringList missing =
        declared->open ? notation_of_input(model, attribute).missing : (StringList){0};
    LIST_FOR_EACH (const char *const, word, &missing) {
        if (attribute_find_value(declared, *word) == NO_INDEX) {
            feel_string(&model->text, *word);
            text_add(&model->text, ", ");
        }
    }
    text_add(&model->text, "null");
}

void feel_declared_value(DmnModel *model, const Node *node) {
    const Attribute *declared = declaration_of(model, node->attribute);
    Text *text = &model->text;
    text_add(text, "if list contains([");
    feel_first_values(model, node->attribute, attribute_named_count(declared));
    text_add(text, "], ");
    feel_node(model, node);
    text_add(text, ") then ");
    feel_node(model, node);
    if (declared->open) {
        text_add(text, " else if not(list contains([");
        feel_unknowns(model, node->attribute);
        text_add(text, "], ");
        feel_node(model, node);
        text_add(text, ")) then ");
        feel_value(model, node->attribute, attribute_listed_count(declared));
    }
    text_add(text, " else null");
}

bool feel_negates(const DmnModel *model, const Term *term) {
    const Attribute *declared = declaration_of(model, term->node->attribute);
    if (declared->open)
        return cells_have(term->set, attribute_listed_count(declared));
    return !is_raw(model, term->node) && flow_prefers_complement(&model->flow, term);
}

void feel_exceptions(DmnModel *model, const Term *term) {
    const uint32_t attribute = term->node->attribute;
    const uint32_t count = declaration_of(model, attribute)->values.count;
    for (uint32_t value = 0; (value = cells_next_absent(term->set, value)) < count; value++) {
        feel_value(model, attribute, value);
        text_add(&model->text, ", ");
    }
    feel_unknowns(model, attribute);
}

static void add_interval(Text *text, const Attribute *attribute, const Interval *interval) {
    if (interval_is_point(interval)) {
        feel_number(text, attribute, interval->low);
    } else if (interval->has_low && interval->has_high) {
        text_add(text, interval->low_closed ? "[" : "(");
        feel_number(text, attribute, interval->low);
        text_add(text, "..");
        feel_number(text, attribute, interval->high);
        text_add(text, interval->high_closed ? "]" : ")");
    } else if (interval->has_low) {
        text_add(text, interval->low_closed ? ">= " : "> ");
        feel_number(text, attribute, interval->low);
    } else {
        text_add(text, interval->high_closed ? "<= " : "< ");
        feel_number(text, attribute, interval->high);
    }
}

bool feel_tests_values(const DmnModel *model, const Term *term) {
    return term->kind == TERM_IN &&
           cells_count(term->set) < flow_set_size(&model->flow, term->node->attribute);
}

bool feel_cell_negates(const DmnModel *model, const Term *term) {
    if (!feel_tests_values(model, term))
        return false;
    const Attribute *declared = declaration_of(model, term->node->attribute);
    return declared->kind != ATTRIBUTE_NUMBER && !is_enumerated(declared) &&
           feel_negates(model, term);
}

void feel_cell(DmnModel *model, const Term *term) {
    Text *text = &model->text;
    if (!feel_tests_values(model, term)) {
        text_add(text, term->kind == TERM_FALSE ? "false" : "true");
        return;
    }
    const Attribute *declared = declaration_of(model, term->node->attribute);
    if (declared->kind == ATTRIBUTE_NUMBER) {
        Interval interval;
        const char *separator = "";
        for (uint32_t cell = 0; flow_next_interval(&model->flow, term, &cell, &interval);
             separator = ", ") {
            text_add(text, separator);
            add_interval(text, declared, &interval);
        }
    } else if (feel_cell_negates(model, term)) {
        text_add(text, "not(");
        feel_exceptions(model, term);
        text_add(text, ")");
    } else {
        feel_members(model, term);
    }
}
