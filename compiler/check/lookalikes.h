// Examples that the description language cannot tell apart, though their goals differ.
#pragma once

#include "compiler/problem/problem.h"

typedef struct Lookalikes {
    const RuleSystem *system;
    const Examples *examples;
    IndexList inputs; // the attributes that describe an example
    bool by_cuts;     // numbers between the same cuts are alike
    uint32_t *twin;   // for each example, one described alike with another goal value, or NO_INDEX
    uint32_t twin_count;
} Lookalikes;

// One pass over the examples. False when memory ran out.
bool lookalikes_find(Lookalikes *found, const Problem *problem, const IndexList *goals, Pool *pool);
// For each example, the first that has all the same inputs, as far as a hash of 64 bits can tell.
// NULL when memory ran out.
const uint32_t *lookalikes_group(const Problem *problem, Pool *pool);
// Whether both examples give the goal, and they disagree.
bool lookalikes_differ(const Lookalikes *found, uint32_t row, uint32_t other, uint32_t goal);
// Of two twins, the first number that differs, though no cut parts them; or NO_INDEX.
uint32_t lookalikes_uncut(const Lookalikes *found, uint32_t row, uint32_t other);
// An example that disagrees on the goal and has every value that this one has, or NO_INDEX.
uint32_t lookalikes_fuller(const Lookalikes *found, uint32_t row, uint32_t goal);
