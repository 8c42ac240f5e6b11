// Kernels for scores, losses and their derivatives. Arrays by row have `words` * 64 entries, and
// spare rows have no mass.
#pragma once

#include "support/kernel.h"

#include <stdint.h>

// One class against the rest. The loss of a row is its mass times the cross-entropy of its target
// and its probability.
typedef struct Labels {
    const float *targets, *masses;
    size_t words;
} Labels;

typedef struct Loss {
    double total;
    double drift; // how far the curvatures are from those given, in sum
} Loss;

typedef struct Derivatives {
    double gradient, curvature;
} Derivatives;

// For each of the covers, the sum over its rows that are also in `rows` (unless that is NULL).
KERNEL_DECLARE(void, sum_covers,
               (double *sums, const float *values, const uint64_t *rows,
                const uint64_t *const *covers, uint32_t count, size_t words));
// Over the rows that are in both sets.
KERNEL_DECLARE(Derivatives, sum_derivatives,
               (const float *residuals, const float *curvatures, const uint64_t *rows,
                const uint64_t *others, size_t words));
// Each row's offset (0 if NULL) plus the weights of the covers that have it.
KERNEL_DECLARE(void, add_weights,
               (float *scores, const float *offsets, const uint64_t *const *covers,
                const double *weights, uint32_t count, size_t words));
// Turns log odds into probabilities, in place. A residual is minus the slope of the row's loss.
KERNEL_DECLARE(Loss, apply_logistic,
               (float *margins, float *residuals, const float *curvatures, const Labels *labels));
// Returns the sum of the positive ones.
KERNEL_DECLARE(double, measure_residuals,
               (float *residuals, const float *probabilities, const Labels *labels));
// These four return the sum of the sizes of what they store.
KERNEL_DECLARE(double, apply_masses, (float *values, const float *masses, size_t words));
KERNEL_DECLARE(double, measure_curvatures,
               (float *curvatures, const float *probabilities, const Labels *labels));
// A residual is the part of the target that is missed, less the probability that is not deserved.
// Its spread is the sum of the two, which is about twice the curvature.
KERNEL_DECLARE(double, measure_spreads,
               (float *spreads, const float *probabilities, const Labels *labels));
// How much each row's loss is lower with a weight than without. Those in `cover` have it already.
KERNEL_DECLARE(double, measure_gains,
               (float *gains, const float *probabilities, const Labels *labels,
                const uint64_t *cover, double weight));

KERNEL_DECLARE(void, exponentiate, (float *scores, size_t words));
// Replaces one class's e^score in each row's total over the classes.
KERNEL_DECLARE(void, store_odds, (float *odds, double *totals, const float *scores, size_t words));
// Subtracts the log of what the other classes have, which turns a score into log odds.
KERNEL_DECLARE(void, subtract_rivals,
               (float *scores, const float *odds, const double *totals, size_t words));

// out = in + factor * vector
KERNEL_DECLARE(void, add_scaled,
               (double *out, const double *in, double factor, const double *vector,
                uint32_t count));
