// Pure rules: those that cover rows of one class and no other.
#pragma once

#include "compiler/learn/classifier/search.h"

typedef struct PureSearch {
    const uint64_t *wanted; // rows of the vote's class
    uint32_t opening;       // see grow_premise
    bool no_sets;
    bool covetous; // wants all of them or none
    bool shrinks;  // may give up wanted rows to shed the last foreign ones
} PureSearch;

bool vote_is_pure(const Dataset *data, const Vote *vote);

// Looks for a pure premise, with no needless term, that covers many wanted rows. The vote's cover
// is the caller's.
bool find_pure_vote(Searcher *searcher, PureSearch search, Vote *vote);
// Drops and widens terms while the premise stays pure, and sets the cover. False if not allowed.
bool generalise_pure_vote(Searcher *searcher, Vote *vote);
// Narrows each term to what the covered rows among `wanted` need.
void tighten_vote(Searcher *searcher, const uint64_t *wanted, Vote *vote);
// Pulls in the bounds on numbers until the vote is pure, if that can be done.
void shrink_vote(Searcher *searcher, const uint64_t *wanted, Vote *vote);
// Makes a pure vote from one of the model's: by shrinking it, or as a band along its first number.
bool salvage_vote(Searcher *searcher, const uint64_t *wanted, bool as_band, Vote *vote);
// Moves each threshold of a pure vote out as far as it stays pure.
void widen_thresholds(Searcher *searcher, Vote *vote);
