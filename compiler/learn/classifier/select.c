#include "compiler/learn/classifier/select.h"

#include "compiler/learn/classifier/numeric.h"
#include "support/bits.h"

#include <omp.h>
#include <string.h>

static void selector_start(Selector *selector, const Dataset *data, uint32_t threads) {
    Pool *pool = &selector->pool;
    solver_start(&selector->solver, pool, data, threads);
    sample_start(&selector->sample, pool, data);
    histogram_start(&selector->root, pool, data);
    selector->chosen = POOL_NEW(pool, uint64_t, bits_words(data->features.count));
    selector->spreads = POOL_NEW(pool, float, padded_rows(data));
    selector->openings = POOL_NEW(pool, Opening, 2 * data->features.count);
    (void)LIST_RESERVE(pool, &selector->features, data->features.count);
}

static bool workshop_failed(const Workshop *shop) {
    bool failed = shop->pool.failed;
    for (uint32_t i = 0; !failed && i < shop->wave; i++)
        failed = shop->selectors[i].pool.failed;
    return failed;
}

bool workshop_start(Workshop *shop, const Dataset *data) {
    // The logits of a wave do not see each other's changes, so they are a small share of all.
    *shop =
        (Workshop){.threads = smaller(dataset_threads(data, data->logit_count), MOST_THREADS),
                   .wave = (uint32_t)clamp(2 * floor(data->logit_count / 6.0), 1, MOST_THREADS)};
    shop->proposers = POOL_NEW(&shop->pool, Proposer, shop->threads);
    shop->selectors = POOL_NEW(&shop->pool, Selector, shop->wave);
    for (uint32_t i = 0; !shop->pool.failed && i < shop->threads; i++)
        proposer_start(&shop->proposers[i], &shop->pool, data);
    for (uint32_t i = 0; !shop->pool.failed && i < shop->wave; i++)
        selector_start(&shop->selectors[i], data, shop->threads);
    return !workshop_failed(shop);
}

void workshop_free(Workshop *shop) {
    for (uint32_t i = 0; shop->selectors && i < shop->wave; i++)
        pool_free(&shop->selectors[i].pool);
    pool_free(&shop->pool);
}

static void settle(Solver *solver) {
    solver_descend(solver, -INFINITY, SETTLED * solver->price);
}

static bool conclude_trial(Solver *solver, bool keep, Vote *newcomer) {
    solver_end(solver, keep, newcomer);
    if (keep)
        settle(solver);
    return keep;
}

static bool reaches(Solver *solver, double goal) {
    solver_evaluate(solver);
    return solver_descend(solver, goal, 0);
}

uint32_t weakest_vote(const Solver *solver, uint32_t count, double least, Vote *const *tried,
                      uint32_t tried_count) {
    uint32_t weakest = NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        if (!solver->fit.votes[i]->sign || solver_removal_gain(solver, i) <= least)
            continue;
        uint32_t at = 0;
        while (at < tried_count && tried[at] != solver->fit.votes[i])
            at++;
        if (at == tried_count)
            least = solver_removal_gain(solver, weakest = i);
    }
    return weakest;
}

static void prune(Solver *solver) {
    Vote *tried[MAX_VOTES];
    for (uint32_t count = 0; count < MAX_VOTES; count++) {
        const uint32_t weakest =
            weakest_vote(solver, solver->fit.count, -PRUNING_SLACK * solver->price, tried, count);
        if (weakest == NO_INDEX)
            return;
        tried[count] = solver->fit.votes[weakest];
        const double goal = solver->fit.objective;
        solver_begin(solver);
        solver_remove(solver, weakest, true);
        conclude_trial(solver, reaches(solver, goal), NULL);
    }
}

// NULL if it breaks a control, or repeats a vote other than `original`.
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
    conclude_trial(solver, reaches(solver, goal), vote);
}

// A vote that does not pay alone, or for which there is no room, may pay in place of another.
static void try_addition(Solver *solver, Vote *vote, uint32_t room) {
    Fit *fit = &solver->fit;
    Partial partial;
    solver_project(solver, vote->cover, &vote->premise, &partial);
    if (fit->count == MAX_VOTES || vote->sign * partial.gradient <= 0 ||
        estimate_gain(solver, &partial, vote->sign, vote->cost) <
            -TRIAL_SLACK * solver->price * vote->cost) {
        vote_release(solver->logit, vote);
        return;
    }
    const double goal = fit->objective - SETTLED * solver->price;
    const double weight = steady_log(1 + fabs(partial.gradient) / partial.curvature);
    solver_begin(solver);
    solver_insert(solver, vote, &partial, vote->sign * fmax(0, weight), true);
    bool keep = reaches(solver, goal);
    if (!keep || fit->count > room) {
        if (keep)
            settle(solver);
        const uint32_t weakest =
            weakest_vote(solver, fit->count - 1, fit->objective - goal, NULL, 0);
        if (weakest != NO_INDEX)
            solver_remove(solver, weakest, true);
        keep = weakest != NO_INDEX && reaches(solver, goal);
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
    settle(solver);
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

static void visit_wave(const Workshop *shop, Model *model, const uint32_t *wave, uint32_t count,
                       bool searching) {
    if (count == 1)
        visit(shop->selectors, model, *wave, searching, shop->proposers, shop->threads);
    else
#pragma omp parallel for schedule(dynamic) num_threads(shop->threads)
        for (uint32_t i = 0; i < count; i++)
            visit(&shop->selectors[i], model, wave[i], searching,
                  &shop->proposers[omp_get_thread_num()], 1);
    for (uint32_t i = 0; i < count; i++)
        solver_store(&shop->selectors[i].solver, model);
}

// Returns whether any logit was visited. One that rests wakes when the price has fallen.
static bool visit_all(const Workshop *shop, Model *model, uint32_t patience) {
    const uint32_t width = model->max_rules == UINT32_MAX ? shop->wave : 1;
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
            visit_wave(shop, model, wave, count, patience);
            visited = true;
            count = 0;
        }
    }
    return visited;
}

bool select_rules(Workshop *shop, Model *model, uint32_t patience) {
    for (uint32_t i = 0; i < shop->wave; i++)
        shop->selectors[i].solver.has_hessian = false;
    for (uint32_t index = 0; index < model->data->logit_count; index++)
        model->logits[index].failures = model->logits[index].visits = 0;
    while (patience && !model_failed(model) && !workshop_failed(shop) &&
           visit_all(shop, model, patience))
        continue;
    for (uint32_t pass = 0; pass < (model->data->logit_count > 1 ? CLOSING_PASSES : 1); pass++)
        if (!model_failed(model))
            visit_all(shop, model, 0);
    return !model_failed(model) && !workshop_failed(shop);
}
