#include "tests/support/brute_force.h"

#include "compiler/problem/descriptors.h"
#include "runtime/engine.h"
#include "support/bits.h"
#include "tests/support/unit.h"

#define ONLY(descriptor) (UINT64_C(1) << (descriptor))

// An engine that can be told descriptors: it has a boolean switch for each, with a rule from the
// switch to the descriptor. Those rules come last.
typedef struct Prover {
    RuleSystem system;
    Plan plan;
    Engine *engine;
    Datum *data;
    uint32_t first_switch, first_rule, count;
} Prover;

static void prover_start(Prover *prover, const BruteForce *brute, bool axioms_only,
                         uint32_t altered, DescriptorSet kept) {
    const RuleSystem *source = &brute->problem->system;
    RuleSystem declarations = *source, *system = &prover->system;
    declarations.rules.count = 0;
    *prover = (Prover){.first_switch = source->attributes.count, .count = brute->descriptors.count};
    assert_true(system_copy(system, &declarations));
    for (uint32_t i = 0; i < source->rules.count; i++) {
        Rule rule = source->rules.items[i];
        Condition conclusions[MOST_DESCRIPTORS];
        if (i == altered) {
            rule.conclusions = conclusions;
            rule.conclusion_count = 0;
            BITS_FOR_EACH (descriptor, &kept, 1)
                conclusions[rule.conclusion_count++] = brute->descriptors.items[descriptor];
        }
        if (rule_completes_examples(&rule) || !axioms_only)
            assert_true(system_add_rule(system, &rule));
    }
    prover->first_rule = system->rules.count;
    for (uint32_t i = 0; i < prover->count; i++) {
        const Condition on = {
            system_add_attribute(system, pool_format(&system->pool, " %u", i), ATTRIBUTE_BOOLEAN),
            OP_EQUAL, .value = VALUE_TRUE};
        assert_true(system_add_rule(system, &(Rule){.kind = RULE_EXACT,
                                                    .premise = &on,
                                                    .conclusions = &brute->descriptors.items[i],
                                                    .premise_count = 1,
                                                    .conclusion_count = 1}));
    }
    prover->data = POOL_NEW(&system->pool, Datum, system->attributes.count);
    assert_true(plan_build(&prover->plan, system));
    prover->engine = engine_new(&prover->plan, 0);
}

static void prover_free(Prover *prover) {
    engine_free(prover->engine);
    plan_free(&prover->plan);
    system_free(&prover->system);
}

// `row` is an example to give as well, or NO_INDEX.
static DescriptorSet prove(Prover *prover, const BruteForce *brute, DescriptorSet given,
                           uint32_t row) {
    for (uint32_t i = 0; i < prover->first_switch; i++)
        prover->data[i] =
            row == NO_INDEX ? UNKNOWN_DATUM : examples_datum(&brute->problem->examples, row, i);
    for (uint32_t i = 0; i < prover->count; i++)
        prover->data[prover->first_switch + i] = (Datum){.value = given >> i & 1};
    engine_run(prover->engine, prover->data);
    DescriptorSet proved = 0;
    for (uint32_t i = 0; i < prover->count; i++)
        if (engine_test_holds(prover->engine,
                              prover->plan.rules[prover->first_rule + i].conclusions[0]))
            proved |= ONLY(i);
    return proved;
}

DescriptorSet brute_force_derive(const BruteForce *brute, DescriptorSet description,
                                 uint32_t altered, DescriptorSet kept) {
    Prover prover;
    prover_start(&prover, brute, false, altered, kept);
    const DescriptorSet derived = prove(&prover, brute, description, NO_INDEX);
    prover_free(&prover);
    return derived;
}

uint32_t brute_force_find_underived(const BruteForce *brute) {
    Prover prover;
    prover_start(&prover, brute, false, NO_INDEX, 0);
    uint32_t underived = NO_INDEX;
    for (uint32_t i = 0; i < brute->premises.count; i++) {
        const DescriptorSet premise = brute->premises.items[i];
        if (brute_force_conclusions(brute, premise) & ~prove(&prover, brute, premise, NO_INDEX))
            underived = i;
    }
    prover_free(&prover);
    return underived;
}

uint32_t brute_force_support(const BruteForce *brute, DescriptorSet description) {
    uint32_t support = 0;
    for (uint32_t row = 0; row < brute->problem->examples.count; row++)
        support += !(description & ~brute->examples[row]);
    return support;
}

DescriptorSet brute_force_closure(const BruteForce *brute, DescriptorSet description) {
    DescriptorSet common = UINT64_MAX;
    for (uint32_t row = 0; row < brute->problem->examples.count; row++)
        if (!(description & ~brute->examples[row]))
            common &= brute->examples[row];
    return common;
}

DescriptorSet brute_force_conclusions(const BruteForce *brute, DescriptorSet description) {
    const RuleSystem *system = &brute->problem->system;
    const Options *options = &brute->problem->options;
    const uint32_t support = brute_force_support(brute, description);
    if (support < options->min_support || bits_count(&description, 1) > options->max_premise)
        return 0;
    const DescriptorSet closure = brute_force_closure(brute, description);
    DescriptorSet allowed = 0;
    BITS_FOR_EACH (conclusion, &closure, 1) {
        const uint32_t target = brute->descriptors.items[conclusion].attribute;
        bool in_order = system->goals.count == 0 || system_is_goal(system, target);
        bool stands_alone = description == 0;
        BITS_FOR_EACH (descriptor, &description, 1) {
            const uint32_t attribute = brute->descriptors.items[descriptor].attribute;
            in_order &= system_allows(system, attribute, target);
            stands_alone |= !attribute_at(system, attribute)->modifier;
        }
        if (in_order && stands_alone &&
            (options->class_share == 0 ||
             support >= options->class_share * brute_force_support(brute, ONLY(conclusion))))
            allowed |= ONLY(conclusion);
    }
    return allowed;
}

DescriptorSet brute_force_set(const BruteForce *brute, const Condition *conditions,
                              uint32_t count) {
    DescriptorSet set = 0;
    for (const Condition *condition = conditions; condition < conditions + count; condition++)
        for (uint32_t i = 0; i < brute->descriptors.count; i++) {
            const Condition *known = &brute->descriptors.items[i];
            if (known->attribute == condition->attribute && known->op == condition->op &&
                known->value == condition->value && known->number == condition->number)
                set |= ONLY(i);
        }
    assert_int_equal(bits_count(&set, 1), count);
    return set;
}

static void list_premises(BruteForce *brute, DescriptorSet description, uint32_t from) {
    const Options *options = &brute->problem->options;
    if (brute_force_support(brute, description) < options->min_support ||
        bits_count(&description, 1) > options->max_premise)
        return;
    assert_true(LIST_PUSH(&brute->pool, &brute->premises, description));
    for (uint32_t next = from; next < brute->descriptors.count; next++)
        list_premises(brute, description | ONLY(next), next + 1);
}

void brute_force_start(BruteForce *brute, const Problem *problem) {
    *brute = (BruteForce){.problem = problem};
    descriptors_list(&problem->system, problem->options.negation, &brute->pool,
                     &brute->descriptors);
    assert_in_range(brute->descriptors.count, 0, MOST_DESCRIPTORS);
    assert_in_range(problem->examples.count, 1, MOST_EXAMPLES);
    Prover axioms;
    prover_start(&axioms, brute, true, NO_INDEX, 0);
    for (uint32_t row = 0; row < problem->examples.count; row++)
        brute->examples[row] = prove(&axioms, brute, 0, row);
    prover_free(&axioms);
    list_premises(brute, 0, 0);
}

void brute_force_free(BruteForce *brute) {
    pool_free(&brute->pool);
}

typedef struct Implication {
    DescriptorSet premise, closure;
} Implication;

// The textbook reduction: with whole closures as conclusions, drop each implication that the
// others derive.
uint32_t brute_force_minimum(const BruteForce *brute) {
    Prover axioms;
    prover_start(&axioms, brute, true, NO_INDEX, 0);
    LIST(Implication) basis = {0};
    LIST_FOR_EACH (const DescriptorSet, premise, &brute->premises) {
        const DescriptorSet closure = brute_force_conclusions(brute, *premise);
        if (closure & ~*premise)
            assert_true(LIST_PUSH(&axioms.system.pool, &basis, (Implication){*premise, closure}));
    }
    for (uint32_t i = basis.count; i--;) {
        const Implication tested = basis.items[i];
        basis.items[i] = basis.items[--basis.count];
        DescriptorSet known = tested.premise, before;
        do {
            before = known;
            LIST_FOR_EACH (const Implication, other, &basis)
                known |= other->premise & ~known ? 0 : other->closure;
            known = known == tested.closure ? known : prove(&axioms, brute, known, NO_INDEX);
        } while (known != before && known != tested.closure);
        if (known != tested.closure)
            basis.items[basis.count++] = tested;
    }
    prover_free(&axioms);
    return basis.count;
}
