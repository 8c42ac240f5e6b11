// RuleML as input.
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Problem problem = {.options = options_default()};
    if (fuzz_load(&problem, data, size, INPUT_RULEML))
        fuzz_exercise(&problem);
    problem_free(&problem);
    return 0;
}
