#include "compiler/learn/classifier/model.h"

#include "compiler/learn/classifier/numeric.h"

#include <string.h>

#define MOST_EXPERT_ODDS 1e20 // beyond this, nothing learned could change the answer

#define LEAST_PRIOR 0.1 // a lone prior must win the rows that no vote covers

#define KNEE 1.5
#define LASSO 0.1
#define RULE_COST 0.5 // in plain conditions

enum { NEWTON_STEPS = 12 };

void workspace_start(Workspace *workspace, Pool *pool, const Dataset *data) {
    const size_t room = data->words * 64 + LIST_SLACK;
    workspace->shares.rows = POOL_NEW(pool, uint32_t, room);
    workspace->shares.shares = POOL_NEW(pool, float, room);
    workspace->shares.masses = POOL_NEW(pool, float, room);
    workspace->values = POOL_NEW(pool, float, room);
}

static void normalise(Model *model) {
    const Dataset *data = model->data;
    KERNEL_PICK(data->kernel, normalise_odds)
    (model->odds, model->totals, data->classes.count, data->words * 64);
}

static void start_class(Model *model, uint32_t class, double odds) {
    model->priors[class] = steady_log(odds);
    for (size_t row = 0; row < model->data->words * 64; row++)
        model_odds(model, class)[row] = (float)odds;
}

void model_clear(Model *model) {
    while (model->votes.count)
        model_remove(model, 0);
    for (uint32_t k = 0; k < model->data->classes.count; k++)
        start_class(model, k, 1);
    normalise(model);
}

// Evidence for a value that no example has is passed over: nothing here argues against it.
static bool apply_expert_evidence(Model *model) {
    const Dataset *data = model->data;
    const Task *task = data->task;
    uint32_t *row_after = POOL_NEW(&model->pool, uint32_t, task->example_count);
    uint32_t *class_after =
        POOL_NEW(&model->pool, uint32_t, attribute_at(task->system, task->goal)->leaf_count);
    if (model->pool.failed)
        return false;
    for (uint32_t row = 0; row < data->row_count; row++)
        row_after[data->examples[row]] = row + 1;
    for (uint32_t k = 0; k < data->classes.count; k++)
        class_after[data->classes.items[k].value] = k + 1;
    LIST_FOR_EACH (const Evidence, evidence, &task->evidence) {
        if (!row_after[evidence->example] || !class_after[evidence->value])
            continue;
        float *odds =
            model_odds(model, class_after[evidence->value] - 1) + row_after[evidence->example] - 1;
        *odds = (float)fmin(*odds * steady_exp(evidence->weight), MOST_EXPERT_ODDS);
    }
    return true;
}

bool model_start(Model *model, const Dataset *data, const Tuning *tuning, uint32_t lone_prior) {
    *model = (Model){.data = data,
                     .tuning = *tuning,
                     .price = tuning->price,
                     .ridge = tuning->ridge,
                     .lone_prior = lone_prior};
    const size_t rows = data->words * 64;
    model->priors = POOL_NEW(&model->pool, double, data->classes.count);
    model->odds = POOL_NEW(&model->pool, float, rows * data->classes.count);
    model->totals = POOL_NEW(&model->pool, float, rows);
    model->all_rows = POOL_NEW(&model->pool, uint64_t, data->words);
    workspace_start(&model->workspace, &model->pool, data);
    if (model->pool.failed)
        return false;
    rows_fill(data, model->all_rows);
    for (uint32_t k = 0; k < data->classes.count; k++)
        start_class(model, k, model->lone_prior == NO_INDEX ? class_mass(data, k) : 1);
    if (data->task->evidence.count && !apply_expert_evidence(model))
        return false;
    model_refit(model);
    return true;
}

void model_gather(const Model *model, Workspace *workspace, uint32_t class, const uint64_t *rows,
                  const Vote *without) {
    const Standing standing = {.data = model->data,
                               .class = &model->data->classes.items[class],
                               .odds = model_odds(model, class),
                               .totals = model->totals,
                               .withdrawn = without ? without->cover : rows,
                               .factor = without ? (float)steady_exp(-without->weight) : 1};
    KERNEL_PICK(model->data->kernel, gather_shares)(&workspace->shares, &standing, rows);
}

static Slope slope_at(const Model *model, const Shares *shares, double weight) {
    return KERNEL_PICK(model->data->kernel, measure_slope)(shares, (float)steady_exp(weight));
}

// The penalty on a weight, with its derivatives. It starts as ridge * w * w / 2, which shares the
// evidence among alternative rules, and turns linear past the knee, so that a rule which the data
// bear out can be decisive. A long premise was picked from more candidates, and is trusted less.
typedef struct Penalty {
    double size, rise, bend;
} Penalty;

static Penalty penalty_at(const Model *model, const Vote *vote, double weight) {
    const double ridge = model->ridge * premise_cost(&vote->premise);
    const double root = sqrt(1 + weight * weight / (KNEE * KNEE));
    return (Penalty){LASSO * weight + ridge * KNEE * KNEE * (root - 1),
                     LASSO + ridge * weight / root, ridge / (root * root * root)};
}

// Newton's method, kept inside a bracket: the objective is convex, but flat far from its least.
static double best_weight(const Model *model, const Shares *shares, const Vote *vote) {
    double low = -1, high = MOST_WEIGHT, weight = vote->weight;
    for (int i = 0; i < NEWTON_STEPS; i++) {
        const Slope slope = slope_at(model, shares, weight);
        const Penalty penalty = penalty_at(model, vote, weight);
        const double rise = slope.rise - penalty.rise;
        *(rise > 0 ? &low : &high) = weight;
        double next = fmax(0, weight + clamp(rise / (slope.bend + penalty.bend), -2, 2));
        if (next < low || next > high)
            next = (fmax(0, low) + high) / 2;
        if (fabs(next - weight) < 0.15)
            return next;
        weight = next;
    }
    return weight;
}

void model_weigh(const Model *model, Workspace *workspace, Vote *vote, const Vote *without) {
    model_gather(model, workspace, vote->class, vote->cover, without);
    vote->weight = best_weight(model, &workspace->shares, vote);
    const double gain = KERNEL_PICK(model->data->kernel, measure_gains)(
        &workspace->shares, (float)steady_exp(vote->weight), workspace->values);
    vote->worth = gain - penalty_at(model, vote, vote->weight).size -
                  model->price * (premise_cost(&vote->premise) + RULE_COST);
}

static void shift_scores(Model *model, uint32_t class, const uint64_t *rows, double change) {
    KERNEL_PICK(model->data->kernel, scale_odds)
    (model_odds(model, class), model->totals, rows, model->data->words, (float)steady_exp(change));
}

void model_set_weight(Model *model, Vote *vote, double weight) {
    shift_scores(model, vote->class, vote->cover, weight - vote->weight);
    vote->weight = weight;
}

void model_set_prior(Model *model, uint32_t class, double prior) {
    shift_scores(model, class, model->all_rows, prior - model->priors[class]);
    model->priors[class] = prior;
}

double model_lowest_prior(const Model *model) {
    double lowest = model->priors[0];
    for (uint32_t k = 1; k < model->data->classes.count; k++)
        lowest = fmin(lowest, model->priors[k]);
    return lowest;
}

static void install(Model *model, Vote *place, const Vote *vote, uint64_t *cover) {
    *place = *vote;
    place->cover = memcpy(cover, vote->cover, model->data->words * sizeof *cover);
    shift_scores(model, vote->class, cover, vote->weight);
}

bool model_add(Model *model, const Vote *vote) {
    // With room for every cover among the spares, removing a vote cannot fail.
    if (!LIST_RESERVE(&model->pool, &model->votes, model->votes.count + 1) ||
        !LIST_RESERVE(&model->pool, &model->spare_covers, model->votes.count + 1))
        return false;
    uint64_t *cover = model->spare_covers.count
                          ? model->spare_covers.items[--model->spare_covers.count]
                          : POOL_NEW(&model->pool, uint64_t, model->data->words);
    if (!cover)
        return false;
    Vote *place = &model->votes.items[model->votes.count++];
    install(model, place, vote, cover);
    place->serial = model->adopted++;
    return true;
}

void model_remove(Model *model, uint32_t index) {
    Vote *vote = &model->votes.items[index];
    model_set_weight(model, vote, 0);
    model->spare_covers.items[model->spare_covers.count++] = vote->cover;
    *vote = model->votes.items[--model->votes.count];
}

void model_replace(Model *model, uint32_t index, const Vote *vote) {
    Vote *place = &model->votes.items[index];
    model_set_weight(model, place, 0);
    install(model, place, vote, place->cover);
}

static void fit_prior(Model *model, uint32_t class) {
    model_gather(model, &model->workspace, class, model->all_rows, NULL);
    const Slope slope = slope_at(model, &model->workspace.shares, 0);
    const double prior = model->priors[class] + clamp(slope.rise / (slope.bend + 0.1), -1, 1);
    model_set_prior(model, class, model->lone_prior == NO_INDEX ? prior : fmax(LEAST_PRIOR, prior));
}

void model_fit_priors(Model *model) {
    const uint32_t classes = model->data->classes.count;
    if (model->lone_prior != NO_INDEX)
        fit_prior(model, model->lone_prior);
    else // of two priors, one says it all
        for (uint32_t k = classes == 2; k < classes; k++)
            fit_prior(model, k);
}

double model_refit(Model *model) {
    normalise(model);
    model_fit_priors(model);
    double largest = 0;
    LIST_FOR_EACH (Vote, vote, &model->votes) {
        Vote fitted = *vote;
        model_weigh(model, &model->workspace, &fitted, vote);
        largest = fmax(largest, fabs(fitted.weight - vote->weight));
        model_set_weight(model, vote, fitted.weight);
        vote->worth = fitted.worth;
    }
    return largest;
}
