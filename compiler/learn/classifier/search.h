// The search for one rule. It only reads the model, so several can run at once, and its result
// depends on its arguments alone.
#pragma once

#include "compiler/learn/classifier/model.h"
#include "compiler/learn/classifier/numeric.h"
#include "compiler/learn/classifier/scan.h"

// Working memory for one thread.
typedef struct Searcher {
    const Model *model;
    Workspace workspace;
    Sample sample; // room for every row, and slack after each term's
    Histogram base, histogram;
    uint64_t *misses[MAX_TERMS]; // for each term, the rows that fail it and no other
    uint64_t *trial_cover, *spare;
    Keyed *keyed; // twice the rows
    bool *banned; // for each feature
} Searcher;

typedef struct Attempt {
    uint32_t class;
    uint32_t salt;              // varies the samples
    uint32_t searches;          // for this class so far
    uint32_t failures;          // since the class last got a rule; each bans another opening
    double expected;            // the worth of its last rule: coarse samples will find a large gain
    const uint8_t *conclusions; // with --coverage, how many rules conclude on each row
} Attempt;

// NULL when memory ran out.
Searcher *searcher_new(Pool *pool, const Model *model);
Query searcher_query(const Searcher *searcher, uint32_t class, double unit);
// `largest` bounds the size of the values per unit of mass.
Sieve searcher_sieve(const Searcher *searcher, const Attempt *attempt, double largest);
// Whether a vote with its cover keeps to the controls, and is evidence in the plain sense: its
// class is commoner among the rows that it covers than among all.
bool vote_is_allowed(const Model *model, const Vote *vote);

// Adds terms to a premise from general to specific, led by the residuals in the sample.
// The first term avoids the features of the `opening` best ones.
void grow_premise(Searcher *searcher, uint32_t opening, Query query, Premise *premise);
// Fills `vote`, whose cover is the caller's. Its worth is negative if nothing was found.
void propose_vote(Searcher *searcher, const Attempt *attempt, Vote *vote);
// Adds, drops, swaps and moves terms while that raises the vote's worth. `original` is the model's
// own copy of the vote, or NULL. Returns whether the premise changed.
bool revise_vote(Searcher *searcher, const Attempt *attempt, Vote *vote, const Vote *original);
