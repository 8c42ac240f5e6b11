// Gives the flow's nodes their elements. The nodes that an attribute has for each leaf share a
// list, and all its evidence shares a table.
#include "backends/dmn/model.h"

#include <stdlib.h>

// Rows are compared in pairs only in a table that a person would read.
enum { MAX_ROWS_COMPARED = 500 };

static uint32_t add_element(DmnModel *model, Element element) {
    element.holder = NO_INDEX;
    (void)LIST_PUSH(&model->flow.pool, &model->elements, element);
    return model->elements.count - 1;
}

static Element element_about(DmnModel *model, Role role, uint32_t attribute, const char *words) {
    const char *name = declaration_of(model, attribute)->name;
    const char *title = pool_format(&model->flow.pool, "%s %s", name, words);
    return (Element){role, attribute, .title = title ? title : name};
}

static void add_inputs(DmnModel *model) {
    const RuleSystem *system = model->flow.plan.system;
    for (uint32_t i = 0; i < system->attributes.count; i++)
        model->readings[i] = add_element(model, (Element){.role = ROLE_INPUT, .attribute = i});
    model->core = add_element(model, (Element){ROLE_CORE, NO_INDEX, .title = "chaining"});
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        const Attribute *attribute = attribute_at(system, i);
        if (attribute->is_date || (attribute->kind == ATTRIBUTE_NUMBER &&
                                   notation_of_input(model, i).missing_numbers.count))
            model->readings[i] = add_element(
                model, element_about(model, ROLE_READING, i, attribute->is_date ? "day" : "known"));
    }
    LIST_FOR_EACH (const uint32_t, index, &system->derived_order)
        model->readings[*index] = add_element(model, (Element){ROLE_FORMULA, *index, .node = NULL});
}

// The rows from `first` on that pass on one given or decided value become one. Gives the last.
static const Row *add_copy(DmnModel *model, RowList *rows, const Row *first, const Row *end) {
    Pool *pool = &model->flow.pool;
    const Node *source = first->terms->node;
    const uint32_t words = (uint32_t)bits_words(flow_set_size(&model->flow, source->attribute));
    uint64_t *bits = POOL_NEW(pool, uint64_t, words);
    Term *term = pool_copy(pool, first->terms, 1, sizeof *term);
    if (!bits || !term)
        return first;
    const Row *row = first;
    for (; row < end && row->terms->node == source; row++)
        bits_or_cells(bits, row->terms->set);
    term->set = cells_of_bits(bits, words);
    (void)LIST_PUSH(pool, rows, (Row){term, 1, .result = RESULT_COPY, .source = source});
    return row - 1;
}

// A value's flag is the value itself. A number that a rule concludes is never copied from the
// case, since Drools would find 2.0 distinct from 2.
static Element flags_element(DmnModel *model, const Node *node) {
    Element element = {ROLE_FLAGS, node->cells.count ? node->subject : NO_INDEX, node,
                       .title = node->title};
    LIST_FOR_EACH (const Row, original, &node->rows) {
        Row row = *original;
        if (!node->cells.count) {
            row.result = RESULT_LABEL;
            row.label = node->flags.items[row.index];
        } else if (row.rule || (row.index < node->cells.count &&
                                declaration_of(model, node->subject)->kind == ATTRIBUTE_NUMBER)) {
            row.result = RESULT_VALUE;
            row.index = node->cells.items[row.index];
        } else {
            original =
                add_copy(model, &element.rows, original, node->rows.items + node->rows.count);
            continue;
        }
        (void)LIST_PUSH(&model->flow.pool, &element.rows, row);
    }
    return element;
}

// That of the list which has the node as an item; else ROLE_INPUT.
static Role list_role(const Node *node) {
    if (node->kind != NODE_SUM)
        return node->kind == NODE_ODDS ? ROLE_ODDS : ROLE_INPUT;
    const Node *source = node->rows.count ? node->rows.items->source : NULL;
    return !source ? ROLE_WEIGHTS : source->kind == NODE_SUM ? ROLE_STANDINGS : ROLE_INPUT;
}

// In the order of the file, then the rows that are no rule.
static int compare_rows(const void *left, const void *right) {
    const Row *a = left, *b = right;
    if (a->rule && b->rule)
        return (a->rule > b->rule) - (a->rule < b->rule);
    return a->rule ? -1 : b->rule ? 1 : compare_indexes(&a->index, &b->index);
}

// Makes one list of the nodes from `first` on that are items of it, and returns the id of the last.
// Only tests come between them. Each row's `index` is its leaf.
static uint32_t find_items(DmnModel *model, const Node *first, RowList *rows) {
    Node *const *nodes = model->flow.nodes.items;
    uint32_t last = first->id;
    for (uint32_t id = first->id; id < model->flow.nodes.count; id++) {
        if (nodes[id]->kind == NODE_TEST)
            continue;
        if (list_role(nodes[id]) != list_role(first) || nodes[id]->subject != first->subject)
            break;
        LIST_FOR_EACH (const Row, row, &nodes[id]->rows)
            if (LIST_PUSH(&model->flow.pool, rows, *row))
                rows->items[rows->count - 1].index = nodes[id]->leaf;
        last = id;
    }
    return last;
}

static uint32_t add_list(DmnModel *model, const Node *first, RowList rows) {
    const Role role = list_role(first);
    const char *weights =
        is_scorecard(declaration_of(model, first->subject)) ? "points" : "weights";
    Element list = element_about(model, role, first->subject,
                                 role == ROLE_ODDS        ? "odds"
                                 : role == ROLE_STANDINGS ? "with costs"
                                                          : weights);
    if (role == ROLE_WEIGHTS) { // it reads the element before it
        Element evidence = element_about(model, ROLE_EVIDENCE, first->subject, "evidence");
        if (rows.count)
            qsort(rows.items, rows.count, sizeof(Row), compare_rows);
        evidence.rows = rows;
        add_element(model, evidence);
    } else {
        list.rows = rows;
    }
    return add_element(model, list);
}

// Whether it only drops an input's undeclared values, which a table's column does in any case.
static bool is_needless_check(const DmnModel *model, const Node *node, const bool *results) {
    const Row *row = node->rows.items;
    return !results[node->id] && node->rows.count == 1 && row->result == RESULT_COPY &&
           row->source->kind == NODE_INPUT && is_enumerated(declaration_of(model, node->attribute));
}

static bool has_term(const Row *row, const Term *wanted) {
    for (const Term *term = row->terms; term < row->terms + row->term_count; term++) {
        if (term->kind != wanted->kind || term->node != wanted->node || term->flag != wanted->flag)
            continue;
        if (term->kind != TERM_IN)
            return term->kind == TERM_LABEL ? term->label == wanted->label
                                            : term->sum == wanted->sum;
        return cells_within(term->set, wanted->set) && cells_within(wanted->set, term->set);
    }
    return false;
}

static bool is_repeat(const Row *first, const Row *row) {
    for (const Row *earlier = first; earlier < row; earlier++) {
        bool same = earlier->term_count == row->term_count;
        for (uint32_t i = 0; same && i < row->term_count; i++)
            same = has_term(earlier, &row->terms[i]);
        if (same)
            return true;
    }
    return false;
}

// A row with the condition of an earlier one decides nothing, and Drools' validator refuses it.
static RowList live_rows(DmnModel *model, const Node *node) {
    RowList rows = {0};
    LIST_FOR_EACH (const Row, row, &node->rows)
        if (node->rows.count > MAX_ROWS_COMPARED || !is_repeat(node->rows.items, row))
            (void)LIST_PUSH(&model->flow.pool, &rows, *row);
    return rows;
}

static uint32_t add_node(DmnModel *model, const Node *node, const bool *results) {
    if (node->kind == NODE_INPUT || is_needless_check(model, node, results))
        return model->readings[node->attribute];
    if (node->kind == NODE_FLAGS)
        return add_element(model, flags_element(model, node));
    if (node->kind != NODE_CHOICE && node->kind != NODE_TEST)
        return NO_INDEX;
    return add_element(model, (Element){node->kind == NODE_TEST ? ROLE_TEST : ROLE_CHOICE,
                                        node->attribute, node, live_rows(model, node), node->title,
                                        .is_result = results[node->id]});
}

// These two add the nodes from `first` on that belong together, and return the id after them.
static uint32_t add_items(DmnModel *model, const Node *first, const bool *results) {
    Node *const *nodes = model->flow.nodes.items;
    RowList rows = {0};
    const uint32_t last = find_items(model, first, &rows);
    for (uint32_t id = first->id; id <= last; id++)
        model->homes[id] = add_node(model, nodes[id], results);
    const uint32_t list = add_list(model, first, rows);
    for (uint32_t id = first->id; id <= last; id++)
        if (nodes[id]->kind != NODE_TEST)
            model->homes[id] = list;
    return last + 1;
}

// A cycle's entries follow it.
static uint32_t add_cycle(DmnModel *model, const Node *first) {
    Node *const *nodes = model->flow.nodes.items;
    const uint32_t cycle = add_element(model, (Element){ROLE_CYCLE, NO_INDEX, .title = "cycle"});
    uint32_t id = first->id;
    for (; id < model->flow.nodes.count && nodes[id]->loop == first->loop; id++) {
        model->homes[id] = add_element(model, flags_element(model, nodes[id]));
        element_of(model, nodes[id])->holder = cycle;
    }
    return id;
}

static bool *find_results(Flow *flow) {
    bool *results = POOL_NEW(&flow->pool, bool, flow->nodes.count);
    for (uint32_t i = 0; results && i < flow->plan.outputs.count; i++) {
        results[flow->outputs[i].answer->id] = true;
        LIST_FOR_EACH (const FlowResult, result, &flow->outputs[i].results)
            results[result->node->id] = true;
    }
    if (results && flow->conflict)
        results[flow->conflict->id] = true;
    return results;
}

void elements_build(DmnModel *model) {
    Flow *flow = &model->flow;
    const RuleSystem *system = flow->plan.system;
    const bool *results = find_results(flow);
    model->notation = notation_of(system, &flow->pool);
    model->homes = POOL_NEW(&flow->pool, uint32_t, flow->nodes.count);
    model->columns = POOL_NEW(&flow->pool, uint32_t *, flow->nodes.count);
    model->readings = POOL_NEW(&flow->pool, uint32_t, system->attributes.count);
    if (flow->pool.failed)
        return;
    add_inputs(model);
    for (uint32_t id = 0; id < flow->nodes.count && !flow->pool.failed;) {
        const Node *node = flow->nodes.items[id];
        if (node->loop)
            id = add_cycle(model, node);
        else if (list_role(node) != ROLE_INPUT)
            id = add_items(model, node, results);
        else
            model->homes[id++] = add_node(model, node, results);
    }
    for (uint32_t id = 0; id < flow->nodes.count && !flow->pool.failed; id++)
        model->columns[id] =
            POOL_NEW(&flow->pool, uint32_t, flow->nodes.items[id]->flags.count + 2);
}
