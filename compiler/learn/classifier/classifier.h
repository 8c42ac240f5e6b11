// The classifier: evidence rules for each goal.
#pragma once

#include "compiler/problem/problem.h"

bool learn_classifier(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics);
