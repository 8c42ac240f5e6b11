// The goal as people type it: "a", "a,b" or "a=value", in any case and normal form.
#pragma once

#include "compiler/problem/problem.h"

// Sets the goals and `goal_value` from --goal. An error is shown at `where`.
bool problem_apply_goal(Problem *problem, Location where, Diagnostics *diagnostics);
