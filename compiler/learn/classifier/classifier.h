// The classifier: evidence rules for each goal.
#pragma once

#include "compiler/problem/problem.h"
#include "support/watch.h"

bool learn_classifier(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics);

// For --derive, before learning: declares the differences, ratios and products that pay for
// themselves. These two return false when memory ran out.
bool derive_attributes(Problem *problem, Watch *watch);
// After learning: removes those, from `first` on, that no rule came to use.
bool drop_unused_derived(Problem *problem, uint32_t first);
