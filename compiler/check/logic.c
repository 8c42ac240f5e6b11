#include "compiler/check/logic.h"

#include <string.h>

// The earlier fact that means the same as a test, or else the test, now listed as a fact.
static uint32_t enter_fact(Logic *logic, uint32_t test, NameIndex *broad, Pool *pool) {
    const Test *source = &logic->plan->tests.items[test];
    const uint32_t attribute = source->condition->attribute;
    AttributeFacts *facts = &logic->attributes[attribute];
    Fact *fact = &logic->facts[test];
    *fact = (Fact){source->cells, attribute, source->condition->op == OP_UNKNOWN};
    const uint32_t first = fact->cells.first;
    if (fact->is_unknown)
        return facts->unknown == NO_INDEX ? (facts->unknown = test) : facts->unknown;
    if (first == NO_INDEX)
        return test;
    if (first == fact->cells.last)
        return facts->of_cell[first] == NO_INDEX ? (facts->of_cell[first] = test)
                                                 : facts->of_cell[first];
    // A run is known by its ends, and another set by its bits.
    NameIndex *known = &broad[fact->cells.bits != NULL];
    const void *key = fact->cells.bits ? (const void *)fact->cells.bits : &fact->cells;
    const size_t bytes =
        fact->cells.bits ? (fact->cells.last / 64 + 1) * sizeof(uint64_t) : offsetof(Cells, bits);
    const uint32_t same = name_index_find(known, key, bytes);
    if (same != NO_INDEX)
        return same;
    if (name_index_add(known, pool, key, bytes, test))
        LIST_PUSH(pool, &logic->broad[attribute], test);
    return test;
}

static bool enter_attribute(Logic *logic, uint32_t attribute, Pool *pool) {
    const PlanAttribute *planned = &logic->plan->attributes[attribute];
    AttributeFacts *facts = &logic->attributes[attribute];
    facts->unknown = NO_INDEX;
    facts->of_cell = POOL_NEW(pool, uint32_t, planned->cell_count);
    if (!facts->of_cell)
        return false;
    memset(facts->of_cell, 0xFF, planned->cell_count * sizeof *facts->of_cell);
    NameIndex broad[2] = {0};
    LIST_FOR_EACH (const uint32_t, test, &planned->tests)
        logic->fact_of_test[*test] = enter_fact(logic, *test, broad, pool);
    return !pool->failed;
}

static const uint32_t *translate(const Logic *logic, const uint32_t *tests, uint32_t count,
                                 Pool *pool) {
    uint32_t *facts = POOL_NEW(pool, uint32_t, count);
    for (uint32_t i = 0; facts && i < count; i++)
        facts[i] = logic->fact_of_test[tests[i]];
    return facts;
}

bool logic_build(Logic *logic, const Plan *plan, Pool *pool) {
    const RuleSystem *system = plan->system;
    *logic = (Logic){.plan = plan, .system = system, .fact_count = plan->tests.count};
    logic->facts = POOL_NEW(pool, Fact, logic->fact_count);
    logic->attributes = POOL_NEW(pool, AttributeFacts, system->attributes.count);
    logic->broad = POOL_NEW(pool, IndexList, system->attributes.count);
    logic->rules = POOL_NEW(pool, Implication, system->rules.count);
    logic->fact_of_test = POOL_NEW(pool, uint32_t, logic->fact_count);
    if (pool->failed)
        return false;
    for (uint32_t attribute = 0; attribute < system->attributes.count; attribute++)
        if (!enter_attribute(logic, attribute, pool))
            return false;
    for (uint32_t i = 0; i < system->rules.count; i++) {
        const Rule *rule = &system->rules.items[i];
        const PlanRule *tests = &plan->rules[i];
        logic->rules[i] =
            (Implication){translate(logic, tests->premise, rule->premise_count, pool),
                          translate(logic, tests->conclusions, rule->conclusion_count, pool),
                          rule->premise_count, rule->conclusion_count, logic->effect_count};
        logic->effect_count += effect_count(&logic->rules[i]);
    }
    return !pool->failed;
}

bool facts_clash(const Logic *logic, uint32_t a, uint32_t b) {
    const Fact *one = &logic->facts[a], *other = &logic->facts[b];
    return one->attribute == other->attribute && !cells_meet(one->cells, other->cells);
}
