// The logical checks against the real engine and brute force, on seeded random rule systems.
#include "tests/support/unit.h"

#include "compiler/check/review.h"
#include "compiler/check/reviewer.h"
#include "runtime/condition.h"
#include "runtime/engine.h"
#include "tests/support/derivation.h"
#include "tests/support/random_system.h"

#include <stdlib.h>

enum { MOST_ATTRIBUTES = 8, CHAINING = RANDOM_RICH_KINDS | RANDOM_PARTIAL | RANDOM_CYCLES };

static void make_problem(Problem *problem, Random *random, unsigned features, uint32_t rows) {
    *problem = (Problem){.options = options_default()};
    random_system(random, features, &problem->system);
    assert_true(examples_widen(&problem->examples, &problem->system));
    for (uint32_t i = 0; i < rows; i++) {
        Datum row[MOST_ATTRIBUTES];
        random_case(random, &problem->system, row);
        assert_true(examples_add(&problem->examples, row, NULL, NOWHERE));
    }
}

static const Review *review_of(Problem *problem) {
    const Review *review = review_problem(problem, &problem->system.pool, &(Diagnostics){0});
    assert_non_null(review);
    return review;
}

enum { WORDS = 4 };

// A run of cells, with some missing half of the time.
static Cells random_cells(Random *random, uint64_t *bits) {
    const uint32_t first = random_below(random, 64 * WORDS);
    memset(bits, 0, WORDS * sizeof *bits);
    bits_add_range(bits, first, first + 1 + random_below(random, 64 * WORDS - first));
    for (uint32_t holes = random_below(random, 2) * random_below(random, 300); holes; holes--)
        bits_remove(bits, (first + 1 + random_below(random, 64 * WORDS - 1)) % (64 * WORDS));
    return cells_of_bits(bits, WORDS);
}

static void cells_agree_with_plain_bitsets(void **state) {
    (void)state;
    Random random = {1};
    for (uint32_t round = 0; round < 5000; round++) {
        uint64_t a[WORDS], b[WORDS], room[WORDS], listed[WORDS] = {0};
        const Cells one = random_cells(&random, a), other = random_cells(&random, b);
        assert_int_equal(cells_within(one, other), bits_within(a, b, WORDS));
        assert_int_equal(cells_meet(one, other), bits_meet(a, b, WORDS));
        if (!cells_meet(one, other))
            continue;
        const Cells both = cells_common(one, other, room, WORDS);
        for (uint32_t cell = both.first; cell != NO_INDEX; cell = cells_next(both, cell + 1))
            bits_add(listed, cell);
        bits_and(a, b, WORDS);
        assert_memory_equal(listed, a, sizeof a);
    }
}

static void compare_case(Chainer *chain, Engine *engine, const Examples *examples, uint32_t row) {
    const Logic *logic = chain->logic;
    Datum given[MOST_ATTRIBUTES];
    examples_row(examples, row, given);
    const bool conflict = engine_run(engine, given)->conflict;
    chain_example(chain, examples, row);
    assert_int_equal(chain->clash_count > 0, conflict);
    for (uint32_t rule = 0; rule < logic->system->rules.count; rule++)
        for (uint32_t i = 0; i < logic->rules[rule].premise_count; i++) {
            const bool mine = chain_holds(chain, logic->rules[rule].premise[i]);
            const bool real = engine_test_holds(engine, logic->plan->rules[rule].premise[i]);
            assert_true(conflict ? real || !mine : real == mine);
        }
}

static void chaining_means_what_the_engine_does(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 1000; seed++) {
        Problem problem;
        make_problem(&problem, &(Random){seed}, CHAINING | RANDOM_NEVER, 20);
        Plan plan;
        Logic logic;
        Chainer chain;
        if (!(plan_build(&plan, &problem.system) && logic_build(&logic, &plan, &plan.pool) &&
              chain_open(&chain, &logic, rule_chains, &plan.pool)))
            abort();
        Engine *engine = engine_new(&plan, 0);
        for (uint32_t row = 0; row < problem.examples.count; row++)
            compare_case(&chain, engine, &problem.examples, row);
        engine_free(engine);
        plan_free(&plan);
        problem_free(&problem);
    }
}

static bool has_derived_conclusion(RuleSystem *system, uint32_t index) {
    Rule *rule = &system->rules.items[index];
    const Rule whole = *rule;
    bool derived = false;
    for (uint32_t i = 0; !derived && i < whole.conclusion_count; i++) {
        // A random rule has two conclusions at most.
        rule->conclusions = &whole.conclusions[1 - i];
        rule->conclusion_count = 1;
        engine_derives(system, whole.conclusion_count == 1 ? index : NO_INDEX, whole.premise,
                       whole.premise_count, &whole.conclusions[i], 1, &derived);
    }
    *rule = whole;
    return derived;
}

static bool has_derived_condition(const RuleSystem *system, const Rule *rule) {
    bool derived = false;
    for (uint32_t i = 0; !derived && i < rule->premise_count; i++) {
        Condition others[3];
        memcpy(others, rule->premise, rule->premise_count * sizeof *others);
        others[i] = others[rule->premise_count - 1];
        engine_derives(system, NO_INDEX, others, rule->premise_count - 1, &rule->premise[i], 1,
                       &derived);
    }
    return derived;
}

// Drops rules until no premise leads to a conflict, where deriving means little.
static void drop_doomed_rules(RuleSystem *system) {
    for (uint32_t i = system->rules.count; i--;) {
        const Rule *rule = &system->rules.items[i];
        bool holds;
        if (engine_derives(system, NO_INDEX, rule->premise, rule->premise_count, rule->conclusions,
                           1, &holds))
            system->rules.items[i] = system->rules.items[--system->rules.count];
    }
}

static void minimality_agrees_with_the_engine(void **state) {
    (void)state;
    uint32_t verdicts[2] = {0};
    for (uint64_t seed = 0; seed < 1000; seed++) {
        Problem problem;
        make_problem(&problem, &(Random){seed}, CHAINING, 0);
        RuleSystem *system = &problem.system;
        keep_plain_rules(system);
        drop_doomed_rules(system);
        bool redundant = false;
        for (uint32_t i = 0; !redundant && i < system->rules.count; i++)
            redundant = system->rules.items[i].kind == RULE_EXACT &&
                        (has_derived_conclusion(system, i) ||
                         has_derived_condition(system, &system->rules.items[i]));
        system->claims = CLAIM_MINIMAL;
        const Review *review = review_of(&problem);
        assert_int_equal(review->failed, redundant);
        assert_int_equal(review->surveys[FINDING_DEAD].count, 0);
        verdicts[redundant]++;
        problem_free(&problem);
    }
    assert_true(verdicts[false] > 100 && verdicts[true] > 100);
}

// Whether one case can meet both lists of conditions.
static bool can_meet(const RuleSystem *system, const Condition *a, uint32_t a_count,
                     const Condition *b, uint32_t b_count) {
    Condition both[6];
    bool holds;
    memcpy(both, a, a_count * sizeof *a);
    memcpy(both + a_count, b, b_count * sizeof *b);
    RuleSystem bare = *system;
    bare.rules.count = 0;
    return !(a_count + b_count) ||
           !engine_derives(&bare, NO_INDEX, both, a_count + b_count, both, 1, &holds);
}

static bool can_conflict(const RuleSystem *system, const Rule *a, const Rule *b) {
    bool opposed = false;
    for (uint32_t i = 0; i < a->conclusion_count; i++)
        for (uint32_t j = 0; j < b->conclusion_count; j++)
            opposed |= a->conclusions[i].attribute == b->conclusions[j].attribute &&
                       !can_meet(system, &a->conclusions[i], 1, &b->conclusions[j], 1);
    return opposed && can_meet(system, a->premise, a->premise_count, b->premise, b->premise_count);
}

static void every_conflicting_pair_is_found(void **state) {
    (void)state;
    uint32_t total = 0;
    for (uint64_t seed = 0; seed < 400; seed++) {
        Problem problem;
        make_problem(&problem, &(Random){seed}, CHAINING, 0);
        RuleSystem *system = &problem.system;
        keep_plain_rules(system);
        system->rules.count = system->rules.count < 10 ? system->rules.count : 10;
        uint32_t pairs = 0;
        LIST_FOR_EACH (Rule, later, &system->rules) {
            later->kind = RULE_EXACT;
            for (const Rule *earlier = system->rules.items; earlier < later; earlier++)
                pairs += can_conflict(system, earlier, later);
        }
        // With no such pair, it goes on to look for one conflict of another kind.
        assert_in_range(review_of(&problem)->surveys[FINDING_CONFLICT].count, pairs,
                        pairs + !pairs);
        total += pairs;
        problem_free(&problem);
    }
    assert_true(total > 200);
}

static RuleRecord count_by_hand(const Problem *problem, const Rule *rule) {
    RuleRecord record = {0};
    for (uint32_t row = 0; row < problem->examples.count; row++) {
        Datum given[MOST_ATTRIBUTES];
        examples_row(&problem->examples, row, given);
        if (!rule_premise_holds(&problem->system, rule, given))
            continue;
        bool right = rule->conclusion_count, wrong = !rule->conclusion_count;
        for (uint32_t i = 0; i < rule->conclusion_count; i++) {
            const Condition *conclusion = &rule->conclusions[i];
            right &= condition_holds(&problem->system, conclusion, given[conclusion->attribute]);
            wrong |=
                datum_is_known(given[conclusion->attribute]) &&
                condition_is_refuted(&problem->system, conclusion, given[conclusion->attribute]);
        }
        record.covers++;
        record.correct += right;
        record.wrong += wrong;
    }
    return record;
}

static void examples_are_counted_for_and_against(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        Problem problem;
        make_problem(&problem, &(Random){seed}, RANDOM_ALL, seed % 20 ? 70 : 2500);
        LIST_FOR_EACH (Rule, rule, &problem.system.rules)
            rule->kind = rule->kind == RULE_AXIOM ? RULE_EXACT : rule->kind;
        const Review *review = review_of(&problem);
        bool refuted = false;
        for (uint32_t i = 0; i < problem.system.rules.count; i++) {
            const RuleRecord expected = count_by_hand(&problem, &problem.system.rules.items[i]);
            assert_int_equal(review->records[i].covers, expected.covers);
            assert_int_equal(review->records[i].correct, expected.correct);
            assert_int_equal(review->records[i].wrong, expected.wrong);
            refuted |= expected.wrong && rule_chains(&problem.system.rules.items[i]);
        }
        assert_int_equal(review->failed, refuted);
        problem_free(&problem);
    }
}

// By the transitive closure of "a rule reads this and concludes on that".
static bool has_cycle(const RuleSystem *system) {
    uint32_t reach[MOST_ATTRIBUTES] = {0}, loops = 0;
    for (uint32_t round = 0; round < MOST_ATTRIBUTES; round++)
        LIST_FOR_EACH (const Rule, rule, &system->rules)
            for (uint32_t i = 0; i < rule->premise_count * rule->conclusion_count; i++) {
                const Condition *from = &rule->premise[i % rule->premise_count];
                const uint32_t to = rule->conclusions[i / rule->premise_count].attribute;
                if (!rule_is_axiom(rule) && from->op != OP_UNKNOWN)
                    reach[from->attribute] |= 1U << to | reach[to];
                loops |= reach[to] & 1U << to;
            }
    return loops;
}

static void cycles_are_found(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        Problem problem;
        make_problem(&problem, &(Random){seed}, RANDOM_ALL & ~(seed % 4 ? 0U : RANDOM_CYCLES), 0);
        problem.system.rules.count =
            problem.system.rules.count < 5 ? problem.system.rules.count : 5;
        problem.system.claims = CLAIM_ACYCLIC;
        assert_int_equal(review_of(&problem)->failed, has_cycle(&problem.system));
        problem_free(&problem);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cells_agree_with_plain_bitsets),
        cmocka_unit_test(chaining_means_what_the_engine_does),
        cmocka_unit_test(minimality_agrees_with_the_engine),
        cmocka_unit_test(every_conflicting_pair_is_found),
        cmocka_unit_test(examples_are_counted_for_and_against),
        cmocka_unit_test(cycles_are_found),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
