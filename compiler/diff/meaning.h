// Conditions in a form that depends only on what they mean, and is shared by two systems.
// Attributes and values are known by name. An attribute's values are those of either system.
#pragma once

#include "compiler/diff/diff.h"

// All that a premise, or the conclusions, say of one attribute.
typedef struct Restriction {
    uint32_t attribute; // shared
    bool is_number;
    bool unknown, compares; // it has `is unknown`; it has any other condition
    // A number lies from `low` to `high`, both included, and is none of the items. Other attributes
    // have one of the items, or if `negated`, none of them: whichever list is shorter.
    bool negated;
    double low, high;
    NumberList items; // ascending
} Restriction;

typedef struct SharedAttribute {
    NameIndex leaf_index;
    uint32_t leaf_count;
    uint32_t own[SIDE_COUNT];     // its index in each system, or NO_INDEX
    uint32_t *leaves[SIDE_COUNT]; // the shared index of each of that system's leaves
} SharedAttribute;

typedef struct Meanings {
    const Diff *diff;
    Pool pool;
    LIST(SharedAttribute) attributes;
    uint32_t *shared[SIDE_COUNT];   // by each system's attribute
    LIST(Restriction) restrictions; // no two alike
    NameIndex restriction_index;
    // Working memory.
    ConditionList conditions;
    NumberList allowed, excluded, listed, key;
} Meanings;

// False when memory ran out. Free the pool either way.
bool meanings_open(Meanings *meanings, const Diff *diff);
// The restrictions that the conditions come to, in the order of their shared attributes.
IndexList meanings_of(Meanings *meanings, Side side, const Condition *conditions, uint32_t count);
// From 0 to 1 if the one could be an edit of the other, as a moved threshold is; else infinite.
double restriction_distance(const Meanings *meanings, uint32_t one, uint32_t other);
