#include "compiler/check/witness.h"

#include "runtime/condition.h"

#include <math.h>

enum { MAX_BACKWARD_STEPS = 16, CELLS_TRIED = 16, ENGINE_WORK_PER_RULE = 10 };

bool witness_open(Witness *witness, Reviewer *reviewer) {
    *witness =
        (Witness){.reviewer = reviewer,
                  .data = POOL_NEW(&reviewer->scratch, Datum, reviewer->system->attributes.count)};
    return witness->data;
}

void witness_close(Witness *witness) {
    engine_free(witness->engine);
}

static void require_premise(Witness *witness, uint32_t index) {
    const Implication *rule = &witness->reviewer->logic.rules[index];
    for (uint32_t i = 0; i < rule->premise_count; i++)
        LIST_PUSH(&witness->reviewer->scratch, &witness->facts, rule->premise[i]);
}

static bool is_consistent(Witness *witness) {
    Chainer *chain = &witness->reviewer->constraints;
    chain_start(chain, witness->facts.items, witness->facts.count);
    chain_run(chain, NO_INDEX);
    return !chain->clash_count;
}

// A whole number where there is one, as dates need.
static double number_in_cell(const NumberList *points, uint32_t cell) {
    const uint32_t above = cell / 2;
    if (cell % 2)
        return points->items[above];
    if (!above)
        return points->count
                   ? fmin(ceil(points->items[0]) - 1, nextafter(points->items[0], -INFINITY))
                   : 0;
    const double low = points->items[above - 1];
    const double whole = fmax(floor(low) + 1, nextafter(low, INFINITY));
    return above == points->count || whole < points->items[above]
               ? whole
               : low / 2 + points->items[above] / 2;
}

static Datum datum_in_cell(const Reviewer *reviewer, uint32_t attribute, uint32_t cell) {
    if (attribute_at(reviewer->system, attribute)->kind != ATTRIBUTE_NUMBER)
        return (Datum){.value = cell};
    return (Datum){.number = number_in_cell(&reviewer->plan.attributes[attribute].points, cell)};
}

// Assumes the facts and the values chosen so far.
static bool is_consistent_with_data(Witness *witness) {
    Chainer *chain = &witness->reviewer->constraints;
    chain_start(chain, witness->facts.items, witness->facts.count);
    LIST_FOR_EACH (const uint32_t, fact, &witness->facts) {
        const uint32_t attribute = chain->logic->facts[*fact].attribute;
        const Datum datum = witness->data[attribute];
        const PlanAttribute *planned = &chain->logic->plan->attributes[attribute];
        const bool is_number =
            attribute_at(chain->logic->system, attribute)->kind == ATTRIBUTE_NUMBER;
        if (datum_is_known(datum))
            chain_assume_cell(chain, attribute,
                              is_number ? plan_cell_of_number(planned, datum.number) : datum.value);
    }
    chain_run(chain, NO_INDEX);
    return !chain->clash_count;
}

// Gives an attribute the first remaining value that keeps the case consistent.
static bool choose_value(Witness *witness, uint32_t attribute) {
    const Domain *range = &witness->reviewer->constraints.ranges[attribute];
    uint32_t cells[CELLS_TRIED], count = 0;
    for (uint32_t cell = range->cells.first; cell != NO_INDEX && count < CELLS_TRIED;
         cell = cells_next(range->cells, cell + 1))
        cells[count++] = cell;
    for (uint32_t i = 0; i < count; i++) {
        witness->data[attribute] = datum_in_cell(witness->reviewer, attribute, cells[i]);
        if (count == 1 || !witness->reviewer->constraints.trie.rules.count ||
            is_consistent_with_data(witness))
            return true;
    }
    return false;
}

static bool choose_values(Witness *witness, bool with_goals) {
    const Logic *logic = &witness->reviewer->logic;
    const Chainer *chain = &witness->reviewer->constraints;
    for (uint32_t i = 0; i < logic->system->attributes.count; i++)
        witness->data[i] = UNKNOWN_DATUM;
    if (!is_consistent(witness))
        return false;
    LIST_FOR_EACH (const uint32_t, fact, &witness->facts) {
        const uint32_t attribute = logic->facts[*fact].attribute;
        const uint32_t unknown = logic->attributes[attribute].unknown;
        const bool withheld = (unknown != NO_INDEX && chain->holds[unknown]) ||
                              (!with_goals && system_is_goal(logic->system, attribute));
        if (!withheld && !datum_is_known(witness->data[attribute]) &&
            !choose_value(witness, attribute))
            return false;
    }
    return true;
}

static bool fires_both(Witness *witness, uint32_t one, uint32_t other, bool with_goals) {
    const RuleSystem *system = witness->reviewer->system;
    witness->work += system->attributes.count;
    if (!choose_values(witness, with_goals))
        return false;
    if (rule_premise_holds(system, &system->rules.items[one], witness->data) &&
        rule_premise_holds(system, &system->rules.items[other], witness->data))
        return true;
    witness->work += (uint64_t)ENGINE_WORK_PER_RULE * system->rules.count;
    if (!witness->engine && !(witness->engine = engine_new(&witness->reviewer->plan, 0))) {
        witness->reviewer->scratch.failed = true;
        return false;
    }
    const Outcome *outcome = engine_run(witness->engine, witness->data);
    uint32_t found = 0;
    for (uint32_t i = 0; i < outcome->fired_count; i++)
        found += outcome->fired[i] == one || outcome->fired[i] == other;
    return found == 2 && outcome->conflict;
}

static bool concludes(const Logic *logic, uint32_t index, const Fact *wanted) {
    const Implication *rule = &logic->rules[index];
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const Fact *fact = &logic->facts[rule->conclusions[i]];
        if (fact->attribute == wanted->attribute && cells_meet(fact->cells, wanted->cells) &&
            cells_within(fact->cells, wanted->cells))
            return true;
    }
    return false;
}

// Requires the premise of the first rule that concludes the fact and fits the case.
static void require_cause(Witness *witness, const Fact *fact) {
    const Logic *logic = &witness->reviewer->logic;
    const uint32_t before = witness->facts.count;
    witness->work += logic->system->rules.count;
    for (uint32_t rule = 0; rule < logic->system->rules.count; rule++) {
        if (!concludes(logic, rule, fact))
            continue;
        require_premise(witness, rule);
        if (is_consistent(witness))
            return;
        witness->facts.count = before;
    }
}

// Works back from each condition on a goal. False if there is none.
static bool require_causes(Witness *witness) {
    const Logic *logic = &witness->reviewer->logic;
    uint32_t steps = 0;
    for (uint32_t i = 0; i < witness->facts.count && steps < MAX_BACKWARD_STEPS; i++) {
        const Fact *fact = &logic->facts[witness->facts.items[i]];
        if (!fact->is_unknown && system_is_goal(logic->system, fact->attribute)) {
            require_cause(witness, fact);
            steps++;
        }
    }
    return steps;
}

static bool search(Witness *witness, uint32_t one, uint32_t other) {
    witness->facts.count = 0;
    require_premise(witness, one);
    require_premise(witness, other);
    if (!is_consistent(witness))
        return false;
    const uint32_t premises = witness->facts.count;
    if (require_causes(witness) && fires_both(witness, one, other, false))
        return true;
    witness->facts.count = premises;
    return fires_both(witness, one, other, true);
}

bool witness_find(Witness *witness, uint32_t one, uint32_t other) {
    Chainer *chain = &witness->reviewer->constraints;
    chain_strike_rule(chain, one, true);
    chain_strike_rule(chain, other, true);
    const bool found = search(witness, one, other);
    chain_strike_rule(chain, one, false);
    chain_strike_rule(chain, other, false);
    return found;
}
