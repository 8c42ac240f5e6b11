// Writes the exact rules that conclude on an attribute as nodes, which become what is known of it.
// A node joins the flow after its rows are drafted, so that the helpers they need come before it.
#include "backends/common/flow/builder.h"

typedef struct Drafts {
    Node values, limits;
} Drafts;

static void draft_rules(Builder *builder, uint32_t attribute, Node *values, Node *limits) {
    LIST_FOR_EACH (const Conclusion, conclusion, &builder->derivable[attribute].conclusions) {
        const Row row = {.index = conclusion->flag,
                         .rule = &builder->system->rules.items[conclusion->rule]};
        add_rule(builder, conclusion->definite ? values : limits, row, ALWAYS);
    }
}

// Whether these rows are the attribute's only source, and can never give it two values.
static bool is_single_valued(const Builder *builder, uint32_t attribute, const Node *values) {
    const KnownNodes *known = &builder->known[attribute];
    const Derivable *derivable = &builder->derivable[attribute];
    if (known->given || known->singles[SINGLE_DECIDED] || derivable->limit_tests.count)
        return false;
    return derivable->cells.count == 1 || !flow_rows_may_overlap(builder->flow, values->rows, true);
}

// That a large table cannot disagree is seen only for some shapes of rules. The results that a
// target has, which its users name, must not come and go with the shape.
static bool rests_on_large_table(const Builder *builder, RowList rows) {
    LIST_FOR_EACH (const Row, row, &rows)
        for (const Term *term = row->terms; term < row->terms + row->term_count; term++)
            if (term->kind == TERM_IN && builder->known[term->node->attribute].shows_conflict)
                return true;
    return rows.count > MAX_ROWS_PAIRED;
}

static void know_choice(Builder *builder, uint32_t attribute, const Node *draft) {
    Node *choice = node_from_draft(builder, draft, NODE_CHOICE, attribute,
                                   title_of(builder, attribute, "rules"));
    LIST_FOR_EACH (Row, row, &choice->rows) {
        row->result = RESULT_VALUE;
        row->index = builder->derivable[attribute].cells.items[row->index];
    }
    KnownNodes *known = &builder->known[attribute];
    known->singles[SINGLE_GIVEN] = choice;
    known->values = NULL;
    known->shows_conflict =
        builder->derivable[attribute].cells.count > 1 && rests_on_large_table(builder, draft->rows);
    known->version++;
}

// Makes the attribute's flags, with no rows yet. From now on terms refer to them.
static void know_flags(Builder *builder, uint32_t attribute, uint32_t loop) {
    KnownNodes *known = &builder->known[attribute];
    const Derivable *derivable = &builder->derivable[attribute];
    known->singles[SINGLE_GIVEN] = known->given;
    known->version++;
    if (derivable->cells.count) {
        known->values =
            node_new(builder, NODE_FLAGS, NO_INDEX, title_of(builder, attribute, "values"));
        known->values->loop = loop;
        known->values->subject = attribute;
        known->values->cells = derivable->cells;
        LIST_FOR_EACH (const char *const, title, &derivable->value_titles)
            (void)LIST_PUSH(builder->pool, &known->values->flags, *title);
        for (uint32_t i = 0; i < SINGLE_COUNT; i++)
            known->merged[i] = known->singles[i];
    }
    if (derivable->limit_tests.count) {
        known->limits =
            node_new(builder, NODE_FLAGS, NO_INDEX, title_of(builder, attribute, "limits"));
        known->limits->loop = loop;
        known->limits->flags = derivable->limit_titles;
    }
}

// Lets the given and the decided value raise flags too, so that two values are two flags.
static void merge_singles(Builder *builder, uint32_t attribute) {
    const KnownNodes *known = &builder->known[attribute];
    const Derivable *derivable = &builder->derivable[attribute];
    const uint32_t count = derivable->cells.count;
    const Cells others =
        cells_without(builder, attribute, all_cells(builder, attribute), derivable->concluded);
    for (uint32_t i = 0; i < SINGLE_COUNT; i++) {
        if (!known->merged[i])
            continue;
        for (uint32_t flag = 0; flag < count; flag++) {
            const uint32_t cell = derivable->cells.items[flag];
            node_add_row(builder, known->values, (Row){.index = flag},
                         term_in(known->singles[i], cells_run(cell, cell + 1)));
        }
        const Term other = term_in(known->singles[i], others);
        node_add_row(builder, known->values, (Row){.index = count}, other);
        if (other.kind != TERM_NEVER && known->values->flags.count == count)
            (void)LIST_PUSH(builder->pool, &known->values->flags,
                            title_of(builder, attribute, "has another value"));
    }
}

static void fill_flags(Builder *builder, uint32_t attribute, const Drafts *drafts) {
    node_take_rows(builder->known[attribute].values, &drafts->values);
    node_take_rows(builder->known[attribute].limits, &drafts->limits);
    merge_singles(builder, attribute);
}

void derive_attribute(Builder *builder, uint32_t attribute) {
    Drafts drafts = {0};
    draft_rules(builder, attribute, &drafts.values, &drafts.limits);
    if (builder_stopped(builder))
        return;
    if (is_single_valued(builder, attribute, &drafts.values)) {
        know_choice(builder, attribute, &drafts.values);
        return;
    }
    know_flags(builder, attribute, 0);
    fill_flags(builder, attribute, &drafts);
}

// A pass is needed only if the one before raised a flag that it had read too early. The first
// attribute's flags are read too early only by itself.
static uint64_t count_passes(const Builder *builder, const uint32_t *attributes, uint32_t count,
                             uint64_t *conditions) {
    uint64_t flags = 0, first_flags = 0;
    bool first_reads_itself = false;
    for (uint32_t i = 0; i < count; i++) {
        const Derivable *derivable = &builder->derivable[attributes[i]];
        flags += derivable->cells.count + derivable->limit_tests.count;
        if (i == 0)
            first_flags = flags;
        LIST_FOR_EACH (const Conclusion, conclusion, &derivable->conclusions) {
            const Rule *rule = &builder->system->rules.items[conclusion->rule];
            *conditions += rule->premise_count + 1;
            for (uint32_t k = 0; i == 0 && k < rule->premise_count; k++)
                first_reads_itself |= rule->premise[k].attribute == attributes[0];
        }
    }
    return 1 + flags - (first_reads_itself ? 0 : first_flags);
}

void derive_cycle(Builder *builder, const uint32_t *attributes, uint32_t count) {
    if (derive_scale(builder, attributes, count))
        return;
    uint64_t conditions = 0;
    const uint64_t passes = count_passes(builder, attributes, count, &conditions);
    if (passes * conditions <= builder->style.unrolled_size) {
        for (uint64_t pass = 0; pass < passes; pass++)
            for (uint32_t i = 0; i < count; i++)
                derive_attribute(builder, attributes[i]);
        return;
    }
    const uint32_t loop = ++builder->flow->loop_count;
    for (uint32_t i = 0; i < count; i++)
        know_flags(builder, attributes[i], loop);
    for (uint32_t i = 0; i < count; i++) {
        Drafts drafts = {0};
        draft_rules(builder, attributes[i], &drafts.values, &drafts.limits);
        fill_flags(builder, attributes[i], &drafts);
    }
}
