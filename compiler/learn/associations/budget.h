// Settling the limits that the user left open.
#pragma once

#include "compiler/learn/associations/judge.h"

// Unless a limit is given, premises are kept shorter than this only if the search is too large.
enum { USUAL_PREMISE = 3 };

// Mines the tree within the limits that it chooses. False after reporting an error.
bool mine_within_budget(ItemsetTree *tree, const Transactions *transactions, SearchLimits *limits,
                        Diagnostics *diagnostics);
