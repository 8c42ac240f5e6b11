// Evidence concludes one named value. An association that concludes anything wider, such as
// `age > 30` or a group, does so through an indicator: a boolean that is named after the condition,
// and that two axioms tie to it. No learned rule reads one, so it is decided after its attribute.
#pragma once

#include "runtime/system.h"
#include "support/text.h"

// Whether the rule is the axiom that makes an indicator true. `name` is working space.
bool defines_indicator(const RuleSystem *system, const Rule *rule, Text *name);
// Finds or declares the indicator of a condition. NO_INDEX when memory ran out.
uint32_t indicator_of(RuleSystem *system, const Condition *condition, Text *name);
