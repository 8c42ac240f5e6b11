// What one condition means on one datum.
#pragma once

#include "runtime/system.h"

// False for an operator that is no comparison.
bool comparison_holds(Operator op, double left, double right);
// Whether the set of `in` or `not in` has the leaf, or a group that holds it.
bool condition_lists_leaf(const Attribute *attribute, const Condition *condition, uint32_t leaf);
// A group of a hierarchy satisfies a condition when all its leaves do.
bool condition_holds(const RuleSystem *system, const Condition *condition, Datum datum);
// True when the datum is known and no leaf that it stands for satisfies the condition.
bool condition_is_refuted(const RuleSystem *system, const Condition *condition, Datum datum);
// True for `= leaf` and `= number`: as a conclusion it gives a value, where others only narrow.
bool condition_is_definite(const RuleSystem *system, const Condition *condition);
bool rule_premise_holds(const RuleSystem *system, const Rule *rule, const Datum *given);
