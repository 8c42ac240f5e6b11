// The compiled C and the real CLIPS against the engine, on seeded random systems and cases.
// CHARADE_SEEDS=N tries N systems of each kind.
#include "compiler/verify/probes.h"
#include "compiler/verify/verify.h"
#include "tests/support/random_system.h"
#include "tests/support/unit.h"

#include <stdlib.h>

#define STRICT " -Wall -Wextra -Wconversion -Wshadow -pedantic -Werror"

static const unsigned kinds[] = {
    RANDOM_ALL,
    RANDOM_ALL & ~RANDOM_GOALS,
    RANDOM_HOSTILE_NAMES | RANDOM_RICH_KINDS | RANDOM_EVIDENCE | RANDOM_GOALS,
    RANDOM_EXACT | RANDOM_CYCLES | RANDOM_NEVER,
    RANDOM_ALL & ~(RANDOM_PARTIAL | RANDOM_CYCLES),
    RANDOM_ALL & ~RANDOM_EVIDENCE,
};

static uint32_t seed_count(uint32_t otherwise) {
    const char *wanted = getenv("CHARADE_SEEDS");
    return wanted ? (uint32_t)strtoul(wanted, NULL, 10) : otherwise;
}

static void assert_agreement(const char *target, const RuleSystem *system, uint32_t seed) {
    Text log = {0};
    Diagnostics diagnostics = diagnostics_into(&log);
    const Emission settings = {.system = system, .out = stderr, .diagnostics = &diagnostics};
    Examples cases = {0};
    assert_true(probes_make(system, seed, &cases));
    if (!verify_target(target, &settings, &cases)) {
        emit_charade(&settings);
        fputs(text_string(&log), stderr);
        fail_msg("seed %u", seed);
    }
    examples_free(&cases);
    text_free(&log);
}

static void try_random_systems(const char *target, uint32_t first_seed, uint32_t count) {
    for (uint32_t seed = first_seed; seed < first_seed + count * COUNT_OF(kinds); seed++) {
        RuleSystem system = {0};
        random_system(&(Random){seed}, kinds[seed % COUNT_OF(kinds)], &system);
        assert_agreement(target, &system, seed);
        system_free(&system);
    }
}

static void gcc_agrees(void **state) {
    (void)state;
    setenv("CC", "gcc -std=c99 -O1" STRICT, 1);
    try_random_systems("c", 0, seed_count(2));
}

static void clang_agrees(void **state) {
    (void)state;
    setenv("CC", "clang -std=c99 -O0 -fsanitize=undefined -fsanitize-trap=all" STRICT, 1);
    try_random_systems("c", 10000, seed_count(1));
}

static void cpp_agrees(void **state) {
    (void)state;
    setenv("CC", "g++ -x c++ -std=c++11 -O0" STRICT, 1);
    try_random_systems("c", 20000, seed_count(1));
}

static void clips_agrees(void **state) {
    (void)state;
    try_random_systems("clips", 30000, seed_count(3));
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(gcc_agrees), cmocka_unit_test(clang_agrees),
                                       cmocka_unit_test(cpp_agrees),
                                       cmocka_unit_test(clips_agrees)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
