// The selector. It visits each logit in turn, has the proposers fill a pool of premises, and makes
// each addition, replacement and removal that lowers the objective.
#pragma once

#include "compiler/learn/classifier/propose.h"
#include "compiler/learn/classifier/solver.h"

typedef struct Proposal {
    enum { FROM_OPENING, FROM_PARENT, FROM_SEED, FROM_REVISION } source;
    Premise premise;
    int sign;
    uint32_t vote; // in the fit: the parent, or the one revised
    Vote *original;
    double merit; // an estimate of how much it lowers the objective
} Proposal;

enum { MAX_PROPOSALS = 2 * MAX_VOTES };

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
    struct Opening *openings;
} Selector;

// The memory for fitting models of one dataset.
typedef struct Workshop {
    Pool pool;
    Proposer *proposers; // for each thread
    Selector *selectors; // for each logit of a wave
    uint32_t threads, wave;
} Workshop;

// These two return false when memory ran out. Call workshop_free either way.
bool workshop_start(Workshop *shop, const Dataset *data);
// Until no logit has improved in `patience` visits. With 0, only refits and prunes.
bool select_rules(Workshop *shop, Model *model, uint32_t patience);
// For --max-rules, priors aside, and --coverage. False when memory ran out.
bool limit_rules(Workshop *shop, Model *model, uint32_t max_rules, uint32_t patience);
bool limit_coverage(Workshop *shop, Model *model, uint32_t coverage);
// Of two classes, makes rules name the unusual, so that the prior speaks for the commonest class.
void orient_votes(Workshop *shop, Model *model);
// Makes the weights whole points. False when memory ran out.
bool choose_points(Workshop *shop, Model *model);
void workshop_free(Workshop *shop);

// Fills the pool for the logit in the solver. `proposers` has one for each of `threads`.
void gather_proposals(Selector *selector, Proposer *proposers, uint32_t threads);
// What a new vote would gain, by its weight's first step, less its price.
double estimate_gain(const Solver *solver, const Partial *partial, int sign, double cost);
// Of the first `count` votes, less those in `tried`, the one that does least for its price, if the
// quadratic approximation puts the gain of removing it above `least`. Else NO_INDEX.
uint32_t weakest_vote(const Solver *solver, uint32_t count, double least, Vote *const *tried,
                      uint32_t tried_count);

typedef struct Opening {
    Choice choice;
    int sign;
} Opening;
