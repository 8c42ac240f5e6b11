// The classifier: evidence rules, or a list, for each goal. Each folder builds on those before it.
//
//   kernels/   the passes over rows, in vectors
//   data/      a goal's examples as rows and features; premises on those; every tuned constant
//   propose/   searches that suggest a premise
//   model/     the softmax model of rules, and the solver of its weights
//   train/     which proposals to take, from which start; read train.c first
//   list/      decision lists
//   wording/   from a model or a list to rules
#pragma once

#include "compiler/problem/problem.h"
#include "support/watch.h"

bool learn_classifier(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics);

// For --derive, before learning: declares the differences, ratios and products that pay for
// themselves. These two return false when memory ran out.
bool derive_attributes(Problem *problem, Watch *watch);
// After learning: removes those, from `first` on, that no rule came to use.
bool drop_unused_derived(Problem *problem, uint32_t first);
