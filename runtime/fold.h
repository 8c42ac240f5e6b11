// Folding values into "any other", so that a system does not spell out its examples' labels.
#pragma once

#include "runtime/examples.h"

// Whether a result should list only those of the attribute's labels that its rules name.
bool attribute_has_private_labels(const RuleSystem *system, uint32_t index);
// `kept` has an entry for each attribute: NULL to leave it alone, or else a flag for each leaf.
// Such an attribute is nominal, rules conclude only single values of it, and its kept leaves
// include all that rules name. It becomes open, and lists just those. The examples follow. False
// when memory ran out.
bool fold_values(RuleSystem *system, Examples *examples, const bool *const *kept);
