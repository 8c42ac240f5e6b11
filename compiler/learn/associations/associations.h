// Associations: rules with exceptions, each better than its simpler forms by more than chance.
#pragma once

#include "compiler/problem/problem.h"

bool learn_associations(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics);
