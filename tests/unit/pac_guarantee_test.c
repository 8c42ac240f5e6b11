// The stated guarantee against the true error, summed over every case, on seeded targets.
#include "tests/support/unit.h"

#include "compiler/learn/learn.h"
#include "runtime/condition.h"
#include "support/random.h"

#include <stdlib.h>

enum { VARIABLES = 8, CASES = 1 << VARIABLES, TARGETS = 1000, MOST_TERMS = 6 };
static const double DELTA = 0.05;

// A case is a bit for each variable. A term asks for the bits under its mask.
typedef struct Target {
    Method method; // k-CNF forbids its terms, and DNF needs one
    uint32_t masks[MOST_TERMS], bits[MOST_TERMS], term_count;
    double weights[CASES], total; // of the positive cases
    uint32_t calls;
    bool asked[CASES];
} Target;

static bool is_positive(const Target *target, uint32_t code) {
    bool met = false;
    for (uint32_t t = 0; t < target->term_count; t++)
        met |= (code & target->masks[t]) == target->bits[t];
    return met == (target->method == METHOD_DNF);
}

// Skewed variables make rare cases, which is where learning goes wrong.
static void draw_target(Target *target, Method method, Random *random) {
    *target = (Target){.method = method, .term_count = 1 + random_below(random, MOST_TERMS)};
    for (uint32_t t = 0; t < target->term_count; t++) {
        for (int literal = 0; literal < (method == METHOD_DNF ? 3 : 2); literal++)
            target->masks[t] |= 1U << random_below(random, VARIABLES);
        target->bits[t] =
            target->masks[t] & (method == METHOD_DNF ? CASES - 1 : random_below(random, CASES));
    }
    double biases[VARIABLES];
    for (uint32_t v = 0; v < VARIABLES; v++)
        biases[v] = 0.01 + 0.98 * random_unit(random);
    for (uint32_t code = 0; code < CASES; code++) {
        target->weights[code] = is_positive(target, code);
        for (uint32_t v = 0; v < VARIABLES; v++)
            target->weights[code] *= code >> v & 1 ? biases[v] : 1 - biases[v];
        target->total += target->weights[code];
    }
}

static uint32_t draw_example(const Target *target, Random *random) {
    double rest = random_unit(random) * target->total;
    uint32_t last = 0;
    for (uint32_t code = 0; code < CASES && rest >= 0; code++) {
        rest -= target->weights[code];
        last = target->weights[code] > 0 ? code : last;
    }
    return last;
}

static void decode(uint32_t code, Datum *row) {
    for (uint32_t v = 0; v < VARIABLES; v++)
        row[v] = (Datum){.value = code >> v & 1};
}

// Plays the expert, to whom a question reads "Given x0, not x1, ...".
static bool answer(void *context, const char *question, bool *yes) {
    Target *target = context;
    uint32_t code = CASES - 1;
    for (const char *word = question; (word = strstr(word, "not x")) != NULL; word++)
        code &= ~(1U << (word[strlen("not x")] - '0'));
    assert_false(target->asked[code]);
    target->asked[code] = true;
    target->calls++;
    *yes = is_positive(target, code);
    return true;
}

static void learn_target(Target *target, Random *random, Problem *problem) {
    *problem = (Problem){.options = options_default(), .goal_value = NO_INDEX};
    problem->options.method = target->method;
    problem->options.delta = DELTA;
    for (uint32_t v = 0; v < VARIABLES; v++)
        system_add_attribute(&problem->system, (char[]){'x', (char)('0' + v), '\0'},
                             ATTRIBUTE_BOOLEAN);
    assert_true(examples_widen(&problem->examples, &problem->system));
    for (uint32_t count = 100U << random_below(random, 4); count; count--) {
        Datum row[VARIABLES];
        decode(draw_example(target, random), row);
        assert_true(examples_add(&problem->examples, row, NULL, NOWHERE));
    }
    Diagnostics diagnostics = {.on_question = answer, .context = target};
    assert_true(learn(problem, &diagnostics));
}

// Fails on any false positive.
static double true_error(const Target *target, const RuleSystem *system) {
    double error = 0;
    for (uint32_t code = 0; code < CASES; code++) {
        Datum row[VARIABLES];
        decode(code, row);
        bool met = false;
        LIST_FOR_EACH (const Rule, rule, &system->rules)
            met |= rule->kind == RULE_EXACT && rule_premise_holds(system, rule, row);
        if (met == (target->method == METHOD_DNF))
            assert_true(is_positive(target, code));
        else
            error += target->weights[code] / target->total;
    }
    return error;
}

static void check_targets(Method method) {
    uint32_t bounded = 0, inexact = 0, missed = 0;
    Random random = {method};
    for (uint32_t done = 0; done < TARGETS;) {
        Target target;
        draw_target(&target, method, &random);
        if (target.total == 0)
            continue;
        done++;
        Problem problem;
        learn_target(&target, &random, &problem);
        assert_true(target.calls <= target.term_count * VARIABLES);
        const double error = true_error(&target, &problem.system);
        const char *stated = strstr(problem.system.notes.items[0], "at most ");
        bounded += stated != NULL;
        inexact += error > 0;
        missed += stated && error > strtod(stated + strlen("at most "), NULL) / 100;
        problem_free(&problem);
    }
    print_message("%d targets: %u with a bound, %u with some error, %u past the bound\n", TARGETS,
                  bounded, inexact, missed);
    assert_true(bounded > TARGETS / 2 && inexact > TARGETS / 20);
    assert_true(missed <= DELTA * TARGETS);
}

static void kcnf_keeps_its_word(void **state) {
    (void)state;
    check_targets(METHOD_KCNF);
}

static void dnf_keeps_its_word(void **state) {
    (void)state;
    check_targets(METHOD_DNF);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kcnf_keeps_its_word),
        cmocka_unit_test(dnf_keeps_its_word),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
