// How much a condition must earn depends on the noise, which offers chance patterns to fit. But a
// concept that is only hard looks like noise at first, so training opens liberally, and takes the
// errors that remain then as the measure of the noise.
#pragma once

#include "compiler/learn/classifier/model.h"

typedef struct Caution {
    bool measured;
    double noise; // the model's errors over those of guessing, 0 to 1
} Caution;

// The noise never falls: a model that gets better later may only be fitting it.
void caution_measure(Caution *caution, const Model *model);
// Sets the model's price and ridge.
void caution_apply(const Caution *caution, Model *model);
