// The kernel of the exhaustive search for a conjunction.
#pragma once

#include "support/kernel.h"

#include <stdint.h>

enum { CONJUNCTION_ROWS = 64 * BLOCK_WORDS, MAX_CONJUNCTS = 6 };

// Where a condition holds, in a sample of the rows to cover and a sample of those to avoid.
typedef struct Conjunct {
    uint64_t wanted[BLOCK_WORDS], unwanted[BLOCK_WORDS];
} Conjunct;

typedef struct ConjunctionSearch {
    const Conjunct *conjuncts;
    uint32_t count, longest;
    double reward, penalty, price; // of a wanted row, an unwanted one, and a conjunct
    int64_t steps_left;
    double merit; // of the best so far
    uint32_t best[MAX_CONJUNCTS], length;
} ConjunctionSearch;

// Branch and bound, deepened by one conjunct at a time until the steps run out.
KERNEL_DECLARE(void, search_conjunctions, (ConjunctionSearch * search));
