// Valiant's learners.
#pragma once

#include "compiler/problem/problem.h"

bool learn_kcnf(Problem *problem, Diagnostics *diagnostics);
bool learn_dnf(Problem *problem, Diagnostics *diagnostics);
