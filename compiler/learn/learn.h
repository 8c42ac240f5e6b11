// Learning: each method adds rules, settings, claims and notes to the problem's system, after the
// axioms and rules that it already has, and sends its summary to the diagnostics.
#pragma once

#include "compiler/problem/problem.h"

// Completes the examples by the axioms, resolves the method, and runs it.
bool learn(Problem *problem, Diagnostics *diagnostics);
