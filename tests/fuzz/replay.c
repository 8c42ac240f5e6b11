// Stands in for libFuzzer with any compiler: TARGET FILE... runs the target on each file, and on
// seeded mutations of it.
#include "compiler/input/language/source.h"
#include "support/random.h"
#include "tests/fuzz/fuzz.h"

#include <stdlib.h>
#include <string.h>

enum { MUTANTS_PER_FILE = 400, MOST_EDITS = 4, LONGEST_EDIT = 24 };

// Overwrites a byte, deletes a stretch, or inserts a stretch of the seed. Returns the new length.
static size_t edit(Random *random, char *bytes, size_t length, const char *seed,
                   size_t seed_length) {
    const size_t at = random_below(random, (uint32_t)length);
    const size_t from = random_below(random, (uint32_t)seed_length);
    const size_t size = 1 + random_below(random, 1 + random_below(random, LONGEST_EDIT));
    const uint32_t kind = random_below(random, 4);
    if (kind == 0 && at + size <= length) {
        memmove(bytes + at, bytes + at + size, length - at - size);
        return length - size;
    }
    if (kind == 1 && from + size <= seed_length) {
        memmove(bytes + at + size, bytes + at, length - at);
        memcpy(bytes + at, seed + from, size);
        return length + size;
    }
    bytes[at] = (char)(kind == 2 ? (char)random_bits(random) : seed[from]);
    return length;
}

static void replay(const char *path) {
    Pool pool = {0};
    size_t seed_length = 0;
    const char *seed = source_read((Input){.path = path}, &pool, &seed_length, &(Diagnostics){0});
    char *mutant = POOL_NEW(&pool, char, seed_length + MOST_EDITS * LONGEST_EDIT);
    REQUIRE(seed && mutant);
    Random random = {seed_length};
    for (uint32_t i = 0; i <= MUTANTS_PER_FILE; i++) {
        size_t length = seed_length;
        memcpy(mutant, seed, length);
        for (uint32_t edits = i ? 1 + random_below(&random, MOST_EDITS) : 0; edits; edits--)
            length = edit(&random, mutant, length, seed, seed_length);
        // A copy of the exact size lets the sanitizer see a read past the end.
        uint8_t *exact = malloc(length ? length : 1);
        REQUIRE(exact);
        LLVMFuzzerTestOneInput(memcpy(exact, mutant, length), length);
        free(exact);
    }
    pool_free(&pool);
}

int main(int count, char **words) {
    for (int i = 1; i < count; i++)
        replay(words[i]);
    return count > 1 ? EXIT_SUCCESS : EXIT_FAILURE;
}
