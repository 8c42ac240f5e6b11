// A set of cases, as the choices that are left for what a case gives each attribute. A choice is a
// cell, or after those a group of a hierarchy, or last of all to give nothing.
#pragma once

#include "compiler/check/logic.h"

// Of all the cases in a box.
typedef enum Truth { TRUTH_NO, TRUTH_MAYBE, TRUTH_YES } Truth;

// Parts a box by whether the given value meets a fact, or without one, is a certain choice.
typedef struct Split {
    uint32_t attribute; // NO_INDEX when there is no split
    uint32_t fact, choice;
    bool side; // to try first
} Split;

#define NO_SPLIT ((Split){.attribute = NO_INDEX})

typedef struct Choices {
    uint64_t *bits;
    uint32_t words, unknown;
    Cells left; // the same bits
} Choices;

typedef struct Box {
    const Logic *logic;
    Pool *pool; // running out of it makes the answers meaningless, but safe
    Choices *choices;
    Cells *meeting;       // for each fact, the choices that meet it
    LIST(uint64_t) trail; // for each change: the former bits, then the attribute
    uint64_t version;     // rises with each change
    uint64_t work;
} Box;

// Starts with every case that gives no goal. False when memory ran out.
bool box_open(Box *box, const Logic *logic, Pool *pool);
// Whether the value given, before any rule fires, meets the fact.
Truth box_truth(Box *box, uint32_t fact);
// Whether every case gives a value, and it lies outside the cells.
bool box_excludes(Box *box, uint32_t attribute, Cells cells);
// Whether some case does.
bool box_may_exclude(Box *box, uint32_t attribute, Cells cells);
bool box_may_give(const Box *box, uint32_t attribute);
// Parts one choice from the others; NO_SPLIT if there are none.
Split box_split_choices(const Box *box, uint32_t attribute);

// Keeps one side, which must have a case.
void box_keep(Box *box, Split split, bool side);
// Keeps the cases whose given value meets the fact, unless there is none, and then is false.
bool box_give(Box *box, uint32_t fact);
// Leaves just this choice, whether or not the box had it.
void box_fix(Box *box, uint32_t attribute, uint32_t choice);
// Leaves every cell that a case can lie in, and nothing else.
void box_allow_cells(Box *box, uint32_t attribute);
// Takes back all changes since the trail had this length.
void box_undo(Box *box, uint32_t mark);

// One case of the box, which gives as little as it can.
void box_case(Box *box, Datum *data);
Datum box_datum(const Box *box, uint32_t attribute, uint32_t choice);

static inline bool split_exists(Split split) {
    return split.attribute != NO_INDEX;
}

static inline Truth truth_and(Truth a, Truth b) {
    return a < b ? a : b;
}
