// Which way round the rules of two classes are put.
#include "compiler/learn/classifier/train/adjust.h"

#include <string.h>

// With two classes, a rule of one condition that is never unknown says the same as its opposite
// does for the other class, given another prior.
static void reverse_vote(const Dataset *data, Logit *logit, uint32_t index, uint64_t *scratch) {
    static const Relation opposites[] = {
        [IS_IN] = IS_NOT_IN, [IS_NOT_IN] = IS_IN, [IS_AT_MOST] = IS_ABOVE, [IS_ABOVE] = IS_AT_MOST};
    Vote *vote = logit->votes.items[index];
    Premise opposite = vote->premise;
    const Feature *feature = &data->features.items[opposite.items->feature];
    if (opposite.count != 1 || feature->has_unknown || feature->kind == FEATURE_TREE)
        return;
    // The prior takes over the weight, and must stay within what a certainty can say.
    const double prior = logit->weights.items[0] + logit->weights.items[index];
    if (fabs(prior) > fmax(HEAVIEST, fabs(logit->weights.items[0])))
        return;
    opposite.items->relation = opposites[opposite.items->relation];
    predicate_cover(data, opposite.items, scratch);
    LIST_FOR_EACH (Vote *const, other, &logit->votes)
        if (!memcmp(scratch, (*other)->cover, data->words * sizeof *scratch))
            return;
    if (!evidence_is_allowed(data, &opposite, scratch, vote->sign < 0))
        return;
    memcpy(vote->cover, scratch, data->words * sizeof *scratch);
    vote->premise = opposite;
    vote->sign = -vote->sign;
    logit->weights.items[0] = prior;
    logit->weights.items[index] = -logit->weights.items[index];
}

// Moves the prior over to the commonest class, if that costs less than the rule that would
// otherwise be needed for a case with nothing known.
static void pin_prior(Selector *selector, Model *model, int usual) {
    Solver *solver = &selector->solver;
    Logit *logit = model->logits;
    solver_load(solver, model, 0);
    const double allowed = solver->fit.objective + BLANK_COST * model->data->choice;
    solver_freeze(solver, 0, usual * LEAST_PRIOR);
    solver_refit(solver);
    if (solver->fit.objective > allowed)
        return;
    logit->votes.count = logit->weights.count = 1;
    logit->weights.items[0] = usual * LEAST_PRIOR;
    for (uint32_t i = 0; i < solver->fit.count; i++)
        logit_append(logit, solver->fit.votes[i], solver->fit.weights[i]);
}

void orient_votes(Workspace *work, Model *model) {
    const Dataset *data = model->data;
    Logit *logit = model->logits;
    uint64_t *scratch = work->proposers->spare;
    const int usual = commonest_class(data) ? 1 : -1;
    for (uint32_t i = 1; i < logit->votes.count; i++)
        if (2 * sum_over(data, data->masses, logit->votes.items[i]->cover) > data->mass)
            reverse_vote(data, logit, i, scratch);
    for (uint32_t i = 1; i < logit->votes.count && usual * logit->weights.items[0] < LEAST_PRIOR;
         i++)
        if (logit->votes.items[i]->sign == usual)
            reverse_vote(data, logit, i, scratch);
    work->selectors->solver.has_hessian = false; // covers have changed in place
    if (usual * logit->weights.items[0] < LEAST_PRIOR && logit->votes.count > 1)
        pin_prior(work->selectors, model, usual);
}
