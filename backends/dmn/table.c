// An element's rules as a decision table, with one output and no aggregation.
#include "backends/dmn/model.h"

#include <stdlib.h>

// A column is for an attribute that has one value, or else for one yes-or-no question. If there
// would be more columns of a kind than this, one column takes all those conditions as expressions,
// so that a table grows with its rules and not with their square.
enum { MAX_ATTRIBUTE_COLUMNS = 256, MAX_QUESTION_COLUMNS = 32 };

typedef struct DecisionTable {
    DmnModel *model;
    const Element *element;
    LIST(Term) columns; // a term of each, with its slot as `flag`
    bool has_rest;      // whether a last column takes the terms that have none
    const Term **cells; // of the row being written
    Text blanks;        // an empty cell for every column: most cells of a wide table are those
} DecisionTable;

static const char blank_cell[] = "<inputEntry><text>-</text></inputEntry>";

bool is_table(const DmnModel *model, const Element *element) {
    if (element->holder != NO_INDEX || (element->node && element->node == model->flow.conflict))
        return false;
    LIST_FOR_EACH (const Row, row, &element->rows)
        if (row->rule)
            return true;
    return false;
}

// A node has a slot for each flag; or else one for its values, and one for being known or true.
static uint32_t slot_of(const DmnModel *model, const Term *term) {
    return term->kind == TERM_FLAG ? term->flag : !feel_tests_values(model, term);
}

// Counts from 1; 0 if the table has no such column.
static uint32_t *column_of(const DecisionTable *table, const Term *term) {
    return &table->model->columns[term->node->id][slot_of(table->model, term)];
}

static int compare_columns(const void *left, const void *right) {
    const Term *a = left, *b = right;
    return compare_indexes(a->node == b->node ? &a->flag : &a->node->id,
                           a->node == b->node ? &b->flag : &b->node->id);
}

static void drop_surplus_columns(DecisionTable *table) {
    uint32_t attributes = 0, kept = 0;
    LIST_FOR_EACH (const Term, term, &table->columns)
        attributes += feel_tests_values(table->model, term);
    const uint32_t questions = table->columns.count - attributes;
    LIST_FOR_EACH (const Term, term, &table->columns) {
        *column_of(table, term) = 0;
        if (feel_tests_values(table->model, term) ? attributes <= MAX_ATTRIBUTE_COLUMNS
                                                  : questions <= MAX_QUESTION_COLUMNS)
            table->columns.items[kept++] = *term;
    }
    table->has_rest = !kept || kept < table->columns.count; // modellers want at least one column
    table->columns.count = kept;
}

static void find_columns(DecisionTable *table, Pool *pool) {
    LIST_FOR_EACH (const Row, row, &table->element->rows)
        for (const Term *term = row->terms; term < row->terms + row->term_count; term++)
            if (!is_closing(table->element, row) && !*column_of(table, term) &&
                LIST_PUSH(pool, &table->columns, *term)) {
                *column_of(table, term) = 1;
                table->columns.items[table->columns.count - 1].flag = slot_of(table->model, term);
            }
    drop_surplus_columns(table);
    if (table->columns.count)
        qsort(table->columns.items, table->columns.count, sizeof(Term), compare_columns);
    for (uint32_t i = 0; i < table->columns.count; i++) {
        *column_of(table, &table->columns.items[i]) = i + 1;
        text_add(&table->blanks, blank_cell);
    }
    table->cells = POOL_NEW(pool, const Term *, table->columns.count);
}

static void write_id(DecisionTable *table, const char *part, uint32_t number) {
    Text *text = text_clear(&table->model->text);
    text_format(text, "%s-%s%.0u", table->element->name, part, number);
    xml_attribute(&table->model->xml, "id", text_string(text));
    text_clear(text);
}

// The model's text, as that of the open element, which ends here.
static void close_with_text(DmnModel *model) {
    xml_leaf(&model->xml, "text", text_string(&model->text));
    xml_close(&model->xml);
    text_clear(&model->text);
}

static void write_entry(DmnModel *model, const char *name) {
    xml_open(&model->xml, name);
    close_with_text(model);
}

static void open_heading(DecisionTable *table, uint32_t number, const char *label,
                         const char *type) {
    Xml *xml = &table->model->xml;
    xml_open_line(xml, "input");
    write_id(table, "input", number);
    xml_attribute(xml, "label", label);
    xml_open(xml, "inputExpression");
    xml_attribute(xml, "typeRef", type);
}

static void write_attribute_heading(DecisionTable *table, const Node *node, uint32_t number) {
    DmnModel *model = table->model;
    const Attribute *declared = declaration_of(model, node->attribute);
    const bool lists_values = is_enumerated(declared) && declared->kind != ATTRIBUTE_BOOLEAN;
    open_heading(table, number, declared->name, type_of_attribute(declared));
    (lists_values && is_raw(model, node) ? feel_declared_value : feel_node)(model, node);
    close_with_text(model);
    if (lists_values) {
        feel_first_values(model, node->attribute, declared->values.count);
        text_add(&model->text, ", null");
        write_entry(model, "inputValues");
    }
    xml_close(&model->xml);
}

static void write_question_heading(DecisionTable *table, Term term, uint32_t number) {
    const char *label =
        term.kind == TERM_FLAG ? term.node->flags.items[term.flag] : term.node->title;
    if (term.kind == TERM_IN)
        label = pool_format(&table->model->flow.pool, "%s is known",
                            declaration_of(table->model, term.node->attribute)->name);
    open_heading(table, number, label ? label : "", "boolean");
    term.kind = term.kind == TERM_FALSE ? TERM_TRUE : term.kind;
    feel_term(table->model, &term);
    close_with_text(table->model);
    xml_close(&table->model->xml);
}

static void write_headings(DecisionTable *table) {
    DmnModel *model = table->model;
    for (uint32_t i = 0; i < table->columns.count; i++) {
        const Term *term = &table->columns.items[i];
        if (feel_tests_values(model, term))
            write_attribute_heading(table, term->node, i + 1);
        else
            write_question_heading(table, *term, i + 1);
    }
    if (table->has_rest) {
        open_heading(table, table->columns.count + 1, "provided that", "boolean");
        text_add(&model->text, "true");
        close_with_text(model);
        xml_close(&model->xml);
    }
    xml_open_line(&model->xml, "output");
    write_id(table, "output", 0);
    if (model->names_outputs)
        xml_attribute(&model->xml, "name", table->element->name);
    if (table->element->role == ROLE_CHOICE) {
        text_add(&model->text, "null");
        write_entry(model, "defaultOutputEntry");
    }
    xml_close(&model->xml);
}

static void write_rest(DecisionTable *table, const Row *row) {
    DmnModel *model = table->model;
    Term *terms = POOL_NEW(&model->flow.pool, Term, row->term_count);
    Row rest = {.terms = terms};
    for (uint32_t i = 0; terms && i < row->term_count; i++)
        if (!*column_of(table, &row->terms[i]))
            terms[rest.term_count++] = row->terms[i];
    if (rest.term_count) { // alone, `not(...)` would be read as a cell's own negation
        text_add(&model->text, "(");
        feel_condition(model, &rest);
    }
    text_add(&model->text, rest.term_count ? ")" : "-");
    write_entry(model, "inputEntry");
}

static void write_cells(DecisionTable *table, const Row *row) {
    DmnModel *model = table->model;
    for (const Term *term = row->terms; term < row->terms + row->term_count; term++)
        if (*column_of(table, term))
            table->cells[*column_of(table, term) - 1] = term;
    const uint32_t count = table->columns.count;
    for (uint32_t column = 0; column < count; column++) {
        const uint32_t first = column;
        while (column < count && !table->cells[column])
            column++;
        xml_markup(&model->xml, table->blanks.bytes, (column - first) * (sizeof blank_cell - 1));
        if (column == count)
            break;
        feel_cell(model, table->cells[column]);
        write_entry(model, "inputEntry");
        table->cells[column] = NULL;
    }
    if (table->has_rest)
        write_rest(table, row);
}

static void add_credit(DmnModel *model, const Element *element, const Row *row) {
    if (row->rule)
        flow_phrase_credit(&model->text, model->flow.plan.system, row->rule);
    else
        text_add(&model->text, element->role == ROLE_EVIDENCE ? "ruled out" : "known already");
}

static void add_closing_credits(DmnModel *model, const Element *element) {
    LIST_FOR_EACH (const Row, row, &element->rows) {
        if (is_closing(element, row)) {
            text_add(&model->text, model->text.length ? "; " : "");
            add_credit(model, element, row);
        }
    }
    text_add(&model->text, model->text.length ? "" : "keeps the list from being empty");
}

// `row` is NULL for the closing row.
static void write_row(DecisionTable *table, const Row *row, uint32_t number) {
    DmnModel *model = table->model;
    xml_open_line(&model->xml, "rule");
    write_id(table, "row", number);
    if (row)
        add_credit(model, table->element, row);
    else
        add_closing_credits(model, table->element);
    xml_leaf(&model->xml, "description", text_string(&model->text));
    text_clear(&model->text);
    write_cells(table, row ? row : &(Row){0});
    if (row)
        feel_result(model, table->element, row);
    else
        feel_closing_result(model, table->element);
    write_entry(model, "outputEntry");
    xml_close(&model->xml);
}

static bool has_negated_cell(const DmnModel *model, const Row *row) {
    for (const Term *term = row->terms; term < row->terms + row->term_count; term++)
        if (feel_cell_negates(model, term))
            return true;
    return false;
}

// The exact rules of a choice cannot disagree, so their order does not matter. But Drools'
// validator cannot see that through a negated list, and would refuse the table.
static const char *hit_policy(DmnModel *model, const Element *element) {
    if (element->role != ROLE_CHOICE)
        return "COLLECT";
    LIST_FOR_EACH (const Row, row, &element->rows)
        if (!row->rule || row->rule->kind == RULE_LIST || has_negated_cell(model, row))
            return "FIRST";
    return flow_rows_may_overlap(&model->flow, element->rows, false) ? "ANY" : "UNIQUE";
}

static void write_grid(DecisionTable *table) {
    DmnModel *model = table->model;
    const Element *element = table->element;
    xml_open_line(&model->xml, "decisionTable");
    write_id(table, "table", 0);
    xml_attribute(&model->xml, "hitPolicy", hit_policy(model, element));
    write_headings(table);
    uint32_t count = 0;
    LIST_FOR_EACH (const Row, row, &element->rows)
        if (!is_closing(element, row))
            write_row(table, row, ++count);
    if (element->role != ROLE_CHOICE)
        write_row(table, NULL, ++count);
    xml_close(&model->xml);
}

void write_table(DmnModel *model, const Element *element) {
    DecisionTable table = {.model = model, .element = element};
    find_columns(&table, &model->flow.pool);
    model->flow.pool.failed |= table.blanks.failed;
    if (!model->flow.pool.failed)
        write_grid(&table);
    LIST_FOR_EACH (const Term, term, &table.columns)
        *column_of(&table, term) = 0;
    text_free(&table.blanks);
}
