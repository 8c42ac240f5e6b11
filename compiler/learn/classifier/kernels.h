// The inner loops of the search.
//
// Each row has odds e^score for each class, and a class's share of a row is its odds over their
// total. The loss is the sum over rows of -mass * log(the share of the row's own class).
#pragma once

#include "compiler/learn/classifier/dataset.h"

#include <stdlib.h>

// Lists may be written this far past their end.
enum { LIST_SLACK = 16 };

typedef struct BinSet {
    uint64_t bits[MAX_BINS / 64];
} BinSet;

// Where one class stands, if the odds of the rows in `withdrawn` were multiplied by `factor`.
typedef struct Standing {
    const Dataset *data;
    const Class *class;
    const float *odds, *totals;
    const uint64_t *withdrawn;
    float factor;
} Standing;

// Some rows, with a class's share of each.
typedef struct Shares {
    uint32_t count;
    uint32_t *rows;
    float *shares;
    float *masses; // negated for rows of other classes
} Shares;

// The derivatives of the fall in loss, by the weight of a rule: slope, and minus the curvature.
typedef struct Slope {
    double rise, bend;
} Slope;

// Rows with whole amounts: positive ones speak for covering the row, and negative ones against.
typedef struct Sample {
    uint32_t count;
    uint32_t *rows;
    int32_t *amounts;
} Sample;

// Importance sampling: a value under `grain` becomes `grain` or nothing, keeping its expectation.
typedef struct Sieve {
    float grain;
    float unit; // of the amounts
    uint32_t salt;
    bool keep_all; // even the rows that became nothing
} Sieve;

// The amounts for in the low half, and against in the high half, so that one addition does both.
typedef uint64_t Sums;

static inline Sums sums_of(int32_t amount) {
    return (Sums)abs(amount) << ((uint32_t)amount >> 31) * 32;
}

static inline uint32_t sums_for(Sums sums) {
    return (uint32_t)sums;
}

static inline uint32_t sums_against(Sums sums) {
    return (uint32_t)(sums >> 32);
}

static inline int64_t sums_net(Sums sums) {
    return (int64_t)sums_for(sums) - sums_against(sums);
}

// Sets `rows` to those whose bin is in the set.
KERNEL_DECLARE(void, select_bins,
               (uint64_t * rows, const uint8_t *bins, const BinSet *set, size_t words));
// Multiplies the odds of some rows, and keeps the totals in step.
KERNEL_DECLARE(void, scale_odds,
               (float *odds, float *totals, const uint64_t *rows, size_t words, float factor));
// Rescales each row's odds to a total of 1, which also clears the rounding errors of the totals.
KERNEL_DECLARE(void, normalise_odds, (float *odds, float *totals, uint32_t classes, size_t rows));
KERNEL_DECLARE(void, gather_shares, (Shares * out, const Standing *standing, const uint64_t *rows));
// These two suppose a rule that multiplies the odds of the rows by `boost`.
KERNEL_DECLARE(Slope, measure_slope, (const Shares *shares, float boost));
// Stores each row's fall in loss, and returns their sum.
KERNEL_DECLARE(double, measure_gains, (const Shares *shares, float boost, float *gains));
// Stores each row's slope for a rule of no weight, and returns the sum of their sizes.
KERNEL_DECLARE(double, measure_residuals, (const Shares *shares, float *residuals));
KERNEL_DECLARE(void, sift_rows,
               (Sample * out, const Shares *shares, const float *values, const Sieve *sieve));
