// What the selector starts from, besides the labels and an empty model.
#pragma once

#include "compiler/learn/classifier/select.h"

// A cover is worth finishing while it keeps within either of these, which it uses up.
typedef struct CoverBudget {
    double cost, optimism;
    bool exact; // cleared once a rule has an exception, or a row is left uncovered
} CoverBudget;

// Sequential covering: gives a model of priors alone (nearly) pure rules for every class but one.
// False if they pass the budget, or if memory ran out.
bool cover_classes(Workshop *shop, Model *model, uint32_t default_class, CoverBudget *budget);

// An ensemble of boosted trees, too large to read, whose probabilities hold much less of the
// labels' noise.
typedef struct Teacher {
    float *targets; // for each logit and row
    double loss;    // on held-out rows; comparable with model_expected_loss
} Teacher;

// False when memory ran out.
bool teacher_fit(Teacher *teacher, Pool *pool, const Dataset *data);
