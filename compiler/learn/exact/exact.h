// The exact learner: every regularity that no example contradicts.
#pragma once

#include "compiler/problem/problem.h"

bool learn_exact(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics);
