// Makes nodes, rows and terms, simplified as they are made.
#include "backends/common/flow/builder.h"
#include "runtime/phrase.h"

uint32_t flow_set_size(const Flow *flow, uint32_t attribute) {
    const Attribute *declared = attribute_at(flow->plan.system, attribute);
    return declared->kind == ATTRIBUTE_NUMBER ? flow->plan.attributes[attribute].cell_count
                                              : declared->values.count;
}

static uint32_t set_words(const Flow *flow, uint32_t attribute) {
    return (uint32_t)bits_words(flow_set_size(flow, attribute));
}

uint64_t *bitset_new(Builder *builder, uint32_t attribute) {
    uint64_t *bits = POOL_NEW(builder->pool, uint64_t, set_words(builder->flow, attribute));
    return bits ? bits : builder->spare_bitset;
}

Cells bitset_cells(const Builder *builder, uint32_t attribute, const uint64_t *bits) {
    return builder->pool->failed ? NO_CELLS
                                 : cells_of_bits(bits, set_words(builder->flow, attribute));
}

Cells cells_without(Builder *builder, uint32_t attribute, Cells cells, Cells left_out) {
    if (!cells_meet(cells, left_out))
        return cells;
    if (cells_within(cells, left_out))
        return NO_CELLS;
    uint64_t *bits = bitset_new(builder, attribute);
    for (uint32_t word = cells.first / 64; word <= cells.last / 64; word++)
        bits[word] = cells_word(cells, word) & ~cells_word(left_out, word);
    return bitset_cells(builder, attribute, bits);
}

const char *title_of(Builder *builder, uint32_t attribute, const char *words) {
    const char *name = attribute_at(builder->system, attribute)->name;
    const char *title = pool_format(builder->pool, "%s %s", name, words);
    return title ? title : name;
}

const char *title_of_leaf(Builder *builder, const char *word, uint32_t attribute, uint32_t leaf) {
    const char *name = title_of(builder, attribute, title_of_cell(builder, attribute, leaf));
    const char *title = pool_format(builder->pool, "%s %s", word, name);
    return title ? title : name;
}

const char *title_of_test(Builder *builder, uint32_t test) {
    Text text = {0};
    phrase_condition(&text, builder->system, builder->plan->tests.items[test].condition);
    const char *title = pool_string(builder->pool, text_string(&text), text.length);
    builder->pool->failed |= text.failed;
    text_free(&text);
    return title ? title : "";
}

const char *title_of_cell(Builder *builder, uint32_t attribute, uint32_t cell) {
    const Attribute *declared = attribute_at(builder->system, attribute);
    if (declared->kind != ATTRIBUTE_NUMBER)
        return declared->values.items[cell].name;
    const bool last = cell + 1 == builder->plan->attributes[attribute].cell_count;
    const double point = flow_point(builder->flow, attribute, cell - last);
    const char *side = last ? "above " : cell % 2 ? "" : "just below ";
    const char *title =
        pool_format(builder->pool, "%s%s", side, attribute_number_text(declared, point).text);
    return title ? title : "";
}

Node *node_new(Builder *builder, NodeKind kind, uint32_t attribute, const char *title) {
    Flow *flow = builder->flow;
    Node *node = POOL_NEW(builder->pool, Node, 1);
    const uint32_t id = flow->nodes.count;
    if (!node || !LIST_PUSH(builder->pool, &flow->nodes, node))
        return &builder->spare_node;
    *node = (Node){
        .kind = kind, .id = id, .attribute = attribute, .title = title, .cause = builder->cause};
    return node;
}

// Appends a term to a conjunction. False if that makes it impossible.
static bool conjoin(Builder *builder, Term *terms, uint32_t *count, Term term) {
    if (term.kind == TERM_NEVER || term.kind == TERM_ALWAYS)
        return term.kind == TERM_ALWAYS;
    // In a long row most terms are the first on their node.
    uint64_t *reader = &builder->flow->nodes.items[term.node->id]->last_reader;
    const bool is_first = *reader != builder->rows_begun;
    *reader = builder->rows_begun;
    for (Term *old = terms; !is_first && old < terms + *count; old++) {
        if (old->node != term.node || old->flag != term.flag)
            continue;
        if (term.kind != TERM_IN)
            return old->kind == term.kind;
        if (!cells_meet(old->set, term.set))
            return false;
        const uint32_t attribute = term.node->attribute;
        uint64_t *room = old->set.bits || term.set.bits ? bitset_new(builder, attribute) : NULL;
        old->set = cells_common(old->set, term.set, room, set_words(builder->flow, attribute));
        return true;
    }
    terms[(*count)++] = term;
    return true;
}

void node_add(Builder *builder, Node *node, Row row, const Term *terms, uint32_t count) {
    Term *kept = builder_stopped(builder) ? NULL : POOL_NEW(builder->pool, Term, count);
    if (!kept)
        return;
    builder->rows_begun++;
    for (uint32_t i = 0; i < count; i++)
        if (!conjoin(builder, kept, &row.term_count, terms[i]))
            return;
    row.terms = kept;
    uint64_t size = 1;
    for (uint32_t i = 0; i < row.term_count; i++)
        size += kept[i].node->helper ? kept[i].node->size : 1;
    node->size += size;
    builder->size += size;
    (void)LIST_PUSH(builder->pool, &node->rows, row);
}

void node_add_row(Builder *builder, Node *node, Row row, Term term) {
    node_add(builder, node, row, &term, 1);
}

void node_take_rows(Node *node, const Node *draft) {
    if (!node)
        return;
    node->rows = draft->rows;
    node->size = draft->size;
    node->cause = draft->cause ? draft->cause : node->cause;
}

Node *node_from_draft(Builder *builder, const Node *draft, NodeKind kind, uint32_t attribute,
                      const char *title) {
    Node *node = node_new(builder, kind, attribute, title);
    node_take_rows(node, draft);
    return node;
}

static bool is_always_null(const Node *node) {
    LIST_FOR_EACH (const Row, row, &node->rows)
        if (row->result != RESULT_NULL)
            return false;
    return node->kind == NODE_CHOICE;
}

Term term_in(const Node *node, Cells set) {
    if (!node || is_always_null(node) || cells_are_empty(set))
        return NEVER;
    return (Term){.kind = TERM_IN, .node = node, .set = set};
}

Term term_is_known(const Builder *builder, const Node *node) {
    if (!node)
        return NEVER;
    const uint32_t size = flow_set_size(builder->flow, node->attribute);
    return term_in(node, cells_run(0, size));
}

void draft_add(Builder *builder, Node *draft, Term term) {
    node_add_row(builder, draft, (Row){0}, term);
}

static Node *helper_new(Builder *builder, const char *title) {
    Node *node = node_new(builder, NODE_TEST, NO_INDEX, title);
    node->helper = true;
    return node;
}

Term draft_finish(Builder *builder, const Node *draft, const char *title) {
    if (!draft->rows.count)
        return NEVER;
    const Row *first = draft->rows.items;
    if (draft->rows.count == 1 && first->term_count == 1)
        return first->terms[0];
    Node *node = helper_new(builder, title);
    node_take_rows(node, draft);
    return (Term){.kind = TERM_TRUE, .node = node};
}

Term term_not(Builder *builder, Term term, const char *title) {
    if (term.kind == TERM_NEVER)
        return ALWAYS;
    if (term.kind == TERM_TRUE)
        return (Term){.kind = TERM_FALSE, .node = term.node};
    Node *node = helper_new(builder, title);
    draft_add(builder, node, term);
    return (Term){.kind = TERM_FALSE, .node = node};
}
