// Evidence combines as a + b - ab, which is a sum of weights -log(1 - certainty). A weight is
// rounded to an integer once, so every target adds the same integers and decides alike.
#pragma once

#include <math.h>
#include <stdint.h>

// Doubt halves with each WEIGHT_PER_HALVING, so certainty = 1 - 2^(-weight / WEIGHT_PER_HALVING).
// Certainties up to 0.9999 weigh less than 2^16.
enum { WEIGHT_PER_HALVING = 4096, MAX_WEIGHT = 64 * WEIGHT_PER_HALVING };

// From 1 (certainty 0) to MAX_WEIGHT (certainty 1).
uint32_t certainty_weight(double certainty);
double weight_certainty(uint64_t weight);
// The weight that multiplies odds by a positive factor, such as a cost: round(4096 log2 factor).
int32_t factor_weight(double factor);

// 2^(-weight / WEIGHT_PER_HALVING), with no libm, so that it is the same everywhere: from 1,
// multiply by DOUBT_FACTORS[b] for each bit b of the weight, lowest first. 0 from MAX_WEIGHT on.
enum { DOUBT_BITS = 18 };
extern const double DOUBT_FACTORS[DOUBT_BITS]; // 2^(-2^b / WEIGHT_PER_HALVING)
double weight_doubt(uint64_t weight);

// To three decimals, as every target prints a certainty: a half goes to the even one.
static inline double as_printed(double certainty) {
    return rint(1000 * certainty) / 1000;
}
