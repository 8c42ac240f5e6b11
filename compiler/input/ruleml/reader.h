// RuleML as input.
#pragma once

#include "compiler/problem/problem.h"

// Fills the problem's system from a whole document; facts about cases become its examples.
bool ruleml_read(Problem *problem, const char *path, const char *bytes, size_t length,
                 Diagnostics *diagnostics);
