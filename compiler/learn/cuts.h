// Thresholds for the numbers that were declared without any.
#pragma once

#include "compiler/problem/problem.h"

// They go into the declarations, so that the file states what the search used.
// False when memory ran out.
bool choose_cuts(Problem *problem, Diagnostics *diagnostics);
