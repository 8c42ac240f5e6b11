// A classifier under construction: a prior for each class, and rules that vote for one class each.
// A row's score for a class is the prior plus the weights of the votes that cover it, in nats.
//
// Learning lowers one objective: the loss (see kernels.h), plus a penalty on each weight, plus a
// price for each rule and condition. The size of the model follows from that price.
#pragma once

#include "compiler/learn/classifier/premise.h"

#define MOST_WEIGHT 14.0 // more would cancel all the digits of a total

typedef struct Tuning {
    double price;         // of a plain condition in noise-free data, in nats
    double opening_price; // the same until the noise has been measured
    double noise_price;   // added in proportion to the noise
    double ridge;         // for each condition; see penalty_at
    double spare_margin;  // a vote goes if its rows would still be won by this much
    double grain;         // a row that matters less than this may be sampled
    uint32_t max_terms, max_rules;
    bool thorough;     // every vote is revised every time
    uint32_t patience; // failed searches for a class before it rests
} Tuning;

typedef struct Vote {
    uint32_t class;
    uint32_t serial; // in order of adoption
    bool settled;    // its last revision changed nothing, so the next is skipped
    Premise premise;
    double weight;
    double worth; // how much it lowered the objective when last fitted, its price paid
    uint64_t *cover;
} Vote;

// Lists that hold any set of rows, for one thread.
typedef struct Workspace {
    Shares shares;
    float *values;
} Workspace;

typedef struct Model {
    Pool pool;
    const Dataset *data;
    Tuning tuning;
    bool is_definition;  // the votes are pure, and cover all classes but one
    double price, ridge; // those of the tuning, raised by the caution that the data call for
    double *priors;      // for each class; only their differences matter
    uint32_t lone_prior; // the one class that may have a prior; NO_INDEX if all may
    LIST(Vote) votes;
    uint32_t adopted; // votes so far, removed ones too
    float *odds;      // class by class; see model_odds
    float *totals;
    uint64_t *all_rows;
    LIST(uint64_t *) spare_covers;
    Workspace workspace; // for the functions that change the model
} Model;

// These two return false when memory ran out.
bool model_start(Model *model, const Dataset *data, const Tuning *tuning, uint32_t lone_prior);
// Copies the vote and its cover.
bool model_add(Model *model, const Vote *vote);
// The last vote takes its place.
void model_remove(Model *model, uint32_t index);
void model_replace(Model *model, uint32_t index, const Vote *vote);
void model_set_weight(Model *model, Vote *vote, double weight);
// Removes every vote and prior.
void model_clear(Model *model);
void model_set_prior(Model *model, uint32_t class, double prior);
double model_lowest_prior(const Model *model);
void model_fit_priors(Model *model);
// Fits each prior and weight once, in turn. Returns the largest change in a weight.
double model_refit(Model *model);

void workspace_start(Workspace *workspace, Pool *pool, const Dataset *data);
// The class's share of some rows, as if the model lacked the vote `without` (which may be NULL).
void model_gather(const Model *model, Workspace *workspace, uint32_t class, const uint64_t *rows,
                  const Vote *without);
// Sets the vote's best weight, starting from its own, and its worth.
void model_weigh(const Model *model, Workspace *workspace, Vote *vote, const Vote *without);

static inline float *model_odds(const Model *model, uint32_t class) {
    return model->odds + class * model->data->words * 64;
}

// A model that has needed many rules is likely to need more.
static inline uint32_t model_threads(const Model *model) {
    return dataset_threads(model->data, model->votes.count + 5);
}
