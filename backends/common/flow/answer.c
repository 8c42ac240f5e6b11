// The nodes that read the answers off what is known at the end.
#include "backends/common/flow/builder.h"

// Adds the row for "narrowed to the cells, yet with a value outside them".
static void add_stray_value(Builder *builder, Node *draft, uint32_t attribute, Term narrowed,
                            Cells cells) {
    const Cells outside = cells_without(builder, attribute, all_cells(builder, attribute), cells);
    const Term terms[] = {narrowed,
                          term_has_value(builder, attribute, outside, "is out of limits")};
    node_add(builder, draft, (Row){0}, terms, COUNT_OF(terms));
}

static const Node *add_conflict(Builder *builder, uint32_t attribute) {
    const KnownNodes *known = &builder->known[attribute];
    const Attribute *declared = attribute_at(builder->system, attribute);
    const IndexList *limits = &builder->derivable[attribute].limit_tests;
    Node draft = {0};
    if (known->values && known->values->flags.count > 1)
        draft_add(builder, &draft, (Term){.kind = TERM_SEVERAL, .node = known->values});
    if (known->scale)
        draft_add(builder, &draft, known->scale->conflict);
    for (uint32_t flag = 0; known->limits && flag < limits->count && !builder_stopped(builder);
         flag++)
        add_stray_value(builder, &draft, attribute, term_flag(known->limits, flag),
                        builder->plan->tests.items[limits->items[flag]].cells);
    for (uint32_t i = declared->leaf_count; known->values && i < declared->values.count; i++)
        add_stray_value(builder, &draft, attribute, term_in(known->given, cells_run(i, i + 1)),
                        value_cells(&declared->values.items[i]));
    if (known->limits)
        add_within(builder, &draft, (Row){0}, attribute, NO_CELLS);
    if (!draft.rows.count && !known->shows_conflict)
        return NULL;
    return node_from_draft(builder, &draft, NODE_TEST, NO_INDEX,
                           title_of(builder, attribute, "conflict"));
}

static Term term_true(const Node *test) {
    return test ? (Term){.kind = TERM_TRUE, .node = test} : NEVER;
}

static const Node *add_indicator_answer(Builder *builder, uint32_t attribute,
                                        const Node *conflict) {
    Node draft = {0};
    node_add_row(builder, &draft, (Row){0}, term_true(conflict));
    for (uint32_t side = 0; side < BOUND_COUNT; side++)
        node_add_row(builder, &draft, (Row){.result = RESULT_VALUE, .index = side},
                     term_has_value(builder, attribute, cells_run(side, side + 1), "is known"));
    return node_from_draft(builder, &draft, NODE_CHOICE, attribute,
                           attribute_at(builder->system, attribute)->name);
}

static const Node *add_answer(Builder *builder, uint32_t attribute, const Node *conflict) {
    const KnownNodes *known = &builder->known[attribute];
    const Attribute *declared = attribute_at(builder->system, attribute);
    const IndexList *cells = &builder->derivable[attribute].cells;
    const Node *const *singles = known->singles;
    if (known->scale && known->scale->number != attribute)
        return add_indicator_answer(builder, attribute, conflict);
    if (!known->given && !known->values && !known->limits && !(singles[0] && singles[1]))
        return singles[0] ? singles[0] : singles[1];
    Node draft = {0};
    node_add_row(builder, &draft, (Row){0}, term_true(conflict));
    for (uint32_t flag = 0; known->values && flag < cells->count; flag++)
        node_add_row(builder, &draft, (Row){.result = RESULT_VALUE, .index = cells->items[flag]},
                     term_flag(known->values, flag));
    for (uint32_t i = 0; i < SINGLE_COUNT; i++) {
        const Cells rest =
            cells_without(builder, attribute, all_cells(builder, attribute),
                          known->merged[i] ? builder->derivable[attribute].concluded : NO_CELLS);
        node_add_row(builder, &draft, (Row){.result = RESULT_COPY, .source = singles[i]},
                     term_in(singles[i], rest));
    }
    add_sole_survivors(builder, &draft, attribute, RESULT_VALUE);
    for (uint32_t i = declared->leaf_count; i < declared->values.count; i++)
        add_within(builder, &draft, (Row){.result = RESULT_VALUE, .index = i}, attribute,
                   value_cells(&declared->values.items[i]));
    return node_from_draft(builder, &draft, NODE_CHOICE, attribute, declared->name);
}

// A figure is null in a conflict.
static Node draft_unless_conflict(Builder *builder, const FlowOutput *output) {
    Node draft = {0};
    draft_add(builder, &draft, term_true(output->conflict));
    return draft;
}

// What the rules of a list give to each leaf.
typedef struct ListShares {
    Node *named;      // for each leaf, a draft with a row for each rule that names it
    const Node *rest; // what the rule that decided gives to any other; NULL if that is always 0
} ListShares;

static void add_rule_figure(Builder *builder, Node *draft, const Rule *rule, double figure) {
    const Node *names = builder->known[rule->conclusions->attribute].grounds.rule;
    node_add_row(builder, draft, (Row){.result = RESULT_NUMBER, .number = figure},
                 (Term){.kind = TERM_LABEL, .node = names, .label = rule->name});
}

static ListShares add_list_shares(Builder *builder, const FlowOutput *output) {
    const Node *decided = output->decided;
    const uint32_t leaves = attribute_at(builder->system, decided->attribute)->leaf_count;
    ListShares shares = {.named = POOL_NEW(builder->pool, Node, leaves)};
    for (uint32_t leaf = 0; shares.named && leaf < leaves; leaf++)
        shares.named[leaf] = draft_unless_conflict(builder, output);
    Node rest = {0};
    LIST_FOR_EACH (const Row, row, &decided->rows) {
        const Rule *rule = row->rule;
        if (!rule || !shares.named)
            continue;
        add_rule_figure(builder, &shares.named[row->index], rule, rule->certainty);
        for (const ClassShare *other = rule->others; other < rule->others + rule->other_count;
             other++)
            add_rule_figure(builder, &shares.named[other->leaf], rule, other->probability);
        const double share = rule_rest_probability(builder->system, rule);
        if (share > 0)
            add_rule_figure(builder, &rest, rule, share);
    }
    if (!rest.rows.count)
        return shares;
    node_add_row(builder, &rest, (Row){.result = RESULT_NUMBER}, ALWAYS);
    shares.rest = node_from_draft(builder, &rest, NODE_CHOICE, NO_INDEX,
                                  title_of(builder, decided->attribute, "other share"));
    return shares;
}

static const Node *add_probability(Builder *builder, const FlowOutput *output, ListShares shares,
                                   uint32_t leaf) {
    const uint32_t attribute = output->answer->attribute;
    const Grounds *grounds = &builder->known[attribute].grounds;
    Node draft = shares.named ? shares.named[leaf] : draft_unless_conflict(builder, output);
    if (grounds->odds)
        node_add_row(
            builder, &draft,
            (Row){.result = RESULT_SHARE, .source = grounds->odds[leaf], .base = grounds->mass},
            term_is_known(builder, output->decided));
    if (shares.rest)
        node_add_row(builder, &draft, (Row){.result = RESULT_COPY, .source = shares.rest},
                     term_is_known(builder, output->decided));
    if (!grounds->odds || output->answer != output->decided) {
        node_add_row(builder, &draft, (Row){.result = RESULT_NUMBER, .number = 1},
                     term_in(output->answer, cells_run(leaf, leaf + 1)));
        node_add_row(builder, &draft, (Row){.result = RESULT_NUMBER},
                     term_in(output->answer, all_cells(builder, attribute)));
    }
    return node_from_draft(builder, &draft, NODE_CHOICE, NO_INDEX,
                           title_of_leaf(builder, "probability", attribute, leaf));
}

static const Node *add_certainty(Builder *builder, const FlowOutput *output) {
    const uint32_t attribute = output->answer->attribute;
    const Attribute *goal = attribute_at(builder->system, attribute);
    const Grounds *grounds = &builder->known[attribute].grounds;
    Node draft = draft_unless_conflict(builder, output);
    if (grounds->weight)
        node_add_row(builder, &draft, (Row){.result = RESULT_CERTAINTY, .source = grounds->weight},
                     term_is_known(builder, output->decided));
    for (uint32_t leaf = 0; grounds->odds && leaf < goal->leaf_count; leaf++)
        node_add_row(
            builder, &draft,
            (Row){.result = RESULT_SHARE, .source = grounds->odds[leaf], .base = grounds->mass},
            term_in(output->decided, cells_run(leaf, leaf + 1)));
    LIST_FOR_EACH (const Row, row, &output->decided->rows)
        if (row->rule && row->rule->certainty != 1) // which the next row gives
            add_rule_figure(builder, &draft, row->rule, row->rule->certainty);
    if (grounds->rule || output->answer != output->decided)
        node_add_row(builder, &draft, (Row){.result = RESULT_NUMBER, .number = 1},
                     term_is_known(builder, output->answer));
    return node_from_draft(builder, &draft, NODE_CHOICE, NO_INDEX,
                           title_of(builder, attribute, "certainty"));
}

static void add_result(Builder *builder, FlowOutput *output, const char *role, const Node *node,
                       const char *leaf) {
    if (node)
        (void)LIST_PUSH(builder->pool, &output->results, (FlowResult){role, leaf, node});
}

static void list_results(Builder *builder, FlowOutput *output) {
    const Attribute *goal = attribute_at(builder->system, output->answer->attribute);
    add_result(builder, output, "certainty", output->certainty, NULL);
    add_result(builder, output, "score", output->score, NULL);
    add_result(builder, output, "rule", output->rule, NULL);
    for (uint32_t leaf = 0; output->probabilities && leaf < goal->leaf_count; leaf++)
        add_result(builder, output, "probability", output->probabilities[leaf],
                   goal->values.items[leaf].name);
}

static FlowOutput add_output(Builder *builder, uint32_t attribute) {
    const KnownNodes *known = &builder->known[attribute];
    FlowOutput output = {.conflict = add_conflict(builder, attribute),
                         .decided = known->singles[SINGLE_DECIDED],
                         .weight = known->grounds.weight,
                         .score = known->grounds.score,
                         .rule = known->grounds.rule};
    output.answer = add_answer(builder, attribute, output.conflict);
    if (!output.answer) // a goal that no rule concludes on
        output.answer = node_new(builder, NODE_CHOICE, attribute,
                                 attribute_at(builder->system, attribute)->name);
    if (builder_stopped(builder))
        return output;
    if (output.decided)
        output.certainty = add_certainty(builder, &output);
    const Attribute *goal = attribute_at(builder->system, attribute);
    if (attribute_has_probabilities(goal))
        output.probabilities = POOL_NEW(builder->pool, const Node *, goal->leaf_count);
    const ListShares shares =
        output.decided && output.rule ? add_list_shares(builder, &output) : (ListShares){0};
    for (uint32_t leaf = 0;
         output.probabilities && leaf < goal->leaf_count && !builder_stopped(builder); leaf++)
        output.probabilities[leaf] = add_probability(builder, &output, shares, leaf);
    if (!builder_stopped(builder))
        list_results(builder, &output);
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
        node_add_row(builder, &causes, (Row){.result = RESULT_LABEL, .label = name},
                     term_true(flow->outputs[i].conflict));
    }
    if (causes.rows.count)
        flow->conflict = node_from_draft(builder, &causes, NODE_CHOICE, NO_INDEX, "conflict cause");
}
