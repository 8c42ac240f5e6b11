// An exhaustive search for the best pure rule that covers one given row, its seed. Unlike growth,
// it needs no condition to show promise alone, so it finds parity and other interactions.
#pragma once

#include "compiler/learn/classifier/search.h"

typedef struct SeededSearch {
    bool no_measurements;
    int64_t allowance; // of work, in words of bitsets; searches use it up
    bool out_of_memory;
} SeededSearch;

// A number with so many values that some threshold will fit a few rows by chance.
static inline bool is_measurement(const Feature *feature) {
    return feature->numbers && feature->bin_count > FIRST_BIN + 5;
}

// `wanted` has some rows of the vote's class; the seed is the one that the model doubts most.
// The vote's cover is the caller's.
bool find_seeded_vote(Searcher *searcher, SeededSearch *search, const uint64_t *wanted, Vote *vote);
