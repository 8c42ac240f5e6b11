// The costs of missing each class, from --cost and --balance.
#pragma once

#include "compiler/problem/problem.h"

// For learning: sets Value.cost on the goals of `system`, which is numbered as the problem's is.
// With --balance the commonest class costs 1 and the others in inverse proportion to their
// weighted counts, which --cost then multiplies.
bool costs_choose(RuleSystem *system, const Problem *problem, Diagnostics *diagnostics);

// For rules that are already there: --cost replaces the costs that it names, of calibrated goals.
bool costs_override(Problem *problem, Diagnostics *diagnostics);
