// The state of minimising, shared by its driver (minimise.c) and its kernel (reduce.simd.c).
#pragma once

#include "compiler/learn/exact/task.h"

// Rules, with their premises folded into one word each so that a vector can sift them: a premise
// lies within a set only if its signature lies within the set's.
typedef struct Shelf {
    LIST(uint64_t) signatures; // padded to whole blocks
    LIST(Candidate *) rules;
} Shelf;

// One thread's minimiser.
typedef struct Reducer {
    const Task *task;
    const Shelf *settled; // by descriptor: the rules of smaller closures that conclude it
    Shelf peers;          // the rules kept so far with the closure in hand
    Knowledge *workspace;
    uint64_t *known, *base, *chosen; // bitsets of descriptors
    uint64_t work;
    Pool scratch, results;
} Reducer;

// False when memory ran out.
bool shelf_add(Shelf *shelf, Pool *pool, Candidate *rule, size_t words);

static inline uint64_t signature_of(const uint64_t *set, size_t words) {
    uint64_t signature = 0;
    for (size_t word = 0; word < words; word++)
        signature |= set[word];
    return signature;
}

// Takes candidates with one closure, best first, and overwrites them with the rules that are
// needed and with NULLs.
KERNEL_DECLARE(void, reduce_class, (Reducer * reducer, Candidate **candidates, uint32_t count));
