// Valiant's learners.
#pragma once

#include "compiler/problem/problem.h"

bool learn_kcnf(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics);
bool learn_dnf(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics);
