#include "compiler/learn/classifier/train/proposals.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

void selector_start(Selector *selector, const Dataset *data, uint32_t threads) {
    Pool *pool = &selector->pool;
    solver_start(&selector->solver, pool, data, threads);
    sample_start(&selector->sample, pool, data);
    histogram_start(&selector->root, pool, data);
    selector->chosen = POOL_NEW(pool, uint64_t, bits_words(data->features.count));
    selector->spreads = POOL_NEW(pool, float, padded_rows(data));
    selector->openings = POOL_NEW(pool, Opening, 2 * data->features.count);
    (void)LIST_RESERVE(pool, &selector->features, data->features.count);
}

static double resolution_of(const Solver *solver) {
    return fmax(2 * solver->price, solver->logit->last_gain);
}

static uint32_t salt_of(const Solver *solver, uint32_t job) {
    return (solver->index * 1000003U + solver->logit->visits) * (MAX_PROPOSALS + 1) + job;
}

static Query query_of(const Selector *selector, const Premise *premise, int sign) {
    const Solver *solver = &selector->solver;
    const uint32_t class = favoured_class(solver->data, solver->index, sign);
    return (Query){.premise = premise,
                   .without = NO_INDEX,
                   .sign = sign,
                   .unit = selector->sample.unit,
                   .price = solver->price,
                   .parent = logit_has_prior(solver->logit) ? selector->root.total : 0,
                   .ridge = solver->ridge,
                   .purity = purity_bonus(solver->data, class)};
}

static int by_merit(const void *left, const void *right) {
    const Opening *a = left, *b = right;
    if (a->choice.merit != b->choice.merit)
        return a->choice.merit < b->choice.merit ? 1 : -1;
    return a->sign != b->sign
               ? b->sign - a->sign
               : compare_indexes(&a->choice.predicate.feature, &b->choice.predicate.feature);
}

// The best first predicate on each feature, for each sign, in order of merit.
static uint32_t rank_openings(Selector *selector, Proposer *proposer) {
    const Solver *solver = &selector->solver;
    const Dataset *data = solver->data;
    const IndexList *features = &data->all_features;
    const double total = RUN_KERNEL(data, measure_spreads, selector->spreads,
                                    solver->fit.probabilities, &solver->labels);
    sample_rows(data, &selector->sample, solver->fit.residuals, selector->spreads, total,
                resolution_of(solver), salt_of(solver, MAX_PROPOSALS));
    histogram_reset(&selector->root, &selector->sample, features);
    histogram_fill(&selector->root, &proposer->filler, data->all_rows);
    uint32_t count = 0;
    for (int sign = 1; selector->root.total && sign >= (data->logit_count > 1 ? 1 : -1);
         sign -= 2) {
        const Query query = query_of(selector, &(Premise){0}, sign);
        LIST_FOR_EACH (const uint32_t, feature, features) {
            Opening *opening = &selector->openings[count];
            *opening =
                (Opening){best_predicate_on(data, &selector->root, &query, feature, 1), sign};
            count += !isinf(opening->choice.merit);
        }
    }
    qsort(selector->openings, count, sizeof *selector->openings, by_merit);
    return count;
}

// In a wide table the search keeps to the features in use and those of the best openings, until it
// first fails.
static void screen_features(Selector *selector, uint32_t openings) {
    const Solver *solver = &selector->solver;
    const IndexList *all = &solver->data->all_features;
    uint64_t *chosen = selector->chosen;
    const uint32_t room = (uint32_t)fmax(FEWEST_SEARCHED, SEARCHED_CELLS / solver->data->row_count);
    memset(chosen, 0, bits_words(all->count) * sizeof *chosen);
    if (all->count <= room || solver->logit->failures == 1)
        bits_add_range(chosen, 0, all->count);
    for (uint32_t i = 0; i < smaller(openings, room); i++)
        bits_add(chosen, selector->openings[i].choice.predicate.feature);
    for (uint32_t i = 0; i < solver->fit.count; i++)
        for (uint32_t j = 0; j < solver->fit.votes[i]->premise.count; j++)
            bits_add(chosen, solver->fit.votes[i]->premise.items[j].feature);
    selector->features.count = 0;
    BITS_FOR_EACH (feature, chosen, bits_words(all->count))
        selector->features.items[selector->features.count++] = feature;
}

static void judge(const Solver *solver, Proposer *proposer, const Premise *premise,
                  Proposal *best) {
    const Dataset *data = solver->data;
    premise_cover(&proposer->cache, premise, proposer->cover);
    if (!evidence_is_allowed(data, premise, proposer->cover,
                             favoured_class(data, solver->index, best->sign)))
        return;
    Partial partial;
    const double cost = premise_cost(data, premise);
    solver_project(solver, proposer->cover, premise, &partial);
    const double merit = solver_addition_gain(solver, &partial, best->sign, cost);
    if (merit > best->merit) {
        best->merit = merit;
        best->premise = *premise;
    }
}

// The score test knows nothing of the other votes, so the steps around its choice are judged too.
static void grow(const Selector *selector, Proposer *proposer, Proposal *proposal) {
    const bool from_parent = proposal->source == FROM_PARENT;
    Growth growth;
    grow_premise(proposer, &selector->sample,
                 query_of(selector, &proposal->premise, proposal->sign), from_parent, &growth);
    const uint32_t reach = selector->solver.fit.count * proposer->data->words < JUDGED_WORDS;
    uint32_t best = from_parent;
    for (uint32_t i = best + 1; i < growth.count; i++)
        best = growth.merits[i] > growth.merits[best] ? i : best;
    for (uint32_t i = smaller(best + 1 + reach, growth.count); i-- > from_parent;)
        if (i + reach >= best || isinf(proposal->merit))
            judge(&selector->solver, proposer, &growth.premises[i], proposal);
}

static Revision weigh_rows(const Solver *solver, Proposer *proposer, const uint64_t *cover,
                           double weight, uint32_t job) {
    const double total = RUN_KERNEL(solver->data, measure_gains, proposer->gains,
                                    solver->fit.probabilities, &solver->labels, cover, weight);
    return (Revision){.sign = weight < 0 ? -1 : 1,
                      .total = total,
                      .price = solver->price,
                      .resolution =
                          fmin(resolution_of(solver), REVISION_RESOLUTION * solver->price),
                      .exact = fabs(weight) > SHARP_WEIGHT,
                      .salt = salt_of(solver, job)};
}

static void run_proposer(const Selector *selector, Proposer *proposer, uint32_t job) {
    const Solver *solver = &selector->solver;
    Proposal *proposal = &selector->proposals.items[job];
    proposer->features = &selector->features;
    if (proposal->source == FROM_REVISION) {
        const Revision revision = weigh_rows(solver, proposer, proposal->original->cover,
                                             solver->fit.weights[proposal->vote], job);
        if (revision.sign == proposal->sign &&
            revise_premise(proposer, &revision, &proposal->premise))
            proposal->merit = INFINITY;
    } else if (proposal->source == FROM_SEED) {
        memset(proposer->spare, 0, solver->data->words * sizeof *proposer->spare);
        const Revision revision =
            weigh_rows(solver, proposer, proposer->spare, SEED_WEIGHT * proposal->sign, job);
        Premise premise;
        if (seed_premise(proposer, &revision, &premise) == NO_INDEX)
            return;
        judge(solver, proposer, &premise, proposal);
        if (revise_premise(proposer, &revision, &premise))
            judge(solver, proposer, &premise, proposal);
    } else {
        grow(selector, proposer, proposal);
    }
}

static void plan(Selector *selector, const Proposal *proposal) {
    if (selector->proposals.count < MAX_PROPOSALS &&
        LIST_PUSH(&selector->pool, &selector->proposals, *proposal))
        selector->proposals.items[selector->proposals.count - 1].merit = -INFINITY;
}

// A logit that has needed many rules is likely to need more, so the pool grows with it. After a
// visit that found nothing, the next goes further down the openings and revises every vote.
static void plan_proposals(Selector *selector, uint32_t openings) {
    const Solver *solver = &selector->solver;
    const Logit *logit = solver->logit;
    const uint32_t first = logit_has_prior(logit), rules = solver->fit.count - first;
    const bool both_signs = solver->data->logit_count == 1;
    selector->proposals.count = 0;
    for (uint32_t i = first; i < solver->fit.count; i++) {
        Vote *vote = solver->fit.votes[i];
        if (!vote->settled || logit->failures == 1 || (i + logit->visits) % REVISION_PERIOD == 0)
            plan(selector,
                 &(Proposal){FROM_REVISION, vote->premise, vote->sign, i, .original = vote});
        vote->settled = true;
    }
    const uint32_t width = smaller(FEWEST_GROWN + rules / RULES_PER_GROWTH, MOST_GROWN);
    for (uint32_t i = 0; i < smaller(width, openings); i++) {
        const Opening *opening = &selector->openings[(logit->failures * width + i) % openings];
        plan(selector,
             &(Proposal){FROM_OPENING, {1, {opening->choice.predicate}}, .sign = opening->sign});
    }
    for (uint32_t i = 0; i < smaller(rules, width - 1); i++) {
        const uint32_t turn = logit->visits * width + i, parent = first + turn % rules;
        const Vote *vote = solver->fit.votes[parent];
        // An exception to a rule would bound its monotone features the wrong way.
        bool reversed = both_signs && (turn / rules + turn) % 2;
        for (uint32_t j = 0; j < vote->premise.count; j++)
            reversed &= !solver->data->features.items[vote->premise.items[j].feature].direction;
        plan(selector,
             &(Proposal){FROM_PARENT, vote->premise, .sign = reversed ? -vote->sign : vote->sign});
    }
    // A teacher has smoothed away what only an exhaustive search would find.
    const bool seeded =
        logit->failures == 1 && rules < SEEDED_RULES &&
        solver->labels.targets == logit_row(solver->data, solver->data->labels, solver->index);
    for (int sign = 1; seeded && sign >= (both_signs ? -1 : 1); sign -= 2)
        plan(selector, &(Proposal){FROM_SEED, .sign = sign});
}

void gather_proposals(Selector *selector, Proposer *proposers, uint32_t threads) {
    const uint32_t openings = rank_openings(selector, proposers);
    screen_features(selector, openings);
    plan_proposals(selector, openings);
    const uint32_t count = selector->proposals.count;
#pragma omp parallel for schedule(dynamic) num_threads(threads)
    for (uint32_t i = 0; i < count; i++) // from the last, which take longest
        run_proposer(selector, &proposers[omp_get_thread_num()], count - 1 - i);
}
