// A trained model as rules that an expert can read.
#pragma once

#include "compiler/learn/classifier/list/list.h"
#include "compiler/learn/classifier/model/model.h"

// All return false when memory ran out, and keep their results in `pool`.

// Grouped by conclusion, strongest first, and not yet counted.
bool model_to_rules(const Model *model, uint32_t max_rules, Pool *pool, RuleList *rules);
// In order, and not yet counted.
bool list_to_rules(DecisionList *list, Pool *pool, RuleList *rules);
// Conditions that cover the same rows among `scope` as the premise. `scratch` is a bitset.
bool premise_to_conditions(CoverCache *cache, const Premise *premise, const uint64_t *scope,
                           uint64_t *scratch, Pool *pool, ConditionList *conditions);
