// What the engine knows of one attribute in one case; engine.h gives the meaning.
#pragma once

#include "runtime/plan.h"

#include <string.h>

// The bitsets are filled only when needed, so starting a case costs nothing for each cell.
typedef struct Knowledge {
    uint32_t value; // the cell of the first value, or NO_INDEX
    bool several;   // there are more values, and `values` has them all
    bool narrowed;  // `remaining` is in force
    bool given;
    uint32_t words;
    uint64_t *values, *remaining;
} Knowledge;

static inline bool knowledge_holds(const Knowledge *known, const Test *test) {
    if (test->condition->op == OP_UNKNOWN)
        return !known->given;
    if (known->several ? bits_meet_cells(known->values, test->cells)
                       : cells_have(test->cells, known->value))
        return true;
    return known->narrowed && bits_within_cells(known->remaining, test->cells, known->words);
}

// Whether it has one value, and no conflict. A comparison then holds just if that value meets it.
static inline bool knowledge_is_one_value(const Knowledge *known) {
    return known->value != NO_INDEX && !known->several &&
           (!known->narrowed || bits_has(known->remaining, known->value));
}

// This and the next two are true if something was learned.
static inline bool knowledge_add_value(Knowledge *known, uint32_t cell) {
    if (known->value == cell || (known->several && bits_has(known->values, cell)))
        return false;
    if (known->value == NO_INDEX) {
        known->value = cell;
        return true;
    }
    if (!known->several) {
        known->several = true;
        memset(known->values, 0, known->words * sizeof *known->values);
        bits_add(known->values, known->value);
    }
    bits_add(known->values, cell);
    return true;
}

static inline bool knowledge_narrow(Knowledge *known, Cells cells) {
    if (known->narrowed && bits_within_cells(known->remaining, cells, known->words))
        return false;
    if (!known->narrowed)
        memset(known->remaining, 0xFF, known->words * sizeof *known->remaining);
    known->narrowed = true;
    bits_and_cells(known->remaining, cells, known->words);
    return true;
}

static inline bool knowledge_conclude(Knowledge *known, const Test *test) {
    return test->definite ? knowledge_add_value(known, test->cells.first)
                          : knowledge_narrow(known, test->cells);
}

static inline void knowledge_forget(Knowledge *known) {
    known->value = NO_INDEX;
    known->several = known->narrowed = false;
}

static inline bool knowledge_in_conflict(const Knowledge *known) {
    if (known->several || !known->narrowed)
        return known->several;
    return known->value == NO_INDEX ? bits_next(known->remaining, known->words, 0) == NO_INDEX
                                    : !bits_has(known->remaining, known->value);
}
