// What "monotone" means for each kind of attribute: a ladder from the least that a case can say up
// to what an example says. A positive case stays positive when an attribute climbs.
//
//   flag       false, true
//   ordered    its values, from the first
//   number     unknown, then the intervals above its cuts, or else the positive examples' numbers
//   nominal    unknown, the value
//   hierarchy  unknown, then the groups from the widest, then the leaf
#pragma once

#include "compiler/learn/pac/task.h"

// A datum to put to the oracle, and the condition for standing at least that high.
typedef struct Rung {
    Datum datum;
    Condition condition;
} Rung;

typedef struct Ladders {
    PacTask *task;
    NumberList *numbers; // for each number with no cuts, those of the positive examples, ascending
    LIST(Rung) rungs;    // of the last ladder, without its floor
} Ladders;

// Their memory is the task's.
bool ladders_start(Ladders *ladders, PacTask *task);
Datum ladder_floor(const Attribute *attribute);
// Fills `rungs` up to the datum. False when memory ran out.
bool ladder_raise(Ladders *ladders, uint32_t attribute, Datum datum);
// Whether `low` stands no higher than `high`.
bool ladder_is_below(const Attribute *attribute, Datum low, Datum high);
