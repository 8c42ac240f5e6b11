// One node as a decision table. It uses only the hit policies FIRST and COLLECT, with one output
// and no aggregation, which is what all engines share.
#include "backends/dmn/model.h"

#include <stdlib.h>

typedef LIST(Term) ColumnList;

typedef struct Table {
    Model *model;
    const Node *node;
    ColumnList columns; // a term of each
    const Term **cells; // of the row being written
    Text blanks;        // an empty cell for every column: most cells of a wide table are those
} Table;

static const char blank_cell[] = "<inputEntry><text>-</text></inputEntry>";

static uint32_t slot_of(const Term *term) {
    return term->kind == TERM_FLAG ? term->flag : term->node->flags.count;
}

// Counts from 1; 0 if the table has no such column.
static uint32_t *column_of(const Table *table, const Term *term) {
    return &table->model->elements[term->node->id].columns[slot_of(term)];
}

static int compare_columns(const void *left, const void *right) {
    const Term *a = left, *b = right;
    if (a->node != b->node)
        return a->node->id < b->node->id ? -1 : 1;
    return (slot_of(a) > slot_of(b)) - (slot_of(a) < slot_of(b));
}

static void find_columns(Table *table, Pool *pool) {
    LIST_FOR_EACH (const Row, row, &table->node->rows)
        for (const Term *term = row->terms; term < row->terms + row->term_count; term++)
            if (!*column_of(table, term) && LIST_PUSH(pool, &table->columns, *term))
                *column_of(table, term) = 1;
    if (table->columns.count)
        qsort(table->columns.items, table->columns.count, sizeof(Term), compare_columns);
    for (uint32_t i = 0; i < table->columns.count; i++) {
        *column_of(table, &table->columns.items[i]) = i + 1;
        text_add(&table->blanks, blank_cell);
    }
    table->cells = POOL_NEW(pool, const Term *, table->columns.count);
}

static void write_id(Table *table, const char *part, uint32_t number) {
    Text *text = text_clear(&table->model->text);
    text_format(text, "%s-%s%.0u", name_of(table->model, table->node), part, number);
    xml_attribute(&table->model->xml, "id", text_string(text));
}

// The model's text, in an element of that name.
static void write_entry(Model *model, const char *name) {
    xml_open(&model->xml, name);
    xml_leaf(&model->xml, "text", text_string(&model->text));
    xml_close(&model->xml);
    text_clear(&model->text);
}

// Modellers want at least one column, so for NULL there is one that tests nothing.
static void write_heading(Table *table, const Term *term, uint32_t number) {
    Model *model = table->model;
    const bool is_count = term && (term->kind == TERM_SEVERAL || term->kind == TERM_EQUALS);
    xml_open_line(&model->xml, "input");
    write_id(table, "input", number);
    xml_attribute(&model->xml, "label",
                  !term                     ? "any case"
                  : term->kind == TERM_FLAG ? term->node->flags.items[term->flag]
                                            : term->node->title);
    xml_open(&model->xml, "inputExpression");
    xml_attribute(&model->xml, "typeRef",
                  term && (term->kind == TERM_IN || term->kind == TERM_LABEL)
                      ? feel_type(model, term->node)
                  : is_count ? "number"
                             : "boolean");
    text_add(text_clear(&model->text), term ? "" : "true");
    if (term)
        feel_subject(model, term);
    xml_leaf(&model->xml, "text", text_string(&model->text));
    xml_close(&model->xml);
    xml_close(&model->xml);
}

static void write_cells(Table *table, const Row *row) {
    Model *model = table->model;
    for (const Term *term = row->terms; term < row->terms + row->term_count; term++)
        table->cells[*column_of(table, term) - 1] = term;
    const uint32_t count = table->columns.count;
    if (!count)
        xml_markup(&model->xml, blank_cell, sizeof blank_cell - 1);
    for (uint32_t column = 0; column < count; column++) {
        const uint32_t first = column;
        while (column < count && !table->cells[column])
            column++;
        xml_markup(&model->xml, table->blanks.bytes, (column - first) * (sizeof blank_cell - 1));
        if (column == count)
            break;
        feel_test(model, table->cells[column]);
        write_entry(model, "inputEntry");
        table->cells[column] = NULL;
    }
}

// `result` is the output of a closing row, or NULL for that of the row itself.
static void write_row(Table *table, const Row *row, uint32_t number, const char *result) {
    Model *model = table->model;
    xml_open_line(&model->xml, "rule");
    write_id(table, "row", number);
    text_clear(&model->text);
    if (row->rule) {
        flow_phrase_credit(&model->text, model->flow.plan.system, row->rule);
        xml_leaf(&model->xml, "description", text_string(&model->text));
        text_clear(&model->text);
    }
    write_cells(table, row);
    if (result)
        text_add(&model->text, result);
    else
        feel_result(model, table->node, row);
    write_entry(model, "outputEntry");
    xml_close(&model->xml);
}

// The output of a last row that matches every case, or NULL if the table needs none.
static const char *closing_result(const Node *node) {
    if (node->kind == NODE_SUM)
        return flow_always_hits(node) ? NULL : "0";
    if (node->kind == NODE_CHOICE)
        return node->rows.count ? NULL : "null";
    return node->kind == NODE_TEST ? "false" : node->kind == NODE_FLAGS ? NO_FLAG : NULL;
}

static void write_grid(Table *table) {
    Model *model = table->model;
    const Node *node = table->node;
    xml_open_line(&model->xml, "decisionTable");
    write_id(table, "table", 0);
    xml_attribute(&model->xml, "hitPolicy", is_list(node) ? "COLLECT" : "FIRST");
    for (uint32_t i = 0; i < table->columns.count || i == 0; i++)
        write_heading(table, table->columns.count ? &table->columns.items[i] : NULL, i + 1);
    xml_open_line(&model->xml, "output");
    write_id(table, "output", 0);
    xml_attribute(&model->xml, "name", name_of(model, node));
    xml_attribute(&model->xml, "typeRef", feel_type(model, node));
    xml_close(&model->xml);
    for (uint32_t i = 0; i < node->rows.count; i++)
        write_row(table, &node->rows.items[i], i + 1, NULL);
    if (closing_result(node))
        write_row(table, &(Row){0}, node->rows.count + 1, closing_result(node));
    xml_close(&model->xml);
}

void write_table(Model *model, const Node *node) {
    Table table = {.model = model, .node = node};
    find_columns(&table, &model->flow.pool);
    model->flow.pool.failed |= table.blanks.failed;
    if (!model->flow.pool.failed)
        write_grid(&table);
    LIST_FOR_EACH (const Term, term, &table.columns)
        *column_of(&table, term) = 0;
    text_free(&table.blanks);
}
