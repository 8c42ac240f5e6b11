// A softmax model whose inputs are rules. A row's score for a class is the sum of the weights, in
// nats, of that class's votes that cover it.
//
// Learning lowers one objective: the log loss against the targets, plus a penalty on each weight,
// plus a price for each condition. With the other classes held still, that is a logistic regression
// of one class against the rest, so the model is fitted one logit at a time.
#pragma once

#include "compiler/learn/classifier/premise.h"

enum { MAX_VOTES = 512 }; // in one logit

// A rule, or with an empty premise a prior.
typedef struct Vote {
    Premise premise;
    uint64_t *cover;
    int sign;     // of its weight, which is negative only with two classes; 0 for a prior
    double cost;  // in plain conditions
    bool settled; // its last revision changed nothing
} Vote;

typedef struct Logit {
    Pool pool;
    LIST(Vote *) votes; // the prior, if it has one, is first
    NumberList weights;
    LIST(Vote *) spare_votes;
    double loss, null_loss; // when last fitted; with a prior alone
    uint32_t visits, failures;
    double last_gain, last_price;
} Logit;

// What the logits give each row. With one logit there is no rival, and these are NULL.
typedef struct Softmax {
    float *odds;    // for each class and row, e^score
    double *totals; // for each row
} Softmax;

typedef struct Objective {
    const float *targets; // for each logit and row: its label, or a teacher's probability
    // The price of a plain condition is `price` + `noise_price` * noise, where the noise is the
    // share of the loss that the model leaves. The same goes for the ridge.
    double price, noise_price, ridge, noise_ridge;
    double least_price;
    bool definition; // its rules are a cover
    bool lone_prior; // only the commonest class has one, to save rules
} Objective;

typedef struct Model {
    Pool pool;
    const Dataset *data;
    Objective objective;
    Logit *logits;
    Softmax softmax;
    float *scores;         // scratch, for each row
    double price, noise;   // now
    uint32_t max_rules;    // priors aside
    double odds_per_point; // once the weights are whole points; else 0
} Model;

// A lack of memory shows in the pool. Call model_free either way.
void softmax_start(Softmax *softmax, Pool *pool, const Dataset *data);
// A logit's scores are its votes' weights and the existing evidence.
void softmax_store(Softmax *softmax, const Dataset *data, uint32_t logit, const float *scores);
// Turns scores into the log odds of the class against the rest.
void softmax_margins(const Softmax *softmax, const Dataset *data, uint32_t logit, float *scores);
// Clears the rounding errors that the totals gather.
void softmax_recount(Softmax *softmax, const Dataset *data);
// The log odds of a class in all rows: against the other, or up to a constant if there are more.
double base_score(const Dataset *data, uint32_t logit);

// With priors alone. False when memory ran out; call model_free either way.
bool model_start(Model *model, const Dataset *data, const Objective *objective);
// The same rules and weights on other rows, less any rule that is not allowed there.
// It is not yet scored.
bool model_transfer(Model *model, const Dataset *data, const Model *source);
// A logit's score in each row. Good until the model is next scored.
float *model_scores(const Model *model, uint32_t index);
// Readies the softmax for fitting. False when memory ran out.
bool model_score_all(Model *model);
// Brings the softmax up to date with a logit's votes.
void model_rescore(Model *model, uint32_t index);
void model_free(Model *model);
bool model_failed(const Model *model);
// The price, given the loss and the cost of the rules so far, and the loss with none.
double price_at(const Objective *objective, const Dataset *data, double loss, double cost,
                double null);
// Sets the price and the ridge by the noise that is left.
void model_measure_noise(Model *model);
// A class with few examples has little loss to pay with.
double logit_ridge(const Model *model, const Logit *logit);
double logit_price(const Model *model, const Logit *logit);
uint32_t model_rule_count(const Model *model);
double model_cost(const Model *model);

// A vote with its cover, not yet in the logit. NULL when memory ran out.
Vote *vote_new(const Dataset *data, Logit *logit, const Premise *premise, int sign,
               CoverCache *cache);
void vote_release(Logit *logit, Vote *vote);
bool logit_append(Logit *logit, Vote *vote, double weight);

static inline bool logit_has_prior(const Logit *logit) {
    return logit->votes.count && !logit->votes.items[0]->sign;
}

static inline const float *logit_row(const Dataset *data, const float *table, uint32_t logit) {
    return table ? table + logit * padded_rows(data) : NULL;
}
