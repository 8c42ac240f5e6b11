// Backward elimination, for the controls that concern the rules together.
#include "compiler/learn/classifier/train/adjust.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"

#include <string.h>

enum { REMOVALS_TRIED = 3 };

static void remove_and_refit(Solver *solver, uint32_t index) {
    solver_remove(solver, index, true);
    solver_refit(solver);
}

// How much the objective rises without the vote that it misses least; INFINITY if there is none.
static double cheapest_removal(Solver *solver, const Model *model, uint32_t logit,
                               uint32_t *cheapest) {
    solver_load(solver, model, logit);
    const double objective = solver->fit.objective;
    double least = INFINITY;
    Vote *tried[REMOVALS_TRIED];
    for (uint32_t count = 0; count < REMOVALS_TRIED; count++) {
        const uint32_t index = solver_weakest(solver, solver->fit.count, -INFINITY, tried, count);
        if (index == NO_INDEX)
            break;
        tried[count] = solver->fit.votes[index];
        solver_begin(solver);
        remove_and_refit(solver, index);
        if (solver->fit.objective - objective < least) {
            least = solver->fit.objective - objective;
            *cheapest = index;
        }
        solver_end(solver, false, NULL);
    }
    return least;
}

static void eliminate(Selector *selector, Model *model, double *costs) {
    const uint32_t logits = model->data->logit_count;
    uint32_t index = 0;
    for (uint32_t logit = 0; logit < logits; logit++)
        costs[logit] = cheapest_removal(&selector->solver, model, logit, &index);
    while (model_rule_count(model) > model->max_rules && !model_failed(model)) {
        uint32_t logit = 0;
        for (uint32_t other = 1; other < logits; other++)
            logit = costs[other] < costs[logit] ? other : logit;
        // Its cost was measured before other logits lost their votes.
        const double stale = costs[logit];
        costs[logit] = cheapest_removal(&selector->solver, model, logit, &index);
        if (logits > 1 && costs[logit] > stale + model->price)
            continue;
        remove_and_refit(&selector->solver, index);
        solver_store(&selector->solver, model);
        if (logits > 1)
            costs[logit] = cheapest_removal(&selector->solver, model, logit, &index);
    }
}

// In stages, so that the votes that stay can widen to take over from those that go.
bool limit_rules(Workspace *work, Model *model, uint32_t max_rules) {
    const uint32_t patience = size_of(model->data)->patience;
    double *costs = POOL_NEW(&model->pool, double, model->data->logit_count);
    bool ok = costs;
    while (ok && model_rule_count(model) > max_rules) {
        model->max_rules = (uint32_t)fmax(max_rules, model_rule_count(model) / 1.5);
        eliminate(work->selectors, model, costs);
        ok = !model_failed(model) &&
             select_rules(work, model, model->max_rules > max_rules ? 1 : 2 * patience);
    }
    return ok;
}

static uint32_t class_of(const Solver *solver, const Vote *vote) {
    return favoured_class(solver->data, solver->index, vote->sign);
}

// Whether it is right on a row on which no more than `coverage` votes are.
static bool is_needed(const Solver *solver, const Vote *vote, uint32_t coverage,
                      const uint32_t *right) {
    BITS_FOR_EACH (row, vote->cover, solver->data->words)
        if (solver->data->classes_of[row] == class_of(solver, vote) && right[row] <= coverage)
            return true;
    return false;
}

// The weakest that is not needed, or NO_INDEX. `right` is scratch, for each row.
static uint32_t idle_vote(const Solver *solver, uint32_t coverage, uint32_t *right) {
    const Dataset *data = solver->data;
    const Fit *fit = &solver->fit;
    const uint32_t first = logit_has_prior(solver->logit);
    memset(right, 0, data->row_count * sizeof *right);
    for (uint32_t i = first; i < fit->count; i++)
        BITS_FOR_EACH (row, fit->votes[i]->cover, data->words)
            right[row] += data->classes_of[row] == class_of(solver, fit->votes[i]);
    uint32_t idle = NO_INDEX;
    for (uint32_t i = first; i < fit->count; i++)
        if ((idle == NO_INDEX || fabs(fit->weights[i]) < fabs(fit->weights[idle])) &&
            !is_needed(solver, fit->votes[i], coverage, right))
            idle = i;
    return idle;
}

bool limit_coverage(Workspace *work, Model *model, uint32_t coverage) {
    Solver *solver = &work->selectors->solver;
    uint32_t *right = POOL_NEW(&model->pool, uint32_t, model->data->row_count);
    for (uint32_t logit = 0; right && logit < model->data->logit_count; logit++) {
        solver_load(solver, model, logit);
        for (uint32_t idle; (idle = idle_vote(solver, coverage, right)) != NO_INDEX;)
            remove_and_refit(solver, idle);
        solver_store(&work->selectors->solver, model);
    }
    return !model_failed(model);
}
