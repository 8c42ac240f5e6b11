// The guarantee in words: each sentence goes to the summary and, as a note, into the file.
#pragma once

#include "compiler/learn/pac/bounds.h"
#include "compiler/learn/pac/task.h"

typedef struct Guarantee {
    Complexity complexity;
    uint64_t examples;    // the positive ones that were learned from
    const char *target;   // what the target is assumed to be, such as "a 2-CNF"
    bool refuted;         // a negative example shows that it is not
    uint64_t size;        // Valiant's S: the candidate clauses, or the terms found
    uint32_t literals, k; // k-CNF only: his 2n and k
} Guarantee;

bool guarantee_state(PacTask *task, const Guarantee *guarantee);
