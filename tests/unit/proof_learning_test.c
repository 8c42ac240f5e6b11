// On seeded random languages: completeness against its definition, and the exact learner's claims.
#include "tests/support/unit.h"

#include "backends/common/backend.h"
#include "compiler/check/review.h"
#include "compiler/learn/learn.h"
#include "compiler/problem/axioms.h"
#include "compiler/problem/cover.h"
#include "compiler/problem/descriptors.h"
#include "runtime/condition.h"
#include "tests/support/derivation.h"
#include "tests/support/random_system.h"

enum { MOST_ATTRIBUTES = 8, MOST_DESCRIPTORS = 128, MOST_MEMBERS = 5 };

static bool one_in(Random *random, uint32_t count) {
    return random_below(random, count) == 0;
}

static void set_option(Problem *problem, const char *name, const char *value) {
    assert_true(
        option_set(&problem->options, option_named(name), value, NOWHERE, &(Diagnostics){0}));
    assert_true(system_state(&problem->system, name, value));
}

static void choose_controls(Problem *problem, Random *random) {
    static const char *const counts[] = {"1", "2", "3", "4", "5"};
    set_option(problem, "method", "exact");
    set_option(problem, "max-premise", counts[random_below(random, MOST_MEMBERS)]);
    set_option(problem, "min-support", counts[random_below(random, 3)]);
    if (one_in(random, 3))
        set_option(problem, "negation", NULL);
    if (one_in(random, 4))
        set_option(problem, "class-share", one_in(random, 2) ? "0.5" : "0.25");
    LIST_FOR_EACH (Attribute, attribute, &problem->system.attributes) {
        attribute->modifier = one_in(random, 5);
        if (attribute->kind == ATTRIBUTE_NUMBER)
            for (uint32_t i = 0; i < 2; i++)
                LIST_PUSH(&problem->system.pool, &attribute->cuts,
                          (attribute->is_date ? 20001.0 : 0.0) + i);
    }
}

// Keeps the first few rules as axioms, and only examples that agree with them.
static void make_language(Problem *problem, Random *random, uint32_t axiom_count) {
    *problem = (Problem){.options = options_default(), .goal_value = NO_INDEX};
    RuleSystem *system = &problem->system;
    random_system(random,
                  RANDOM_RICH_KINDS | RANDOM_PARTIAL | RANDOM_CYCLES | RANDOM_NEVER |
                      (one_in(random, 2) ? RANDOM_GOALS : 0),
                  system);
    keep_plain_rules(system);
    system->rules.count = system->rules.count < axiom_count ? system->rules.count : axiom_count;
    LIST_FOR_EACH (Rule, rule, &system->rules)
        rule->kind = RULE_AXIOM;
    choose_controls(problem, random);
    AxiomEngine axioms;
    const bool consistent = axiom_engine_start(&axioms, system, &(Diagnostics){0});
    assert_true(examples_widen(&problem->examples, system));
    for (uint32_t left = 3 + random_below(random, 25); consistent && left; left--) {
        Datum row[MOST_ATTRIBUTES], more[MOST_ATTRIBUTES];
        random_case(random, system, row);
        for (uint32_t i = 0; i < 6 * system->attributes.count; i++) {
            random_case(random, system, more);
            const uint32_t attribute = random_below(random, system->attributes.count);
            row[attribute] = datum_is_known(row[attribute]) ? row[attribute] : more[attribute];
        }
        if (axioms_complete_row(&axioms, row, NOWHERE, &(Diagnostics){0}))
            assert_true(examples_add(&problem->examples, row, NULL, NOWHERE));
    }
    axiom_engine_free(&axioms);
}

// Every set of descriptors, with no pruning but for support.
typedef struct Definition {
    Problem *problem;
    ConditionList descriptors;
    uint64_t covers[MOST_DESCRIPTORS];
    Condition premise[MOST_MEMBERS];
    bool repair; // add each missing rule to the system
    uint32_t missing;
} Definition;

static bool is_required(const Definition *definition, uint32_t length, uint64_t cover, uint32_t c) {
    const RuleSystem *system = &definition->problem->system;
    const uint32_t attribute = definition->descriptors.items[c].attribute;
    bool allowed = !system->goals.count || system_is_goal(system, attribute), anchored = !length;
    for (uint32_t i = 0; i < length; i++) {
        allowed &= system_allows(system, definition->premise[i].attribute, attribute);
        anchored |= !attribute_at(system, definition->premise[i].attribute)->modifier;
    }
    return allowed && anchored && !(cover & ~definition->covers[c]) &&
           __builtin_popcountll(cover) >= definition->problem->options.class_share *
                                              __builtin_popcountll(definition->covers[c]);
}

static void try_premises(Definition *definition, uint32_t length, uint64_t cover, uint32_t next) {
    Problem *problem = definition->problem;
    const ConditionList *descriptors = &definition->descriptors;
    if ((uint32_t)__builtin_popcountll(cover) < problem->options.min_support)
        return;
    bool holds[MOST_DESCRIPTORS];
    engine_derives(&problem->system, NO_INDEX, definition->premise, length, descriptors->items,
                   descriptors->count, holds);
    for (uint32_t c = 0; c < descriptors->count; c++)
        if (!holds[c] && is_required(definition, length, cover, c)) {
            definition->missing++;
            const Rule rule = {.kind = RULE_EXACT,
                               .premise = definition->premise,
                               .premise_count = length,
                               .conclusions = &descriptors->items[c],
                               .conclusion_count = 1};
            assert_true(!definition->repair || system_add_rule(&problem->system, &rule));
        }
    for (uint32_t d = descriptors->count; length < problem->options.max_premise && d-- > next;) {
        definition->premise[length] = descriptors->items[d];
        try_premises(definition, length + 1, cover & definition->covers[d], d + 1);
    }
}

static uint32_t count_missing(Problem *problem, bool repair) {
    Definition definition = {problem, .repair = repair};
    RuleSystem *system = &problem->system;
    assert_true(descriptors_list(system, problem->options.negation, &system->pool,
                                 &definition.descriptors));
    for (uint32_t i = 0; i < definition.descriptors.count; i++)
        assert_true(
            cover_premise(problem, &definition.descriptors.items[i], 1, &definition.covers[i], 1));
    try_premises(&definition, 0, (UINT64_C(1) << problem->examples.count) - 1, 0);
    return definition.missing;
}

static bool is_proved_complete(Problem *problem) {
    problem->system.claims = CLAIM_COMPLETE;
    const Review *review = review_problem(problem, &problem->system.pool, &(Diagnostics){0});
    assert_int_equal(review->failed, review->surveys[FINDING_MISSING].count > 0);
    assert_true(review->failed || review->surveys[FINDING_MISSING].extent == EXTENT_WHOLE);
    return !review->failed;
}

// A system is made complete by brute force, and then loses rules.
static void completeness_agrees_with_its_definition(void **state) {
    (void)state;
    uint32_t verdicts[2] = {0};
    for (uint64_t seed = 0; seed < 400; seed++) {
        Random random = {seed};
        Problem problem;
        make_language(&problem, &random, 0);
        problem.options.kernel = (Kernel)(1 + seed % 3);
        RuleSystem *system = &problem.system;
        if (system->attributes.count + problem.options.max_premise + problem.options.negation <=
            8) {
            count_missing(&problem, true);
            assert_true(is_proved_complete(&problem));
            for (bool complete = true; complete && system->rules.count; verdicts[complete]++) {
                const uint32_t lost = random_below(&random, system->rules.count);
                system->rules.items[lost] = system->rules.items[--system->rules.count];
                complete = !count_missing(&problem, false);
                assert_int_equal(is_proved_complete(&problem), complete);
            }
        }
        problem_free(&problem);
    }
    assert_true(verdicts[false] > 50 && verdicts[true] > 50);
}

static void fail_with_review(const Problem *problem, const Review *review, uint64_t seed) {
    emit_charade(&(Emission){.system = &problem->system, .out = stderr});
    for (uint32_t kind = 0; kind < FINDING_KIND_COUNT; kind++)
        LIST_FOR_EACH (const Finding, finding, &review->surveys[kind].listed)
            if (kind != FINDING_CONFLICT && kind != FINDING_UNCLASSIFIED)
                print_error("%s: %s\n", review->surveys[kind].key, finding->text);
    fail_msg("seed %u", (unsigned)seed);
}

static void what_is_learned_passes_check(void **state) {
    (void)state;
    uint32_t rules = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        Random random = {seed};
        Problem problem;
        make_language(&problem, &random, random_below(&random, 4));
        if (problem.system.goals.count && one_in(&random, 4))
            set_option(&problem, "coverage", one_in(&random, 2) ? "1" : "2");
        // An expert's rule that the examples bear out, where there would have been an axiom.
        const bool has_expert = problem.system.rules.count && one_in(&random, 3);
        if (has_expert)
            problem.system.rules.items[0].kind = RULE_EXACT;
        // With coverage, an axiom that leads back from a goal also forfeits the claim of
        // minimality.
        const bool may_be_redundant =
            has_expert || (problem.options.coverage && problem.system.rules.count);
        if (problem.examples.count) {
            assert_true(learn(&problem, &(Diagnostics){0}));
            const unsigned expected = CLAIM_SOUND | (may_be_redundant ? 0U : CLAIM_MINIMAL) |
                                      (problem.options.coverage ? 0U : CLAIM_COMPLETE);
            assert_int_equal(problem.system.claims & expected, expected);
            const Review *review =
                review_problem(&problem, &problem.system.pool, &(Diagnostics){0});
            for (unsigned i = 0; i < CLAIM_COUNT; i++)
                if (problem.system.claims >> i & 1 &&
                    review->properties[i].verdict != VERDICT_HOLDS)
                    fail_with_review(&problem, review, seed);
            rules += problem.system.rules.count;
        }
        problem_free(&problem);
    }
    assert_true(rules > 2000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(completeness_agrees_with_its_definition),
        cmocka_unit_test(what_is_learned_passes_check),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
