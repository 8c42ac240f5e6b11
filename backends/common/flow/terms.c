// Makes nodes, rows and terms, simplified as they are made.
#include "backends/common/flow/builder.h"
#include "runtime/phrase.h"
#include "support/bits.h"

uint32_t flow_set_size(const Flow *flow, uint32_t attribute) {
    const Attribute *declared = attribute_at(flow->plan.system, attribute);
    return declared->kind == ATTRIBUTE_NUMBER ? flow->plan.attributes[attribute].cell_count
                                              : declared->values.count;
}

static size_t set_words(const Flow *flow, uint32_t attribute) {
    return bits_words(flow_set_size(flow, attribute));
}

uint64_t *set_new(Builder *builder, uint32_t attribute) {
    uint64_t *set = POOL_NEW(builder->pool, uint64_t, set_words(builder->flow, attribute));
    return set ? set : builder->spare_set;
}

// A lookup has as many sets of one member as values. They are windows on 64 strips, each of which
// is zero but for one bit of its middle word.
static const uint64_t *set_of_one(Builder *builder, uint32_t member) {
    const size_t words = builder->most_words;
    uint64_t **strip = &builder->strips[member % 64];
    if (!*strip && (*strip = POOL_NEW(builder->pool, uint64_t, 2 * words - 1)))
        (*strip)[words - 1] = UINT64_C(1) << member % 64;
    return *strip ? *strip + words - 1 - member / 64 : builder->spare_set;
}

const uint64_t *set_of_range(Builder *builder, uint32_t attribute, uint32_t first, uint32_t end) {
    if (end == first + 1)
        return set_of_one(builder, first);
    uint64_t *set = set_new(builder, attribute);
    bits_add_range(set, first, end);
    return set;
}

const uint64_t *set_of_test(Builder *builder, uint32_t index) {
    const Test *test = &builder->plan->tests.items[index];
    if (!builder->sets[index] && test->definite) {
        builder->sets[index] = set_of_one(builder, test->cells.first);
    } else if (!builder->sets[index]) {
        uint64_t *set = set_new(builder, test->condition->attribute);
        bits_or_cells(set, test->cells);
        builder->sets[index] = set;
    }
    return builder->sets[index];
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
    for (Term *old = terms; old < terms + *count; old++) {
        if (old->node != term.node || old->flag != term.flag)
            continue;
        if (term.kind != TERM_IN)
            return old->kind == term.kind;
        const size_t words = set_words(builder->flow, term.node->attribute);
        uint64_t *both = set_new(builder, term.node->attribute);
        bits_or(both, old->set, words);
        bits_and(both, term.set, words);
        *old = term_in(builder, term.node, both);
        return old->kind != TERM_NEVER;
    }
    terms[(*count)++] = term;
    return true;
}

void node_add(Builder *builder, Node *node, Row row, const Term *terms, uint32_t count) {
    Term *kept = builder_stopped(builder) ? NULL : POOL_NEW(builder->pool, Term, count);
    if (!kept)
        return;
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

Node *node_from_draft(Builder *builder, const Node *draft, NodeKind kind, uint32_t attribute,
                      const char *title) {
    Node *node = node_new(builder, kind, attribute, title);
    node->rows = draft->rows;
    node->size = draft->size;
    return node;
}

static bool is_always_null(const Node *node) {
    LIST_FOR_EACH (const Row, row, &node->rows)
        if (row->result != RESULT_NULL)
            return false;
    return node->kind == NODE_CHOICE;
}

Term term_in(const Builder *builder, const Node *node, const uint64_t *set) {
    if (!node || is_always_null(node) ||
        bits_next(set, set_words(builder->flow, node->attribute), 0) == NO_INDEX)
        return NEVER;
    return (Term){.kind = TERM_IN, .node = node, .set = set};
}

Term term_is_known(Builder *builder, const Node *node) {
    if (!node)
        return NEVER;
    const uint32_t size = flow_set_size(builder->flow, node->attribute);
    return term_in(builder, node, set_of_range(builder, node->attribute, 0, size));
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
    node->rows = draft->rows;
    node->size = draft->size;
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
