// A plan's rules as implications between facts. A fact is the first of the plan's tests that hold
// on the same cells, so `x`, `x = true` and `x != false` are one fact.
#pragma once

#include "runtime/plan.h"

typedef struct Fact {
    Cells cells;
    uint32_t attribute;
    bool is_unknown;
} Fact;

typedef struct AttributeFacts {
    uint32_t *of_cell; // the fact that holds on that cell alone, or NO_INDEX
    uint32_t unknown;  // `is unknown`, or NO_INDEX
} AttributeFacts;

typedef struct Implication {
    const uint32_t *premise, *conclusions; // facts, parallel to the rule's conditions
    uint32_t premise_count, conclusion_count;
    uint32_t first_effect; // a rule has an effect for each conclusion, and a `never` has one
} Implication;

typedef struct Logic {
    const Plan *plan;
    const RuleSystem *system;
    Fact *facts; // indexed like the plan's tests; the bands follow
    uint32_t *fact_of_test;
    AttributeFacts *attributes;
    Implication *rules;
    // For each rule, its premise with the two sides of each narrow band as one fact. Of thousands
    // of bands on a number, a value lies in few, but on the right side of half their ends.
    IndexList *banded;
    uint32_t fact_count, effect_count;
} Logic;

// False when memory ran out.
bool logic_build(Logic *logic, const Plan *plan, Pool *pool);
// Whether two facts are on one attribute and share no cell.
bool facts_clash(const Logic *logic, uint32_t a, uint32_t b);

static inline uint32_t effect_count(const Implication *rule) {
    return rule->conclusion_count ? rule->conclusion_count : 1;
}
