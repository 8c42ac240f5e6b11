// The weights of one logit, by a quasi-Newton method. The inverse Hessian is kept as votes come and
// go, and says what the other weights will make of each; the exact objective has the last word.
#pragma once

#include "compiler/learn/classifier/model/curvatures.h"
#include "compiler/learn/classifier/model/model.h"

typedef struct Fit {
    uint32_t count;
    Vote *votes[MAX_VOTES];
    double weights[MAX_VOTES], gradient[MAX_VOTES];
    double *inverse;        // count by count
    Curvatures *curvatures; // one of the solver's
    uint64_t *packed;       // the votes' covers among the rows of that, one after another
    float *probabilities, *residuals;
    Loss loss;
    double objective;
} Fit;

typedef struct Solver {
    const Dataset *data;
    Logit *logit; // NULL until one is loaded
    uint32_t index, threads;
    bool has_hessian;
    Labels labels;
    double price, ridge, weight_scale;
    float *offsets; // each row's log odds with no vote
    Fit fit, saved;
    Curvatures curvatures[2]; // so that a trial can leave the saved ones alone
    double *spare_inverse;
    struct Block *blocks;
} Solver;

// What is left of a vote's cover once those in the fit have explained what they can.
typedef struct Partial {
    double gradient, curvature;
    double overlap[MAX_VOTES]; // its regression on them
    uint64_t packed[HESSIAN_WORDS];
} Partial;

// A lack of memory shows in the pool.
void solver_start(Solver *solver, Pool *pool, const Dataset *data, uint32_t threads);
// Evaluates a logit. Only solver_load readies the Hessian, too.
void solver_attach(Solver *solver, const Model *model, uint32_t index);
void solver_load(Solver *solver, const Model *model, uint32_t index);
// Hands the votes and weights back to the model.
void solver_store(Solver *solver, Model *model);

// Takes steps until one gains little. A vote whose weight reaches zero leaves the fit.
void solver_settle(Solver *solver);
// The same after a change of votes.
void solver_refit(Solver *solver);
// After a change of votes, takes steps only until it is clear whether the objective gets below
// `goal`.
bool solver_reaches(Solver *solver, double goal);

void solver_project(const Solver *solver, const uint64_t *cover, const Premise *premise,
                    Partial *partial);
// These three are changes of votes. With `compensate` the other weights make up for the
// change.
void solver_insert(Solver *solver, Vote *vote, const Partial *partial, double weight,
                   bool compensate);
void solver_remove(Solver *solver, uint32_t index, bool compensate);
// Sets a weight for good: the vote becomes part of the offsets, and the others make up for it.
void solver_freeze(Solver *solver, uint32_t index, double weight);

// How much the objective would fall without a vote, by the quadratic approximation.
double solver_removal_gain(const Solver *solver, uint32_t index);
// Of the first `count` votes, less those in `tried`, the one for which that is greatest, if it is
// above `least`. Else NO_INDEX.
uint32_t solver_weakest(const Solver *solver, uint32_t count, double least, Vote *const *tried,
                        uint32_t tried_count);
// What a new vote would gain, by its weight's first step, less its price.
double solver_addition_gain(const Solver *solver, const Partial *partial, int sign, double cost);

// A change on trial. Ending it releases `newcomer` (which may be NULL) if that is left out.
void solver_begin(Solver *solver);
void solver_end(Solver *solver, bool keep, Vote *newcomer);
