// Finds the pairs of rules whose conclusions clash and whose premises do not, 64 at a time. The
// rules are taken in blocks, and each fact has a mask of the block's rules that clash with it.
// Where facts have holes, that includes a rule whose facts do so only together.
#pragma once

#include "compiler/check/logic.h"

// For one side of the rules. Each has `words` words for each fact.
typedef struct FactMasks {
    uint64_t *having, *clashing;
} FactMasks;

typedef struct SortedFact {
    uint32_t attribute, end, fact;
} SortedFact;

typedef struct Sieve {
    const Logic *logic;
    const IndexList *rules;
    uint32_t words; // a block has 64 rules for each
    uint32_t first; // the block's, in `rules`
    FactMasks premises, conclusions;
    LIST(SortedFact) by_first, by_last; // the rules' facts, but for `is unknown`
    uint32_t *widest_hole;              // for each attribute, in any of those facts
    // For each node of a segment tree on one attribute, the rules whose facts lack all its cells.
    uint64_t *lacking;
    uint64_t *sum, *found;
    uint64_t work;
} Sieve;

// False when memory ran out.
bool sieve_open(Sieve *sieve, const Logic *logic, const IndexList *rules, Pool *pool);
// Makes the masks of the block that starts at a place in `rules`. False if the work ran out first.
bool sieve_load(Sieve *sieve, uint32_t first, uint64_t work);
// Leaves in `found` the block's rules before this place that make such a pair with the one there,
// and returns how many words that takes.
uint32_t sieve_partners(Sieve *sieve, uint32_t place);
