// Sample sizes and error bounds, against published figures and direct sums.
#include "tests/support/unit.h"

#include "compiler/learn/pac/bounds.h"

#include <math.h>

static void twelve_variables_and_two_literals(void **state) {
    (void)state;
    assert_int_equal(valiant_trials_bound(20, 24 * 24 * 24), 553080);
    assert_int_equal(valiant_trials_bound(20, 288), 11640);
    assert_int_equal(valiant_trials(20, 288), 6315);
    assert_int_equal(occam_examples(288, 0.05, 0.05), 4053);
    const Complexity complexity = {.class_nats = 288 * M_LN2};
    const double needed = examples_needed(&complexity, BY_CLASS, 0.05, 0.05);
    assert_int_equal(needed, 3951);
    assert_true(error_bound(&complexity, BY_CLASS, needed, 0.05) <= 0.05);
    assert_true(error_bound(&complexity, BY_CLASS, needed - 1, 0.05) > 0.05);
}

enum { MOST_SUCCESSES = 40 };

// Follows the chance of each number of successes, one trial at a time.
static uint32_t trials_by_counting(double h, uint32_t successes) {
    double chance[MOST_SUCCESSES] = {1};
    for (uint32_t trials = 1;; trials++) {
        double short_of = 0;
        for (uint32_t s = successes; s-- > 0;) {
            chance[s] = chance[s] * (1 - 1 / h) + (s ? chance[s - 1] / h : 0);
            short_of += chance[s];
        }
        if (short_of < 1 / h)
            return trials;
    }
}

static void valiant_trials_match_a_direct_count(void **state) {
    (void)state;
    static const double hs[] = {2.5, 3, 10, 20, 333};
    for (size_t i = 0; i < COUNT_OF(hs); i++)
        for (uint32_t successes = 1; successes <= MOST_SUCCESSES; successes++) {
            assert_int_equal(valiant_trials(hs[i], successes),
                             trials_by_counting(hs[i], successes));
            assert_true(valiant_trials(hs[i], successes) <= valiant_trials_bound(hs[i], successes));
        }
}

static void what_the_examples_supplied_is_paid_for(void **state) {
    (void)state;
    const Complexity plain = {
        .class_nats = 50, .description_nats = 20, .witnesses = 9, .attributes = 5};
    Complexity cut = plain;
    cut.thresholds = 6;
    for (Argument argument = BY_CLASS; argument < ARGUMENT_COUNT; argument++) {
        assert_true(error_bound(&cut, argument, 1000, 0.05) >
                    error_bound(&plain, argument, 1000, 0.05));
        assert_true(error_bound(&cut, argument, 6, 0.05) == 1);
    }
}

static void log_factorial_matches_the_gamma_function(void **state) {
    (void)state;
    for (uint64_t n = 0; n < UINT64_C(1) << 50; n += 1 + n / 16) {
        const long double expected = lgammal((long double)n + 1);
        assert_true(fabsl(log_factorial((long double)n) - expected) <= 1e-15 * (1 + expected));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(twelve_variables_and_two_literals),
        cmocka_unit_test(valiant_trials_match_a_direct_count),
        cmocka_unit_test(log_factorial_matches_the_gamma_function),
        cmocka_unit_test(what_the_examples_supplied_is_paid_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
