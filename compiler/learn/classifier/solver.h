// The weights of one logit, by a quasi-Newton method. The inverse Hessian is kept as votes come and
// go, and says what the other weights will make of each; the exact objective has the last word.
#pragma once

#include "compiler/learn/classifier/curvatures.h"
#include "compiler/learn/classifier/model.h"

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

// Takes steps until the objective is below `goal`, which it returns, or cannot get there. With
// -INFINITY, until a step gains under `tolerance`. A vote whose weight reaches zero leaves the fit.
bool solver_descend(Solver *solver, double goal, double tolerance);
// Takes the Hessian afresh.
void solver_refresh(Solver *solver);
void solver_evaluate(Solver *solver);

void solver_project(const Solver *solver, const uint64_t *cover, const Premise *premise,
                    Partial *partial);
// These two leave the fit to be evaluated. With `compensate` the other weights make up for the
// change.
void solver_insert(Solver *solver, Vote *vote, const Partial *partial, double weight,
                   bool compensate);
void solver_remove(Solver *solver, uint32_t index, bool compensate);
// Sets a weight for good: the vote becomes part of the offsets, and the others make up for it.
void solver_freeze(Solver *solver, uint32_t index, double weight);
// How much the objective would fall without a vote, by the quadratic approximation.
double solver_removal_gain(const Solver *solver, uint32_t index);

// A change on trial. Ending it releases `newcomer` (which may be NULL) if that is left out.
void solver_begin(Solver *solver);
void solver_end(Solver *solver, bool keep, Vote *newcomer);
