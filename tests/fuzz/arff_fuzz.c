// ARFF tables.
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Options options = options_default();
    options.nominal = size % 4 ? NULL : "c";
    fuzz_table(data, size, INPUT_ARFF, options);
    return 0;
}
