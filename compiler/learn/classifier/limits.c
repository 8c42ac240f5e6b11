// Backward elimination, for the controls that concern the rules together.
#include "compiler/learn/classifier/select.h"

#include "compiler/learn/classifier/numeric.h"
#include "support/bits.h"

#include <string.h>

enum { REMOVALS_TRIED = 3 };

static void remove_and_refit(Solver *solver, uint32_t index) {
    solver_remove(solver, index, true);
    solver_evaluate(solver);
    solver_descend(solver, -INFINITY, SETTLED * solver->price);
}

// How much the objective rises without the vote that it misses least; INFINITY if there is none.
static double cheapest_removal(Solver *solver, const Model *model, uint32_t logit,
                               uint32_t *cheapest) {
    solver_load(solver, model, logit);
    const double objective = solver->fit.objective;
    double least = INFINITY;
    Vote *tried[REMOVALS_TRIED];
    for (uint32_t count = 0; count < REMOVALS_TRIED; count++) {
        const uint32_t index = weakest_vote(solver, solver->fit.count, -INFINITY, tried, count);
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
bool limit_rules(Workshop *shop, Model *model, uint32_t max_rules, uint32_t patience) {
    double *costs = POOL_NEW(&model->pool, double, model->data->logit_count);
    bool ok = costs;
    while (ok && model_rule_count(model) > max_rules) {
        model->max_rules = (uint32_t)fmax(max_rules, model_rule_count(model) / 1.5);
        eliminate(shop->selectors, model, costs);
        ok = !model_failed(model) &&
             select_rules(shop, model, model->max_rules > max_rules ? 1 : 2 * patience);
    }
    return ok;
}

// The weakest vote that concludes on no row on which fewer than `coverage` others do.
static uint32_t idle_vote(const Solver *solver, uint32_t coverage, uint32_t *conclusions) {
    const Dataset *data = solver->data;
    const Fit *fit = &solver->fit;
    memset(conclusions, 0, data->row_count * sizeof *conclusions);
    uint32_t idle = NO_INDEX;
    for (int counted = 0; counted < 2; counted++)
        for (uint32_t i = logit_has_prior(solver->logit); i < fit->count; i++) {
            const uint32_t class = favoured_class(data, solver->index, fit->votes[i]->sign);
            bool needed = !counted;
            BITS_FOR_EACH (row, fit->votes[i]->cover, data->words)
                if (data->classes_of[row] == class)
                    needed |= (conclusions[row] += !counted) <= coverage;
            if (!needed && (idle == NO_INDEX || fabs(fit->weights[i]) < fabs(fit->weights[idle])))
                idle = i;
        }
    return idle;
}

bool limit_coverage(Workshop *shop, Model *model, uint32_t coverage) {
    Solver *solver = &shop->selectors->solver;
    uint32_t *conclusions = POOL_NEW(&model->pool, uint32_t, model->data->row_count);
    for (uint32_t logit = 0; conclusions && logit < model->data->logit_count; logit++) {
        solver_load(solver, model, logit);
        for (uint32_t idle; (idle = idle_vote(solver, coverage, conclusions)) != NO_INDEX;)
            remove_and_refit(solver, idle);
        solver_store(&shop->selectors->solver, model);
    }
    return !model_failed(model);
}
