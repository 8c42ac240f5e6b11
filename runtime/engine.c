// Each attribute has a mask of the rules whose conditions on it hold, and the rules ready to fire
// are the intersection of those masks. Where that would cost more than following each change, an
// agenda finds the same rules instead.
#include "runtime/engine.h"

#include "runtime/agenda.h"
#include "runtime/certainty.h"
#include "runtime/masks.h"
#include "support/limits.h"

#include <assert.h>
#include <math.h>

enum {
    STRIDE_WORDS = 4, // masks are intersected this many words at a time, in registers
    LEAF_BITS = 25,
    LEAF_MASK = (1 << LEAF_BITS) - 1,
};

_Static_assert((uint64_t)MAX_VALUES <= LEAF_MASK &&
                   (uint64_t)MAX_RULES * MAX_WEIGHT < UINT64_C(1) << (64 - LEAF_BITS),
               "a leaf and its total weight share one word");

// What deciding needs of a rule, close together.
typedef struct RuleBallot {
    uint32_t voter_on; // one more than the attribute if the rule does not chain, else 0
    uint32_t leaf, weight;
} RuleBallot;

typedef struct Slot {
    Knowledge known;
    const Masks *masks;    // NULL if no premise reads it, or there is an agenda
    const uint64_t *mask;  // NULL when out of date
    int32_t *cost_weights; // by leaf, if calibrated
    double *probabilities; // by leaf, if calibrated or a list
} Slot;

struct Engine {
    Pool pool;
    const Plan *plan;
    double min_certainty;
    uint64_t min_weight;
    size_t rule_words;
    Slot *slots;
    IndexList read; // the attributes that some premise reads
    bool stale;     // a mask changed since `ready` was computed
    uint64_t *ready, *exact, *waiting;
    const uint64_t **masks; // of the attributes in `read`
    Agenda *agenda;         // NULL if the masks are used
    RuleBallot *ballots;
    uint64_t *totals; // by leaf; zero between decisions
    Answer *answers;
    uint32_t *fired;
    Outcome outcome;
};

void engine_free(Engine *engine) {
    if (engine) {
        Pool pool = engine->pool;
        pool_free(&pool);
    }
}

static void make_slot(Engine *engine, uint32_t index) {
    Pool *pool = &engine->pool;
    const PlanAttribute *attribute = &engine->plan->attributes[index];
    Slot *slot = &engine->slots[index];
    slot->known.words = attribute->cell_words;
    slot->known.values = POOL_NEW(pool, uint64_t, attribute->cell_words);
    slot->known.remaining = POOL_NEW(pool, uint64_t, attribute->cell_words);
    const Attribute *declared = attribute_at(engine->plan->system, index);
    if (attribute_has_probabilities(declared))
        slot->probabilities = POOL_NEW(pool, double, declared->leaf_count);
    if (declared->calibrated)
        slot->cost_weights = POOL_NEW(pool, int32_t, declared->leaf_count);
    for (uint32_t leaf = 0; slot->cost_weights && leaf < declared->leaf_count; leaf++)
        slot->cost_weights[leaf] = factor_weight(declared->values.items[leaf].cost);
}

static void make_masks(Engine *engine) {
    const Masks *masks = masks_build(engine->plan, engine->rule_words, &engine->pool);
    for (uint32_t i = 0; !engine->pool.failed && i < engine->plan->system->attributes.count; i++)
        if (masks[i].readings.count && LIST_PUSH(&engine->pool, &engine->read, i))
            engine->slots[i].masks = &masks[i];
}

static void make_agenda(Engine *engine) {
    const uint32_t count = engine->plan->system->attributes.count;
    const Knowledge **known = POOL_NEW(&engine->pool, const Knowledge *, count);
    engine->agenda = POOL_NEW(&engine->pool, Agenda, 1);
    if (engine->pool.failed)
        return;
    for (uint32_t i = 0; i < count; i++)
        known[i] = &engine->slots[i].known;
    agenda_open(engine->agenda, &engine->pool, engine->plan, known);
}

Engine *engine_new(const Plan *plan, double min_certainty) {
    const RuleSystem *system = plan->system;
    Pool first = {0};
    Engine *engine = POOL_NEW(&first, Engine, 1);
    if (!engine)
        return NULL;
    *engine = (Engine){.pool = first,
                       .plan = plan,
                       .min_certainty = min_certainty,
                       .min_weight = certainty_weight(min_certainty),
                       .rule_words = (bits_words(system->rules.count) + STRIDE_WORDS - 1) /
                                     STRIDE_WORDS * STRIDE_WORDS};
    Pool *pool = &engine->pool;
    engine->slots = POOL_NEW(pool, Slot, system->attributes.count);
    engine->answers = POOL_NEW(pool, Answer, system->attributes.count);
    engine->fired = POOL_NEW(pool, uint32_t, system->rules.count);
    engine->ready = POOL_NEW(pool, uint64_t, engine->rule_words);
    engine->exact = POOL_NEW(pool, uint64_t, engine->rule_words);
    engine->waiting = POOL_NEW(pool, uint64_t, engine->rule_words);
    engine->masks = POOL_NEW(pool, const uint64_t *, system->attributes.count);
    engine->ballots = POOL_NEW(pool, RuleBallot, system->rules.count);
    uint32_t most_leaves = 0;
    LIST_FOR_EACH (const uint32_t, goal, &plan->decisions)
        if (plan->attributes[*goal].cell_count > most_leaves)
            most_leaves = plan->attributes[*goal].cell_count;
    engine->totals = POOL_NEW(pool, uint64_t, most_leaves);
    for (uint32_t i = 0; !pool->failed && i < system->attributes.count; i++)
        make_slot(engine, i);
    if (plan->is_sparse)
        make_agenda(engine);
    else
        make_masks(engine);
    if (pool->failed) {
        engine_free(engine);
        return NULL;
    }
    for (uint32_t r = 0; r < system->rules.count; r++) {
        const Rule *rule = &system->rules.items[r];
        if (!rule_chains(rule))
            engine->ballots[r] = (RuleBallot){rule->conclusions->attribute + 1,
                                              rule->conclusions->value, rule->weight};
        else
            bits_add(engine->exact, r);
    }
    return engine;
}

bool engine_test_holds(const Engine *engine, uint32_t test) {
    const Test *tested = &engine->plan->tests.items[test];
    return knowledge_holds(&engine->slots[tested->condition->attribute].known, tested);
}

static void find_ready_rules(Engine *engine) {
    if (!engine->stale)
        return;
    engine->stale = false;
    const uint64_t **masks = engine->masks;
    const uint32_t count = engine->read.count;
    for (uint32_t i = 0; i < count; i++) {
        Slot *slot = &engine->slots[engine->read.items[i]];
        if (!slot->mask)
            slot->mask = masks_find(slot->masks, &slot->known);
        masks[i] = slot->mask;
    }
    for (size_t word = 0; word < engine->rule_words; word += STRIDE_WORDS) {
        uint64_t ready[STRIDE_WORDS];
        memset(ready, 0xFF, sizeof ready);
        for (uint32_t i = 0; i < count; i++)
            bits_and(ready, masks[i] + word, STRIDE_WORDS);
        memcpy(engine->ready + word, ready, sizeof ready);
    }
}

static void note_change(Engine *engine, Slot *slot) {
    slot->mask = NULL;
    engine->stale |= slot->masks != NULL;
    if (engine->agenda)
        agenda_note(engine->agenda, (uint32_t)(slot - engine->slots));
}

static inline void conclude(Engine *engine, uint32_t index) {
    const Test *test = &engine->plan->tests.items[index];
    Slot *slot = &engine->slots[test->condition->attribute];
    if (knowledge_conclude(&slot->known, test))
        note_change(engine, slot);
}

static void fire(Engine *engine, uint32_t rule) {
    const Plan *plan = engine->plan;
    const uint32_t count = plan->system->rules.items[rule].conclusion_count;
    engine->fired[engine->outcome.fired_count++] = rule;
    engine->outcome.conflict |= count == 0;
    for (uint32_t i = 0; i < count; i++)
        conclude(engine, plan->rules[rule].conclusions[i]);
}

static void chain(Engine *engine) {
    for (uint32_t left = 1; engine->agenda && left;) {
        left = agenda_take(engine->agenda, engine->fired + engine->outcome.fired_count);
        for (uint32_t i = 0; i < left; i++)
            fire(engine, engine->fired[engine->outcome.fired_count]);
    }
    while (engine->stale && engine->plan->can_conflict) {
        find_ready_rules(engine);
        for (uint32_t word = 0; word < engine->rule_words; word++) {
            uint64_t firing = engine->ready[word] & engine->waiting[word];
            engine->waiting[word] &= ~firing;
            for (; firing; firing &= firing - 1)
                fire(engine, word * 64 + (uint32_t)__builtin_ctzll(firing));
        }
    }
}

// The datum that a narrowed attribute with no value comes to.
static Datum datum_of_remaining(const Engine *engine, uint32_t index) {
    const Knowledge *known = &engine->slots[index].known;
    const Attribute *attribute = attribute_at(engine->plan->system, index);
    const uint32_t first = bits_next(known->remaining, known->words, 0);
    const bool alone = bits_next(known->remaining, known->words, first + 1) == NO_INDEX;
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return alone && first % 2
                   ? (Datum){.number = engine->plan->attributes[index].points.items[first / 2]}
                   : UNKNOWN_DATUM;
    uint32_t value = first;
    while (value != NO_INDEX && bits_next(known->remaining, known->words,
                                          attribute->values.items[value].last_leaf + 1) != NO_INDEX)
        value = attribute->values.items[value].parent;
    return (Datum){.value = value};
}

static void settle_answer(Engine *engine, uint32_t index, Datum given) {
    const Knowledge *known = &engine->slots[index].known;
    Answer *answer = &engine->answers[index];
    answer->conflict = knowledge_in_conflict(known);
    engine->outcome.conflict |= answer->conflict;
    if (answer->conflict || (known->value == NO_INDEX && !known->narrowed))
        answer->datum = UNKNOWN_DATUM;
    else if (known->value == NO_INDEX)
        answer->datum = datum_of_remaining(engine, index);
    else if (attribute_at(engine->plan->system, index)->kind != ATTRIBUTE_NUMBER)
        answer->datum = (Datum){.value = known->value};
    else if (!known->given)
        answer->datum =
            (Datum){.number = engine->plan->attributes[index].points.items[known->value / 2]};

    if (!datum_is_known(answer->datum))
        answer->basis = BASIS_NONE;
    else if (answer->basis != BASIS_EVIDENCE)
        answer->basis = answer->datum.value == given.value ? BASIS_GIVEN : BASIS_EXACT;
}

// Fires the evidence or list rules on a goal that are ready; of a list, at least all that can
// matter.
static void gather_evidence(Engine *engine, uint32_t goal) {
    if (engine->agenda) {
        engine->outcome.fired_count +=
            agenda_evidence(engine->agenda, goal, engine->fired + engine->outcome.fired_count);
        return;
    }
    const IndexList *evidence = &engine->plan->attributes[goal].evidence;
    const uint32_t last = evidence->items[evidence->count - 1];
    const bool first_decides =
        attribute_at(engine->plan->system, goal)->is_list && !engine->slots[goal].known.narrowed;
    uint32_t count = engine->outcome.fired_count;
    const uint32_t enough = first_decides ? count + 1 : UINT32_MAX;
    for (uint32_t word = evidence->items[0] / 64; word <= last / 64 && count < enough; word++) {
        uint64_t ready = engine->ready[word] & ~engine->exact[word];
        ready &= word == last / 64 ? UINT64_MAX >> (63 - last % 64) : UINT64_MAX;
        for (; ready; ready &= ready - 1) {
            const uint32_t rule = word * 64 + (uint32_t)__builtin_ctzll(ready);
            if (engine->ballots[rule].voter_on == goal + 1)
                engine->fired[count++] = rule;
        }
    }
    engine->outcome.fired_count = count;
}

static bool is_possible(const Knowledge *known, uint32_t leaf) {
    return !known->narrowed || bits_has(known->remaining, leaf);
}

// The best total above the complement of its leaf, so that one maximum, with no branch on the data,
// also gives a tie to the first declared.
static uint64_t count_ballots(const Engine *engine, const Knowledge *known, uint32_t first_fired) {
    const uint32_t *first = engine->fired + first_fired,
                   *end = engine->fired + engine->outcome.fired_count;
    uint64_t *totals = engine->totals, best = 0;
    for (const uint32_t *rule = first; rule < end; rule++) {
        const RuleBallot ballot = engine->ballots[*rule];
        if (!is_possible(known, ballot.leaf))
            continue;
        totals[ballot.leaf] += ballot.weight;
        const uint64_t standing = totals[ballot.leaf] << LEAF_BITS | (LEAF_MASK - ballot.leaf);
        best = standing > best ? standing : best;
    }
    for (const uint32_t *rule = first; rule < end; rule++)
        totals[engine->ballots[*rule].leaf] = 0;
    return best;
}

// This and the next two find the leader from the rules fired since `first_fired`, and are true if
// its certainty suffices.
static bool weigh_plain(Engine *engine, uint32_t goal, uint32_t first_fired) {
    Answer *answer = &engine->answers[goal];
    const uint64_t standing = count_ballots(engine, &engine->slots[goal].known, first_fired);
    answer->weight = standing >> LEAF_BITS;
    answer->leader = answer->weight ? LEAF_MASK - (uint32_t)(standing & LEAF_MASK) : NO_INDEX;
    return answer->weight >= engine->min_weight;
}

static bool weigh_calibrated(Engine *engine, uint32_t goal, uint32_t first_fired) {
    const Slot *slot = &engine->slots[goal];
    Answer *answer = &engine->answers[goal];
    const uint32_t leaves = engine->plan->attributes[goal].cell_count;
    uint64_t *totals = engine->totals, greatest = 0;
    for (uint32_t i = first_fired; i < engine->outcome.fired_count; i++)
        totals[engine->ballots[engine->fired[i]].leaf] += engine->ballots[engine->fired[i]].weight;
    int64_t best = INT64_MIN;
    for (uint32_t leaf = 0; leaf < leaves; leaf++) {
        if (!is_possible(&slot->known, leaf))
            continue;
        const int64_t standing = (int64_t)totals[leaf] + slot->cost_weights[leaf];
        answer->leader = standing > best ? leaf : answer->leader;
        best = standing > best ? standing : best;
        greatest = totals[leaf] > greatest ? totals[leaf] : greatest;
    }
    answer->weight = totals[answer->leader];
    double *probabilities = slot->probabilities, sum = 0;
    for (uint32_t leaf = 0; leaf < leaves; leaf++) {
        probabilities[leaf] =
            is_possible(&slot->known, leaf) ? weight_doubt(greatest - totals[leaf]) : 0;
        sum += probabilities[leaf];
        totals[leaf] = 0;
    }
    for (uint32_t leaf = 0; leaf < leaves; leaf++)
        probabilities[leaf] /= sum;
    answer->probabilities = probabilities;
    return probabilities[answer->leader] >= engine->min_certainty;
}

static bool follow_list(Engine *engine, uint32_t goal, uint32_t first_fired) {
    const Slot *slot = &engine->slots[goal];
    const RuleSystem *system = engine->plan->system;
    const uint32_t end = engine->outcome.fired_count;
    engine->outcome.fired_count = first_fired;
    for (uint32_t i = first_fired; i < end; i++) {
        const Rule *rule = &system->rules.items[engine->fired[i]];
        if (!is_possible(&slot->known, rule->conclusions->value))
            continue;
        engine->fired[engine->outcome.fired_count++] = engine->fired[i];
        for (uint32_t leaf = 0; leaf < engine->plan->attributes[goal].cell_count; leaf++)
            slot->probabilities[leaf] = rule_probability(system, rule, leaf);
        engine->answers[goal].leader = rule->conclusions->value;
        engine->answers[goal].probabilities = slot->probabilities;
        return rule->certainty >= engine->min_certainty;
    }
    return false;
}

static void decide(Engine *engine, uint32_t goal) {
    Slot *slot = &engine->slots[goal];
    Knowledge *known = &slot->known;
    if (known->value != NO_INDEX ||
        (known->narrowed && bits_count(known->remaining, known->words) < 2))
        return;
    find_ready_rules(engine);
    const uint32_t first_fired = engine->outcome.fired_count;
    gather_evidence(engine, goal);
    const Attribute *attribute = attribute_at(engine->plan->system, goal);
    if (attribute->is_list      ? follow_list(engine, goal, first_fired)
        : attribute->calibrated ? weigh_calibrated(engine, goal, first_fired)
                                : weigh_plain(engine, goal, first_fired)) {
        engine->answers[goal].basis = BASIS_EVIDENCE;
        knowledge_add_value(known, engine->answers[goal].leader);
        note_change(engine, slot);
        chain(engine);
    }
}

static void take_given(Engine *engine, uint32_t index, Datum datum) {
    const Attribute *attribute = attribute_at(engine->plan->system, index);
    Slot *slot = &engine->slots[index];
    Knowledge *known = &slot->known;
    assert(datum.value == NO_INDEX || datum.value < attribute->values.count || !datum.value);
    slot->mask = NULL;
    known->given = datum_is_known(datum);
    known->several = known->narrowed = false;
    known->value = datum.value;
    engine->answers[index] = (Answer){
        .datum = datum, .basis = known->given ? BASIS_GIVEN : BASIS_NONE, .leader = NO_INDEX};
    if (!known->given)
        return;
    if (attribute->kind == ATTRIBUTE_NUMBER) {
        known->value = plan_cell_of_number(&engine->plan->attributes[index], datum.number);
    } else if (datum.value >= attribute->leaf_count) {
        const Value *group = &attribute->values.items[datum.value];
        known->value = NO_INDEX;
        knowledge_narrow(known, value_cells(group));
        engine->answers[index].datum = datum_of_remaining(engine, index);
    }
}

const Outcome *engine_run(Engine *engine, const Datum *given) {
    return engine_suppose(engine, given, NULL, 0);
}

const Outcome *engine_suppose(Engine *engine, const Datum *given, const uint32_t *tests,
                              uint32_t count) {
    const Plan *plan = engine->plan;
    engine->outcome = (Outcome){.answers = engine->answers, .fired = engine->fired};
    for (uint32_t i = 0; i < plan->system->attributes.count; i++)
        take_given(engine, i, given[i]);
    engine->stale = !engine->agenda;
    if (engine->agenda)
        agenda_restart(engine->agenda);
    else
        memcpy(engine->waiting, engine->exact, engine->rule_words * sizeof *engine->exact);
    for (uint32_t i = 0; i < count; i++)
        conclude(engine, tests[i]);
    chain(engine);
    LIST_FOR_EACH (const uint32_t, goal, &plan->decisions)
        decide(engine, *goal);
    LIST_FOR_EACH (const uint32_t, output, &plan->outputs)
        settle_answer(engine, *output, given[*output]);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t attribute = plan->tests.items[tests[i]].condition->attribute;
        settle_answer(engine, attribute, given[attribute]);
    }
    return &engine->outcome;
}

double answer_certainty(const Answer *answer) {
    if (answer->conflict)
        return NAN;
    // A group is known for sure, but evidence too weak to choose within it is what is reported.
    if (answer->leader == NO_INDEX)
        return datum_is_known(answer->datum) ? 1 : NAN;
    return answer->probabilities ? answer->probabilities[answer->leader]
                                 : weight_certainty(answer->weight);
}

double answer_probability(const Answer *answer, const Attribute *goal, uint32_t leaf) {
    if (answer->probabilities && !answer->conflict)
        return answer->probabilities[leaf];
    return answer->datum.value < goal->leaf_count ? (double)(answer->datum.value == leaf) : NAN;
}
