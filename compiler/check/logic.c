#include "compiler/check/logic.h"

#include <string.h>

// A wider band would often hold anyway, and its two sides are shared with other rules.
enum { BAND_NARROWNESS = 16 };

// The facts of one attribute that hold on several cells.
typedef struct BroadFacts {
    NameIndex by_ends, by_bits;
    uint32_t reader,
        place; // the last rule with a run on it, plus 1; and where in its banded premise
} BroadFacts;

typedef struct LogicBuilder {
    Logic *logic;
    Pool *pool, scratch;
    BroadFacts *broad; // for each attribute
} LogicBuilder;

static uint32_t first_of(uint32_t *known, uint32_t fact) {
    return *known == NO_INDEX ? (*known = fact) : *known;
}

// The earlier fact that means the same, or else this one, which is entered.
static uint32_t intern_fact(LogicBuilder *builder, uint32_t index) {
    const Fact *fact = &builder->logic->facts[index];
    const Cells *cells = &fact->cells;
    AttributeFacts *facts = &builder->logic->attributes[fact->attribute];
    if (fact->is_unknown)
        return first_of(&facts->unknown, index);
    if (cells->first >= cells->last)
        return cells_are_empty(*cells) ? index : first_of(&facts->of_cell[cells->first], index);
    BroadFacts *broad = &builder->broad[fact->attribute];
    NameIndex *known = cells->bits ? &broad->by_bits : &broad->by_ends;
    const void *key = cells->bits ? (const void *)cells->bits : cells;
    const size_t bytes =
        cells->bits ? (cells->last / 64 + 1) * sizeof *cells->bits : offsetof(Cells, bits);
    const uint32_t same = name_index_find(known, key, bytes);
    if (same != NO_INDEX)
        return same;
    name_index_add(known, &builder->scratch, key, bytes, index);
    return index;
}

static bool enter_attribute(LogicBuilder *builder, uint32_t attribute) {
    Logic *logic = builder->logic;
    const PlanAttribute *planned = &logic->plan->attributes[attribute];
    AttributeFacts *facts = &logic->attributes[attribute];
    *facts = (AttributeFacts){POOL_NEW(builder->pool, uint32_t, planned->cell_count), NO_INDEX};
    if (!facts->of_cell)
        return false;
    memset(facts->of_cell, 0xFF, planned->cell_count * sizeof *facts->of_cell);
    LIST_FOR_EACH (const uint32_t, index, &planned->tests) {
        const Test *test = &logic->plan->tests.items[*index];
        logic->facts[*index] = (Fact){test->cells, attribute, test->condition->op == OP_UNKNOWN};
        logic->fact_of_test[*index] = intern_fact(builder, *index);
    }
    return true;
}

static uint32_t *translate(const LogicBuilder *builder, const uint32_t *tests, uint32_t count) {
    uint32_t *facts = POOL_NEW(builder->pool, uint32_t, count);
    for (uint32_t i = 0; facts && i < count; i++)
        facts[i] = builder->logic->fact_of_test[tests[i]];
    return facts;
}

// What two runs share, if that is narrow and each has more; else NO_INDEX.
static uint32_t band_of(LogicBuilder *builder, const Fact *a, const Fact *b) {
    Logic *logic = builder->logic;
    const Cells shared = cells_overlap(a->cells, b->cells);
    const uint32_t widest = logic->plan->attributes[a->attribute].cell_count / BAND_NARROWNESS;
    if (cells_are_empty(shared) || cells_count(shared) > widest ||
        cells_within(a->cells, b->cells) || cells_within(b->cells, a->cells))
        return NO_INDEX;
    logic->facts[logic->fact_count] = (Fact){shared, a->attribute, false};
    const uint32_t band = intern_fact(builder, logic->fact_count);
    logic->fact_count += band == logic->fact_count;
    return band;
}

static void join_bands(LogicBuilder *builder, uint32_t rule, IndexList *premise) {
    const Fact *facts = builder->logic->facts;
    uint32_t kept = 0;
    LIST_FOR_EACH (const uint32_t, index, premise) {
        const Fact *fact = &facts[*index];
        BroadFacts *broad = &builder->broad[fact->attribute];
        const bool is_run = fact->cells.first < fact->cells.last && !fact->cells.bits;
        const uint32_t band = is_run && broad->reader == rule + 1
                                  ? band_of(builder, &facts[premise->items[broad->place]], fact)
                                  : NO_INDEX;
        if (band != NO_INDEX) {
            premise->items[broad->place] = band;
            continue;
        }
        if (is_run) {
            broad->reader = rule + 1;
            broad->place = kept;
        }
        premise->items[kept++] = *index;
    }
    premise->count = kept;
}

static bool enter_rule(LogicBuilder *builder, uint32_t index) {
    Logic *logic = builder->logic;
    const Rule *rule = &logic->system->rules.items[index];
    const PlanRule *tests = &logic->plan->rules[index];
    logic->rules[index] =
        (Implication){translate(builder, tests->premise, rule->premise_count),
                      translate(builder, tests->conclusions, rule->conclusion_count),
                      rule->premise_count, rule->conclusion_count, logic->effect_count};
    logic->effect_count += effect_count(&logic->rules[index]);
    logic->banded[index] = (IndexList){translate(builder, tests->premise, rule->premise_count),
                                       rule->premise_count, rule->premise_count};
    join_bands(builder, index, &logic->banded[index]);
    return !builder->pool->failed;
}

bool logic_build(Logic *logic, const Plan *plan, Pool *pool) {
    const RuleSystem *system = plan->system;
    size_t most_facts = plan->tests.count;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        most_facts += rule->premise_count;
    *logic = (Logic){.plan = plan,
                     .system = system,
                     .facts = POOL_NEW(pool, Fact, most_facts),
                     .fact_of_test = POOL_NEW(pool, uint32_t, plan->tests.count),
                     .attributes = POOL_NEW(pool, AttributeFacts, system->attributes.count),
                     .rules = POOL_NEW(pool, Implication, system->rules.count),
                     .banded = POOL_NEW(pool, IndexList, system->rules.count),
                     .fact_count = plan->tests.count};
    LogicBuilder builder = {.logic = logic, .pool = pool};
    builder.broad = POOL_NEW(&builder.scratch, BroadFacts, system->attributes.count);
    bool ok = builder.broad && !pool->failed;
    for (uint32_t attribute = 0; ok && attribute < system->attributes.count; attribute++)
        ok = enter_attribute(&builder, attribute);
    for (uint32_t rule = 0; ok && rule < system->rules.count; rule++)
        ok = enter_rule(&builder, rule);
    ok = ok && !builder.scratch.failed;
    pool_free(&builder.scratch);
    return ok;
}

bool facts_clash(const Logic *logic, uint32_t a, uint32_t b) {
    const Fact *one = &logic->facts[a], *other = &logic->facts[b];
    return one->attribute == other->attribute && !cells_meet(one->cells, other->cells);
}
