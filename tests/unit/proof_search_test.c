// The searches for cases against running the engine on every case, on seeded random rule systems.
#include "tests/support/unit.h"

#include "compiler/check/review.h"
#include "compiler/check/witness.h"
#include "runtime/condition.h"
#include "runtime/engine.h"
#include "runtime/phrase.h"
#include "support/bits.h"
#include "tests/support/random_system.h"
#include "tests/support/seeds.h"

#include <math.h>

enum { MOST_ATTRIBUTES = 8, MOST_RULES = 16, MOST_CHOICES = 24, MOST_CASES = 6000 };

typedef struct World {
    Problem problem;
    RuleSystem *system, constraints;
    Plan plan, constraint_plan;
    Engine *engine, *constraint_engine;
    Datum choices[MOST_ATTRIBUTES][MOST_CHOICES]; // unknown, and then ascending
    uint32_t choice_count[MOST_ATTRIBUTES], case_count;
    Datum data[MOST_ATTRIBUTES];
} World;

static bool constrains(const Rule *rule) {
    return rule_is_axiom(rule) || !rule->conclusion_count;
}

static void list_choices(World *world, uint32_t index) {
    const Attribute *attribute = attribute_at(world->system, index);
    const NumberList *points = &world->plan.attributes[index].points;
    Datum *choices = world->choices[index];
    uint32_t count = 0;
    choices[count++] = UNKNOWN_DATUM;
    for (uint32_t value = 0; value < attribute->values.count; value++)
        choices[count++] = (Datum){.value = value};
    if (attribute->kind == ATTRIBUTE_NUMBER && !points->count)
        choices[count++] = (Datum){.number = 0};
    for (uint32_t i = 0; i < points->count; i++) {
        const double point = points->items[i];
        if (!i)
            choices[count++] =
                (Datum){.number = attribute->is_date ? point - 1 : nextafter(point, -INFINITY)};
        choices[count++] = (Datum){.number = point};
        choices[count++] =
            (Datum){.number = attribute->is_date ? point + 1 : nextafter(point, INFINITY)};
    }
    const bool is_idle = !world->plan.attributes[index].tests.count;
    world->choice_count[index] = is_idle || system_is_goal(world->system, index) ? 1 : count;
}

static void world_make(World *world, uint64_t seed, unsigned features, uint32_t most_rules) {
    *world = (World){.problem = {.options = options_default()}, .system = &world->problem.system};
    random_system(&(Random){seed}, features, world->system);
    if (world->system->rules.count > most_rules)
        world->system->rules.count = most_rules;
}

// False if it has too many cases.
static bool world_start(World *world) {
    assert_true(plan_build(&world->plan, world->system));
    assert_true(system_view(&world->constraints, world->system, constrains));
    assert_true(plan_build(&world->constraint_plan, &world->constraints));
    world->engine = engine_new(&world->plan, 0);
    world->constraint_engine = engine_new(&world->constraint_plan, 0);
    uint64_t count = 1;
    for (uint32_t i = 0; i < world->system->attributes.count; i++) {
        list_choices(world, i);
        count *= world->choice_count[i];
    }
    world->case_count = (uint32_t)count;
    return count <= MOST_CASES;
}

static void world_free(World *world) {
    engine_free(world->engine);
    engine_free(world->constraint_engine);
    plan_free(&world->plan);
    plan_free(&world->constraint_plan);
    system_free(&world->constraints);
    problem_free(&world->problem);
}

static const Outcome *run_case(World *world, uint32_t number) {
    for (uint32_t i = 0; i < world->system->attributes.count; i++) {
        world->data[i] = world->choices[i][number % world->choice_count[i]];
        number /= world->choice_count[i];
    }
    return engine_run(world->engine, world->data);
}

static const Review *review_of(World *world) {
    const Review *review = review_problem(&world->problem, &world->system->pool, &(Diagnostics){0});
    assert_non_null(review);
    return review;
}

static void disagree(const World *world, uint64_t seed, const char *truth) {
    Text text = {0};
    LIST_FOR_EACH (const Attribute, attribute, &world->system->attributes) {
        phrase_attribute(&text, attribute);
        text_add(&text, "\n");
    }
    phrase_controls(&text, world->system);
    LIST_FOR_EACH (const Rule, rule, &world->system->rules) {
        phrase_rule(&text, world->system, rule);
        text_add(&text, "\n");
    }
    fprintf(stderr, "%s", text_string(&text));
    fail_msg("seed %u: check misses that %s", (unsigned)seed, truth);
}

// Makes a goal of whatever a rule concludes, so that no case can contradict a rule.
static void hide_conclusions(RuleSystem *system) {
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; !rule_is_axiom(rule) && i < rule->conclusion_count; i++)
            if (!system_is_goal(system, rule->conclusions[i].attribute))
                assert_true(
                    LIST_PUSH(&system->pool, &system->goals, rule->conclusions[i].attribute));
}

static unsigned features_for(uint64_t seed) {
    return (unsigned)(RANDOM_EVERYTHING & ~RANDOM_HOSTILE_NAMES & ~(seed % 3 ? RANDOM_CYCLES : 0) &
                      ~(seed % 2 ? RANDOM_GOALS : 0));
}

static void consistent_means_that_no_allowed_case_has_a_conflict(void **state) {
    (void)state;
    uint32_t verdicts[2] = {0};
    for (uint64_t seed = 0; seed < seed_count(1500); seed++) {
        World world;
        world_make(&world, seed, features_for(seed) & ~(seed % 5 < 3 ? RANDOM_EVIDENCE : 0U),
                   3 + (uint32_t)(seed % 7));
        hide_conclusions(world.system);
        world.system->claims = CLAIM_CONSISTENT;
        if (world_start(&world)) {
            bool conflict = false;
            for (uint32_t i = 0; !conflict && i < world.case_count; i++)
                conflict = run_case(&world, i)->conflict &&
                           !engine_run(world.constraint_engine, world.data)->conflict;
            const Review *review = review_of(&world);
            if (review->failed != conflict ||
                (review->surveys[FINDING_CONFLICT].count > 0) != conflict)
                disagree(&world, seed, conflict ? "it has a conflict" : "it has none");
            verdicts[conflict]++;
        }
        world_free(&world);
    }
    assert_true(verdicts[false] > 200 && verdicts[true] > 200);
}

static void a_constructed_case_fires_its_rule(void **state) {
    (void)state;
    uint32_t given = 0, chained = 0;
    for (uint64_t seed = 0; seed < seed_count(1500); seed++) {
        World world;
        Logic logic;
        Witness witness;
        world_make(&world, seed, features_for(seed), MOST_RULES);
        assert_true(plan_build(&world.plan, world.system));
        assert_true(logic_build(&logic, &world.plan, &world.plan.pool));
        assert_true(witness_open(&witness, &logic, NULL, &world.plan.pool));
        for (uint32_t index = 0; index < world.system->rules.count; index++) {
            const Rule *rule = &world.system->rules.items[index];
            if (!rule_chains(rule) ||
                !witness_construct(&witness, logic.rules[index].premise, rule->premise_count))
                continue;
            assert_true(outcome_has_fired(witness_run(&witness), index));
            given++;
            chained += !rule_premise_holds(world.system, rule, witness.data);
        }
        witness_close(&witness);
        world_free(&world);
    }
    assert_true(given > 1000 && chained > 20);
}

static uint64_t rules_listed(const Survey *survey) {
    uint64_t rules = 0;
    LIST_FOR_EACH (const Finding, finding, &survey->listed)
        bits_add(&rules, finding->rule);
    return rules;
}

// The list rules that fire on some case that has no conflict, and does not give their goal.
static uint64_t reached_rules(World *world) {
    uint64_t reached = 0;
    for (uint32_t i = 0; i < world->case_count; i++) {
        const Outcome *outcome = run_case(world, i);
        for (uint32_t j = 0; !outcome->conflict && j < outcome->fired_count; j++) {
            const Rule *rule = &world->system->rules.items[outcome->fired[j]];
            if (rule->kind == RULE_LIST &&
                !datum_is_known(world->data[rule->conclusions->attribute]))
                bits_add(&reached, outcome->fired[j]);
        }
    }
    return reached;
}

static void a_list_rule_is_reported_if_no_case_reaches_it(void **state) {
    (void)state;
    uint32_t shadowed = 0;
    for (uint64_t seed = 0; seed < seed_count(1000); seed++) {
        World world;
        world_make(&world, seed, features_for(seed) & ~(seed % 5 < 3 ? RANDOM_EXACT : 0U),
                   MOST_RULES);
        if (world_start(&world)) {
            const uint64_t reached = reached_rules(&world);
            const Survey *surveys = review_of(&world)->surveys;
            const uint64_t listed = rules_listed(&surveys[FINDING_SHADOWED]);
            const uint64_t unreached = listed | rules_listed(&surveys[FINDING_DEAD]);
            for (uint32_t i = 0; i < world.system->rules.count; i++)
                if (world.system->rules.items[i].kind == RULE_LIST &&
                    bits_has(&reached, i) == bits_has(&unreached, i))
                    disagree(&world, seed,
                             pool_format(&world.system->pool, "%s is %sreached",
                                         world.system->rules.items[i].name,
                                         bits_has(&reached, i) ? "" : "not "));
            shadowed += bits_count(&listed, 1);
        }
        world_free(&world);
    }
    assert_true(shadowed > 200);
}

// Whether a case meets the premise of the rule, and of none of the others.
static bool escapes(World *world, uint32_t rule, uint64_t others) {
    const Rule *rules = world->system->rules.items;
    for (uint32_t i = 0; i < world->case_count; i++) {
        run_case(world, i);
        bool escaped = rule_premise_holds(world->system, &rules[rule], world->data);
        BITS_FOR_EACH (other, &others, 1)
            escaped &= !rule_premise_holds(world->system, &rules[other], world->data);
        if (escaped)
            return true;
    }
    return false;
}

static void the_rules_named_shadow_it_and_none_can_be_spared(void **state) {
    (void)state;
    uint32_t joint = 0;
    for (uint64_t seed = 0; seed < seed_count(300); seed++) {
        Random random = {seed};
        World world = {.problem = {.options = options_default()}, .system = &world.problem.system};
        random_attributes(&random, RANDOM_RICH_KINDS | RANDOM_OPEN, 2, world.system);
        const Condition yes = {system_add_attribute(world.system, "y", ATTRIBUTE_BOOLEAN), OP_EQUAL,
                               .value = VALUE_TRUE};
        world.system->attributes.items[yes.attribute].is_list = true;
        for (uint32_t i = 0; i < MOST_RULES; i++) {
            const Condition premise[] = {random_condition(&random, world.system, i % 2),
                                         random_condition(&random, world.system, 1 - i % 2)};
            assert_true(system_add_rule(world.system, &(Rule){.kind = RULE_LIST,
                                                              .premise = premise,
                                                              .premise_count = 1 + (i < 12),
                                                              .conclusions = &yes,
                                                              .conclusion_count = 1,
                                                              .certainty = 1}));
        }
        assert_true(world_start(&world));
        const Review *review = review_of(&world);
        LIST_FOR_EACH (const Finding, finding, &review->surveys[FINDING_SHADOWED].listed) {
            uint64_t named = 0;
            LIST_FOR_EACH (const uint32_t, rule, &finding->rules)
                named |= (uint64_t)(*rule != finding->rule) << *rule;
            assert_true(named >> finding->rule == 0);
            assert_false(escapes(&world, finding->rule, named));
            BITS_FOR_EACH (spared, &named, 1)
                assert_true(escapes(&world, finding->rule, named & ~(UINT64_C(1) << spared)));
            joint += bits_count(&named, 1) > 1;
        }
        world_free(&world);
    }
    assert_true(joint > 50);
}

// Whether raising the attribute ever lowers the probability of the leaf.
static bool can_fall(World *world, uint32_t raised, uint32_t goal, uint32_t leaf) {
    for (uint32_t i = 0; i < world->case_count; i++) {
        run_case(world, i);
        if (datum_is_known(world->data[raised]))
            continue;
        double highest = -INFINITY;
        for (uint32_t choice = 1; choice < world->choice_count[raised]; choice++) {
            world->data[raised] = world->choices[raised][choice];
            const Outcome *outcome = engine_run(world->engine, world->data);
            const double probability = answer_probability(&outcome->answers[goal],
                                                          attribute_at(world->system, goal), leaf);
            if (outcome->conflict || isnan(probability))
                continue;
            if (probability < highest - 1e-12)
                return true;
            highest = fmax(highest, probability);
        }
    }
    return false;
}

// An input that is raised, two others, and a chain of two goals. Most rules keep the direction.
static void make_chain(World *world, Random *random) {
    RuleSystem *system = world->system;
    system_add_attribute(system, "x", ATTRIBUTE_NUMBER);
    for (const char *name = "a\0b\0m\0y\0"; *name; name += 2)
        system_add_attribute(system, name, ATTRIBUTE_BOOLEAN);
    for (uint32_t goal = 3; goal < 5; goal++) {
        Attribute *attribute = &system->attributes.items[goal];
        const uint32_t kind = random_below(random, 4);
        attribute->is_list = kind == 0;
        attribute->calibrated = kind > 1;
        for (uint32_t left = 2 + random_below(random, 4); left--;) {
            const uint32_t leaf = random_below(random, 2);
            const Condition conclusion = {goal, OP_EQUAL, .value = leaf};
            Condition premise[2];
            Rule rule = {.kind = !random_below(random, 10) ? RULE_EXACT
                                 : kind                    ? RULE_EVIDENCE
                                                           : RULE_LIST,
                         .premise = premise,
                         .premise_count = left ? 1 + random_below(random, 2) : 0,
                         .conclusions = &conclusion,
                         .conclusion_count = 1,
                         .certainty = 0.5 + 0.125 * random_below(random, 4)};
            for (uint32_t i = 0; i < rule.premise_count; i++) {
                const uint32_t read = random_below(random, 2) * random_below(random, goal) +
                                      (goal == 4 && !i && left % 2 ? 3 : 0);
                const uint32_t side = random_below(random, 5) ? leaf : 1 - leaf;
                premise[i] = read ? (Condition){read < 3 ? read : 3, OP_EQUAL, .value = side}
                                  : (Condition){0, side ? OP_GREATER : OP_LESS_EQUAL,
                                                .number = random_below(random, 3)};
            }
            assert_true(system_add_rule(system, &rule));
        }
    }
}

static void monotone_means_that_no_pair_of_cases_reverses(void **state) {
    (void)state;
    uint32_t verdicts[2] = {0};
    for (uint64_t seed = 0; seed < seed_count(8000); seed++) {
        World world = {.problem = {.options = options_default()}, .system = &world.problem.system};
        if (seed % 4)
            world_make(&world, seed, features_for(seed / 4) & ~(unsigned)RANDOM_GOALS, MOST_RULES);
        else
            make_chain(&world, &(Random){seed});
        RuleSystem *system = world.system;
        const uint32_t goal = system->attributes.count - 1, leaf = seed % 3 > 0;
        const Attribute *raised = attribute_at(system, 0);
        assert_true(LIST_PUSH(&system->pool, &system->goals, goal));
        if (seed % 7)
            hide_conclusions(system);
        if (attribute_at(system, goal)->leaf_count == 2 && !attribute_at(system, goal)->open &&
            raised->kind != ATTRIBUTE_NOMINAL && raised->kind != ATTRIBUTE_HIERARCHY &&
            !system_is_goal(system, 0) && world_start(&world)) {
            const bool increasing = seed % 5 ? leaf : !leaf;
            assert_true(system_state(system, "positive",
                                     attribute_at(system, goal)->values.items[leaf].name));
            assert_true(
                system_state(system, increasing ? "increasing" : "decreasing", raised->name));
            const bool reverses = can_fall(&world, 0, goal, increasing ? leaf : 1 - leaf);
            const Review *review = review_of(&world);
            if (review->monotone.verdict != (reverses ? VERDICT_FAILS : VERDICT_HOLDS))
                disagree(&world, seed, reverses ? "it reverses" : "it is monotone");
            assert_int_equal(review->failed, reverses);
            verdicts[reverses]++;
        }
        world_free(&world);
    }
    assert_true(verdicts[false] > 500 && verdicts[true] > 500);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_constructed_case_fires_its_rule),
        cmocka_unit_test(consistent_means_that_no_allowed_case_has_a_conflict),
        cmocka_unit_test(a_list_rule_is_reported_if_no_case_reaches_it),
        cmocka_unit_test(the_rules_named_shadow_it_and_none_can_be_spared),
        cmocka_unit_test(monotone_means_that_no_pair_of_cases_reverses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
