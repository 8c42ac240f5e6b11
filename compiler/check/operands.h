// A box lets a derived attribute vary freely, so a proof about it covers every real case, but one
// of its cases may be none. These two reconcile it with the formulas; neither always succeeds.
#pragma once

#include "compiler/check/box.h"
#include "support/random.h"

// The least and the greatest that a known value can be; empty if low > high.
typedef struct ValueRange {
    double low, high;
} ValueRange;

// True only if no real case lies in the box. `intervals` has room for each attribute.
bool formulas_rule_out(Box *box, ValueRange *intervals);
// Derives the case, and is true if it then lies in the box. If not, it moves some operand.
bool operands_fit(Box *box, Datum *data, Random *random, bool roughly);
