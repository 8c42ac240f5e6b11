#include "compiler/learn/classifier/model.h"

#include "compiler/learn/classifier/numeric.h"

#include <string.h>

void softmax_start(Softmax *softmax, Pool *pool, const Dataset *data) {
    *softmax = (Softmax){0};
    if (data->logit_count > 1)
        *softmax = (Softmax){POOL_NEW(pool, float, padded_rows(data) * data->logit_count),
                             POOL_NEW(pool, double, padded_rows(data))};
}

void softmax_store(Softmax *softmax, const Dataset *data, uint32_t logit, const float *scores) {
    if (softmax->odds)
        KERNEL_PICK(data->kernel, store_odds)
    (softmax->odds + logit * padded_rows(data), softmax->totals, scores, data->words);
}

void softmax_margins(const Softmax *softmax, const Dataset *data, uint32_t logit, float *scores) {
    if (softmax->odds)
        KERNEL_PICK(data->kernel, subtract_rivals)
    (scores, logit_row(data, softmax->odds, logit), softmax->totals, data->words);
}

void softmax_recount(Softmax *softmax, const Dataset *data) {
    const size_t rows = padded_rows(data);
    for (uint32_t logit = 0; softmax->odds && logit < data->logit_count; logit++)
        for (size_t row = 0; row < rows; row++)
            softmax->totals[row] =
                (logit ? softmax->totals[row] : 0) + softmax->odds[logit * rows + row];
}

double base_score(const Dataset *data, uint32_t logit) {
    const Class *classes = data->classes.items;
    const uint32_t rival = data->logit_count > 1 ? commonest_class(data) : 0;
    return steady_log(classes[favoured_class(data, logit, 1)].mass / classes[rival].mass);
}

Vote *vote_new(const Dataset *data, Logit *logit, const Premise *premise, int sign,
               uint64_t *spare) {
    Vote *vote = logit->spare_votes.count ? logit->spare_votes.items[--logit->spare_votes.count]
                                          : POOL_NEW(&logit->pool, Vote, 1);
    uint64_t *cover =
        vote && vote->cover ? vote->cover : POOL_NEW(&logit->pool, uint64_t, data->words);
    if (!vote || !cover)
        return NULL;
    *vote = (Vote){*premise, cover, sign, premise_cost(data, premise), false};
    premise_cover(data, premise, cover, spare);
    return vote;
}

void vote_release(Logit *logit, Vote *vote) {
    (void)LIST_PUSH(&logit->pool, &logit->spare_votes, vote);
}

bool logit_append(Logit *logit, Vote *vote, double weight) {
    return vote && LIST_RESERVE(&logit->pool, &logit->votes, logit->votes.count + 1) &&
           LIST_PUSH(&logit->pool, &logit->weights, weight) &&
           LIST_PUSH(&logit->pool, &logit->votes, vote);
}

bool model_start(Model *model, const Dataset *data, const Objective *objective) {
    *model = (Model){.data = data, .objective = *objective, .max_rules = UINT32_MAX};
    model->logits = POOL_NEW(&model->pool, Logit, data->logit_count);
    float *scores = POOL_NEW(&model->pool, float, padded_rows(data));
    softmax_start(&model->softmax, &model->pool, data);
    for (uint32_t index = 0; !model->pool.failed && index < data->logit_count; index++) {
        Logit *logit = &model->logits[index];
        const double share = data->classes.items[favoured_class(data, index, 1)].mass / data->mass;
        logit->loss = logit->null_loss =
            -data->mass * (share * steady_log(share) + (1 - share) * steady_log(1 - share + 1e-15));
        logit->last_gain = logit->loss;
        const bool has_prior = !objective->lone_prior || index == commonest_class(data);
        const double prior = objective->lone_prior || data->evidence ? 0 : base_score(data, index);
        if (has_prior && !logit_append(logit, vote_new(data, logit, &(Premise){0}, 0, NULL), prior))
            return false;
        KERNEL_PICK(data->kernel, add_weights)
        (scores, logit_row(data, data->evidence, index), (const uint64_t *[]){data->all_rows},
         &prior, 1, data->words);
        softmax_store(&model->softmax, data, index, scores);
    }
    return !model->pool.failed;
}

void model_free(Model *model) {
    for (uint32_t index = 0; model->logits && index < model->data->logit_count; index++)
        pool_free(&model->logits[index].pool);
    pool_free(&model->pool);
    *model = (Model){0};
}

bool model_failed(const Model *model) {
    bool failed = model->pool.failed;
    for (uint32_t index = 0; !failed && index < model->data->logit_count; index++)
        failed = model->logits[index].pool.failed;
    return failed;
}

uint32_t model_rule_count(const Model *model) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < model->data->logit_count; index++)
        count += model->logits[index].votes.count - logit_has_prior(&model->logits[index]);
    return count;
}

double model_cost(const Model *model) {
    double cost = 0;
    for (uint32_t index = 0; index < model->data->logit_count; index++)
        LIST_FOR_EACH (Vote *const, vote, &model->logits[index].votes)
            cost += (*vote)->cost;
    return cost;
}

// Each row's error shows in two of several logits.
static double summed_loss(const Model *model, bool null) {
    double loss = 0;
    for (uint32_t index = 0; index < model->data->logit_count; index++)
        loss += null ? model->logits[index].null_loss : model->logits[index].loss;
    return loss / (model->data->logit_count > 1 ? 2 : 1);
}

double price_at(const Objective *objective, const Dataset *data, double loss, double cost,
                double null) {
    const double described = loss + NOISE_LENGTH * cost * data->choice;
    return objective->price +
           objective->noise_price * steady_power(clamp(described / null, 1e-9, 1), NOISE_POWER);
}

void model_measure_noise(Model *model) {
    const double loss = summed_loss(model, false), null = summed_loss(model, true);
    model->price = price_at(&model->objective, model->data, loss, model_cost(model), null);
    model->noise = fmin(1, loss / null);
}

double logit_ridge(const Model *model, const Logit *logit) {
    const double noisy = model->objective.noise_ridge * model->noise *
                         steady_power(logit->null_loss / 1000, RIDGE_GROWTH);
    return model->objective.ridge + fmin(noisy, logit->null_loss / RIDGE_AFFORDED);
}

double logit_price(const Model *model, const Logit *logit) {
    return fmin(model->price, logit->null_loss / LEAST_AFFORDED);
}
