#include "compiler/learn/classifier/train/select.h"

#include "compiler/learn/classifier/data/numeric.h"

#include <omp.h>
#include <string.h>

static bool workspace_failed(const Workspace *work) {
    bool failed = work->pool.failed;
    for (uint32_t i = 0; !failed && i < work->wave; i++)
        failed = work->selectors[i].pool.failed;
    return failed;
}

bool workspace_start(Workspace *work, const Dataset *data) {
    // The logits of a wave do not see each other's changes, so they are a small share of all.
    *work =
        (Workspace){.threads = smaller(dataset_threads(data, data->logit_count), MOST_THREADS),
                    .wave = (uint32_t)clamp(2 * floor(data->logit_count / 6.0), 1, MOST_THREADS)};
    work->proposers = POOL_NEW(&work->pool, Proposer, work->threads);
    work->selectors = POOL_NEW(&work->pool, Selector, work->wave);
    for (uint32_t i = 0; !work->pool.failed && i < work->threads; i++)
        proposer_start(&work->proposers[i], &work->pool, data);
    for (uint32_t i = 0; !work->pool.failed && i < work->wave; i++)
        selector_start(&work->selectors[i], data, work->threads);
    return !workspace_failed(work);
}

void workspace_free(Workspace *work) {
    for (uint32_t i = 0; work->selectors && i < work->wave; i++)
        pool_free(&work->selectors[i].pool);
    pool_free(&work->pool);
}

static bool conclude_trial(Solver *solver, bool keep, Vote *newcomer) {
    solver_end(solver, keep, newcomer);
    if (keep)
        solver_settle(solver);
    return keep;
}

static void prune(Solver *solver) {
    Vote *tried[MAX_VOTES];
    for (uint32_t count = 0; count < MAX_VOTES; count++) {
        const uint32_t weakest =
            solver_weakest(solver, solver->fit.count, -PRUNING_SLACK * solver->price, tried, count);
        if (weakest == NO_INDEX)
            return;
        tried[count] = solver->fit.votes[weakest];
        const double goal = solver->fit.objective;
        solver_begin(solver);
        solver_remove(solver, weakest, true);
        conclude_trial(solver, solver_reaches(solver, goal), NULL);
    }
}

// NULL if it breaks a control, or repeats a vote other than the one that it revises.
static Vote *make_vote(const Solver *solver, const Proposal *proposal, CoverCache *cache) {
    const Dataset *data = solver->data;
    Vote *vote = vote_new(data, solver->logit, &proposal->premise, proposal->sign, cache);
    if (!vote)
        return NULL;
    bool allowed = evidence_is_allowed(data, &vote->premise, vote->cover,
                                       favoured_class(data, solver->index, vote->sign));
    for (uint32_t i = 0; allowed && i < solver->fit.count; i++)
        allowed = solver->fit.votes[i] == proposal->original ||
                  memcmp(vote->cover, solver->fit.votes[i]->cover,
                         data->words * sizeof *vote->cover) != 0;
    if (!allowed)
        vote_release(solver->logit, vote);
    return allowed ? vote : NULL;
}

static void try_replacement(Solver *solver, Vote *vote, const Vote *original) {
    Fit *fit = &solver->fit;
    uint32_t index = 0;
    while (index < fit->count && fit->votes[index] != original)
        index++;
    if (index == fit->count) {
        vote_release(solver->logit, vote);
        return;
    }
    const double goal = fit->objective, weight = fit->weights[index];
    Partial partial;
    solver_begin(solver);
    solver_remove(solver, index, false);
    solver_project(solver, vote->cover, &vote->premise, &partial);
    solver_insert(solver, vote, &partial, weight, false);
    conclude_trial(solver, solver_reaches(solver, goal), vote);
}

// A vote that does not pay alone, or for which there is no room, may pay in place of another.
static void try_addition(Solver *solver, Vote *vote, uint32_t room) {
    Fit *fit = &solver->fit;
    Partial partial;
    solver_project(solver, vote->cover, &vote->premise, &partial);
    if (fit->count == MAX_VOTES || vote->sign * partial.gradient <= 0 ||
        solver_addition_gain(solver, &partial, vote->sign, vote->cost) <
            -TRIAL_SLACK * solver->price * vote->cost) {
        vote_release(solver->logit, vote);
        return;
    }
    const double goal = fit->objective - SETTLED * solver->price;
    const double weight = steady_log(1 + fabs(partial.gradient) / partial.curvature);
    solver_begin(solver);
    solver_insert(solver, vote, &partial, vote->sign * fmax(0, weight), true);
    bool keep = solver_reaches(solver, goal);
    if (!keep || fit->count > room) {
        if (keep)
            solver_settle(solver);
        const uint32_t weakest =
            solver_weakest(solver, fit->count - 1, fit->objective - goal, NULL, 0);
        if (weakest != NO_INDEX)
            solver_remove(solver, weakest, true);
        keep = weakest != NO_INDEX && solver_reaches(solver, goal);
    }
    conclude_trial(solver, keep, vote);
}

// Revisions come first, and then the others by merit.
static void take_proposals(Selector *selector, uint32_t room, CoverCache *cache) {
    Solver *solver = &selector->solver;
    for (;;) {
        Proposal *best = selector->proposals.items;
        LIST_FOR_EACH (Proposal, proposal, &selector->proposals)
            best = proposal->merit > best->merit ? proposal : best;
        if (!selector->proposals.count || best->merit == -INFINITY)
            return;
        const double slack =
            TRIAL_SLACK * solver->price * premise_cost(solver->data, &best->premise);
        Vote *vote = best->merit > -slack ? make_vote(solver, best, cache) : NULL;
        best->merit = -INFINITY;
        if (vote && best->source == FROM_REVISION)
            try_replacement(solver, vote, best->original);
        else if (vote)
            try_addition(solver, vote, room);
    }
}

static void visit(Selector *selector, const Model *model, uint32_t index, bool searching,
                  Proposer *proposers, uint32_t threads) {
    Solver *solver = &selector->solver;
    Logit *logit = &model->logits[index];
    solver_load(solver, model, index);
    solver_settle(solver);
    const double before = solver->fit.objective;
    // A lone prior cannot be negative, so its class is a default and has no rule.
    if (searching && !(model->objective.lone_prior && logit_has_prior(logit))) {
        const uint32_t room = model->max_rules == UINT32_MAX
                                  ? MAX_VOTES
                                  : logit->votes.count + model->max_rules - model_rule_count(model);
        gather_proposals(selector, proposers, threads);
        take_proposals(selector, room, &proposers->cache);
    }
    prune(solver);
    const double gain = before - solver->fit.objective;
    logit->last_gain = gain / (FEWEST_GROWN + (double)solver->fit.count / RULES_PER_GROWTH);
    logit->last_price = solver->price;
    const double least = fmax(PROGRESS * solver->price * sqrt(solver->fit.count),
                              size_of(model->data)->progress * solver->fit.loss.total);
    logit->failures = gain > least ? 0 : logit->failures + 1;
    logit->visits++;
}

static void visit_wave(const Workspace *work, Model *model, const uint32_t *wave, uint32_t count,
                       bool searching) {
    if (count == 1)
        visit(work->selectors, model, *wave, searching, work->proposers, work->threads);
    else
#pragma omp parallel for schedule(dynamic) num_threads(work->threads)
        for (uint32_t i = 0; i < count; i++)
            visit(&work->selectors[i], model, wave[i], searching,
                  &work->proposers[omp_get_thread_num()], 1);
    for (uint32_t i = 0; i < count; i++)
        solver_store(&work->selectors[i].solver, model);
}

// Returns whether any logit was visited. One that rests wakes when the price has fallen.
static bool visit_all(const Workspace *work, Model *model, uint32_t patience) {
    const uint32_t width = model->max_rules == UINT32_MAX ? work->wave : 1;
    uint32_t wave[MOST_THREADS], count = 0;
    bool visited = false;
    model_measure_noise(model);
    softmax_recount(&model->softmax, model->data);
    for (uint32_t index = 0;
         index < model->data->logit_count && may_go_on(model->data->watch, &model->pool); index++) {
        Logit *logit = &model->logits[index];
        if (logit_price(model, logit) < WAKING_PRICE * logit->last_price)
            logit->failures = 0;
        if (!patience || (logit->failures < patience && logit->visits < MOST_VISITS))
            wave[count++] = index;
        if (count == width || (count && index + 1 == model->data->logit_count)) {
            visit_wave(work, model, wave, count, patience);
            visited = true;
            count = 0;
        }
    }
    return visited;
}

bool select_rules(Workspace *work, Model *model, uint32_t patience) {
    for (uint32_t i = 0; i < work->wave; i++)
        work->selectors[i].solver.has_hessian = false;
    for (uint32_t index = 0; index < model->data->logit_count; index++)
        model->logits[index].failures = model->logits[index].visits = 0;
    while (patience && !model_failed(model) && !workspace_failed(work) &&
           visit_all(work, model, patience))
        continue;
    for (uint32_t pass = 0; pass < (model->data->logit_count > 1 ? CLOSING_PASSES : 1); pass++)
        if (!model_failed(model))
            visit_all(work, model, 0);
    return !model_failed(model) && !workspace_failed(work);
}

double expected_loss(Workspace *work, const Model *model) {
    const Dataset *data = model->data;
    Solver *solver = &work->selectors->solver;
    float *gains = work->proposers->gains;
    double loss = 0;
    for (uint32_t logit = 0; logit < data->logit_count; logit++) {
        solver_attach(solver, model, logit);
        loss += solver->fit.loss.total * logit_share(data);
        for (uint32_t i = logit_has_prior(solver->logit); i < solver->fit.count; i++) {
            const Vote *vote = solver->fit.votes[i];
            RUN_KERNEL(data, measure_gains, gains, solver->fit.probabilities, &solver->labels,
                       vote->cover, solver->fit.weights[i]);
            loss += premise_optimism(data, &vote->premise, sum_over(data, gains, vote->cover));
        }
    }
    return loss;
}
