// A softmax model whose inputs are rules. A row's score for a class is the sum of the weights, in
// nats, of that class's votes that cover it.
//
// With the other classes held still, lowering the objective is a logistic regression of one class
// against the rest, so the model is fitted one logit at a time.
#pragma once

#include "compiler/learn/classifier/data/premise.h"
#include "compiler/learn/classifier/model/objective.h"
#include "compiler/learn/classifier/model/softmax.h"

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

// These three return false when memory ran out; call model_free either way.
// With priors alone.
bool model_start(Model *model, const Dataset *data, const Objective *objective);
// The same rules and weights on other rows, less any rule that is not allowed there.
bool model_transfer(Model *model, const Dataset *data, const Model *source);
// Fills the softmax, which a transferred model needs before it is fitted.
bool model_score_all(Model *model);
void model_free(Model *model);
bool model_failed(const Model *model);

// A logit's score in each row. Good until the model is next scored.
float *model_scores(const Model *model, uint32_t index);
// Brings the softmax up to date with a logit's votes.
void model_rescore(Model *model, uint32_t index);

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
