// Every clause of at most k literals, as one bit that stays set until an example falsifies it.
//
// Terms are grouped in levels by cost, and ranked within a level in a combinatorial number system,
// with no holes. A rank takes one table look-up for each part, so a clause's neighbours, which
// differ in one part, are reached in constant time.
#pragma once

#include "compiler/learn/pac/vocabulary.h"
#include "support/bits.h"
#include "support/limits.h"

// Parts on different axes, from the highest axis down.
typedef struct Monomial {
    uint32_t count, cost;
    uint32_t parts[MAX_CLAUSE_LITERALS];
} Monomial;

typedef struct Level {
    uint32_t *below; // for each part and one more: the terms here whose first part precedes it
    uint64_t *alive; // with a spare word
    uint32_t size, alive_count;
} Level;

// Zeroed is empty.
typedef struct Lattice {
    Pool pool;
    const Vocabulary *vocabulary;
    uint32_t k;
    uint64_t size;
    Level levels[MAX_CLAUSE_LITERALS + 1]; // by cost, from 1
} Lattice;

// Terms of adjacent ranks that differ only in their last part. If the stem already has the level's
// cost it is the one term; else the term of rank `first + d` is the stem and descriptor d.
typedef struct TermRun {
    Monomial stem;
    uint32_t first, end;
} TermRun;

// All clauses start alive. Refuses too many before allocating them. Free the pool either way.
bool lattice_build(Lattice *lattice, const Vocabulary *vocabulary, uint32_t k,
                   Diagnostics *diagnostics);

uint64_t lattice_survivors(const Lattice *lattice);

// Moves `run`, which may be zeroed, to the one that holds a rank.
void lattice_run(const Lattice *lattice, uint32_t cost, uint32_t rank, TermRun *run);

// The live clauses of a run that have no live shorter clause within them. The others can neither
// die yet, nor be among the strongest. Without any one part of its stem, a run is a run of a lower
// level, so this is worked out a word at a time.
typedef struct Frontier {
    const uint64_t *alive;
    uint32_t first, end;
    uint32_t count;                               // of those lower runs:
    const uint64_t *shorter[MAX_CLAUSE_LITERALS]; // their levels' bits,
    uint32_t firsts[MAX_CLAUSE_LITERALS];         // and their first ranks
} Frontier;

// Of the run's ranks below `end`. It reads no bit of its own level beyond the word of the last.
void lattice_frontier(const Lattice *lattice, const TermRun *run, uint32_t cost, uint32_t end,
                      Frontier *frontier);

// The first rank of the frontier at or after `rank`, or NO_INDEX.
static inline uint32_t frontier_next(const Frontier *frontier, uint32_t rank) {
    for (; rank < frontier->end; rank += 64 - rank % 64) {
        uint64_t bits = frontier->alive[rank / 64] >> rank % 64;
        for (uint32_t i = 0; bits && i < frontier->count; i++) {
            const uint32_t at = frontier->firsts[i] + (rank - frontier->first);
            const uint64_t *words = frontier->shorter[i] + at / 64;
            bits &= ~(words[0] >> at % 64 | words[1] << 1 << (63 - at % 64));
        }
        if (bits) {
            rank += (uint32_t)__builtin_ctzll(bits);
            return rank < frontier->end ? rank : NO_INDEX;
        }
    }
    return NO_INDEX;
}

typedef LIST(Monomial) MonomialList;

// The surviving clauses that no other implies, shortest first, then in the order of the
// declarations. Stops once there are more than `most`. False when memory ran out.
bool lattice_strongest(Lattice *lattice, uint32_t most, MonomialList *terms);
