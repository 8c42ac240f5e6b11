// The rules that the itemsets give, of which only the productive are kept: those that beat each of
// their simpler forms by more than chance (G. Webb, "Discovering Significant Patterns", 2007).
#pragma once

#include "compiler/learn/associations/judge.h"

// Lists them, the strongest first. False when memory ran out.
bool find_productive(const Items *items, const ItemsetTree *tree, uint32_t min_support,
                     AssociationList *rules, Pool *pool, Diagnostics *diagnostics);
