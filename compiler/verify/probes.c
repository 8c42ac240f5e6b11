// Each probe is the working row with a change or two. Rows that repeat are left out.
#include "compiler/verify/probes.h"

#include "runtime/aim.h"
#include "runtime/formula.h"
#include "runtime/plan.h"
#include "support/random.h"

#include <string.h>

enum {
    MAX_RULES_PROBED = 400,
    MAX_CONDITIONS_PROBED = 200, // of one rule
    MAX_POINTS_PROBED = 2000,
    MAX_ATTRIBUTES_PROBED = 500,
    PAIRS = 200,
    RANDOM_CASES = 200,
    MAX_CHAIN_DEPTH = 4,
    MAX_TRIES = 20,
};

#define ANY_CELL cells_run(0, NO_INDEX)

typedef struct Prober {
    Pool pool;
    Plan plan;
    const RuleSystem *system;
    Examples *cases;
    NumberType type;
    Random random;
    Datum *row;
    IndexList *producers; // for each attribute, the rules that conclude on it
    IndexList operands;   // of all formulas
    Cells *wanted;        // for each attribute; see narrow_wanted
    uint64_t **rooms;     // ... and a bitset that may hold those
    NameIndex seen;
} Prober;

static bool is_number(const Prober *prober, uint32_t attribute) {
    return attribute_at(prober->system, attribute)->kind == ATTRIBUTE_NUMBER;
}

static void add_row(Prober *prober) {
    case_hide_goals(prober->system, prober->row);
    LIST_FOR_EACH (const uint32_t, operand, &prober->operands) {
        Datum *datum = &prober->row[*operand];
        datum->number = number_type_nearest(prober->type, datum->number);
        *datum = isfinite(datum->number) ? *datum : UNKNOWN_DATUM;
    }
    case_derive(prober->system, prober->row);
    uint64_t digest = 0;
    for (uint32_t a = 0; a < prober->system->attributes.count; a++) {
        uint64_t bits;
        memcpy(&bits, &prober->row[a].number, sizeof bits);
        digest = random_bits(&(Random){digest + bits + prober->row[a].value});
    }
    if (name_index_find(&prober->seen, &digest, sizeof digest) != NO_INDEX)
        return;
    const void *key = pool_copy(&prober->pool, &digest, 1, sizeof digest);
    prober->pool.failed |= !key ||
                           !name_index_add(&prober->seen, &prober->pool, key, sizeof digest, 0) ||
                           !examples_add(prober->cases, prober->row, NULL, NOWHERE);
}

static void set_datum(Prober *prober, uint32_t attribute, Datum datum) {
    if (attribute_at(prober->system, attribute)->formula)
        aim_derived(prober->system, attribute, datum, prober->row, &prober->random);
    else
        prober->row[attribute] = datum;
}

static void add_variant(Prober *prober, uint32_t attribute, Datum datum) {
    const Datum kept = prober->row[attribute];
    if (!isfinite(datum.number))
        return;
    set_datum(prober, attribute, datum);
    add_row(prober);
    set_datum(prober, attribute, kept);
}

// `side` is -1, 0 or 1. The neighbours of a date are whole days.
static Datum beside(const Prober *prober, uint32_t attribute, double point, int side) {
    double number = point + side;
    if (side && !attribute_at(prober->system, attribute)->is_date)
        number = side * -number_type_floor(prober->type, nextafter(-side * point, -INFINITY));
    return (Datum){.number = number_type_nearest(prober->type, number)};
}

static Datum datum_in_cell(const Prober *prober, uint32_t attribute, uint32_t cell, bool upward) {
    const NumberList *points = &prober->plan.attributes[attribute].points;
    if (!is_number(prober, attribute))
        return (Datum){.value = cell};
    if (!points->count)
        return (Datum){.number = 0};
    const bool above = cell % 2 == 0 && cell && (upward || cell / 2 == points->count);
    const int side = cell % 2 ? 0 : above ? 1 : -1;
    const Datum datum = beside(prober, attribute, points->items[cell / 2 - above], side);
    return isfinite(datum.number) ? datum : UNKNOWN_DATUM;
}

static Datum random_datum(Prober *prober, uint32_t attribute) {
    const uint32_t count = is_number(prober, attribute)
                               ? prober->plan.attributes[attribute].cell_count
                               : attribute_at(prober->system, attribute)->values.count;
    return count ? datum_in_cell(prober, attribute, random_below(&prober->random, count),
                                 random_below(&prober->random, 2))
                 : UNKNOWN_DATUM;
}

// Each attribute is known with the given chance.
static void start_row(Prober *prober, double known) {
    for (uint32_t a = 0; a < prober->system->attributes.count; a++)
        prober->row[a] =
            random_unit(&prober->random) < known ? random_datum(prober, a) : UNKNOWN_DATUM;
}

static const Test *premise_test(const Prober *prober, uint32_t rule, uint32_t position) {
    return &prober->plan.tests.items[prober->plan.rules[rule].premise[position]];
}

// Narrows `wanted` to the cells that meet the rule's conditions. Of two that cannot both be met,
// the earlier stands.
static void narrow_wanted(Prober *prober, uint32_t rule) {
    for (uint32_t i = 0; i < prober->system->rules.items[rule].premise_count; i++) {
        const Test *test = premise_test(prober, rule, i);
        const uint32_t attribute = test->condition->attribute;
        Cells *wanted = &prober->wanted[attribute];
        if (wanted->last == ANY_CELL.last)
            *wanted = test->cells;
        else if (cells_meet(*wanted, test->cells))
            *wanted = cells_common(*wanted, test->cells, prober->rooms[attribute],
                                   prober->plan.attributes[attribute].cell_words);
    }
}

static Datum wanted_datum(Prober *prober, uint32_t attribute) {
    const Cells wanted = prober->wanted[attribute];
    const uint32_t from =
        random_below(&prober->random, prober->plan.attributes[attribute].cell_count);
    const uint32_t cell = cells_next(wanted, from <= wanted.last ? from : 0);
    return cell == NO_INDEX ? UNKNOWN_DATUM : datum_in_cell(prober, attribute, cell, false);
}

// A rule that may make a condition on a goal hold, or NO_INDEX.
static uint32_t find_producer(Prober *prober, const Test *wanted) {
    const uint32_t attribute = wanted->condition->attribute;
    const IndexList *producers = &prober->producers[attribute];
    for (uint32_t tries = 0; producers->count && tries < MAX_TRIES; tries++) {
        const uint32_t rule = producers->items[random_below(&prober->random, producers->count)];
        for (uint32_t i = 0; i < prober->system->rules.items[rule].conclusion_count; i++) {
            const Test *made = &prober->plan.tests.items[prober->plan.rules[rule].conclusions[i]];
            if (made->condition->attribute == attribute && cells_meet(made->cells, wanted->cells))
                return rule;
        }
    }
    return NO_INDEX;
}

// A rule, then the rules that may conclude the goals that it reads, and so on.
typedef struct Chain {
    uint32_t rules[MAX_CHAIN_DEPTH + 1], count;
} Chain;

static void extend_chain(Prober *prober, Chain *chain, uint32_t index) {
    const Rule *rule = &prober->system->rules.items[index];
    chain->rules[chain->count++] = index;
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        prober->wanted[rule->premise[i].attribute] = ANY_CELL;
        if (chain->count > MAX_CHAIN_DEPTH ||
            !system_is_goal(prober->system, rule->premise[i].attribute))
            continue;
        const uint32_t producer = find_producer(prober, premise_test(prober, index, i));
        if (producer != NO_INDEX)
            extend_chain(prober, chain, producer);
    }
}

// Changes the row so that the rule's premise holds. Goals cannot be given, so a condition on one
// is met through a rule that concludes it, which may read the same attributes.
static void meet(Prober *prober, uint32_t index) {
    Chain chain = {0};
    extend_chain(prober, &chain, index);
    for (uint32_t i = 0; i < chain.count; i++)
        narrow_wanted(prober, chain.rules[i]);
    while (chain.count--) {
        const Rule *rule = &prober->system->rules.items[chain.rules[chain.count]];
        for (uint32_t i = 0; i < rule->premise_count; i++) {
            const uint32_t attribute = rule->premise[i].attribute;
            if (!system_is_goal(prober->system, attribute))
                set_datum(prober, attribute, wanted_datum(prober, attribute));
        }
    }
}

// Whether to take the next of `count` things, so that about `most` are taken.
static bool is_sampled(Prober *prober, uint32_t count, uint32_t most) {
    return count <= most || random_below(&prober->random, count) < most;
}

static void probe_gaps(Prober *prober, uint32_t attribute) {
    add_variant(prober, attribute, UNKNOWN_DATUM);
    const Attribute *declared = attribute_at(prober->system, attribute);
    // A label that is not listed.
    if (!is_number(prober, attribute))
        add_variant(prober, attribute, (Datum){.value = attribute_named_count(declared)});
}

static void probe_threshold(Prober *prober, uint32_t attribute, double point) {
    for (int side = -1; side <= 1; side++)
        add_variant(prober, attribute, beside(prober, attribute, point, side));
}

static void probe_rule(Prober *prober, uint32_t index) {
    const Rule *rule = &prober->system->rules.items[index];
    start_row(prober, index % 2);
    meet(prober, index);
    add_row(prober);
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        const Condition *condition = &rule->premise[i];
        if (!is_sampled(prober, rule->premise_count, MAX_CONDITIONS_PROBED))
            continue;
        probe_gaps(prober, condition->attribute);
        if (is_number(prober, condition->attribute) && condition->op != OP_UNKNOWN)
            probe_threshold(prober, condition->attribute, condition->number);
        else
            add_variant(prober, condition->attribute, random_datum(prober, condition->attribute));
    }
    // A case that gives what the rule concludes may agree with it, or conflict.
    for (uint32_t i = 0; i < rule->conclusion_count && i < MAX_CHAIN_DEPTH; i++) {
        const uint32_t attribute = rule->conclusions[i].attribute;
        add_variant(prober, attribute, random_datum(prober, attribute));
    }
}

// Every threshold that the sampled rules may have passed over.
static void probe_points(Prober *prober) {
    const Plan *plan = &prober->plan;
    uint64_t *done = POOL_NEW(&prober->pool, uint64_t, bits_words(plan->tests.count));
    for (uint32_t r = 0; done && r < prober->system->rules.count; r++)
        for (uint32_t i = 0; i < prober->system->rules.items[r].premise_count; i++) {
            const uint32_t test = plan->rules[r].premise[i];
            const Condition *condition = plan->tests.items[test].condition;
            if (bits_has(done, test) || !is_number(prober, condition->attribute) ||
                condition->op == OP_UNKNOWN)
                continue;
            bits_add(done, test);
            if (!is_sampled(prober, plan->tests.count, MAX_POINTS_PROBED))
                continue;
            start_row(prober, 1);
            meet(prober, r);
            probe_threshold(prober, condition->attribute, condition->number);
        }
}

// Two rules on one attribute, alone: a conflict if they are exact, a tie if they weigh the same.
static void probe_pair(Prober *prober) {
    const Rule *rules = prober->system->rules.items;
    const uint32_t first = random_below(&prober->random, prober->system->rules.count);
    if (!rules[first].conclusion_count)
        return;
    const IndexList *producers = &prober->producers[rules[first].conclusions->attribute];
    const uint32_t start = random_below(&prober->random, producers->count);
    uint32_t second = producers->items[start];
    for (uint32_t i = 0; i < producers->count; i++) {
        const uint32_t rival = producers->items[(start + i) % producers->count];
        if (rules[rival].weight == rules[first].weight &&
            rules[rival].conclusions->value != rules[first].conclusions->value) {
            second = rival;
            break;
        }
    }
    start_row(prober, 0);
    meet(prober, second);
    meet(prober, first);
    add_row(prober);
}

// Where arithmetic is apt to differ: at 0, at the limits, and on fractions that round.
static void probe_operand(Prober *prober, uint32_t attribute) {
    static const double edges[] = {0, MIN_OPERAND, -MAX_OPERAND};
    start_row(prober, 1);
    if (!is_number(prober, attribute) || attribute_at(prober->system, attribute)->is_date)
        return;
    LIST_FOR_EACH (const uint32_t, operand, &prober->operands)
        if (is_number(prober, *operand) && !attribute_at(prober->system, *operand)->is_date)
            prober->row[*operand] =
                (Datum){.number = (random_below(&prober->random, 2000) - 500.0) / 10};
    add_row(prober);
    for (size_t i = 0; i < COUNT_OF(edges); i++)
        probe_threshold(prober, attribute, edges[i]);
}

static void probe_all(Prober *prober) {
    const uint32_t rule_count = prober->system->rules.count;
    const uint32_t attribute_count = prober->system->attributes.count;
    start_row(prober, 0);
    add_row(prober);
    for (uint32_t r = 0; r < rule_count; r++)
        if (is_sampled(prober, rule_count, MAX_RULES_PROBED))
            probe_rule(prober, r);
    if (rule_count > MAX_RULES_PROBED)
        probe_points(prober);
    start_row(prober, 1);
    for (uint32_t a = 0; a < attribute_count; a++)
        if (is_sampled(prober, attribute_count, MAX_ATTRIBUTES_PROBED))
            probe_gaps(prober, a);
    LIST_FOR_EACH (const uint32_t, operand, &prober->operands)
        if (is_sampled(prober, prober->operands.count, MAX_ATTRIBUTES_PROBED))
            probe_operand(prober, *operand);
    for (uint32_t i = 0; rule_count && i < PAIRS; i++)
        probe_pair(prober);
    for (uint32_t i = 0; i < RANDOM_CASES; i++) {
        start_row(prober, i % 2 ? 1 : 0.7);
        add_row(prober);
    }
}

static bool prober_prepare(Prober *prober) {
    const RuleSystem *system = prober->system;
    Pool *pool = &prober->pool;
    const uint32_t count = system->attributes.count;
    prober->row = POOL_NEW(pool, Datum, count);
    prober->producers = POOL_NEW(pool, IndexList, count);
    prober->wanted = POOL_NEW(pool, Cells, count);
    prober->rooms = POOL_NEW(pool, uint64_t *, count);
    bool *in_formula = POOL_NEW(pool, bool, count);
    if (pool->failed || !plan_build(&prober->plan, system))
        return false;
    for (uint32_t r = 0; r < system->rules.count; r++)
        for (uint32_t i = 0; i < system->rules.items[r].conclusion_count; i++)
            (void)LIST_PUSH(pool,
                            &prober->producers[system->rules.items[r].conclusions[i].attribute], r);
    formulas_mark_all(system, in_formula);
    for (uint32_t a = 0; a < count; a++) {
        prober->rooms[a] = POOL_NEW(pool, uint64_t, prober->plan.attributes[a].cell_words);
        if (in_formula[a] && !attribute_at(system, a)->formula)
            (void)LIST_PUSH(pool, &prober->operands, a);
    }
    return !pool->failed;
}

bool probes_make(const RuleSystem *system, NumberType type, uint32_t seed, Examples *cases) {
    Prober prober = {.system = system, .cases = cases, .type = type, .random = {seed}};
    bool made = prober_prepare(&prober) && examples_widen(cases, system);
    if (made)
        probe_all(&prober);
    made &= !prober.pool.failed;
    plan_free(&prober.plan);
    pool_free(&prober.pool);
    return made;
}
