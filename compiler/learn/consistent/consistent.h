// --consistent: exact rules for each goal, no two of which can conflict.
#pragma once

#include "compiler/problem/problem.h"

bool learn_consistent(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics);
