// For one attribute, the mask of the rules whose conditions on it hold. It suits systems in which
// many rules concern each case; agenda.h serves the others.
#pragma once

#include "runtime/knowledge.h"

// A condition of a premise.
typedef struct Reading {
    const Test *test;
    uint32_t rule;
} Reading;

// The mask for a value in one cell: a stored one, with the bits of some rules flipped.
typedef struct CellMask {
    const uint64_t *stored;
    uint32_t first_flip, end_flip;
} CellMask;

typedef struct Masks {
    LIST(Reading) readings;
    size_t words;
    CellMask *of_cell;
    uint32_t *flips;       // the rules that start or stop holding, cell by cell
    bool given;            // whether `of_cell` is for a value that the case gives
    bool reads_unknown;    // if not, that makes no difference
    const uint64_t *blank; // for when nothing is known
    uint64_t *room;
} Masks;

// One for each attribute; those that no rule reads are empty. A lack of memory shows in the pool.
Masks *masks_build(const Plan *plan, size_t words, Pool *pool);
// It works the mask out in `room`.
const uint64_t *masks_compute(const Masks *masks, const Knowledge *known);

// Valid until the next call for the attribute.
static inline const uint64_t *masks_find(const Masks *masks, const Knowledge *known) {
    if (known->value == NO_INDEX)
        return known->narrowed ? masks_compute(masks, known) : masks->blank;
    const CellMask *mask = &masks->of_cell[known->value];
    const bool is_stored = mask->first_flip == mask->end_flip && knowledge_is_one_value(known) &&
                           (known->given == masks->given || !masks->reads_unknown);
    return is_stored ? mask->stored : masks_compute(masks, known);
}
