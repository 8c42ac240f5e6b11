// What --positive, --increasing and --decreasing mean for a system.
#pragma once

#include "compiler/problem/options.h"
#include "runtime/system.h"

typedef struct Monotone {
    uint32_t goal;     // NO_INDEX when none of the three options is given
    uint32_t positive; // a leaf of the goal, which has two unless every direction is 0
    // For each attribute: +1 if the positive leaf may not get less likely as the number, or the
    // index of the leaf, rises; -1 if it may not get more likely; else 0. The attribute is a
    // number, a date, ordered, or a flag, which may be a nominal one such as {yes, no}.
    int8_t *directions;
} Monotone;

// Each option is taken from `options`, which may be NULL, or else from the system's settings.
bool monotone_resolve(Monotone *monotone, const RuleSystem *system, const Options *options,
                      Pool *pool, Diagnostics *diagnostics);
