// The proposers. Each suggests a premise from what the rows lack, and decides nothing: its result
// depends on its arguments alone, so several can run at once.
#pragma once

#include "compiler/learn/classifier/kernels/conjunctions.h"
#include "compiler/learn/classifier/propose/scan.h"

// Working memory for one thread.
typedef struct Proposer {
    const Dataset *data;
    const IndexList *features; // those worth searching; at first, all
    CoverCache cache;
    Filler filler;
    // Of the rows that a premise covers, of those that only one predicate keeps out, and of both.
    Histogram covered, missed[MAX_PREDICATES], widened;
    RowSample sample;
    float *gains; // for the caller to fill
    uint64_t *cover, *spare, *misses[MAX_PREDICATES];
    double *sums; // scratch, for each level or group of rows
    Conjunct *conjuncts;
} Proposer;

// A lack of memory shows in the pool.
void proposer_start(Proposer *proposer, Pool *pool, const Dataset *data);

// The steps from a general premise to a specific one.
typedef struct Growth {
    uint32_t count;
    Premise premises[MAX_PREDICATES];
    double merits[MAX_PREDICATES]; // less the whole price
} Growth;

// Adds to the query's premise the predicate with the best score test, again and again. With
// `contrast`, the test is against the rest of what that premise covers.
void grow_premise(Proposer *proposer, const RowSample *sample, Query query, bool contrast,
                  Growth *growth);

// Local search at a fixed weight, for the most `gains` less the price.
typedef struct Revision {
    int sign;
    double total; // of the sizes of the gains
    double price, resolution;
    bool exact; // thresholds may leave the edges of the bins
    uint32_t salt;
    bool tight; // and close in on the rows that gain, which may free another to move out
} Revision;

// Adds, drops, swaps and moves predicates. Returns whether the premise changed.
bool revise_premise(Proposer *proposer, const Revision *revision, Premise *premise);

// The best short conjunction that holds on a row drawn by its gain, found by exhaustive search, for
// concepts such as parity in which no condition shows alone. Returns that row, or NO_INDEX.
uint32_t seed_premise(Proposer *proposer, const Revision *revision, Premise *premise);
