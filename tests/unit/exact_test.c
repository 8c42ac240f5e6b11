// The exact learner against brute force, on seeded random tables and languages.
#include "tests/support/unit.h"

#include "compiler/input/language/validity.h"
#include "compiler/learn/learn.h"
#include "compiler/problem/axioms.h"
#include "runtime/phrase.h"
#include "support/bits.h"
#include "tests/support/brute_force.h"
#include "tests/support/random_system.h"

#include <stdlib.h>

typedef enum Ingredient {
    RICH_KINDS = 1 << 0,
    NEGATION = 1 << 1,
    AXIOMS = 1 << 2,
    MODIFIERS = 1 << 3,
    GOAL = 1 << 4,
    STRUCTURE = 1 << 5,
    CLASS_SHARE = 1 << 6,
    COVERAGE = 1 << 7,
    EVERY_MIX = 1 << 8,
} Ingredient;

static void add_layers(Random *random, unsigned mix, RuleSystem *system) {
    const uint32_t count = system->attributes.count;
    system->layer_count = mix & STRUCTURE ? 3 : 0;
    for (uint32_t i = 0; i < count; i++) {
        Attribute *attribute = &system->attributes.items[i];
        attribute->modifier = (mix & MODIFIERS) && random_below(random, 3) == 0;
        if (mix & STRUCTURE) {
            attribute->layer = i + 1 == count ? 3 : i + 2 == count ? 2 : 1;
            assert_true(LIST_PUSH(&system->pool, &system->structure, i));
        }
        if (mix & (GOAL | COVERAGE) && !(mix & STRUCTURE) ? i + 1 == count : attribute->layer > 1)
            assert_true(LIST_PUSH(&system->pool, &system->goals, i));
        for (uint32_t cut = 0; attribute->kind == ATTRIBUTE_NUMBER && cut < 2; cut++)
            assert_true(LIST_PUSH(&system->pool, &attribute->cuts, cut));
        attribute->is_date = false;
    }
}

// Mostly from one attribute to a later one, so that they seldom contradict each other.
static void add_axioms(Random *random, RuleSystem *system) {
    for (uint32_t left = 1 + random_below(random, 2); left; left--) {
        const uint32_t to = 1 + random_below(random, system->attributes.count - 1);
        const uint32_t from = random_below(random, to), backwards = random_below(random, 4) == 0;
        const Condition both[] = {random_condition(random, system, backwards ? to : from),
                                  random_condition(random, system, backwards ? from : to)};
        const bool is_never = random_below(random, 4) == 0;
        assert_true(system_add_rule(system, &(Rule){.kind = RULE_AXIOM,
                                                    .premise = both,
                                                    .conclusions = both + 1,
                                                    .premise_count = 1U + is_never,
                                                    .conclusion_count = !is_never}));
    }
}

// Values often follow those before them, which gives chains and several conclusions at once.
static void draw_example(Random *random, const RuleSystem *system, uint32_t noise, Datum *row) {
    uint32_t previous = 0;
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        const Attribute *attribute = attribute_at(system, i);
        const uint32_t levels = attribute->values.count ? attribute->values.count : 4;
        previous = (i < 2 || random_below(random, noise) == 0 ? random_below(random, levels)
                                                              : previous * 3 / 2 + i) %
                   levels;
        row[i] = attribute->values.count ? (Datum){.value = previous}
                                         : (Datum){.number = previous - 0.5};
        if (random_below(random, 6 * noise) == 0)
            row[i] = UNKNOWN_DATUM;
    }
}

// False if the axioms left no example, or contradict each other.
static bool draw_problem(uint64_t seed, unsigned mix, Problem *problem) {
    Random random = {seed};
    *problem = (Problem){.options = options_default(), .goal_value = NO_INDEX};
    RuleSystem *system = &problem->system;
    const bool is_plain = !(mix & (RICH_KINDS | NEGATION));
    random_attributes(&random, mix & RICH_KINDS ? RANDOM_RICH_KINDS : 0,
                      3 + random_below(&random, is_plain ? 5 : 3), system);
    add_layers(&random, mix, system);
    if (mix & AXIOMS)
        add_axioms(&random, system);
    const IndexList goals = system->goals;
    assert_true(set_goals(system, &goals, NOWHERE, &(Diagnostics){0}));
    Options *options = &problem->options;
    options->method = METHOD_EXACT;
    options->min_support = 1 + random_below(&random, 2) * random_below(&random, 4);
    options->max_premise = is_plain && random_below(&random, 2) ? 99 : 1 + random_below(&random, 3);
    options->negation = mix & NEGATION;
    options->class_share = mix & CLASS_SHARE ? 0.25 : 0;
    options->coverage = mix & COVERAGE ? 1 + random_below(&random, 2) : 0;

    Diagnostics quiet = {0};
    AxiomEngine axioms;
    const bool consistent = axiom_engine_start(&axioms, system, &quiet);
    assert_true(examples_widen(&problem->examples, system));
    // Now and then a table of several blocks, or one tall enough for its equal rows to be merged.
    const bool is_tall = random_below(&random, 12) == 0;
    const uint32_t noise = is_tall ? 2 + random_below(&random, 40) : 1 + random_below(&random, 4);
    for (uint32_t left = 2 + random_below(&random, is_tall ? MOST_EXAMPLES - 2 : 24);
         consistent && left; left--) {
        Datum row[8];
        draw_example(&random, system, noise, row);
        if (axioms_complete_row(&axioms, row, NOWHERE, &quiet))
            assert_true(examples_add(&problem->examples, row, NULL, NOWHERE));
    }
    axiom_engine_free(&axioms);
    return problem->examples.count;
}

static void phrase_all_rules(Text *text, const RuleSystem *system) {
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        phrase_rule(text, system, rule);
        text_add(text, "\n");
    }
}

// What is wrong with one learned rule, or NULL.
static const char *flaw_of_rule(const BruteForce *brute, uint32_t index) {
    const Rule *rule = &brute->problem->system.rules.items[index];
    const DescriptorSet premise = brute_force_set(brute, rule->premise, rule->premise_count);
    const DescriptorSet stated = brute_force_set(brute, rule->conclusions, rule->conclusion_count);
    if (!stated || stated & ~brute_force_conclusions(brute, premise))
        return "a rule is unsound, or outside the limits";
    if (rule->covers != brute_force_support(brute, premise))
        return "a rule's count is wrong";
    BITS_FOR_EACH (descriptor, &premise, 1)
        if (stated & brute_force_conclusions(brute, premise ^ UINT64_C(1) << descriptor))
            return "a premise could be shorter";
    const DescriptorSet claimed = brute->problem->system.claims & CLAIM_MINIMAL ? stated : 0;
    BITS_FOR_EACH (conclusion, &claimed, 1)
        if (brute_force_derive(brute, premise, index, stated ^ UINT64_C(1) << conclusion) >>
                conclusion &
            1)
            return "a conclusion is redundant";
    return NULL;
}

// Coverage must still conclude, from each example's own descriptors, all that any rule could.
static bool leaves_an_example_out(const BruteForce *brute) {
    const RuleSystem *system = &brute->problem->system;
    for (uint32_t row = 0; row < brute->problem->examples.count && row < 30; row++)
        LIST_FOR_EACH (const uint32_t, goal, &system->goals) {
            DescriptorSet given = 0, on_goal = 0, possible = 0;
            BITS_FOR_EACH (descriptor, &brute->examples[row], 1) {
                const uint32_t attribute = brute->descriptors.items[descriptor].attribute;
                given |= (DescriptorSet)system_allows(system, attribute, *goal) << descriptor;
                on_goal |= (DescriptorSet)(attribute == *goal) << descriptor;
            }
            LIST_FOR_EACH (const DescriptorSet, premise, &brute->premises)
                possible |=
                    *premise & ~given ? 0 : brute_force_conclusions(brute, *premise) & on_goal;
            if (possible & ~brute_force_derive(brute, given, NO_INDEX, 0))
                return true;
        }
    return false;
}

static const char *flaw_of_system(const BruteForce *brute, unsigned mix) {
    const RuleSystem *system = &brute->problem->system;
    uint32_t learned = 0;
    for (uint32_t i = 0; i < system->rules.count; i++) {
        const bool is_learned = system->rules.items[i].kind != RULE_AXIOM;
        const char *flaw = is_learned ? flaw_of_rule(brute, i) : NULL;
        if (flaw)
            return flaw;
        learned += is_learned;
    }
    if (!(system->claims & CLAIM_MINIMAL) && !(system->goals.count && mix & AXIOMS))
        return "the system does not claim to be minimal";
    if (mix & COVERAGE)
        return leaves_an_example_out(brute) ? "an example is left out" : NULL;
    if (brute_force_find_underived(brute) != NO_INDEX)
        return "the system is incomplete";
    if (!(mix & (GOAL | STRUCTURE | CLASS_SHARE)) && learned != brute_force_minimum(brute))
        return "the number of rules is not the minimum";
    return NULL;
}

// Returns the number of rules, so that the caller can tell that there was something to check.
static uint32_t compare_with_brute_force(uint64_t seed, unsigned mix) {
    Problem problem;
    if (draw_problem(seed, mix, &problem)) {
        problem.options.kernel = (Kernel)(seed % (KERNEL_AVX512 + 1));
        Text log = {0};
        Diagnostics diagnostics = diagnostics_into(&log);
        BruteForce brute;
        const bool learned = learn(&problem, &diagnostics);
        brute_force_start(&brute, &problem);
        const char *flaw = learned ? flaw_of_system(&brute, mix) : "learning failed";
        phrase_all_rules(&log, &problem.system);
        if (flaw)
            fail_msg("seed %u, mix %#x: %s\n%s", (unsigned)seed, mix, flaw, text_string(&log));
        text_free(&log);
        brute_force_free(&brute);
    }
    const uint32_t rules = problem.system.rules.count;
    problem_free(&problem);
    return rules;
}

// CHARADE_ROUNDS=100 makes a longer run of it.
static uint32_t rounds(void) {
    const char *wanted = getenv("CHARADE_ROUNDS");
    return wanted ? (uint32_t)strtoul(wanted, NULL, 10) : 1;
}

static void plain_tables(void **state) {
    (void)state;
    uint32_t rules = 0;
    for (uint32_t seed = 0; seed < 400 * rounds(); seed++)
        rules += compare_with_brute_force(seed, 0);
    assert_true(rules > 4000);
}

static void every_mix_of_language_and_controls(void **state) {
    (void)state;
    uint32_t rules = 0;
    for (uint32_t seed = 0; seed < 4 * EVERY_MIX * rounds(); seed++)
        rules += compare_with_brute_force(seed, seed / 4 % EVERY_MIX);
    assert_true(rules > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(plain_tables),
        cmocka_unit_test(every_mix_of_language_and_controls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
