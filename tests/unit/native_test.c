// The compiled C and the real CLIPS against the engine, on seeded random systems and cases.
#include "backends/c/numbers.h"
#include "compiler/verify/probes.h"
#include "compiler/verify/verify.h"
#include "support/number.h"
#include "support/process.h"
#include "tests/support/random_system.h"
#include "tests/support/seeds.h"
#include "tests/support/unit.h"

#include <stdlib.h>

#define STRICT " -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror"

// No sets of features: one goal that no rule reads, decided by evidence alone or exact rules alone.
enum { CLASSIFIER = 0, LOOKUP = 1 << 30 };

static const unsigned kinds[] = {
    CLASSIFIER,
    RANDOM_ALL,
    RANDOM_ALL & ~RANDOM_GOALS,
    RANDOM_HOSTILE_NAMES | RANDOM_RICH_KINDS | RANDOM_EVIDENCE | RANDOM_GOALS,
    RANDOM_EXACT | RANDOM_CYCLES | RANDOM_NEVER,
    RANDOM_ALL & ~(RANDOM_PARTIAL | RANDOM_CYCLES),
    CLASSIFIER,
    RANDOM_ALL & ~RANDOM_EVIDENCE,
    LOOKUP,
};

static bool computes_formulas(const Emission *settings) {
    CModel model;
    const bool computes =
        c_model_build(&model, settings) && c_fill_formulas(&model, &(Diagnostics){0});
    c_model_free(&model);
    return computes;
}

// A whole type refuses a system that concludes a fraction, and a narrow one many formulas.
static void choose_form(Emission *settings, uint32_t seed) {
    Random random = {~(uint64_t)seed};
    settings->dialect = random_below(&random, 3) ? NULL : "plain";
    settings->number = random_below(&random, 3)
                           ? (NumberType)random_below(&random, NUMBER_INT16 + 1)
                           : NUMBER_DOUBLE;
    if (!c_check_numbers(settings))
        settings->number = NUMBER_FLOAT;
    if (!computes_formulas(settings))
        settings->number = NUMBER_DOUBLE;
}

static void assert_agreement(const char *target, const RuleSystem *system, uint32_t seed) {
    Text log = {0};
    Diagnostics diagnostics = diagnostics_into(&log);
    Emission settings = {
        .system = system, .out = stderr, .stem = "model", .diagnostics = &diagnostics};
    if (!strcmp(target, "c"))
        choose_form(&settings, seed);
    Examples cases = {0};
    assert_true(probes_make(system, settings.number, seed, &cases));
    if (!verify_target(target, &settings, &cases)) {
        emit_charade(&settings);
        fputs(text_string(&log), stderr);
        fail_msg("seed %u", seed);
    }
    examples_free(&cases);
    text_free(&log);
}

// Thresholds on a random lattice, which is what the generated C tries to find a grid for, and some
// just beside it, which crowd the grid's steps.
static void random_classifier(Random *random, bool is_exact, RuleSystem *system) {
    static const double steps[] = {1, 1, 0.1, 0.25, 1000, 1e-9, 1e300},
                        lowest[] = {0, 0, 3, -7, 90};
    static const double certainties[] = {0, 0.3, 0.5, 0.5, 0.75, 1};
    const uint32_t inputs = 2 + random_below(random, 6), classes = 1 + random_below(random, 12);
    random_attributes(random, RANDOM_HOSTILE_NAMES | RANDOM_RICH_KINDS, inputs, system);
    const uint32_t goal = system_add_attribute(system, "the goal", ATTRIBUTE_NOMINAL);
    for (uint32_t i = 0; i < classes; i++)
        system_add_leaf(system, goal, number_text(i).text);
    assert_true(LIST_PUSH(&system->pool, &system->goals, goal));
    Attribute *classified = &system->attributes.items[goal];
    classified->calibrated = !is_exact && random_below(random, 2);
    classified->odds_per_point = classified->calibrated && random_below(random, 2) ? 1.6 : 0;
    for (uint32_t i = 0; classified->calibrated && i < classes; i++)
        classified->values.items[i].cost =
            random_below(random, 3) ? 1 : 0.25 * (1 + random_below(random, 9));
    const double step = steps[random_below(random, COUNT_OF(steps))];
    const double low = lowest[random_below(random, COUNT_OF(lowest))];
    const uint32_t crowd = 1 + random_below(random, 5);
    const bool learned_form = random_below(random, 4);
    for (uint32_t left = 1 + random_below(random, 1U << random_below(random, 9)); left; left--) {
        Condition premise[3];
        const Condition conclusion = {goal, OP_EQUAL, .value = random_below(random, classes)};
        Rule rule = {.kind = RULE_EVIDENCE,
                     .premise = premise,
                     .premise_count = random_below(random, COUNT_OF(premise) + 1),
                     .conclusions = &conclusion,
                     .conclusion_count = 1,
                     .certainty = certainties[random_below(random, COUNT_OF(certainties))],
                     .covers = UNCOUNTED,
                     .correct = UNCOUNTED};
        if (is_scorecard(classified))
            rule.points = 1 + random_below(random, 9);
        if (is_exact) {
            // Long premises, or every case would end in a conflict.
            rule.kind = RULE_EXACT;
            rule.premise_count = COUNT_OF(premise);
            rule.conclusion_count = random_below(random, 10) > 0;
        }
        for (Condition *c = premise; c < premise + rule.premise_count; c++) {
            *c = random_condition(random, system, random_below(random, inputs));
            const Attribute *attribute = attribute_at(system, c->attribute);
            if (!random_below(random, 15)) {
                *c = (Condition){.attribute = c->attribute, .op = OP_UNKNOWN};
            } else if (attribute->kind == ATTRIBUTE_NUMBER && !attribute->is_date && learned_form) {
                c->op = c->op % 2 ? OP_GREATER : OP_LESS_EQUAL;
                c->number = (low + random_below(random, 20)) * step;
                c->number += random_below(random, crowd) * step / 1000;
            }
        }
        assert_true(system_add_rule(system, &rule));
    }
}

static void try_random_systems(const char *target, uint32_t first_seed, uint32_t count) {
    for (uint32_t seed = first_seed; seed < first_seed + count; seed++) {
        RuleSystem system = {0};
        const unsigned kind = kinds[seed % COUNT_OF(kinds)];
        if (kind == CLASSIFIER || kind == LOOKUP)
            random_classifier(&(Random){seed}, kind == LOOKUP, &system);
        else
            random_system(&(Random){seed},
                          kind | (seed % 3 ? RANDOM_EVERYTHING & ~RANDOM_ALL : 0U) |
                              (seed % 5 < 2 ? RANDOM_DERIVED : 0U),
                          &system);
        assert_agreement(target, &system, seed);
        system_free(&system);
    }
}

static void skip_without(const char *program) {
    Text output = {0};
    const Program probe = {(const char *[]){program, "--version", NULL}, NULL, 60};
    const bool present = process_run(&probe, NULL, &output, &(Diagnostics){0});
    text_free(&output);
    if (!present) {
        print_message("skipped: %s is not installed\n", program);
        skip();
    }
}

static void gcc_agrees(void **state) {
    (void)state;
    setenv("CC", "gcc -std=c99 -O2" STRICT, 1);
    try_random_systems("c", 0, seed_count(9));
}

static void clang_agrees(void **state) {
    (void)state;
    skip_without("clang");
    setenv("CC", "clang -std=c99 -O0 -fsanitize=undefined -fsanitize-trap=all" STRICT, 1);
    try_random_systems("c", 10007, seed_count(4));
}

// Firmware cannot run here, so it is only linked, with no C library, before the C++ build.
static void cpp_agrees_and_firmware_links(void **state) {
    (void)state;
    skip_without("g++");
    skip_without("arm-none-eabi-gcc");
    setenv("CC",
           "sh -c 'arm-none-eabi-gcc -mcpu=cortex-m0 -mthumb -std=c99 -O2" STRICT
           " model.c -nostdlib -Wl,-e,model_run -lgcc && g++ -x c++ -std=c++11" STRICT
           " \"$@\"' sh -O0",
           1);
    try_random_systems("c", 20002, seed_count(4));
}

static void clips_agrees(void **state) {
    (void)state;
    try_random_systems("clips", 30000, seed_count(48));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gcc_agrees), cmocka_unit_test(clang_agrees),
                                       cmocka_unit_test(cpp_agrees_and_firmware_links),
                                       cmocka_unit_test(clips_agrees)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
