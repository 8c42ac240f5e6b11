// Gathers, once for each attribute, what exact rules can conclude on it and what that rules out.
#include "backends/common/flow/builder.h"
#include "support/bits.h"

// `flags` has the flag of each test that has been concluded, plus one.
static void add_conclusion(Builder *builder, uint32_t rule, uint32_t test, uint32_t *flags) {
    const Test *concluded = &builder->plan->tests.items[test];
    const uint32_t attribute = concluded->condition->attribute;
    Derivable *range = &builder->ranges[attribute];
    Pool *pool = builder->pool;
    if (!flags[test] && concluded->definite) {
        const uint32_t cell = concluded->cells.first;
        bits_add(range->concluded, cell);
        (void)LIST_PUSH(pool, &range->value_cells, cell);
        (void)LIST_PUSH(pool, &range->value_titles, title_of_test(builder, test));
        flags[test] = range->value_cells.count;
    } else if (!flags[test]) {
        (void)LIST_PUSH(pool, &range->limit_tests, test);
        (void)LIST_PUSH(pool, &range->limit_titles, title_of_test(builder, test));
        flags[test] = range->limit_tests.count;
    }
    (void)LIST_PUSH(pool, &range->conclusions,
                    (Conclusion){rule, flags[test] - 1, concluded->definite});
}

// Takes account of one way to narrow the attribute: to `cells`.
static void note_narrowing(Derivable *range, const uint64_t *cells, size_t words) {
    bits_and(range->kept, cells, words);
    for (size_t i = 0; i < words; i++) {
        const uint64_t below = cells[i] << 1 | (i ? cells[i - 1] >> 63 : 0);
        const uint64_t above = cells[i] >> 1 | (i + 1 < words ? cells[i + 1] << 63 : 0);
        range->follows_below[i] &= below | ~cells[i];
        range->follows_above[i] &= above | ~cells[i];
    }
}

static void relate_cells(Builder *builder, uint32_t attribute) {
    Derivable *range = &builder->ranges[attribute];
    const Attribute *declared = attribute_at(builder->system, attribute);
    const PlanAttribute *planned = &builder->plan->attributes[attribute];
    uint64_t **sets[] = {&range->kept, &range->follows_below, &range->follows_above};
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        *sets[i] = set_new(builder, attribute);
        bits_add_range(*sets[i], 0, planned->cell_count);
    }
    LIST_FOR_EACH (const uint32_t, test, &range->limit_tests)
        note_narrowing(range, set_of_test(builder, *test), planned->cell_words);
    if (!builder->known[attribute].given)
        return;
    for (uint32_t i = declared->leaf_count; i < declared->values.count; i++) {
        const Value *group = &declared->values.items[i];
        note_narrowing(range,
                       set_of_range(builder, attribute, group->first_leaf, group->last_leaf + 1),
                       planned->cell_words);
    }
}

void ranges_build(Builder *builder) {
    const RuleSystem *system = builder->system;
    uint32_t *flags = POOL_NEW(builder->pool, uint32_t, builder->plan->tests.count);
    if (!flags)
        return;
    for (uint32_t attribute = 0; attribute < system->attributes.count; attribute++)
        builder->ranges[attribute].concluded = set_new(builder, attribute);
    for (uint32_t index = 0; index < system->rules.count; index++) {
        const Rule *rule = &system->rules.items[index];
        for (uint32_t i = 0; rule_chains(rule) && i < rule->conclusion_count; i++)
            add_conclusion(builder, index, builder->plan->rules[index].conclusions[i], flags);
    }
    for (uint32_t attribute = 0; attribute < system->attributes.count; attribute++)
        relate_cells(builder, attribute);
}
