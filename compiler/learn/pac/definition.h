// Learned terms as rules. With a goal they define it: an exact rule for each term, and one rule
// with no premise for the remaining cases, which as mere evidence yields to the others.
#pragma once

#include "compiler/learn/pac/task.h"

// Adds the rule that a case which meets the conditions is accepted, or rejected.
bool definition_add(PacTask *task, const Condition *conditions, uint32_t count, bool accepts);
// Adds the rule for the remaining cases, counts what each rule covers, and reports the negative
// examples that are accepted. `refuted` tells whether one of those is fully known.
bool definition_finish(PacTask *task, bool accepts_the_rest, const char *target, bool *refuted);
