// The kernel that finds the best bounds on a scale, from its histogram.
#pragma once

#include "support/kernel.h"

#include <stdint.h>

// The amounts of a RowSample, pros in the low half and cons in the high: one addition does both.
typedef uint64_t Sums;

// The constants of a Query's score test, in units of the amounts.
typedef struct ScoreTest {
    int32_t parent; // its pros and cons together
    float sign, lean, per_parent, damping;
} ScoreTest;

// For an upper bound and for a lower one: the last bin below the best cut (0 if there is none), and
// the sums of the rows that meet the bound.
typedef struct Cuts {
    uint32_t bins[2];
    Sums sums[2];
} Cuts;

enum { MOST_SCALE_BINS = 256 };

// By the test, or if that is NULL by pros less cons. `known` is the sum of the bins but the first,
// which is for unknown values. It reads up to 16 slots past the last.
KERNEL_DECLARE(void, find_cuts,
               (Cuts * cuts, const Sums *bins, uint32_t count, Sums known, const ScoreTest *test));
