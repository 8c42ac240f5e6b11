// The nodes that weigh evidence, and those that read the answers off what is known at the end.
#include "backends/common/flow/builder.h"
#include "support/bits.h"

static const Node *finish(Builder *builder, const Node *draft, NodeKind kind, uint32_t attribute,
                          const char *title) {
    Node *node = node_new(builder, kind, attribute, title);
    node->rows = draft->rows;
    node->size = draft->size;
    return node;
}

static Term term_has_value(Builder *builder, uint32_t attribute, const uint64_t *cells,
                           const char *words) {
    Node draft = {0};
    draft_value_in(builder, &draft, attribute, cells);
    return draft_finish(builder, &draft, title_of(builder, attribute, words));
}

static void add_row(Builder *builder, Node *node, Row row, Term term) {
    node_add(builder, node, row, &term, 1);
}

// Adds a row for each leaf or point that can be the only one to remain.
static void add_sole_survivors(Builder *builder, Node *node, uint32_t attribute, Result result) {
    const bool number = attribute_at(builder->system, attribute)->kind == ATTRIBUTE_NUMBER;
    const uint32_t count = builder->plan->attributes[attribute].cell_count;
    for (uint32_t cell = number; can_be_narrowed(builder, attribute) && cell < count;
         cell += 1U + number)
        add_within(builder, node, (Row){.result = result, .index = cell}, attribute,
                   set_of_range(builder, attribute, cell, cell + 1));
}

// A sum for each leaf that has evidence. It stays zero if the leaf is ruled out.
static const Node **add_sums(Builder *builder, uint32_t attribute) {
    const PlanAttribute *planned = &builder->plan->attributes[attribute];
    const Node **sums = POOL_NEW(builder->pool, const Node *, planned->cell_count);
    IndexList *rules = POOL_NEW(builder->pool, IndexList, planned->cell_count);
    if (builder->pool->failed)
        return NULL;
    LIST_FOR_EACH (const uint32_t, rule, &planned->evidence)
        (void)LIST_PUSH(builder->pool,
                        &rules[builder->system->rules.items[*rule].conclusions[0].value], *rule);
    for (uint32_t leaf = 0; leaf < planned->cell_count; leaf++) {
        if (!rules[leaf].count)
            continue;
        const char *name = title_of(builder, attribute, title_of_cell(builder, attribute, leaf));
        const char *title = pool_format(builder->pool, "weight %s", name);
        const Term remains = term_not(builder, term_ruled_out(builder, attribute, leaf),
                                      pool_format(builder->pool, "%s is ruled out", name));
        Node draft = {0};
        LIST_FOR_EACH (const uint32_t, index, &rules[leaf]) {
            const Rule *rule = &builder->system->rules.items[*index];
            add_rule(builder, &draft, (Row){.index = rule->weight, .rule = rule}, remains);
        }
        sums[leaf] = finish(builder, &draft, NODE_SUM, NO_INDEX, title);
    }
    return sums;
}

// The greatest of the nodes that are not NULL.
static const Node *add_best(Builder *builder, const Node **nodes, uint32_t count,
                            const char *title) {
    const uint32_t share = (count - 1) / builder->style.best_rows + 1;
    Node draft = {0};
    for (uint32_t first = 0; first < count; first += share) {
        const uint32_t part = count - first < share ? count - first : share;
        const Node *source =
            part == 1 ? nodes[first] : add_best(builder, nodes + first, part, title);
        if (source)
            add_row(builder, &draft, (Row){.source = source}, ALWAYS);
    }
    return draft.rows.count ? finish(builder, &draft, NODE_BEST, NO_INDEX, title) : NULL;
}

// A conflict needs no row of its own: it takes a value, or leaves no leaf with any weight.
void decide_attribute(Builder *builder, uint32_t attribute) {
    const uint32_t count = builder->plan->attributes[attribute].cell_count;
    const Node **sums = add_sums(builder, attribute);
    if (builder_stopped(builder))
        return;
    const Node *best = add_best(builder, sums, count, title_of(builder, attribute, "best weight"));
    if (builder_stopped(builder))
        return;
    Node draft = {0};
    const uint64_t *leaves = set_of_range(builder, attribute, 0, count);
    add_row(builder, &draft, (Row){0}, term_has_value(builder, attribute, leaves, "has a value"));
    add_sole_survivors(builder, &draft, attribute, RESULT_NULL);
    bool always_supported = false;
    for (uint32_t leaf = 0; leaf < count; leaf++)
        always_supported |= sums[leaf] && flow_always_hits(sums[leaf]);
    if (!always_supported)
        add_row(builder, &draft, (Row){0}, (Term){.kind = TERM_EQUALS, .node = best});
    for (uint32_t leaf = 0; leaf < count; leaf++)
        if (sums[leaf])
            add_row(builder, &draft, (Row){.result = RESULT_VALUE, .index = leaf},
                    (Term){.kind = TERM_EQUALS, .node = best, .sum = sums[leaf]});
    KnownNodes *known = &builder->known[attribute];
    known->singles[SINGLE_DECIDED] =
        finish(builder, &draft, NODE_CHOICE, attribute, title_of(builder, attribute, "decided"));
    known->weight = best;
    known->version++;
}

// Adds the row for "narrowed to the cells, yet with a value outside them".
static void add_stray_value(Builder *builder, Node *draft, uint32_t attribute, Term narrowed,
                            const uint64_t *cells) {
    const PlanAttribute *planned = &builder->plan->attributes[attribute];
    uint64_t *outside = set_new(builder, attribute);
    bits_add_range(outside, 0, planned->cell_count);
    bits_subtract(outside, cells, planned->cell_words);
    const Term terms[] = {narrowed,
                          term_has_value(builder, attribute, outside, "is out of limits")};
    node_add(builder, draft, (Row){0}, terms, COUNT_OF(terms));
}

static const Node *add_conflict(Builder *builder, uint32_t attribute) {
    const KnownNodes *known = &builder->known[attribute];
    const Attribute *declared = attribute_at(builder->system, attribute);
    const IndexList *limits = &builder->ranges[attribute].limit_tests;
    Node draft = {0};
    if (known->values && known->values->flags.count > 1)
        draft_add(builder, &draft, (Term){.kind = TERM_SEVERAL, .node = known->values});
    for (uint32_t flag = 0; flag < limits->count && !builder_stopped(builder); flag++)
        add_stray_value(builder, &draft, attribute,
                        (Term){.kind = TERM_FLAG, .node = known->limits, .flag = flag},
                        builder->plan->tests.items[limits->items[flag]].cells);
    for (uint32_t i = declared->leaf_count; known->values && i < declared->values.count; i++) {
        const Value *group = &declared->values.items[i];
        add_stray_value(builder, &draft, attribute,
                        term_in(builder, known->given, set_of_range(builder, attribute, i, i + 1)),
                        set_of_range(builder, attribute, group->first_leaf, group->last_leaf + 1));
    }
    if (known->limits)
        add_within(builder, &draft, (Row){0}, attribute, set_new(builder, attribute));
    if (!draft.rows.count)
        return NULL;
    return finish(builder, &draft, NODE_TEST, NO_INDEX, title_of(builder, attribute, "conflict"));
}

static Term term_true(const Node *test) {
    return test ? (Term){.kind = TERM_TRUE, .node = test} : NEVER;
}

static const Node *add_answer(Builder *builder, uint32_t attribute, const Node *conflict) {
    const KnownNodes *known = &builder->known[attribute];
    const Attribute *declared = attribute_at(builder->system, attribute);
    const IndexList *cells = &builder->ranges[attribute].value_cells;
    const Node *const *singles = known->singles;
    if (!known->given && !known->values && !known->limits && !(singles[0] && singles[1]))
        return singles[0] ? singles[0] : singles[1];
    Node draft = {0};
    add_row(builder, &draft, (Row){0}, term_true(conflict));
    for (uint32_t flag = 0; known->values && flag < cells->count; flag++)
        add_row(builder, &draft, (Row){.result = RESULT_VALUE, .index = cells->items[flag]},
                (Term){.kind = TERM_FLAG, .node = known->values, .flag = flag});
    const PlanAttribute *planned = &builder->plan->attributes[attribute];
    for (uint32_t i = 0; i < SINGLE_COUNT; i++) {
        uint64_t *rest = set_new(builder, attribute);
        bits_add_range(rest, 0, planned->cell_count);
        if (known->merged[i])
            bits_subtract(rest, builder->ranges[attribute].concluded, planned->cell_words);
        add_row(builder, &draft, (Row){.result = RESULT_COPY, .source = singles[i]},
                term_in(builder, singles[i], rest));
    }
    add_sole_survivors(builder, &draft, attribute, RESULT_VALUE);
    for (uint32_t i = declared->leaf_count; i < declared->values.count; i++) {
        const Value *group = &declared->values.items[i];
        add_within(builder, &draft, (Row){.result = RESULT_VALUE, .index = i}, attribute,
                   set_of_range(builder, attribute, group->first_leaf, group->last_leaf + 1));
    }
    return finish(builder, &draft, NODE_CHOICE, attribute, declared->name);
}

static const Node *add_certainty(Builder *builder, uint32_t attribute, const FlowOutput *output) {
    Node draft = {0};
    add_row(builder, &draft, (Row){0}, term_true(output->conflict));
    add_row(builder, &draft, (Row){.result = RESULT_CERTAINTY, .source = output->weight},
            term_is_known(builder, output->decided));
    if (output->answer != output->decided)
        add_row(builder, &draft, (Row){.result = RESULT_CERTAINTY},
                term_is_known(builder, output->answer));
    return finish(builder, &draft, NODE_CHOICE, NO_INDEX,
                  title_of(builder, attribute, "certainty"));
}

static FlowOutput add_output(Builder *builder, uint32_t attribute) {
    const KnownNodes *known = &builder->known[attribute];
    FlowOutput output = {.conflict = add_conflict(builder, attribute),
                         .decided = known->singles[SINGLE_DECIDED],
                         .weight = known->weight};
    output.answer = add_answer(builder, attribute, output.conflict);
    if (!output.answer) // a goal that no rule concludes on
        output.answer = node_new(builder, NODE_CHOICE, attribute,
                                 attribute_at(builder->system, attribute)->name);
    if (output.decided)
        output.certainty = add_certainty(builder, attribute, &output);
    return output;
}

void answer_outputs(Builder *builder) {
    Flow *flow = builder->flow;
    Node causes = {0};
    LIST_FOR_EACH (const Rule, rule, &builder->system->rules)
        if (!rule->conclusion_count)
            add_rule(builder, &causes,
                     (Row){.result = RESULT_LABEL, .label = rule->name, .rule = rule}, ALWAYS);
    for (uint32_t i = 0; i < builder->plan->outputs.count && !builder_stopped(builder); i++) {
        const uint32_t attribute = builder->plan->outputs.items[i];
        flow->outputs[i] = add_output(builder, attribute);
        const char *name = attribute_at(builder->system, attribute)->name;
        add_row(builder, &causes, (Row){.result = RESULT_LABEL, .label = name},
                term_true(flow->outputs[i].conflict));
    }
    if (causes.rows.count)
        flow->conflict = finish(builder, &causes, NODE_CHOICE, NO_INDEX, "conflict cause");
}
