// The description language.
#include "tests/fuzz/fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // An `examples` statement would open whichever file the input happened to name.
    static const char keyword[] = "examples";
    for (size_t at = 0; at + strlen(keyword) <= size; at++)
        if (memcmp(data + at, keyword, strlen(keyword)) == 0)
            return 0;
    Problem problem = {.options = options_default()};
    if (fuzz_load(&problem, data, size, INPUT_CHARADE))
        fuzz_exercise(&problem);
    problem_free(&problem);
    return 0;
}
