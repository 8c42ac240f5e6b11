// A result is shared more widely than its table, so it lists no label that it can do without.
#pragma once

#include "compiler/problem/problem.h"

// After learning: opens the inferred attributes that have many values, or that a system with goals
// does not read, and drops from them, and from the examples, the values that no rule names. Values
// are renumbered. The rules mean on the examples what they did.
bool withhold_unnamed_values(Problem *problem, Diagnostics *diagnostics);
