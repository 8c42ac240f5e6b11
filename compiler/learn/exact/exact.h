// The exact learner: every regularity that no example contradicts.
#pragma once

#include "compiler/problem/problem.h"

bool learn_exact(Problem *problem, Diagnostics *diagnostics);
