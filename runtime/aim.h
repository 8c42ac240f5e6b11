// Steering a derived attribute towards a value, for those who make up cases.
#pragma once

#include "runtime/system.h"
#include "support/random.h"

// Gives the unknown operands a value, and changes one, chosen at random, by solving the formula for
// it. That may well miss, so the caller derives the case anew and looks.
void aim_derived(const RuleSystem *system, uint32_t attribute, Datum wanted, Datum *data,
                 Random *random);
