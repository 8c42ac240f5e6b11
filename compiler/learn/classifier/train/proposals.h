// The pool of premises for one visit to a logit: which proposers run, and from where they start.
#pragma once

#include "compiler/learn/classifier/model/solver.h"
#include "compiler/learn/classifier/propose/propose.h"

typedef struct Proposal {
    enum { FROM_OPENING, FROM_PARENT, FROM_SEED, FROM_REVISION } source;
    Premise premise;
    int sign;
    uint32_t vote; // in the fit: the parent, or the one revised
    Vote *original;
    double merit; // an estimate of how much it lowers the objective
} Proposal;

enum { MAX_PROPOSALS = 2 * MAX_VOTES };

// The best first predicate on one feature.
typedef struct Opening {
    Choice choice;
    int sign;
} Opening;

// Working memory for the visit to one logit.
typedef struct Selector {
    Pool pool;
    Solver solver;
    RowSample sample; // of the residuals
    Histogram root;   // of that sample
    float *spreads;
    IndexList features; // those worth searching
    uint64_t *chosen;   // the same, as a bitset
    LIST(Proposal) proposals;
    Opening *openings;
} Selector;

// A lack of memory shows in the selector's pool.
void selector_start(Selector *selector, const Dataset *data, uint32_t threads);
// Fills the pool for the logit in the solver. `proposers` has one for each of `threads`.
void gather_proposals(Selector *selector, Proposer *proposers, uint32_t threads);
