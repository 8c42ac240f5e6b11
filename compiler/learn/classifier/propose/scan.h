// The best predicate to add to a premise, from a histogram of the rows that the premise covers.
#pragma once

#include "compiler/learn/classifier/data/premise.h"
#include "compiler/learn/classifier/propose/histogram.h"

typedef struct Query {
    const Premise *premise;
    uint32_t without; // the predicate to be replaced, or NO_INDEX
    int sign;         // of the rule's weight
    double unit, price;
    // With `fixed_weight` the amounts are the rows' gains, and a premise's merit is their sum.
    // Otherwise they are residuals, and its merit is a score test: of its rows against the rest of
    // `parent`, or against nothing if that is 0.
    bool fixed_weight;
    Sums parent;
    double ridge;
    double purity; // how much more than the score test says is gained on rows that all lean one way
} Query;

typedef struct Choice {
    Predicate predicate;
    double merit; // in nats, less the price of the predicate; -INFINITY if there is none
} Choice;

// The query's `purity` for a class: the rarer, the more a row of it gains by being found.
double purity_bonus(const Dataset *data, uint32_t class);
double merit_of(const Query *query, Sums sums);
// On any of the histogram's features, or on some of them.
Choice best_predicate(const Dataset *data, const Histogram *histogram, const Query *query);
Choice best_predicate_on(const Dataset *data, const Histogram *histogram, const Query *query,
                         const uint32_t *features, uint32_t count);
