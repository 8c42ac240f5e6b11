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
typedef struct Term {
    uint32_t count, cost;
    uint32_t parts[MAX_CLAUSE_LITERALS];
} Term;

typedef struct Level {
    uint32_t *below; // for each part and one more: the terms here whose first part precedes it
    uint64_t *alive;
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
typedef struct Run {
    Term stem;
    uint32_t first, end;
} Run;

// All clauses start alive. Refuses too many before allocating them. Free the pool either way.
bool lattice_build(Lattice *lattice, const Vocabulary *vocabulary, uint32_t k,
                   Diagnostics *diagnostics);

uint64_t lattice_survivors(const Lattice *lattice);

// Moves `run`, which may be zeroed, to the one that holds a rank.
void lattice_run(const Lattice *lattice, uint32_t cost, uint32_t rank, Run *run);
// The term of a rank within its run.
void lattice_term(const Lattice *lattice, const Run *run, uint32_t cost, uint32_t rank, Term *term);

// Whether the term survives without its part at `position`, or whole if that is NO_INDEX.
bool lattice_survives(const Lattice *lattice, const Term *term, uint32_t position);
// Whether it survives without some one part. This reads only the levels below the term's.
bool lattice_has_shorter(const Lattice *lattice, const Term *term);

typedef LIST(Term) TermList;

// The surviving clauses that no other implies, shortest first, then in the order of the
// declarations. Stops once there are more than `most`. False when memory ran out.
bool lattice_strongest(Lattice *lattice, uint32_t most, TermList *terms);
