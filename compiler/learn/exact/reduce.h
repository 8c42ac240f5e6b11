// The state of minimising, shared by its driver (minimise.c) and its kernel (reduce.simd.c).
#pragma once

#include "compiler/learn/exact/task.h"

// A set of descriptors folded into two words; up to 128 descriptors it is the set itself. A premise
// lies within a set only if its signature lies within the set's.
typedef struct Signature {
    uint64_t even, odd;
} Signature;

typedef struct SignatureBlock {
    uint64_t even[BLOCK_WORDS], odd[BLOCK_WORDS];
} SignatureBlock;

// Rules, with the signatures of their premises laid out for vectors to sift.
typedef struct Shelf {
    LIST(SignatureBlock) blocks;
    LIST(Candidate *) rules;
} Shelf;

// One thread's minimiser.
typedef struct Reducer {
    const ExactTask *task;
    const Shelf *settled; // by descriptor: the rules of smaller closures that conclude it
    Shelf peers;          // the rules kept so far with the closure in hand
    TheoryWorkspace *workspace;
    uint64_t *known, *base, *chosen; // bitsets of descriptors
    uint64_t work;
    Pool scratch, results;
} Reducer;

// False when memory ran out.
bool shelf_add(Shelf *shelf, Pool *pool, Candidate *rule, size_t words);

static inline Signature signature_of(const uint64_t *set, size_t words) {
    Signature signature = {0};
    for (size_t word = 0; word < words; word++)
        signature = (Signature){signature.odd, signature.even | set[word]};
    return signature;
}

// Takes candidates with one closure, best first, and overwrites them with the rules that are
// needed and with NULLs.
KERNEL_DECLARE(void, reduce_class, (Reducer * reducer, Candidate **candidates, uint32_t count));
