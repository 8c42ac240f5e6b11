// What rules answer for each example, with the goals hidden; and the figures that follow from that.
#pragma once

#include "compiler/problem/problem.h"
#include "runtime/evaluation.h"

// A class is a leaf of the goal; but with `--goal attribute=value`, 0 is that value and 1 the rest.
// `class_count` itself stands for no class.
typedef struct Predictions {
    uint32_t goal, class_count;
    uint32_t *answers;     // a class for each example
    double *probabilities; // for each example, one for each class; NULL if they are not wanted
} Predictions;

uint32_t actual_class(const Problem *problem, const Predictions *predictions, uint32_t example);

// Fills in the listed examples, or the first `row_count` if `rows` is NULL, for each of the
// problem's goals. `rules` is numbered as the problem is, but its goal may lack the last leaf.
// False when memory ran out.
bool predict(Predictions *predictions, const Problem *problem, const RuleSystem *rules,
             const uint32_t *rows, uint32_t row_count);

// The examples from `first` on have been predicted, and those in `repeats` were learned from.
typedef struct TestedRows {
    const Problem *problem;
    uint32_t first;
    const uint64_t *repeats; // may be NULL
} TestedRows;

// `figures` has its goal, its classes' names and costs, and its positive class if one was named.
// These return false when memory ran out.
bool measure_answers(GoalFigures *figures, const TestedRows *tested, const Predictions *predictions,
                     Pool *pool);
// After measure_answers.
bool measure_probabilities(GoalFigures *figures, const TestedRows *tested,
                           const Predictions *predictions, Pool *pool);

static inline double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}
