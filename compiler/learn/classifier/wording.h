// A trained model as rules that an expert can read.
#pragma once

#include "compiler/learn/classifier/model.h"

typedef LIST(Rule) RuleList;

// All of these return false when memory ran out, and keep their results in `pool`.

// Grouped by conclusion, strongest first, and not yet counted.
bool model_to_rules(const Model *model, Pool *pool, RuleList *rules);
// Conditions that cover the same rows as the premise. `scratch` holds two bitsets of rows.
bool premise_to_conditions(const Dataset *data, const Premise *premise, uint64_t *scratch,
                           Pool *pool, ConditionList *conditions);
