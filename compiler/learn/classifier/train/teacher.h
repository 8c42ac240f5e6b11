// An ensemble of boosted trees, too large to read, whose probabilities hold much less of the
// labels' noise.
#pragma once

#include "compiler/learn/classifier/model/model.h"

typedef struct Teacher {
    float *targets; // for each logit and row
    double loss;    // on held-out rows; comparable with expected_loss
} Teacher;

// Its memory is the dataset's. False when memory ran out.
bool teacher_fit(Teacher *teacher, Dataset *data);
