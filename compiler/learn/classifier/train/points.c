// A scorecard. One weight at a time is fixed at a whole number of points and the others are fitted
// again, so that they make up for its rounding. The unit is the one that ends with the least loss.
#include "compiler/learn/classifier/train/adjust.h"

#include "compiler/learn/classifier/data/numeric.h"

#include <string.h>

typedef struct Snapshot {
    Vote **votes;
    double *weights;
    uint32_t count;
} Snapshot;

static Snapshot *take_snapshots(Model *model) {
    Snapshot *snapshots = POOL_NEW(&model->pool, Snapshot, model->data->logit_count);
    for (uint32_t index = 0; snapshots && index < model->data->logit_count; index++) {
        const Logit *logit = &model->logits[index];
        const uint32_t count = logit->votes.count;
        snapshots[index] =
            (Snapshot){pool_copy(&model->pool, logit->votes.items, count, sizeof(Vote *)),
                       pool_copy(&model->pool, logit->weights.items, count, sizeof(double)), count};
    }
    return model->pool.failed ? NULL : snapshots;
}

static void restore(Model *model, const Snapshot *snapshots) {
    for (uint32_t index = 0; index < model->data->logit_count; index++) {
        Logit *logit = &model->logits[index];
        logit->votes.count = logit->weights.count = 0;
        for (uint32_t i = 0; i < snapshots[index].count; i++)
            logit_append(logit, snapshots[index].votes[i], snapshots[index].weights[i]);
        model_rescore(model, index);
    }
}

// The heaviest first, since the light ones are the more able to make up for it. The prior, which
// has the range from `low` to `high` points, comes last.
static void round_logit(Selector *selector, Model *model, uint32_t index, double unit, double low,
                        double high) {
    Solver *solver = &selector->solver;
    Fit *fit = &solver->fit;
    Logit *logit = &model->logits[index];
    solver_load(solver, model, index);
    const uint32_t first = logit_has_prior(logit);
    logit->votes.count = logit->weights.count = first;
    while (fit->count) {
        uint32_t next = fit->count - 1;
        for (uint32_t i = first; i < fit->count; i++)
            next = fabs(fit->weights[i]) > fabs(fit->weights[next]) ? i : next;
        Vote *vote = fit->votes[next];
        const double points = round(fit->weights[next] / unit);
        const double weight = unit * (vote->sign ? clamp(points, -MOST_POINTS, MOST_POINTS)
                                                 : clamp(points, low, high));
        if (!vote->sign)
            logit->weights.items[0] = weight;
        else if (weight != 0)
            logit_append(logit, vote, weight);
        solver_freeze(solver, next, weight);
        if (fit->count < EXACT_REFITS)
            solver_refit(solver);
    }
    solver_attach(solver, model, index);
    solver_store(&selector->solver, model);
}

static double round_model(Selector *selector, Model *model, double unit) {
    const uint32_t logits = model->data->logit_count;
    double top = -INFINITY, loss = 0;
    for (uint32_t index = 0; index < logits; index++)
        top = logit_has_prior(&model->logits[index])
                  ? fmax(top, model->logits[index].weights.items[0])
                  : top;
    // Priors are written as the points above the lowest.
    double high = logits > 1 && !model->objective.lone_prior ? round(top / unit) : MOST_POINTS;
    double low = logits > 1 ? high - MOST_POINTS : -MOST_POINTS;
    // A prior for the commonest of two classes is not rounded away.
    if (logits == 1 && commonest_class(model->data) && top > 0)
        low = 1;
    else if (logits == 1 && !commonest_class(model->data) && top < 0)
        high = -1;
    for (uint32_t index = 0; index < logits; index++)
        round_logit(selector, model, index, unit, low, high);
    for (uint32_t index = 0; index < logits; index++) {
        solver_attach(&selector->solver, model, index);
        loss += selector->solver.fit.loss.total;
    }
    return loss;
}

bool choose_points(Workspace *work, Model *model) {
    const Snapshot *snapshots = take_snapshots(model);
    double heaviest = fmax(0.5, absent_lead(model->data)), least = INFINITY;
    for (uint32_t index = 0; index < model->data->logit_count; index++)
        LIST_FOR_EACH (const double, weight, &model->logits[index].weights)
            heaviest = fmax(heaviest, fabs(*weight));
    for (uint32_t i = 0; snapshots && i < UNITS_TRIED &&
                         may_go_on(model->data->watch, &model->pool) && !model_failed(model);
         i++) {
        // The heaviest weight would get from a little over half the most points to twice as many.
        const double points = MOST_POINTS * steady_power(2, 1.8 * i / (UNITS_TRIED - 1) - 0.8);
        const double odds = round(100 * steady_exp(heaviest / points)) / 100;
        const double loss = round_model(work->selectors, model, steady_log(odds));
        if (loss < least) {
            least = loss;
            model->odds_per_point = odds;
        }
        restore(model, snapshots);
    }
    if (!model_failed(model))
        round_model(work->selectors, model, steady_log(model->odds_per_point));
    return !model_failed(model);
}
