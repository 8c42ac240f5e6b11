// The search behind completeness: every premise that the examples give a conclusion of its own.
//
// If a premise covers the same examples without one of its descriptors, the shorter one stands for
// it and for all its extensions, as more facts only derive more. The same goes for a conclusion
// that a shorter premise has too. Either way the shorter premise must be more than modifiers.
#pragma once

#include "support/kernel.h"
#include "support/pool.h"

enum { MAX_PREMISE_DEPTH = 64 };

// The examples in terms of descriptors, of which the modifiers come last.
typedef struct DescriptorTable {
    uint32_t example_count, descriptor_count, first_modifier;
    uint32_t example_words, descriptor_words;
    uint64_t *covers;         // for each descriptor, the examples that have it
    uint64_t *rows;           // for each example, its descriptors
    uint64_t *conclusions;    // the descriptors that a rule may conclude
    const uint64_t **allowed; // for each descriptor, those that it may help to conclude
    uint32_t *least_cover;    // for each descriptor, the examples needed to conclude it
    uint32_t min_support;
} DescriptorTable;

typedef struct Regularity {
    const uint32_t *premise;
    uint32_t premise_count, support;
    const uint64_t *conclusions;
} Regularity;

typedef struct PremiseSearch {
    const DescriptorTable *incidence;
    uint32_t shortest, longest; // the premises to report; `longest` is at most MAX_PREMISE_DEPTH
    // Returns the work that it did, or UINT64_MAX to stop the search.
    uint64_t (*visit)(void *context, const Regularity *regularity);
    void *context;
    uint64_t work_left; // 0 after the search if it was stopped
    bool more;          // set if a premise longer than `longest` might have a conclusion
} PremiseSearch;

// False when memory ran out.
KERNEL_DECLARE(bool, search_premises, (PremiseSearch * search));
