#include "compiler/check/witness.h"

#include "runtime/formula.h"

// Bounds the recursion; a search that would go deeper is cut.
enum { MAX_SPLITS = 5000 };

// Moves of operands for one case. The first ones keep to round numbers.
enum { MOST_MOVES = 600, ROUGH_MOVES = 100, MOVES_PER_START = 30 };

// Rules that one construction may try.
enum { CONSTRUCTION_STEPS = 500 };

// A step of work takes a nanosecond or two.
enum { WORK_PER_ATTRIBUTE = 8, RULES_PER_WORK = 4 };

bool witness_open(Witness *witness, const Logic *logic, Watch *watch, Pool *pool) {
    *witness = (Witness){.watch = watch,
                         .engine = engine_new(logic->plan, 0),
                         .data = POOL_NEW(pool, Datum, logic->system->attributes.count),
                         .intervals = POOL_NEW(pool, ValueRange, logic->system->attributes.count)};
    return witness->engine && forecast_open(&witness->forecast, logic, pool);
}

void witness_close(Witness *witness) {
    engine_free(witness->engine);
}

const Outcome *witness_run(Witness *witness) {
    const RuleSystem *system = witness->forecast.logic->system;
    if (witness->derives)
        case_derive(system, witness->data);
    witness->outcome = engine_run(witness->engine, witness->data);
    witness->forecast.box.work += (uint64_t)WORK_PER_ATTRIBUTE * system->attributes.count +
                                  system->rules.count / RULES_PER_WORK +
                                  witness->outcome->fired_count;
    return witness->outcome;
}

bool outcome_has_fired(const Outcome *outcome, uint32_t rule) {
    for (uint32_t i = 0; i < outcome->fired_count; i++)
        if (outcome->fired[i] == rule)
            return true;
    return false;
}

// No split only when the rules treat all that is left of the attribute alike. A value given may
// combine with what is concluded, so there each choice counts.
static Split split_attribute(Box *box, uint32_t attribute) {
    const PlanAttribute *planned = &box->logic->plan->attributes[attribute];
    if (is_concluded(planned))
        return box_split_choices(box, attribute);
    LIST_FOR_EACH (const uint32_t, test, &planned->tests)
        if (box_truth(box, box->logic->fact_of_test[*test]) == TRUTH_MAYBE)
            return (Split){attribute, box->logic->fact_of_test[*test], .side = false};
    return NO_SPLIT;
}

// What fired on the case that was tried is the likeliest cause of its failure.
static Split split_anyhow(Witness *witness) {
    Forecast *forecast = &witness->forecast;
    const Logic *logic = forecast->logic;
    Split split = NO_SPLIT;
    for (uint32_t i = 0; !split_exists(split) && i < witness->outcome->fired_count; i++) {
        const Implication *rule = &logic->rules[witness->outcome->fired[i]];
        split = forecast_split(forecast, rule->premise, rule->premise_count, forecast->last_stage);
        for (uint32_t j = 0; !split_exists(split) && j < rule->conclusion_count; j++) {
            const uint32_t attribute = logic->facts[rule->conclusions[j]].attribute;
            if (witness->outcome->answers[attribute].conflict)
                split = box_split_choices(&forecast->box, attribute);
        }
    }
    for (uint32_t i = 0; !split_exists(split) && i < logic->system->attributes.count; i++)
        split = split_attribute(&forecast->box, i);
    return split;
}

static bool may_hold(Forecast *forecast, const WitnessQuery *query) {
    for (uint32_t i = 0; i < query->fact_count; i++)
        if (forecast_fact(forecast, query->facts[i], query->stage) == TRUTH_NO)
            return false;
    return true;
}

// Whether the query accepts a real case of the box too. If not, it may be for want of looking.
static bool realise(Witness *witness, const WitnessQuery *query) {
    Box *box = &witness->forecast.box;
    if (formulas_rule_out(box, witness->intervals))
        return false;
    Random random = {0};
    witness->derives = true;
    bool fits = false;
    for (uint32_t move = 0; move < MOST_MOVES; move++) {
        if (fits || move % MOVES_PER_START == 0)
            box_case(box, witness->data);
        fits = operands_fit(box, witness->data, &random, move < ROUGH_MOVES);
        if (fits && query->accepts(query->context))
            return true;
    }
    witness->derives = false;
    witness->doubted = true;
    return false;
}

static WitnessResult search(Witness *witness, const WitnessQuery *query, uint32_t depth) {
    Forecast *forecast = &witness->forecast;
    Box *box = &forecast->box;
    for (;;) {
        if (!may_hold(forecast, query))
            return WITNESS_NONE;
        if (box->work >= witness->work_end || depth == MAX_SPLITS ||
            !may_go_on(witness->watch, box->pool))
            return WITNESS_CUT;
        box_case(box, witness->data);
        if (query->accepts && query->accepts(query->context))
            return !forecast->logic->system->derived_order.count || realise(witness, query)
                       ? WITNESS_FOUND
                       : WITNESS_NONE;
        Split split = NO_SPLIT;
        if (forecast_dooms(forecast,
                           query->without_conflict ? forecast->last_stage : STAGE_CONSTRAINTS) ||
            (query->is_open && !query->is_open(query->context, &split)))
            return WITNESS_NONE;
        if (!split_exists(split))
            split = forecast_split(forecast, query->facts, query->fact_count, query->stage);
        if (!split_exists(split) && !query->accepts)
            return WITNESS_FOUND;
        if (!split_exists(split) && !split_exists(split = split_anyhow(witness)))
            return WITNESS_NONE;
        const uint32_t mark = box->trail.count;
        box_keep(box, split, split.side);
        const WitnessResult result = search(witness, query, depth + 1);
        box_undo(box, mark);
        if (result != WITNESS_NONE)
            return result;
        box_keep(box, split, !split.side);
    }
}

// What no rule can conclude, the case must give.
static void give_unconcluded(Forecast *forecast, const uint32_t *facts, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Fact *fact = &forecast->logic->facts[facts[i]];
        if (fact->is_unknown || !is_concluded(&forecast->logic->plan->attributes[fact->attribute]))
            box_give(&forecast->box, facts[i]);
    }
}

WitnessResult witness_find(Witness *witness, const WitnessQuery *query, uint64_t work) {
    Forecast *forecast = &witness->forecast;
    Box *box = &forecast->box;
    const uint32_t mark = box->trail.count;
    witness->work_end = box->work + work;
    forecast->without_conflict = query->without_conflict;
    witness->derives = witness->doubted = false;
    box->version++;
    give_unconcluded(forecast, query->facts, query->fact_count);
    const WitnessResult result = search(witness, query, 0);
    box_undo(box, mark);
    return result == WITNESS_NONE && witness->doubted ? WITNESS_CUT : result;
}

static bool supply_all(Forecast *forecast, const uint32_t *facts, uint32_t count, uint32_t *steps);

static bool concludes_fact(const Logic *logic, const Implication *rule, const Fact *fact) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const Fact *own = &logic->facts[rule->conclusions[i]];
        if (own->attribute == fact->attribute && !cells_are_empty(own->cells) &&
            cells_within(own->cells, fact->cells))
            return true;
    }
    return false;
}

static bool supply(Forecast *forecast, uint32_t index, uint32_t *steps) {
    const Logic *logic = forecast->logic;
    const Fact *fact = &logic->facts[index];
    Box *box = &forecast->box;
    if (attribute_at(logic->system, fact->attribute)->formula)
        return false;
    if (box_give(box, index))
        return true;
    const uint32_t mark = box->trail.count;
    LIST_FOR_EACH (const uint32_t, concluder, &forecast->concluders[fact->attribute].chaining) {
        const Implication *rule = &logic->rules[*concluder];
        if (++*steps > CONSTRUCTION_STEPS)
            break;
        if (concludes_fact(logic, rule, fact) &&
            supply_all(forecast, rule->premise, rule->premise_count, steps))
            return true;
        box_undo(box, mark);
    }
    return false;
}

static bool supply_all(Forecast *forecast, const uint32_t *facts, uint32_t count, uint32_t *steps) {
    for (uint32_t i = 0; i < count; i++)
        if (!supply(forecast, facts[i], steps))
            return false;
    return true;
}

bool witness_construct(Witness *witness, const uint32_t *facts, uint32_t count) {
    Forecast *forecast = &witness->forecast;
    Box *box = &forecast->box;
    const uint32_t mark = box->trail.count;
    uint32_t steps = 0;
    give_unconcluded(forecast, facts, count);
    const bool built = supply_all(forecast, facts, count, &steps);
    if (built) {
        box_case(box, witness->data);
        case_derive(forecast->logic->system, witness->data);
        box->work += (uint64_t)WORK_PER_ATTRIBUTE * forecast->logic->system->attributes.count / 2;
    }
    box_undo(box, mark);
    box->work += (uint64_t)WORK_PER_ATTRIBUTE * (count + steps);
    return built;
}
