// FEEL for the results of rows, and for each element as a whole.
#include "backends/dmn/model.h"
#include "runtime/certainty.h"

// Engines parse `else if` by recursion, so a longer choice is written as a list.
enum { MAX_NESTED = 50 };

static const char *unit_of(const DmnModel *model, const Element *element) {
    return is_scorecard(declaration_of(model, element->attribute)) ? "points" : "weight";
}

static void add_pair(DmnModel *model, const Node *left, const char *symbol, const Node *right) {
    feel_node(model, left);
    text_format(&model->text, " %s ", symbol);
    feel_node(model, right);
}

void feel_result(DmnModel *model, const Element *element, const Row *row) {
    Text *text = &model->text;
    if (element->role == ROLE_EVIDENCE) {
        text_add(text, "{value: ");
        feel_value(model, element->attribute, row->index);
        text_format(text, ", %s: %.0f}", unit_of(model, element), row->number);
        return;
    }
    switch (row->result) {
    case RESULT_NULL: text_add(text, "null"); break;
    case RESULT_VALUE: feel_value(model, element->attribute, row->index); break;
    case RESULT_COPY:
        if (is_raw(model, row->source) && declaration_of(model, row->source->attribute)->open) {
            text_add(text, "(");
            feel_declared_value(model, row->source);
            text_add(text, ")");
        } else {
            feel_node(model, row->source);
        }
        break;
    case RESULT_LABEL: feel_string(text, row->label); break;
    case RESULT_NUMBER: feel_decimal(text, row->number); break;
    case RESULT_LEAD: add_pair(model, row->base, "-", row->source); break;
    case RESULT_SHARE: add_pair(model, row->source, "/", row->base); break;
    case RESULT_CERTAINTY:
        text_add(text, "1 - (0.5 ** (");
        feel_node(model, row->source);
        text_format(text, " / %d))", WEIGHT_PER_HALVING);
        break;
    }
}

static void add_if(DmnModel *model, const Element *element, const Row *row) {
    text_add(&model->text, "if ");
    feel_condition(model, row);
    text_add(&model->text, " then ");
    feel_result(model, element, row);
}

void feel_closing_result(DmnModel *model, const Element *element) {
    if (element->role == ROLE_FLAGS) {
        LIST_FOR_EACH (const Row, row, &element->rows) {
            if (is_closing(element, row)) {
                add_if(model, element, row);
                text_add(&model->text, " else ");
            }
        }
        text_add(&model->text, "null");
        return;
    }
    const char *separator = "";
    text_add(&model->text, "[");
    LIST_FOR_EACH (const Row, row, &element->rows) {
        if (is_closing(element, row)) {
            text_add(&model->text, separator);
            feel_result(model, element, row);
            separator = ", ";
        }
    }
    if (!*separator)
        feel_result(model, element, &(Row){0});
    text_add(&model->text, "]");
}

static void end_line(DmnModel *model, const Row *row) {
    if (row->rule) {
        text_add(&model->text, " // ");
        flow_phrase_credit(&model->text, model->flow.plan.system, row->rule);
    }
    text_add(&model->text, "\n");
}

static void add_collection(DmnModel *model, const Element *element) {
    Text *text = &model->text;
    text_add(text, "flatten([\n");
    LIST_FOR_EACH (const Row, row, &element->rows) {
        if (is_closing(element, row))
            continue;
        text_add(text, "  ");
        add_if(model, element, row);
        text_add(text, " else [],");
        end_line(model, row);
    }
    text_add(text, "  ");
    feel_closing_result(model, element);
    text_add(text, "])");
}

// An answer has a row for each flag of its values, and a decision one for each leaf that may lead.
// Such a run of rows is one clause. This is the term of a row in a run, or else NULL.
static const Term *run_term(const Row *row) {
    const Term *term = row->terms;
    if (row->rule || row->term_count != 1 || row->result != RESULT_VALUE)
        return NULL;
    return term->kind == TERM_EQUALS || (term->kind == TERM_FLAG && term->node->cells.count) ? term
                                                                                             : NULL;
}

static const Row *next_clause(const Element *element, const Row *row) {
    const Row *end = element->rows.items + element->rows.count, *next = row + 1;
    while (next < end && run_term(row) && run_term(next) && next->terms->node == row->terms->node)
        next++;
    return next < end ? next : NULL;
}

static bool always_holds(const Row *row) {
    return !row->term_count || (run_term(row) && row->terms->kind == TERM_EQUALS);
}

static void add_clause_condition(DmnModel *model, const Row *row) {
    if (always_holds(row)) {
        text_add(&model->text, "true");
    } else if (run_term(row)) {
        feel_node(model, row->terms->node);
        text_add(&model->text, "[1] != null");
    } else {
        feel_condition(model, row);
    }
}

static void add_clause_result(DmnModel *model, const Element *element, const Row *row) {
    Text *text = &model->text;
    const Term *term = run_term(row);
    if (!term) {
        feel_result(model, element, row);
    } else if (term->kind == TERM_FLAG) {
        feel_node(model, term->node);
        text_add(text, "[1]");
    } else {
        text_add(text, "[");
        feel_first_values(model, element->attribute,
                          declaration_of(model, element->attribute)->leaf_count);
        text_add(text, "][index of(");
        feel_reference(model, model->homes[term->sum->id]);
        text_add(text, ", ");
        feel_node(model, term->node);
        text_add(text, ")[1]]");
    }
}

static void add_choice(DmnModel *model, const Element *element) {
    Text *text = &model->text;
    const Row *const first = element->rows.count ? element->rows.items : NULL;
    uint32_t clauses = 0;
    for (const Row *row = first; row; row = next_clause(element, row))
        clauses++;
    const bool is_long = clauses > MAX_NESTED;
    text_add(text, is_long ? "([\n" : "");
    for (const Row *row = first; row; row = next_clause(element, row)) {
        if (!is_long && always_holds(row)) {
            add_clause_result(model, element, row);
            return;
        }
        text_add(text, "if ");
        add_clause_condition(model, row);
        text_add(text, is_long ? " then {value: " : " then ");
        add_clause_result(model, element, row);
        text_add(text, is_long ? "} else null," : "");
        end_line(model, row);
        text_add(text, is_long ? "" : "else ");
    }
    text_add(text, is_long ? "{value: null}][item != null][1]).value" : "null");
}

static void add_weights(DmnModel *model, const Element *element) {
    text_add(&model->text, "for _value in [");
    feel_first_values(model, element->attribute,
                      declaration_of(model, element->attribute)->leaf_count);
    text_add(&model->text, "]\nreturn sum(for _rule in flatten(");
    feel_reference(model, (uint32_t)(element - model->elements.items) - 1);
    text_format(&model->text, ") return if (_rule.value) = _value then (_rule.%s) else 0)",
                unit_of(model, element));
}

// Each leaf has a row for its total, and may have one for its cost.
static void add_standings(DmnModel *model, const Element *element) {
    LIST_FOR_EACH (const Row, row, &element->rows) {
        if (!row->source) {
            text_format(&model->text, " %c %.0f", row->number < 0 ? '-' : '+',
                        row->number < 0 ? -row->number : row->number);
            continue;
        }
        text_add(&model->text, row->index ? ", " : "[");
        feel_node(model, row->source);
        if (row->number != 1)
            text_format(&model->text, " * %.0f", row->number);
    }
    text_add(&model->text, "]");
}

static void add_odds(DmnModel *model, const Row *row) {
    text_add(&model->text, "for _total in ");
    feel_reference(model, model->homes[row->source->id]);
    text_add(&model->text, "\nreturn 0.5 ** ((");
    feel_node(model, row->base);
    text_add(&model->text, " - _total)");
    if (row->number != 1)
        text_format(&model->text, " * %.0f", row->number);
    text_format(&model->text, " / %d)", WEIGHT_PER_HALVING);
}

// Camunda 8 hands a date over as text, and Camunda 7 with a time of day.
static void add_given(DmnModel *model, uint32_t input) {
    const bool is_date = declaration_of(model, input)->is_date;
    text_add(&model->text, is_date ? "date(substring(string(" : "");
    feel_reference(model, input);
    text_add(&model->text, is_date ? "), 1, 10))" : "");
}

static void add_reading(DmnModel *model, uint32_t input) {
    const Attribute *declared = declaration_of(model, input);
    const Notation notation = notation_of_input(model, input);
    text_add(&model->text, "if ");
    feel_reference(model, input);
    text_add(&model->text, " = null then null else ");
    LIST_FOR_EACH (const double, code, notation_codes(&notation, declared->is_date)) {
        text_add(&model->text, "if ");
        add_given(model, input);
        text_add(&model->text, " = ");
        feel_number(&model->text, declared, *code);
        text_add(&model->text, " then null else ");
    }
    add_given(model, input);
}

static void add_key(DmnModel *model, const Element *entry) {
    text_format(&model->text, "%s: ", entry->name ? entry->name : "");
}

// FEEL has no loop that can stop early, so passes after the last useful one hand its result on.
static void add_cycle(DmnModel *model, const Element *cycle) {
    Text *text = &model->text;
    const uint32_t index = (uint32_t)(cycle - model->elements.items);
    Element *const first = &model->elements.items[index + 1], *end = first;
    uint32_t flags = 0;
    for (; end < model->elements.items + model->elements.count && end->holder == index; end++) {
        flags += end->node->flags.count;
        end->wanted = true;
    }
    text_format(text,
                "(for _pass in 1..%u return\nif _pass > 1 and (partial[-1]._settled) then "
                "partial[-1] else {\n_before: if _pass > 1 then partial[-1] else {",
                flags);
    for (const Element *entry = first; entry < end; entry++) {
        add_key(model, entry);
        text_add(text, "[null], ");
    }
    text_add(text, "_size: 0},\n_after: {\n");
    model->cycle = cycle;
    for (const Element *entry = first; entry < end; entry++) {
        add_key(model, entry);
        text_add(text, "distinct values(");
        add_collection(model, entry);
        text_add(text, "),\n");
    }
    model->cycle = NULL;
    text_add(text, "_size: sum([");
    for (const Element *entry = first; entry < end; entry++)
        text_format(text, "%scount(%s)", entry == first ? "" : ", ",
                    entry->name ? entry->name : "");
    text_add(text, "]),\n_settled: _size = (_before._size)\n}}._after)[-1]");
}

static void add_core(DmnModel *model) {
    const char *separator = "{\n";
    model->in_core = true;
    LIST_FOR_EACH (const Element, entry, &model->elements) {
        if (entry->wanted && entry->holder == model->core) {
            text_add(&model->text, separator);
            add_key(model, entry);
            feel_logic(model, entry);
            separator = ",\n";
        }
    }
    model->in_core = false;
    text_add(&model->text, "\n}");
}

void feel_logic(DmnModel *model, const Element *element) {
    switch (element->role) {
    case ROLE_INPUT: break;
    case ROLE_READING: add_reading(model, element->attribute); break;
    case ROLE_FORMULA: feel_formula(model, element->attribute); break;
    case ROLE_CHOICE: add_choice(model, element); break;
    case ROLE_FLAGS:
    case ROLE_EVIDENCE: add_collection(model, element); break;
    case ROLE_TEST: feel_any_row(model, element->node); break;
    case ROLE_WEIGHTS: add_weights(model, element); break;
    case ROLE_STANDINGS: add_standings(model, element); break;
    case ROLE_ODDS: add_odds(model, element->rows.items); break;
    case ROLE_CYCLE: add_cycle(model, element); break;
    case ROLE_CORE: add_core(model); break;
    }
}
