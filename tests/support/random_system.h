// Seeded random rule systems and cases, for differential tests.
#pragma once

#include "runtime/system.h"
#include "support/random.h"

typedef enum RandomFeature {
    RANDOM_HOSTILE_NAMES = 1 << 0, // keywords, quotes, UTF-8, numerals, names that mangle alike
    RANDOM_RICH_KINDS = 1 << 1,    // ordered attributes, hierarchies, numbers and dates
    RANDOM_PARTIAL = 1 << 2,       // conclusions other than `= leaf`
    RANDOM_CYCLES = 1 << 3,        // otherwise rules go from earlier attributes to later ones
    RANDOM_EVIDENCE = 1 << 4,
    RANDOM_EXACT = 1 << 5, // axioms and exact rules; the default if there is no evidence either
    RANDOM_NEVER = 1 << 6,
    RANDOM_GOALS = 1 << 7,     // a goal or a structure
    RANDOM_ALL = (1 << 8) - 1, // of those above
    RANDOM_NOT_IN = 1 << 8,
    RANDOM_CALIBRATED = 1 << 9, // this and the next three apply to RANDOM_EVIDENCE
    RANDOM_COSTS = 1 << 10,     // on the goals that have probabilities
    RANDOM_POINTS = 1 << 11,
    RANDOM_LISTS = 1 << 12,
    RANDOM_OPEN = 1 << 13,
    RANDOM_QUESTIONS = 1 << 14,
    RANDOM_EVERYTHING = (1 << 15) - 1, // of those above
    RANDOM_DERIVED = 1 << 15,
    RANDOM_INDICATORS = 1 << 16, // booleans that axioms tie to `x > p`, as associations have
} RandomFeature;

// These fill a zeroed system. `features` holds RandomFeature bits; any mix is valid.
void random_system(Random *random, unsigned features, RuleSystem *system);
void random_attributes(Random *random, unsigned features, uint32_t count, RuleSystem *system);

Condition random_condition(Random *random, RuleSystem *system, uint32_t attribute);
// A datum for each attribute, goals included: some unknown, numbers on and beside thresholds.
void random_case(Random *random, const RuleSystem *system, Datum *data);
