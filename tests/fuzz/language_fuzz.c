// The description language.
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // An `examples` statement would open whichever file the input happened to name.
    if (size && memmem(data, size, "examples", strlen("examples")))
        return 0;
    Problem problem = {.options = options_default()};
    if (fuzz_load(&problem, data, size, INPUT_CHARADE))
        fuzz_exercise(&problem);
    problem_free(&problem);
    return 0;
}
