// What the selector starts from, besides the labels and an empty model.
#pragma once

#include "compiler/learn/classifier/select.h"

// Sequential covering: gives a model of priors alone (nearly) pure rules for every class but one.
// False if they would cost more than `budget` plain conditions, or if memory ran out. Clears
// `exact` if a rule has an exception.
bool cover_classes(Workshop *shop, Model *model, uint32_t default_class, double budget,
                   bool *exact);

// An ensemble of boosted trees, too large to read, whose probabilities hold much less of the
// labels' noise.
typedef struct Teacher {
    float *targets; // for each logit and row
    double loss;    // on held-out rows; comparable with model_expected_loss
} Teacher;

// False when memory ran out.
bool teacher_fit(Teacher *teacher, Pool *pool, const Dataset *data);
