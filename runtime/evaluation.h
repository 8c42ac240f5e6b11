// How well rules predict examples: made by compiler/eval, shown by `eval` and the report.
//
// What is counted in a double is a sum of the rows' weights. A figure is NaN where there is nothing
// to divide by, or where it needs probabilities and there are none. No answer is a wrong answer.
#pragma once

#include "runtime/system.h"

typedef struct ClassFigures {
    const char *name;
    double examples, predicted, correct, unanswered;
    double precision, recall, f1;
    double auc;  // against all other classes
    double cost; // of missing it
} ClassFigures;

// The examples that were given a probability from `low` up to `high`.
typedef struct CalibrationBin {
    double low, high;
    double examples;
    double predicted, observed; // their mean probability, and the share in which it came true
} CalibrationBin;

// What comes of flagging the examples whose positive class has at least this probability.
typedef struct OperatingPoint {
    double threshold;
    double flagged; // as a share of all examples
    double precision, recall, lift;
    double false_positive_rate;
} OperatingPoint;

typedef LIST(OperatingPoint) OperatingPoints;

typedef struct GoalFigures {
    uint32_t goal;
    uint32_t rows, unlabelled; // tested, and left out for having no value
    double examples, correct, unanswered;
    double accuracy, balanced_accuracy;
    LIST(ClassFigures) classes;
    double *confusion; // see confusion_row

    uint32_t repeats; // tested rows with the same inputs as one that was learned from
    // Of the other rows; but if most rows are repeats, by cross-validating one row of each kind.
    double accuracy_without_repeats;

    // The baselines ignore the inputs: they answer the commonest class, or the cheapest, and give
    // each class its share as its probability.
    uint32_t commonest;
    double baseline_accuracy, baseline_cost, baseline_log_loss, baseline_brier;
    double expected_cost; // of an example; NaN when all costs are 1

    bool has_probabilities; // else all that follows is NaN or empty
    double auc, log_loss, brier;
    uint32_t positive; // the class of --positive, or the rarer of two; else NO_INDEX
    // Of the positive class; with none, of each example's likeliest class. No bin is empty.
    LIST(CalibrationBin) calibration;
    OperatingPoints thresholds; // at round probabilities, descending
    OperatingPoints roc;        // a few hundred at most; it starts after (0, 0) and ends at (1, 1)
} GoalFigures;

typedef enum TestMethod {
    TESTED_BY_FOLDS, // rules were learned for each fold, and the answers pooled
    TESTED_ON_TABLE, // rules were learned from one table, and tested on another
    TESTED_AS_GIVEN, // nothing was learned, and nothing is known of where the rules came from
} TestMethod;

typedef struct Evaluation {
    Pool pool;
    TestMethod method;
    uint32_t folds, seed; // `folds` is 0 unless TESTED_BY_FOLDS
    bool weighted;
    // Of a model, on average, without axioms. In `size`, a set counts once for each of its values.
    double rules, conditions, size;
    LIST(GoalFigures) goals;
} Evaluation;

// For an actual class: a column for each answer, and a last one for no answer.
static inline double *confusion_row(const GoalFigures *figures, uint32_t actual) {
    return figures->confusion + (size_t)actual * (figures->classes.count + 1);
}
