// The passes over rows. Every array has `words` * 64 entries, and spare rows have no mass.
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

// An importance sample. Each row has a whole amount for covering it, and one against.
typedef struct RowSample {
    uint64_t *rows;
    uint32_t *pros, *cons;
    double unit; // of the amounts, in nats
} RowSample;

// The amounts of a RowSample, pros in the low half and cons in the high: one addition does both.
typedef uint64_t Sums;

// Adds the rows whose level lies in a closed range.
KERNEL_DECLARE(void, select_levels,
               (uint64_t * rows, const uint16_t *levels, uint32_t first, uint32_t last,
                size_t words));
// Narrows `cover` by one more predicate, which `holds` on some rows and `misses` the others. `near`
// has the rows that fail just one predicate so far.
KERNEL_DECLARE(void, find_misses,
               (uint64_t * cover, uint64_t *near, uint64_t *misses, const uint64_t *holds,
                size_t words));
// Sets `held` to the rows that are in both sets, and `changes` to those that came or went. Returns
// by how many the first outnumber the second.
KERNEL_DECLARE(int64_t, replace_rows,
               (uint64_t * held, uint64_t *changes, const uint64_t *rows, const uint64_t *sampled,
                size_t words));
// Returns their number. The bitset has whole blocks, and the list has LIST_SLACK places to spare.
enum { LIST_SLACK = 16 };
KERNEL_DECLARE(uint32_t, list_rows, (uint32_t * list, const uint64_t *rows, size_t words));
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
// A row whose spread (if NULL, the size of its value) is under `grain` is raised to it or left
// out, which keeps its expectation.
KERNEL_DECLARE(void, draw_sample,
               (const RowSample *sample, const float *values, const float *spreads, float grain,
                uint32_t salt, size_t words));

// The rows of such a sample alone. Returns their number.
KERNEL_DECLARE(uint32_t, draw_rows,
               (uint64_t * rows, const float *sizes, float grain, size_t words));
// The bits of `rows` that lie under `kept`, one after another. It may clear one word more.
KERNEL_DECLARE(void, pack_rows,
               (uint64_t * packed, const uint64_t *rows, const uint64_t *kept, size_t words));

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
