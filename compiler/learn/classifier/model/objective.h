// What a fit lowers, and at what prices: the log loss against the targets, plus a penalty on each
// weight, plus a price for each condition.
#pragma once

#include "compiler/learn/classifier/data/dataset.h"

typedef struct Objective {
    const float *targets; // for each logit and row: its label, or a teacher's probability
    // The price of a plain condition is `price` + `noise_price` * noise, where the noise is the
    // share of the loss that the model leaves. The same goes for the ridge.
    double price, noise_price, ridge, noise_ridge;
    bool definition; // its rules are a cover
    bool lone_prior; // only the commonest class has one, to save rules
} Objective;

// Whether the table is small enough to get a teacher.
bool is_taught(const Dataset *data);

Objective objective_on_labels(const Dataset *data);
// At a price that chance cannot pay.
Objective strict_objective(const Dataset *data);
Objective objective_of_definition(const Dataset *data);
Objective objective_of_student(const Dataset *data, const float *targets);
// `targets` are a teacher's, or NULL.
Objective objective_of_list(const Dataset *data, const float *targets);

// The price, given the loss and the cost of the rules so far, and the loss with none.
double price_at(const Objective *objective, const Dataset *data, double loss, double cost,
                double null);
