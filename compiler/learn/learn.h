// Learning: from a problem to a rule system.
#pragma once

#include "compiler/problem/problem.h"

// A learner only reads the problem. `result` starts as a copy of the problem's system, with the
// same numbering, and gains rules, settings, claims and notes. A classifier finds
// the costs set in `result` already. The summary goes to the diagnostics.
typedef bool LearnFunction(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics);

// Resolves the method, completes the examples by the axioms, and runs the learner. Its result then
// takes the place of the problem's system.
bool learn(Problem *problem, Diagnostics *diagnostics);
