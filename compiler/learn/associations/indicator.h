// Evidence concludes one named value. An association that concludes anything wider, such as
// `age > 30` or a group, does so through an indicator: a boolean that is named after the condition,
// and that axioms make equivalent to it. So deciding an indicator narrows its attribute, which is
// what all premises read, and that settles each other indicator that it bears on.
#pragma once

#include "runtime/system.h"
#include "support/text.h"

// Whether the rule is the axiom that makes an indicator true. `name` is working space.
bool defines_indicator(const RuleSystem *system, const Rule *rule, Text *name);
// Gives the same conclusion on an indicator, which it finds or declares. A condition and its
// opposite share one, so that their evidence competes. False when memory ran out.
bool indicate(RuleSystem *system, const Condition *condition, Condition *conclusion, Text *name);
