// Gathers, once for each attribute, what exact rules can conclude on it and what that rules out.
#include "backends/common/flow/builder.h"

// `flags` has the flag of each test that has been concluded, plus one.
static void add_conclusion(Builder *builder, uint32_t rule, uint32_t test, uint32_t *flags) {
    const Test *concluded = &builder->plan->tests.items[test];
    const uint32_t attribute = concluded->condition->attribute;
    Derivable *derivable = &builder->derivable[attribute];
    Pool *pool = builder->pool;
    if (!flags[test] && concluded->definite) {
        (void)LIST_PUSH(pool, &derivable->cells, concluded->cells.first);
        (void)LIST_PUSH(pool, &derivable->value_titles, title_of_test(builder, test));
        flags[test] = derivable->cells.count;
    } else if (!flags[test]) {
        (void)LIST_PUSH(pool, &derivable->limit_tests, test);
        (void)LIST_PUSH(pool, &derivable->limit_titles, title_of_test(builder, test));
        flags[test] = derivable->limit_tests.count;
    }
    (void)LIST_PUSH(pool, &derivable->conclusions,
                    (Conclusion){rule, flags[test] - 1, concluded->definite});
}

// Takes account of one way to narrow the attribute: to `cells`.
static void note_narrowing(Derivable *derivable, Cells cells, uint32_t words) {
    bits_and_cells(derivable->kept, cells, words);
    for (uint32_t i = 0; i < words; i++) {
        const uint64_t word = cells_word(cells, i);
        const uint64_t below = word << 1 | (i ? cells_word(cells, i - 1) >> 63 : 0);
        const uint64_t above = word >> 1 | cells_word(cells, i + 1) << 63;
        derivable->follows_below[i] &= below | ~word;
        derivable->follows_above[i] &= above | ~word;
    }
}

static void index_values(Builder *builder, uint32_t attribute) {
    Derivable *derivable = &builder->derivable[attribute];
    uint64_t *bits = bitset_new(builder, attribute);
    derivable->flag_of_cell =
        POOL_NEW(builder->pool, uint32_t, builder->plan->attributes[attribute].cell_count);
    for (uint32_t flag = 0; derivable->flag_of_cell && flag < derivable->cells.count; flag++) {
        bits_add(bits, derivable->cells.items[flag]);
        derivable->flag_of_cell[derivable->cells.items[flag]] = flag;
    }
    derivable->concluded = bitset_cells(builder, attribute, bits);
}

static void relate_cells(Builder *builder, uint32_t attribute) {
    Derivable *derivable = &builder->derivable[attribute];
    const Attribute *declared = attribute_at(builder->system, attribute);
    const PlanAttribute *planned = &builder->plan->attributes[attribute];
    uint64_t **sets[] = {&derivable->kept, &derivable->follows_below, &derivable->follows_above};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        *sets[i] = bitset_new(builder, attribute);
        bits_add_range(*sets[i], 0, planned->cell_count);
    }
    LIST_FOR_EACH (const uint32_t, test, &derivable->limit_tests)
        note_narrowing(derivable, builder->plan->tests.items[*test].cells, planned->cell_words);
    if (!builder->known[attribute].given)
        return;
    for (uint32_t i = declared->leaf_count; i < declared->values.count; i++)
        note_narrowing(derivable, value_cells(&declared->values.items[i]), planned->cell_words);
}

void derivable_build(Builder *builder) {
    const RuleSystem *system = builder->system;
    uint32_t *flags = POOL_NEW(builder->pool, uint32_t, builder->plan->tests.count);
    if (!flags)
        return;
    for (uint32_t index = 0; index < system->rules.count; index++) {
        const Rule *rule = &system->rules.items[index];
        for (uint32_t i = 0; rule_chains(rule) && i < rule->conclusion_count; i++)
            add_conclusion(builder, index, builder->plan->rules[index].conclusions[i], flags);
    }
    for (uint32_t attribute = 0; attribute < system->attributes.count; attribute++) {
        index_values(builder, attribute);
        relate_cells(builder, attribute);
    }
}
