// An attribute's cells, gathered into the classes that no condition tells apart.
#pragma once

#include "runtime/plan.h"

typedef struct CellClass {
    IndexList cells; // ascending
    Datum datum;     // one within them; a whole number where there is one
} CellClass;

typedef struct Partition {
    LIST(CellClass) classes; // in the order of their first cells
    uint32_t *class_of_cell; // NO_INDEX for a gap that holds no number, or no day
} Partition;

// With `as_intervals`, the cells of each class of a number are neighbours. It tries each test on
// each cell. False when memory ran out.
bool partition_build(Partition *partition, const Plan *plan, uint32_t attribute, bool as_intervals,
                     Pool *pool);
