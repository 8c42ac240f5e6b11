// Sequential covering.
#pragma once

#include "compiler/learn/classifier/train/select.h"

// A cover is worth finishing while it keeps within either of these, which it uses up.
typedef struct CoverBudget {
    double cost, optimism;
    bool exact; // cleared once a rule has an exception, or a row is left uncovered
} CoverBudget;

// Gives a model of priors alone (nearly) pure rules for every class but one.
// False if they pass the budget, or if memory ran out.
bool cover_classes(Workspace *work, Model *model, uint32_t default_class, CoverBudget *budget);
