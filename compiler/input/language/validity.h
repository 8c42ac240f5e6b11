// What makes names, conditions and rules valid, whichever syntax they came in.
// Each function reports what is wrong and returns false or NO_INDEX.
#pragma once

#include "runtime/system.h"

// With "did you mean" when it is absent.
uint32_t require_attribute(const RuleSystem *system, const char *name, Location where,
                           Diagnostics *diagnostics);
// A value's name, or a number or date, as the attribute needs.
bool require_datum(const Attribute *attribute, const char *text, Datum *datum, Location where,
                   Diagnostics *diagnostics);
// The same for what a case gives, where any label is a value of an open attribute.
bool require_given(const Attribute *attribute, const char *text, Datum *datum, Location where,
                   Diagnostics *diagnostics);
bool require_operator(const Attribute *attribute, Operator op, Location where,
                      Diagnostics *diagnostics);

// Like system_add_attribute, for a name that may be taken or past the limit.
uint32_t add_checked_attribute(RuleSystem *system, const char *name, AttributeKind kind,
                               Location where, Diagnostics *diagnostics);
// Whether the attribute can take one more value of this name.
bool require_new_value(const Attribute *attribute, const char *name, Location where,
                       Diagnostics *diagnostics);
// These three come before the goal's rules. The first makes it a list, or else calibrated.
bool set_decision(RuleSystem *system, uint32_t goal, bool is_list, Location where,
                  Diagnostics *diagnostics);
bool set_odds_per_point(RuleSystem *system, uint32_t goal, const char *text, Location where,
                        Diagnostics *diagnostics);
bool set_leaf_cost(RuleSystem *system, uint32_t goal, uint32_t value, const char *text,
                   Location where, Diagnostics *diagnostics);
// Like system_add_rule, after checking its name, shape and figures. Errors are at `rule->where`.
bool add_checked_rule(RuleSystem *system, const Rule *rule, Diagnostics *diagnostics);

// Makes the attributes the system's goals, in place of any others, and marks the rules that
// reveal them.
bool set_goals(RuleSystem *system, const IndexList *goals, Location where,
               Diagnostics *diagnostics);
