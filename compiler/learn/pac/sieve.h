// Valiant's elimination, a batch of examples at a time: a clause dies when its term covers one.
// The result is the same whatever the size of the batches, the kernel or the threads.
#pragma once

#include "compiler/learn/pac/lattice.h"
#include "support/kernel.h"

enum { UNKNOWN_CELL = UINT16_MAX };

typedef struct Sieve {
    Lattice *lattice;
    Kernel kernel;
    uint32_t threads;
    uint64_t examples;  // so far, the batch aside
    uint64_t witnesses; // those that were the first to falsify some clause

    uint32_t capacity, count; // of the batch, in examples
    size_t cell_stride, cover_stride;
    uint16_t *cells;  // for each axis, the cell of each example
    uint64_t *covers; // for each descriptor, the examples on which it holds
    uint64_t *heads;  // the first word of each cover, side by side, and a spare block
    uint64_t *fatal;  // the witnesses in the batch
} Sieve;

// Its memory is the lattice's. False when that ran out.
bool sieve_start(Sieve *sieve, Lattice *lattice, Kernel kernel, uint32_t threads);
// Says that a descriptor holds on the next example, though its value may not show it.
void sieve_mark(Sieve *sieve, uint32_t descriptor);
// The batch must have room.
void sieve_add(Sieve *sieve, const Datum *row);
// Passes the batch through the lattice, and empties it.
void sieve_flush(Sieve *sieve);

// Adds to a cover the examples whose cell satisfies the descriptor, in whole words.
KERNEL_DECLARE(void, sieve_cover,
               (const Descriptor *descriptor, const uint16_t *cells, size_t words,
                uint64_t *cover));
// Eliminates within a range of ranks that shares no word with another, and returns how many died.
// The lower levels must have seen the batch.
KERNEL_DECLARE(uint32_t, sieve_slice,
               (const Sieve *sieve, uint32_t cost, uint32_t first, uint32_t end));
