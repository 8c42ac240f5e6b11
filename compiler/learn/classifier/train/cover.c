#include "compiler/learn/classifier/train/cover.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"

#include <string.h>

// The premise that gains most, with one wanted row among those that it covers.
static double propose_pure(Proposer *proposer, const Revision *revision, Premise *premise) {
    const uint32_t seed = seed_premise(proposer, revision, premise);
    if (seed == NO_INDEX)
        return -INFINITY;
    const float own = proposer->gains[seed];
    proposer->gains[seed] = (float)revision->total;
    Revision anchored = *revision;
    anchored.total *= 2;
    for (int pass = 0; pass < COVER_REVISIONS && revise_premise(proposer, &anchored, premise);
         pass++)
        continue;
    proposer->gains[seed] = own;
    premise_cover(&proposer->cache, premise, proposer->cover);
    return sum_over(proposer->data, proposer->gains, proposer->cover);
}

// A rule that leaves a few rows over was often hemmed in by its seed, so others are tried.
static bool propose_widest(Proposer *proposer, Revision *revision, double wanted, uint32_t seeds,
                           Premise *premise) {
    double best = propose_pure(proposer, revision, premise);
    for (uint32_t i = 1; i < seeds && best < wanted; i++) {
        Premise other;
        revision->salt += MOST_COVERING;
        const double gain = propose_pure(proposer, revision, &other);
        *premise = gain > best ? other : *premise;
        best = fmax(best, gain);
    }
    return !isinf(best);
}

// Whether the rules that were given already put a row in its class.
static bool is_known(const Dataset *data, uint32_t row) {
    const uint32_t class = data->classes_of[row];
    if (!data->evidence || data->logit_count == 1)
        return data->evidence && (class ? 1 : -1) * (double)data->evidence[row] > KNOWN_WEIGHT;
    for (uint32_t rival = 0; rival < data->logit_count; rival++)
        if (rival != class && logit_row(data, data->evidence, class)[row] -
                                      logit_row(data, data->evidence, rival)[row] <=
                                  KNOWN_WEIGHT)
            return false;
    return true;
}

// Each rule was made to cover all that was left. Now it need only cover what the others do not.
static void simplify_rules(Proposer *proposer, Logit *logit, uint32_t class, Revision *revision) {
    const Dataset *data = proposer->data;
    const uint64_t *members = data->classes.items[class].members;
    for (uint32_t i = logit_has_prior(logit); i < logit->votes.count; i++) {
        Vote *vote = logit->votes.items[i];
        uint64_t *own = proposer->cover;
        memcpy(own, members, data->words * sizeof *own);
        for (uint32_t other = logit_has_prior(logit); other < logit->votes.count; other++)
            if (other != i)
                bits_subtract(own, logit->votes.items[other]->cover, data->words);
        BITS_FOR_EACH (row, members, data->words)
            proposer->gains[row] = bits_has(own, row) ? data->masses[row] : 0;
        Premise premise = vote->premise;
        if (!revise_premise(proposer, revision, &premise) ||
            premise_cost(data, &premise) >= vote->cost)
            continue;
        premise_cover(&proposer->cache, &premise, proposer->cover);
        if (sum_over(data, proposer->gains, proposer->cover) >=
                sum_over(data, proposer->gains, vote->cover) &&
            rule_is_allowed(data, &premise, proposer->cover, class)) {
            *vote = (Vote){premise, vote->cover, vote->sign, premise_cost(data, &premise), false};
            memcpy(vote->cover, proposer->cover, data->words * sizeof *vote->cover);
        }
    }
}

static bool cover_class(Proposer *proposer, Model *model, uint32_t class, CoverBudget *budget) {
    const Dataset *data = model->data;
    Logit *logit = &model->logits[data->logit_count > 1 ? class : 0];
    const double mass = data->classes.items[class].mass, row_mass = data->mass / data->whole_rows;
    Revision revision = {.sign = data->logit_count > 1 || class ? 1 : -1,
                         .total = mass + EXCEPTION_COST * (data->mass - mass),
                         .price = COVER_PRICE * row_mass,
                         .resolution = row_mass,
                         .exact = true,
                         .tight = true};
    double cost = 0, optimism = 0, covered = 0, widest = 0;
    for (uint32_t row = 0; row < data->row_count; row++) {
        const bool own = data->classes_of[row] == class, known = own && is_known(data, row);
        proposer->gains[row] = data->masses[row] * (own ? (float)!known : -EXCEPTION_COST);
        covered += known ? data->masses[row] : 0;
    }
    for (uint32_t tries = 1, rules = 0; covered < mass * (1 - 1e-6); tries++) {
        Premise premise;
        revision.salt = tries;
        if (tries > MOST_COVERING || tries > 2 * rules + 3) {
            budget->exact = false;
            if (covered < mass * NEARLY_ALL)
                return false;
            break;
        }
        if (!propose_widest(proposer, &revision, mass - covered,
                            mass <= FEW_WANTED ? COVER_SEEDS : 1, &premise))
            return false;
        premise_cover(&proposer->cache, &premise, proposer->cover);
        double gained = 0, lost = 0;
        BITS_FOR_EACH (row, proposer->cover, data->words) {
            gained += fmaxf(proposer->gains[row], 0);
            lost -= fminf(proposer->gains[row], 0);
            proposer->gains[row] = fminf(proposer->gains[row], 0);
        }
        covered += gained;
        widest = fmax(widest, gained);
        // A stray row beside wide rules is more likely a wrong label than a rule.
        const bool stray = gained <= lost ||
                           (gained <= STRAY_ROWS * row_mass && gained * STRAY_RATIO < widest) ||
                           !rule_is_allowed(data, &premise, proposer->cover, class);
        budget->exact &= !stray && lost == 0;
        if (!stray) {
            if (!logit_append(logit,
                              vote_new(data, logit, &premise, revision.sign, &proposer->cache),
                              revision.sign * 2 * COVER_WEIGHT))
                return false;
            cost += premise_cost(data, &premise);
            optimism += premise_optimism(data, &premise, gained * 2 * COVER_WEIGHT);
            rules++;
        }
        // Later rules cover less than earlier ones, but pruning may yet take some away.
        const double growth = tries > 1 ? mass / covered : 1;
        if ((cost * growth > budget->cost && optimism * growth > budget->optimism) ||
            tries * growth > 1.5 * MOST_COVERING)
            return false;
    }
    simplify_rules(proposer, logit, class, &revision);
    budget->cost -= cost;
    budget->optimism -= optimism;
    return true;
}

bool cover_classes(Workspace *work, Model *model, uint32_t default_class, CoverBudget *budget) {
    const Dataset *data = model->data;
    work->proposers->features = &data->all_features;
    for (uint32_t k = 0; k < data->classes.count; k++)
        if (k != default_class && !(may_go_on(data->watch, &model->pool) &&
                                    cover_class(work->proposers, model, k, budget)))
            return false;
    for (uint32_t index = 0; index < data->logit_count; index++) {
        Logit *logit = &model->logits[index];
        const bool is_default = favoured_class(data, index, 1) == default_class;
        if (logit_has_prior(logit))
            logit->weights.items[0] = is_default ? COVER_WEIGHT : -COVER_WEIGHT;
        solver_attach(&work->selectors->solver, model, index);
        solver_store(&work->selectors->solver, model);
    }
    return true;
}
