// How long a definition may be and still replace a trained model: past that, it is memorisation.
#pragma once

#include "compiler/learn/classifier/seeded.h"

// How far a search for a definition may go.
typedef struct Effort {
    double budget;           // the most that the definition may cost; 0 if there is no point
    uint32_t least_progress; // a rule must cover one in this many of the rows that are left
    uint32_t least_rows;     // that need each rule; a rule for fewer is a patch over noise
    bool no_sets;
    bool whole_first; // one rule for the whole class is tried first
    bool is_seeded;   // rules come from the exhaustive search, and not from growth
    SeededSearch seeded;
} Effort;

// For a look before any training.
Effort evident_effort(const Model *model);
// For rules found by growth.
Effort growth_effort(const Model *model);
// For the exhaustive search, which is worth a try however badly the model did.
Effort seeded_effort(const Model *model);
