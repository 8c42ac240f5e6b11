// Turns questions about an attribute into terms on the nodes that hold what is known of it so far.
// Every term here but `is unknown` can only become true as flags are raised, so loops end.
#include "backends/common/flow/builder.h"

static bool has_given_groups(const Builder *builder, uint32_t attribute) {
    const Attribute *declared = attribute_at(builder->system, attribute);
    return builder->known[attribute].given && declared->values.count > declared->leaf_count;
}

static bool can_be_narrowed(const Builder *builder, uint32_t attribute) {
    return builder->known[attribute].limits || has_given_groups(builder, attribute);
}

// `set` and the groups that lie within `cells`.
static Cells with_groups_within(Builder *builder, uint32_t attribute, Cells set, Cells cells) {
    const Attribute *declared = attribute_at(builder->system, attribute);
    uint64_t *bits = bitset_new(builder, attribute);
    bits_or_cells(bits, set);
    for (uint32_t i = declared->leaf_count; i < declared->values.count; i++)
        if (cells_within(value_cells(&declared->values.items[i]), cells))
            bits_add(bits, i);
    return bitset_cells(builder, attribute, bits);
}

// Adds rows for the values in the cells and, if asked, for a given group that lies within them.
static void draft_members(Builder *builder, Node *draft, uint32_t attribute, Cells cells,
                          bool groups) {
    const KnownNodes *known = &builder->known[attribute];
    const Derivable *derivable = &builder->derivable[attribute];
    if (known->scale) {
        draft_on_scale(builder, draft, attribute, cells);
        return;
    }
    for (uint32_t i = 0; i < SINGLE_COUNT; i++) {
        Cells set = known->merged[i]
                        ? cells_without(builder, attribute, cells, derivable->concluded)
                        : cells;
        if (groups && known->singles[i] == known->given && has_given_groups(builder, attribute))
            set = with_groups_within(builder, attribute, set, cells);
        draft_add(builder, draft, term_in(known->singles[i], set));
    }
    for (uint32_t cell = cells_next(derivable->concluded, cells.first);
         known->values && cell <= cells.last; cell = cells_next(derivable->concluded, cell + 1))
        if (cells_have(cells, cell))
            draft_add(builder, draft, term_flag(known->values, derivable->flag_of_cell[cell]));
}

// Whether the attribute has been narrowed to leave out the cell; for NO_INDEX, narrowed at all.
static Term term_narrowed(Builder *builder, uint32_t attribute, uint32_t cell, const char *title) {
    const KnownNodes *known = &builder->known[attribute];
    const Attribute *declared = attribute_at(builder->system, attribute);
    const IndexList *limits = &builder->derivable[attribute].limit_tests;
    Node draft = {0};
    uint64_t *groups = bitset_new(builder, attribute);
    for (uint32_t i = declared->leaf_count; i < declared->values.count; i++) {
        const Value *group = &declared->values.items[i];
        if (cell < group->first_leaf || cell > group->last_leaf)
            bits_add(groups, i);
    }
    draft_add(builder, &draft, term_in(known->given, bitset_cells(builder, attribute, groups)));
    for (uint32_t flag = 0; known->limits && flag < limits->count; flag++)
        if (cell == NO_INDEX ||
            !cells_have(builder->plan->tests.items[limits->items[flag]].cells, cell))
            draft_add(builder, &draft, term_flag(known->limits, flag));
    return draft_finish(builder, &draft, title_of(builder, attribute, title));
}

Term term_ruled_out(Builder *builder, uint32_t attribute, uint32_t cell) {
    KnownNodes *known = &builder->known[attribute];
    if (!can_be_narrowed(builder, attribute) || builder_stopped(builder))
        return NEVER;
    if (!known->ruled_out)
        known->ruled_out =
            POOL_NEW(builder->pool, CachedTerm, builder->plan->attributes[attribute].cell_count);
    const char *title =
        known->ruled_out && known->ruled_out[cell].version != known->version
            ? pool_format(builder->pool, "is not %s", title_of_cell(builder, attribute, cell))
            : NULL;
    if (title)
        known->ruled_out[cell] =
            (CachedTerm){term_narrowed(builder, attribute, cell, title), known->version};
    return known->ruled_out ? known->ruled_out[cell].term : NEVER;
}

// Whether ruling out a neighbour that is also outside `cells` is enough to rule out this cell.
// Of two that follow each other, the lower one is the one that counts.
static bool follows_neighbour(const Derivable *derivable, Cells cells, uint32_t cell,
                              uint32_t count) {
    if (cell > 0 && !cells_have(cells, cell - 1) && bits_has(derivable->follows_below, cell))
        return true;
    return cell + 1 < count && !cells_have(cells, cell + 1) &&
           bits_has(derivable->follows_above, cell) &&
           !bits_has(derivable->follows_below, cell + 1);
}

void add_within(Builder *builder, Node *node, Row row, uint32_t attribute, Cells cells) {
    const Derivable *derivable = &builder->derivable[attribute];
    const PlanAttribute *planned = &builder->plan->attributes[attribute];
    if (!can_be_narrowed(builder, attribute) || builder_stopped(builder) ||
        !bits_within_cells(derivable->kept, cells, planned->cell_words))
        return;
    TermList terms = {0};
    for (uint32_t cell = 0; cell < planned->cell_count; cell++)
        if (!cells_have(cells, cell) &&
            !follows_neighbour(derivable, cells, cell, planned->cell_count))
            (void)LIST_PUSH(builder->pool, &terms, term_ruled_out(builder, attribute, cell));
    if (!terms.count)
        (void)LIST_PUSH(builder->pool, &terms,
                        term_narrowed(builder, attribute, NO_INDEX, "is narrowed"));
    node_add(builder, node, row, terms.items, terms.count);
}

static Term term_unknown(Builder *builder, uint32_t attribute) {
    KnownNodes *known = &builder->known[attribute];
    if (known->unknown.kind == TERM_NEVER)
        known->unknown = term_not(builder, term_is_known(builder, known->given),
                                  title_of(builder, attribute, "is given"));
    return known->unknown;
}

static Term term_holds(Builder *builder, uint32_t index) {
    const Test *test = &builder->plan->tests.items[index];
    const uint32_t attribute = test->condition->attribute;
    const KnownNodes *known = &builder->known[attribute];
    if (test->condition->op == OP_UNKNOWN)
        return term_unknown(builder, attribute);
    // The commonest case, and one that needs no title.
    if (known->version == 1 && !has_given_groups(builder, attribute))
        return term_in(known->given, test->cells);
    CachedTerm *cached = &builder->tests[index];
    if (cached->version != known->version) {
        Node draft = {0};
        draft_members(builder, &draft, attribute, test->cells, true);
        if (known->limits)
            add_within(builder, &draft, (Row){0}, attribute, test->cells);
        *cached = (CachedTerm){draft_finish(builder, &draft, title_of_test(builder, index)),
                               known->version};
    }
    return cached->term;
}

void add_rule(Builder *builder, Node *node, Row row, Term also) {
    const uint32_t *tests = builder->plan->rules[row.rule - builder->system->rules.items].premise;
    TermList *terms = &builder->premise;
    if (builder_stopped(builder))
        return;
    builder->cause = node->cause = row.rule;
    terms->count = 0;
    for (uint32_t i = 0; i < row.rule->premise_count; i++)
        (void)LIST_PUSH(builder->pool, terms, term_holds(builder, tests[i]));
    (void)LIST_PUSH(builder->pool, terms, also);
    node_add(builder, node, row, terms->items, terms->count);
}

Term term_has_value(Builder *builder, uint32_t attribute, Cells cells, const char *words) {
    Node draft = {0};
    draft_members(builder, &draft, attribute, cells, false);
    return draft_finish(builder, &draft, title_of(builder, attribute, words));
}

void add_sole_survivors(Builder *builder, Node *node, uint32_t attribute, Result result) {
    const bool number = attribute_at(builder->system, attribute)->kind == ATTRIBUTE_NUMBER;
    const uint32_t count = builder->plan->attributes[attribute].cell_count;
    for (uint32_t cell = number; can_be_narrowed(builder, attribute) && cell < count;
         cell += 1U + number)
        add_within(builder, node, (Row){.result = result, .index = cell}, attribute,
                   cells_run(cell, cell + 1));
}
