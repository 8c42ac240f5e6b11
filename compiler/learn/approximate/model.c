#include "compiler/learn/approximate/model.h"

#include "compiler/learn/approximate/numeric.h"

#include "support/bits.h"
#include <string.h>

#define MOST_WEIGHT 20.0
#define MOST_EXPERT_ODDS 1e20 // beyond this, nothing learned could change the answer

enum { NEWTON_STEPS = 12 };

void workspace_start(Workspace *workspace, Pool *pool, const Dataset *data) {
    const size_t room = data->words * 64 + LIST_SLACK;
    workspace->shares.rows = POOL_NEW(pool, uint32_t, room);
    workspace->shares.shares = POOL_NEW(pool, float, room);
    workspace->shares.masses = POOL_NEW(pool, float, room);
    workspace->values = POOL_NEW(pool, float, room);
}

// Running totals lose digits when large odds shrink, so each refit adds them up afresh.
static void add_up_odds(Model *model) {
    const size_t rows = model->data->words * 64;
    double *restrict totals = model->totals;
    memcpy(totals, model->odds, rows * sizeof *totals);
    for (uint32_t k = 1; k < model->data->classes.count; k++) {
        const double *restrict odds = model_odds(model, k);
        for (size_t row = 0; row < rows; row++)
            totals[row] += odds[row];
    }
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
        double *odds =
            model_odds(model, class_after[evidence->value] - 1) + row_after[evidence->example] - 1;
        *odds = fmin(*odds * steady_exp(evidence->weight), MOST_EXPERT_ODDS);
    }
    return true;
}

static double class_mass(const Dataset *data, uint32_t class) {
    const Class *rows = &data->classes.items[class];
    return (double)data->masses[rows->first] * class_rows(rows);
}

// A prior for each class would use up a tight cap on rules.
static uint32_t choose_lone_prior(const Dataset *data, const Tuning *tuning) {
    if (tuning->max_rules / 4 >= data->classes.count - 1)
        return NO_INDEX;
    uint32_t commonest = 0;
    for (uint32_t k = 1; k < data->classes.count; k++)
        if (class_mass(data, k) > class_mass(data, commonest))
            commonest = k;
    return commonest;
}

bool model_start(Model *model, const Dataset *data, const Tuning *tuning) {
    *model =
        (Model){.data = data, .tuning = *tuning, .lone_prior = choose_lone_prior(data, tuning)};
    const size_t rows = data->words * 64;
    model->priors = POOL_NEW(&model->pool, double, data->classes.count);
    model->odds = POOL_NEW(&model->pool, double, rows * data->classes.count);
    model->totals = POOL_NEW(&model->pool, double, rows);
    model->all_rows = POOL_NEW(&model->pool, uint64_t, data->words);
    workspace_start(&model->workspace, &model->pool, data);
    if (model->pool.failed)
        return false;
    rows_fill(data, model->all_rows);
    for (uint32_t k = 0; k < data->classes.count; k++) {
        const double odds = model->lone_prior == NO_INDEX ? class_mass(data, k) : 1;
        model->priors[k] = steady_log(odds);
        for (size_t row = 0; row < rows; row++)
            model_odds(model, k)[row] = odds;
    }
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
                               .factor = without ? steady_exp(-without->weight) : 1};
    KERNEL_PICK(model->data->kernel, gather_shares)(&workspace->shares, &standing, rows);
}

static Slope slope_at(const Model *model, const Shares *shares, double weight) {
    return KERNEL_PICK(model->data->kernel, measure_slope)(shares, (float)steady_exp(weight));
}

// Newton's method, kept inside a bracket: the objective is convex, but flat far from its least.
static double best_weight(const Model *model, const Shares *shares, double weight, double ridge) {
    const Tuning *tuning = &model->tuning;
    double low = -1, high = MOST_WEIGHT;
    for (int i = 0; i < NEWTON_STEPS; i++) {
        const Slope slope = slope_at(model, shares, weight);
        const double root = sqrt(1 + weight * weight / (1.5 * 1.5));
        const double rise = slope.rise - tuning->lasso - ridge * weight / root;
        *(rise > 0 ? &low : &high) = weight;
        double next = fmax(
            0, weight + clamp(rise / (slope.bend + ridge / (root * root * root) + 1e-9), -2, 2));
        if (next < low || next > high)
            next = (fmax(0, low) + high) / 2;
        if (fabs(next - weight) < 0.15)
            return next;
        weight = next;
    }
    return weight;
}

void model_weigh(const Model *model, Workspace *workspace, Vote *vote, const Vote *without) {
    const Tuning *tuning = &model->tuning;
    model_gather(model, workspace, vote->class, vote->cover, without);
    const double ridge = model->ridge * premise_cost(&vote->premise) / 3;
    const double weight = vote->weight =
        best_weight(model, &workspace->shares, vote->weight, ridge);
    const double gain = KERNEL_PICK(model->data->kernel, measure_gains)(
        &workspace->shares, (float)steady_exp(weight), workspace->values);
    vote->worth = gain - weight * tuning->lasso -
                  ridge * 1.5 * 1.5 * (sqrt(1 + weight * weight / (1.5 * 1.5)) - 1) -
                  model->price * (premise_cost(&vote->premise) + 0.5);
}

static void shift_scores(Model *model, uint32_t class, const uint64_t *rows, double change) {
    KERNEL_PICK(model->data->kernel, scale_odds)
    (model_odds(model, class), model->totals, rows, model->data->words, steady_exp(change));
}

void model_set_weight(Model *model, Vote *vote, double weight) {
    shift_scores(model, vote->class, vote->cover, weight - vote->weight);
    vote->weight = weight;
}

void model_set_prior(Model *model, uint32_t class, double prior) {
    shift_scores(model, class, model->all_rows, prior - model->priors[class]);
    model->priors[class] = prior;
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
    if (cover)
        install(model, &model->votes.items[model->votes.count++], vote, cover);
    return cover;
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
    model_set_prior(model, class, model->lone_prior == NO_INDEX ? prior : fmax(0, prior));
}

// Noise offers chance patterns to fit, and makes true weights small, so it calls for more caution.
static void measure_noise(Model *model) {
    const Dataset *data = model->data;
    double missed = 0, missed_blindly = 1e-9;
    for (uint32_t k = 0; k < data->classes.count; k++) {
        const Class *class = &data->classes.items[k];
        const double *odds = model_odds(model, k), mass = class_mass(data, k);
        const uint32_t stride = class_rows(class) / 1024 + 1;
        double shares = 0, rows = 0;
        for (uint32_t row = class->first; row < class->end; row += stride, rows++)
            shares += odds[row] / model->totals[row];
        missed += mass * (1 - shares / rows);
        missed_blindly += mass * (1 - mass / data->row_count);
    }
    model->noise = clamp(missed / missed_blindly, 0, 1);
    model->price = model->tuning.price * (1 + 4 * model->noise);
    model->ridge = model->tuning.ridge + 0 * model->noise * (0 ? model->noise : 1);
}

void model_fit_priors(Model *model) {
    const uint32_t classes = model->data->classes.count;
    if (model->lone_prior != NO_INDEX)
        fit_prior(model, model->lone_prior);
    else // of two priors, one says it all
        for (uint32_t k = classes == 2; k < classes; k++)
            fit_prior(model, k);
    measure_noise(model);
}

double model_refit(Model *model) {
    add_up_odds(model);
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
