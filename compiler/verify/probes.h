// Cases made to catch a target out, for `verify` with none given.
#pragma once

#include "runtime/examples.h"
#include "support/number_type.h"

// Appends, for each rule, a case that meets its premise, and that case with each of its conditions
// on and beside its threshold, unknown and undeclared; then each attribute unknown in turn, pairs
// of rules that tie or conflict, and random cases. A large system has its rules sampled. The same
// seed gives the same cases. False when memory ran out.
bool probes_make(const RuleSystem *system, NumberType type, uint32_t seed, Examples *cases);
