// The fast covers against condition_holds, row by row.
#include "tests/support/unit.h"

#include "compiler/problem/cover.h"
#include "runtime/condition.h"
#include "runtime/engine.h"
#include "support/bits.h"
#include "support/number.h"
#include "tests/support/random_system.h"

// After the random attributes come labels of about as many values as one word has bits, and more.
static void make_problem(Problem *problem, Random *random, uint32_t rows) {
    *problem = (Problem){.options = options_default()};
    RuleSystem *system = &problem->system;
    random_system(random, RANDOM_RICH_KINDS, system);
    const uint32_t sizes[] = {62 + random_below(random, 4), 300};
    for (uint32_t i = 0; i < COUNT_OF(sizes); i++) {
        const uint32_t wide = system_add_attribute(system, i ? "wider" : "wide", ATTRIBUTE_NOMINAL);
        for (uint32_t value = 0; value < sizes[i]; value++)
            system_add_leaf(system, wide, number_text(value).text);
    }
    assert_true(examples_widen(&problem->examples, system));
    Datum *row = POOL_NEW(&system->pool, Datum, system->attributes.count);
    while (rows--) {
        random_case(random, system, row);
        assert_true(examples_add(&problem->examples, row, NULL, NOWHERE));
    }
}

static bool holds(const Problem *problem, const Condition *conditions, uint32_t count,
                  uint32_t row) {
    for (const Condition *c = conditions; c < conditions + count; c++)
        if (!condition_holds(&problem->system, c,
                             examples_datum(&problem->examples, row, c->attribute)))
            return false;
    return true;
}

static void assert_cover(const Problem *problem, const Condition *conditions, uint32_t count,
                         const uint64_t *cover, size_t words) {
    for (uint32_t row = 0; row < 64 * words; row++)
        if (bits_has(cover, row) !=
            (row < problem->examples.count && holds(problem, conditions, count, row)))
            fail_msg("row %u, operator %d", row, (int)conditions->op);
}

static void assert_counts(const Problem *problem, const Rule *rule) {
    const Condition unknown = {.attribute = rule->conclusions->attribute, .op = OP_UNKNOWN};
    uint32_t covers = 0, correct = 0;
    for (uint32_t row = 0; row < problem->examples.count; row++)
        if (!holds(problem, &unknown, 1, row) &&
            holds(problem, rule->premise, rule->premise_count, row)) {
            covers++;
            correct += holds(problem, rule->conclusions, 1, row);
        }
    assert_int_equal(rule->covers, covers);
    assert_int_equal(rule->correct, correct);
}

static void compare(uint64_t seed, uint32_t rows, uint32_t count) {
    Random random = {seed};
    Problem problem;
    make_problem(&problem, &random, rows);
    problem.options.kernel = (Kernel)(seed % 4);
    problem.options.threads = 3;
    RuleSystem *system = &problem.system;
    const size_t words = block_words(rows + 1);
    Condition *conditions = POOL_NEW(&system->pool, Condition, count);
    uint64_t *covers = POOL_NEW(&system->pool, uint64_t, count * words);
    memset(covers, 0xA5, count * words * sizeof *covers);
    for (uint32_t i = 0; i < count; i++) {
        conditions[i] =
            random_condition(&random, system, random_below(&random, system->attributes.count));
        if (random_below(&random, 8) == 0)
            conditions[i].op = OP_UNKNOWN;
        else if (conditions[i].op == OP_IN && random_below(&random, 2))
            conditions[i].op = OP_NOT_IN;
    }
    for (uint32_t i = 0; i < count; i++) {
        assert_true(cover_premise(&problem, &conditions[i], 1, covers + i * words, words));
        assert_cover(&problem, &conditions[i], 1, covers + i * words, words);
    }

    Rule *rules = POOL_NEW(&system->pool, Rule, count / 3);
    for (size_t i = 0; i < count / 3; i++)
        rules[i] = (Rule){.premise = conditions + 3 * i,
                          .premise_count = i % 4,
                          .conclusions = conditions,
                          .conclusion_count = 1,
                          .covers = UNCOUNTED};
    assert_true(count_covers(&problem, rules, count / 3));
    for (const Rule *rule = rules; rule < rules + count / 3; rule++) {
        assert_counts(&problem, rule);
        assert_true(cover_premise(&problem, rule->premise, rule->premise_count, covers, words));
        assert_cover(&problem, rule->premise, rule->premise_count, covers, words);
    }
    problem_free(&problem);
}

static void every_kernel_agrees_with_the_definition(void **state) {
    (void)state;
    for (uint32_t seed = 0; seed < 200; seed++)
        compare(seed, seed, 60);
}

static void threads_share_the_strips(void **state) {
    (void)state;
    compare(4, 10000, 1200);
}

// False if the system is not one that covers can answer.
static bool compare_answers(Problem *problem, Random *random) {
    RuleSystem *system = &problem->system;
    if (!system->goals.count || !cover_can_answer(system))
        return false;
    const uint32_t goal = system->goals.items[0], rows = 1 + random_below(random, 3000);
    Datum *row = POOL_NEW(&system->pool, Datum, system->attributes.count);
    uint32_t *answers = POOL_NEW(&system->pool, uint32_t, rows);
    assert_true(examples_widen(&problem->examples, system));
    for (uint32_t i = 0; i < rows; i++) {
        random_case(random, system, row);
        assert_true(examples_add(&problem->examples, row, NULL, NOWHERE));
    }
    assert_true(cover_answers(problem, goal, answers));
    Plan plan = {0};
    assert_true(plan_build(&plan, system));
    Engine *engine = engine_new(&plan, 0);
    for (uint32_t i = 0; i < rows; i++) {
        examples_row(&problem->examples, i, row);
        LIST_FOR_EACH (const uint32_t, hidden, &system->goals)
            row[*hidden] = UNKNOWN_DATUM;
        const Datum answer = engine_run(engine, row)->answers[goal].datum;
        assert_int_equal(answers[i], datum_is_known(answer)
                                         ? answer.value
                                         : attribute_at(system, goal)->leaf_count);
    }
    engine_free(engine);
    plan_free(&plan);
    return true;
}

static void answers_are_those_of_the_engine(void **state) {
    (void)state;
    uint32_t lists = 0, others = 0;
    for (uint32_t seed = 0; seed < 300; seed++) {
        Random random = {seed};
        Problem problem = {.options = options_default()};
        RuleSystem whole = {0};
        random_system(&random,
                      RANDOM_RICH_KINDS | RANDOM_EVIDENCE | RANDOM_NOT_IN | RANDOM_CALIBRATED |
                          RANDOM_COSTS | RANDOM_POINTS | RANDOM_LISTS,
                      &whole);
        // The conclusion of the last rule becomes the only goal.
        uint32_t goal =
            whole.rules.count ? whole.rules.items[whole.rules.count - 1].conclusions->attribute : 0;
        assert_true(system_view(&problem.system, &whole, NULL));
        LIST_FOR_EACH (const Rule, rule, &whole.rules)
            if (rule->conclusions->attribute == goal)
                assert_true(LIST_PUSH(&problem.system.pool, &problem.system.rules, *rule));
        problem.system.goals = (IndexList){.items = &goal, .count = whole.rules.count > 0};
        const bool compared = compare_answers(&problem, &random);
        lists += compared && attribute_at(&whole, goal)->is_list;
        others += compared && !attribute_at(&whole, goal)->is_list;
        problem_free(&problem);
        system_free(&whole);
    }
    assert_true(lists >= 20 && others >= 20);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_kernel_agrees_with_the_definition),
                                       cmocka_unit_test(threads_share_the_strips),
                                       cmocka_unit_test(answers_are_those_of_the_engine)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
