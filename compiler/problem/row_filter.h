// A condition in a form that tests many examples at once.
#pragma once

#include "runtime/examples.h"
#include "support/kernel.h"

typedef struct RowFilter {
    const Column *column;
    // A number passes if it lies in this closed range and is not `hole`; or, if `inverted`, if it
    // does not. NaN lies in no range.
    double low, high, hole; // the hole is NaN if there is none
    bool inverted;
    // A named value passes if it is in this bitset, where an unknown stands at `unknown`: after the
    // values, and no earlier than the end of the first word.
    const uint64_t *accepted;
    uint32_t unknown;
} RowFilter;

enum { LAST_BIT = 63 };

// Keeps those of `rows` that pass. Bit 0 is the example `first`; `end` is one past the last.
KERNEL_DECLARE(void, filter_rows,
               (const RowFilter *filter, uint32_t first, uint32_t end, uint64_t *rows));
