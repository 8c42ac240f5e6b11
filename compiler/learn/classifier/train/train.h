// From a dataset to its model.
#pragma once

#include "compiler/learn/classifier/model/model.h"

// These return false when memory ran out; call model_free either way.
// `max_rules` counts the priors too.
bool train_model(Model *model, Dataset *data, uint32_t max_rules);
// With no cover and no teacher. `loss` is that to expect on as many new rows.
bool train_on_labels(Model *model, Dataset *data, double *loss);
// Just the search, which says what a list should be fitted to: if that is a teacher, the model has
// its targets and no rule.
bool train_guide(Model *model, Dataset *data);
