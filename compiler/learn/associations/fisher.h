// Whether a rule is right more often than a wider one by more than chance: Fisher's exact test,
// one-sided, of its examples against the others that the wider rule covers.
#pragma once

#include "support/pool.h"

typedef struct Tally {
    uint32_t covers, correct;
} Tally;

// log(n!) for each n up to the number of examples. NULL when memory ran out.
const double *log_factorials(uint32_t examples, Pool *pool);
// Whether the logarithm of the p-value is at most `log_level`, which is negative.
bool fisher_rejects(const double *log_factorial, Tally rule, Tally wider, double log_level);
// The logarithm of the chance of just this tally, if its examples were drawn from the wider rule's.
double log_chance(const double *log_factorial, Tally rule, Tally wider);

static inline bool is_more_confident(Tally rule, Tally wider) {
    return (uint64_t)rule.correct * wider.covers > (uint64_t)wider.correct * rule.covers;
}
