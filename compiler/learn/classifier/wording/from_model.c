// Turns votes into rules. The engine adds -log(1 - certainty), so a weight w becomes 1 - e^-w, and
// the softmax of its totals is the model's own probability.
#include "compiler/learn/classifier/wording/wording.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

#define ROUNDING 0.01  // nats that a shorter certainty may be off
#define FAINTEST 0.001 // a lighter prior is left out
// Enough for a prior, which is the difference of two weights.
#define FINEST_PLACES UINT64_C(1000000000000000)

// The rule for a blank case stops at so many features that are always given, or so many in all.
enum { SURE_UNKNOWNS = 2, MOST_UNKNOWNS = 6, NEVER_UNKNOWN = 1 << 24 };

static double short_certainty(double weight) {
    const double doubt = steady_exp(-weight);
    double certainty = 0;
    for (uint64_t places = 100; places <= FINEST_PLACES; places *= 10) {
        const double parts = (double)places;
        certainty = clamp(round((1 - doubt) * parts), 1, parts - 1) / parts;
        if (fabs(steady_log(1 - certainty) + weight) <=
            fmin(ROUNDING * fmax(1, weight / 2), weight / 10))
            break;
    }
    return certainty;
}

static void add_rule(const Model *model, uint32_t class, ConditionList premise, double weight,
                     Pool *pool, RuleList *rules) {
    const Dataset *data = model->data;
    const double points =
        model->odds_per_point > 0
            ? clamp(ceil(weight / steady_log(model->odds_per_point) - 0.01), 1, MOST_POINTS)
            : 0;
    const Condition conclusion = {data->task->goal, OP_EQUAL,
                                  .value = data->classes.items[class].value};
    const Rule rule = {.kind = RULE_EVIDENCE,
                       .premise = premise.items,
                       .premise_count = premise.count,
                       .conclusions = pool_copy(pool, &conclusion, 1, sizeof conclusion),
                       .conclusion_count = 1,
                       .certainty = points > 0 ? 1 - steady_power(model->odds_per_point, -points)
                                               : short_certainty(weight),
                       .points = (uint32_t)points};
    (void)LIST_PUSH(pool, rules, rule);
}

// What the priors that were given add to a value's log odds.
static double given_prior(const Task *task, uint32_t value) {
    double nats = 0;
    LIST_FOR_EACH (const Rule, rule, &task->system->rules)
        if (rule->kind == RULE_EVIDENCE && !rule->premise_count &&
            rule->conclusions->attribute == task->goal && rule->conclusions->value == value)
            nats += rule_nats(rule);
    return nats;
}

// Only their differences matter, so the lowest is 0, unless a value of the goal has no example:
// that has no rule, and is left as unlikely as half an example, or as near as points go.
static double *find_priors(const Model *model, Pool *pool) {
    const Dataset *data = model->data;
    const uint32_t classes = data->classes.count;
    double *priors = POOL_NEW(pool, double, classes), lowest = INFINITY, highest = -INFINITY;
    for (uint32_t index = 0; priors && index < data->logit_count; index++)
        if (logit_has_prior(&model->logits[index]))
            priors[favoured_class(data, index, 1)] = model->logits[index].weights.items[0];
    for (uint32_t k = 0; priors && k < classes; k++) {
        lowest = fmin(lowest, priors[k]);
        highest = fmax(highest, priors[k]);
    }
    double lead = absent_lead(data);
    if (model->odds_per_point > 0) {
        const double unit = steady_log(model->odds_per_point);
        lead = unit * fmin(MOST_POINTS, round(lead / unit));
    }
    for (uint32_t k = 0; priors && lead > 0 && k < classes; k++)
        highest = fmax(highest, priors[k] + given_prior(data->task, data->classes.items[k].value));
    lowest = lead > 0 ? fmin(lowest, highest - lead) : lowest;
    for (uint32_t k = 0; priors && k < classes; k++)
        priors[k] -= model->objective.lone_prior ? 0 : lowest;
    return priors;
}

// Adds to the priors the rules that hold when nothing is known.
static void score_blank_case(const Model *model, double *scores) {
    for (uint32_t index = 0; index < model->data->logit_count; index++) {
        const Logit *logit = &model->logits[index];
        for (uint32_t i = logit_has_prior(logit); i < logit->votes.count; i++) {
            const Vote *vote = logit->votes.items[i];
            bool holds = true;
            for (uint32_t j = 0; j < vote->premise.count; j++)
                holds &= vote->premise.items[j].relation == IS_UNKNOWN;
            if (holds)
                scores[favoured_class(model->data, index, vote->sign)] +=
                    fabs(logit->weights.items[i]);
        }
    }
}

// The weight that would give that case the commonest class, at its share. 0 if it needs none.
static double blank_weight(const Dataset *data, const double *scores) {
    const uint32_t commonest = commonest_class(data);
    const double mass = data->classes.items[commonest].mass;
    double rivals = 0, top = -INFINITY;
    for (uint32_t k = 0; k < data->classes.count; k++) {
        if (data->classes.items[k].mass != mass)
            top = fmax(top, scores[k]);
        else if (scores[k] > scores[commonest])
            return 0; // another that is as common gets it
        if (k != commonest)
            rivals += steady_exp(scores[k] - scores[commonest]);
    }
    if (scores[commonest] > top + 4 * ROUNDING)
        return 0;
    return fmax(steady_log(rivals * mass / (data->mass - mass)),
                top - scores[commonest] + 20 * ROUNDING);
}

// How many conditions read each feature, plus NEVER_UNKNOWN if the examples always give it.
static void count_uses(const Model *model, uint32_t *uses) {
    const Dataset *data = model->data;
    for (uint32_t index = 0; index < data->logit_count; index++)
        LIST_FOR_EACH (Vote *const, vote, &model->logits[index].votes)
            for (uint32_t i = 0; i < (*vote)->premise.count; i++) {
                const Feature *feature = &data->features.items[(*vote)->premise.items[i].feature];
                uint32_t *use = &uses[(*vote)->premise.items[i].feature];
                if (!data->task->concluded[feature->attribute])
                    *use += *use || feature->has_unknown ? 1U : NEVER_UNKNOWN;
            }
}

// So that few other cases meet it, it names the features that are used most. False if examples meet
// it all the same, and so have had their say.
static bool choose_unknowns(CoverCache *cache, uint32_t *uses, uint64_t *scratch,
                            Premise *premise) {
    const Dataset *data = cache->data;
    bool is_met = true;
    for (uint32_t sure = 0; premise->count < longest_premise(data);) {
        uint32_t most = 0;
        for (uint32_t feature = 1; feature < data->features.count; feature++)
            most = uses[feature] > uses[most] ? feature : most;
        if (!uses[most] || (!is_met && (sure >= SURE_UNKNOWNS || premise->count >= MOST_UNKNOWNS)))
            break;
        sure += uses[most] >= NEVER_UNKNOWN;
        uses[most] = 0;
        premise->items[premise->count++] = predicate_of(most, IS_UNKNOWN, UNKNOWN_LEVEL);
        premise_cover(cache, premise, scratch);
        is_met = bits_count(scratch, data->words);
    }
    return !is_met && premise_is_anchored(data, premise, NO_INDEX);
}

// If a case with nothing known would not get the commonest class, a rule that no example meets
// gives it that.
static void add_blank_rule(const Model *model, const double *priors, CoverCache *cache,
                           uint64_t *scratch, Pool *pool, RuleList *rules) {
    const Dataset *data = model->data;
    double *scores = pool_copy(pool, priors, data->classes.count, sizeof *priors);
    uint32_t *uses = POOL_NEW(pool, uint32_t, data->features.count + 1);
    if (pool->failed)
        return;
    score_blank_case(model, scores);
    count_uses(model, uses);
    const double weight = blank_weight(data, scores);
    Premise premise = {0};
    if (weight == 0 || !choose_unknowns(cache, uses, scratch, &premise))
        return;
    ConditionList conditions = {0};
    for (uint32_t i = 0; i < premise.count; i++)
        (void)LIST_PUSH(pool, &conditions,
                        (Condition){data->features.items[premise.items[i].feature].attribute,
                                    .op = OP_UNKNOWN});
    add_rule(model, commonest_class(data), conditions, weight, pool, rules);
}

static int by_conclusion(const void *left, const void *right) {
    const Rule *a = left, *b = right;
    if (a->conclusions->value != b->conclusions->value)
        return compare_indexes(&a->conclusions->value, &b->conclusions->value);
    if (a->certainty != b->certainty)
        return a->certainty < b->certainty ? 1 : -1;
    return compare_indexes(&a->covers, &b->covers);
}

bool model_to_rules(const Model *model, uint32_t max_rules, Pool *pool, RuleList *rules) {
    const Dataset *data = model->data;
    const Options *options = data->task->options;
    uint64_t *scratch = POOL_NEW(pool, uint64_t, data->words);
    CoverCache cache;
    cache_start(&cache, pool, data);
    const double *priors = find_priors(model, pool);
    for (uint32_t index = 0; !pool->failed && index < data->logit_count; index++) {
        const Logit *logit = &model->logits[index];
        for (uint32_t i = logit_has_prior(logit); i < logit->votes.count; i++) {
            const Vote *vote = logit->votes.items[i];
            ConditionList premise = {0};
            if (premise_to_conditions(&cache, &vote->premise, data->all_rows, scratch, pool,
                                      &premise))
                add_rule(model, favoured_class(data, index, vote->sign), premise,
                         fabs(logit->weights.items[i]), pool, rules);
        }
    }
    for (uint32_t k = 0; !pool->failed && k < data->classes.count && rules->count < max_rules; k++)
        if (priors[k] > (data->evidence ? 10 * ROUNDING : FAINTEST))
            add_rule(model, k, (ConditionList){0}, priors[k], pool, rules);
    // A goal that has no rule gets no answer.
    if (!pool->failed && !rules->count && !data->evidence)
        add_rule(model, commonest_class(data), (ConditionList){0}, ROUNDING, pool, rules);
    if (!pool->failed && rules->count < max_rules && !data->evidence && !options->min_support &&
        options->class_share == 0 && !options->coverage)
        add_blank_rule(model, priors, &cache, scratch, pool, rules);
    if (pool->failed)
        return false;
    for (uint32_t i = 0; i < rules->count; i++)
        rules->items[i].covers = i; // until they are counted, it keeps the order of equals
    if (rules->count)
        qsort(rules->items, rules->count, sizeof *rules->items, by_conclusion);
    return true;
}
