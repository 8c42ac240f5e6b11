#include "compiler/learn/classifier/model/model.h"

#include "compiler/learn/classifier/data/numeric.h"

#include <assert.h>
#include <string.h>

Vote *vote_new(const Dataset *data, Logit *logit, const Premise *premise, int sign,
               CoverCache *cache) {
    Vote *vote = logit->spare_votes.count ? logit->spare_votes.items[--logit->spare_votes.count]
                                          : POOL_NEW(&logit->pool, Vote, 1);
    uint64_t *cover =
        vote && vote->cover ? vote->cover : POOL_NEW(&logit->pool, uint64_t, data->words);
    if (!vote || !cover)
        return NULL;
    *vote = (Vote){*premise, cover, sign, premise_cost(data, premise), false};
    if (premise->count)
        premise_cover(cache, premise, cover);
    else
        memcpy(cover, data->all_rows, data->words * sizeof *cover);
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

static bool allocate_model(Model *model, const Dataset *data, const Objective *objective) {
    *model = (Model){.data = data, .objective = *objective, .max_rules = UINT32_MAX};
    model->logits = POOL_NEW(&model->pool, Logit, data->logit_count);
    model->scores = POOL_NEW(&model->pool, float, padded_rows(data));
    return !model->pool.failed;
}

float *model_scores(const Model *model, uint32_t index) {
    const Dataset *data = model->data;
    const Logit *logit = &model->logits[index];
    const uint64_t *covers[MAX_VOTES];
    for (uint32_t i = 0; i < logit->votes.count; i++)
        covers[i] = logit->votes.items[i]->cover;
    RUN_KERNEL(data, add_weights, model->scores, logit_row(data, data->evidence, index), covers,
               logit->weights.items, logit->votes.count, data->words);
    return model->scores;
}

void model_rescore(Model *model, uint32_t index) {
    if (model->data->logit_count > 1)
        softmax_store(&model->softmax, model->data, index, model_scores(model, index));
}

bool model_score_all(Model *model) {
    softmax_start(&model->softmax, &model->pool, model->data);
    for (uint32_t index = 0; !model->pool.failed && index < model->data->logit_count; index++)
        model_rescore(model, index);
    return !model->pool.failed;
}

bool model_start(Model *model, const Dataset *data, const Objective *objective) {
    if (!allocate_model(model, data, objective))
        return false;
    for (uint32_t index = 0; index < data->logit_count; index++) {
        Logit *logit = &model->logits[index];
        const double share = data->classes.items[favoured_class(data, index, 1)].mass / data->mass;
        logit->loss = logit->null_loss =
            -data->mass * (share * steady_log(share) + (1 - share) * steady_log(1 - share + 1e-15));
        logit->last_gain = logit->loss;
        const bool has_prior = !objective->lone_prior || index == commonest_class(data);
        const double prior = objective->lone_prior || data->evidence ? 0 : base_score(data, index);
        if (has_prior && !logit_append(logit, vote_new(data, logit, &(Premise){0}, 0, NULL), prior))
            return false;
    }
    return model_score_all(model);
}

bool model_transfer(Model *model, const Dataset *data, const Model *source) {
    Objective objective = source->objective;
    assert(objective.targets == source->data->labels);
    objective.targets = data->labels;
    Pool scratch = {0};
    CoverCache cache;
    cache_start(&cache, &scratch, data);
    bool ok = allocate_model(model, data, &objective) && !scratch.failed;
    model->price = source->price;
    model->noise = source->noise;
    for (uint32_t index = 0; ok && index < data->logit_count; index++) {
        const Logit *old = &source->logits[index];
        Logit *logit = &model->logits[index];
        *logit =
            (Logit){.loss = old->loss, .null_loss = old->null_loss, .last_gain = old->last_gain};
        for (uint32_t i = 0; ok && i < old->votes.count; i++) {
            const Vote *original = old->votes.items[i];
            Vote *vote = vote_new(data, logit, &original->premise, original->sign, &cache);
            if (!vote || !vote->sign ||
                evidence_is_allowed(data, &vote->premise, vote->cover,
                                    favoured_class(data, index, vote->sign)))
                ok = logit_append(logit, vote, old->weights.items[i]);
        }
    }
    pool_free(&scratch);
    return ok;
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

void model_measure_noise(Model *model) {
    const Dataset *data = model->data;
    double loss = 0, null = 0;
    for (uint32_t index = 0; index < data->logit_count; index++) {
        loss += model->logits[index].loss * logit_share(data);
        null += model->logits[index].null_loss * logit_share(data);
    }
    model->price = price_at(&model->objective, data, loss, model_cost(model), null);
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
