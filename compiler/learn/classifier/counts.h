// Conditions in a form that tests many examples at once.
#pragma once

#include "runtime/examples.h"
#include "support/kernel.h"

// A power of two: the values below it, and "unknown" in its last place, fit in Filter.mask.
enum { MASK_VALUES = 32 };

typedef struct Filter {
    const Column *column;
    double low, high;     // numbers: the closed range that passes
    bool unknown;         // numbers: only NaN passes
    const bool *accepted; // named values: at value + 1, so that "unknown" comes first
    bool masked;          // there are fewer than MASK_VALUES values
    uint32_t mask;
} Filter;

// Keeps those of `rows` that pass. Bit 0 is the example `first`; `end` is the number of examples.
KERNEL_DECLARE(void, apply_filter,
               (const Filter *filter, uint32_t first, uint32_t end, uint64_t *rows, size_t words));
