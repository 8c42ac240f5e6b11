// An association is a rule of plain evidence that states its lift; its certainty is its confidence.
// It is counted on the examples that give the attribute that it concludes on.
#pragma once

#include "runtime/system.h"

#include <math.h>

// A column with a single value is a mark, which a row has or lacks: there a blank counts too.
static inline bool attribute_is_mark(const Attribute *attribute) {
    return attribute->kind == ATTRIBUTE_NOMINAL && attribute->leaf_count == 1;
}

// The rule's confidence over that of the empty premise, to two decimals; 0 if it is never right.
static inline double stated_lift(uint32_t correct, uint32_t covers, uint32_t all_correct,
                                 uint32_t all) {
    return correct ? rint(100.0 * correct * all / ((double)covers * all_correct)) / 100 : 0;
}
