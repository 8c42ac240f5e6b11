// Turns weights into certainties, and votes into rules.
//
// The engine adds -log(1 - certainty), so a weight w becomes 1 - e^(-scale * w). Any one scale
// gives the same decisions. The one chosen makes the mean certainty of the answers equal to the
// mean probability that the model gives them.
#include "compiler/learn/classifier/wording.h"

#include "compiler/learn/classifier/numeric.h"
#include "support/bits.h"

#include <string.h>

#define STRONGEST 6.9 // nats: 0.999, past which four decimals would blur the weights
#define ROUNDING 0.01 // nats that a shorter certainty may be off
#define FAINTEST 0.0001

enum { CALIBRATION_ROWS = 256 };

static double heaviest_weight(const Model *model, double base) {
    double heaviest = FAINTEST;
    for (uint32_t k = 0; k < model->data->classes.count; k++)
        heaviest = fmax(heaviest, model->priors[k] - base);
    LIST_FOR_EACH (const Vote, vote, &model->votes)
        heaviest = fmax(heaviest, vote->weight);
    return heaviest;
}

static double choose_scale(const Model *model, double base) {
    const Dataset *data = model->data;
    if (data->task->evidence.count)
        return 1; // that of the expert's rules
    if (model->is_definition)
        return STRONGEST / heaviest_weight(model, base);
    const uint32_t count = smaller(data->row_count, CALIBRATION_ROWS);
    double scores[CALIBRATION_ROWS], masses[CALIBRATION_ROWS], doubt = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t row = (uint32_t)((uint64_t)i * data->row_count / count);
        uint32_t top = 0;
        for (uint32_t k = 1; k < data->classes.count; k++)
            if (model_odds(model, k)[row] > model_odds(model, top)[row])
                top = k;
        scores[i] = model->priors[top] - base;
        LIST_FOR_EACH (const Vote, vote, &model->votes)
            if (vote->class == top && bits_has(vote->cover, row))
                scores[i] += vote->weight;
        masses[i] = data->masses[row];
        doubt += masses[i] * (1 - model_odds(model, top)[row] / model->totals[row]);
    }
    double low = 0, high = STRONGEST / heaviest_weight(model, base);
    for (int step = 0; step < 8; step++) {
        const double middle = (low + high) / 2;
        double left = 0;
        for (uint32_t i = 0; i < count; i++)
            left += masses[i] * steady_exp(-middle * scores[i]);
        *(left > doubt ? &low : &high) = middle;
    }
    return high;
}

static double short_certainty(double weight) {
    static const double places[] = {100, 1000, 10000};
    const double doubt = steady_exp(-weight);
    double certainty = 0;
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        certainty = clamp(round((1 - doubt) * places[i]), 1, places[i] - 1) / places[i];
        if (fabs(steady_log(1 - certainty) + weight) <= fmin(ROUNDING, weight / 10))
            break;
    }
    return certainty;
}

static bool same_premise(const Rule *rule, ConditionList premise) {
    bool same = rule->premise_count == premise.count;
    for (uint32_t i = 0; same && i < premise.count; i++) {
        const Condition *a = &rule->premise[i], *b = &premise.items[i];
        same = a->attribute == b->attribute && a->op == b->op && a->value == b->value &&
               (a->op == OP_IN ? !memcmp(a->set, b->set, a->value * sizeof *a->set)
                               : a->number == b->number);
    }
    return same;
}

static bool add_rule(const Model *model, uint32_t class, ConditionList premise, double weight,
                     Pool *pool, RuleList *rules) {
    const Condition conclusion = {model->data->task->goal, OP_EQUAL,
                                  .value = model->data->classes.items[class].value};
    // Votes on different levels of a hierarchy can come to the same words.
    LIST_FOR_EACH (Rule, twin, rules) {
        if (twin->conclusions->value == conclusion.value && same_premise(twin, premise)) {
            twin->certainty = short_certainty(weight - steady_log(1 - twin->certainty));
            return true;
        }
    }
    const Rule rule = {.kind = RULE_EVIDENCE,
                       .premise = premise.items,
                       .premise_count = premise.count,
                       .conclusions = pool_copy(pool, &conclusion, 1, sizeof conclusion),
                       .conclusion_count = 1,
                       .certainty = short_certainty(weight)};
    return rule.conclusions && LIST_PUSH(pool, rules, rule);
}

static bool expert_gave_prior(const Task *task) {
    LIST_FOR_EACH (const Rule, rule, &task->system->rules)
        if (rule->kind == RULE_EVIDENCE && !rule->premise_count &&
            rule->conclusions->attribute == task->goal)
            return true;
    return false;
}

static bool add_priors(const Model *model, double base, double scale, Pool *pool, RuleList *rules) {
    const Dataset *data = model->data;
    uint32_t commonest = 0;
    for (uint32_t k = 0; k < data->classes.count; k++) {
        const double weight = (model->priors[k] - base) * scale;
        if (weight > ROUNDING && !add_rule(model, k, (ConditionList){0}, weight, pool, rules))
            return false;
        if (data->classes.items[k].examples > data->classes.items[commonest].examples)
            commonest = k;
    }
    if (rules->count || expert_gave_prior(data->task))
        return true;
    // Every case gets an answer. A single class is as certain as Laplace's rule makes it.
    const double weight =
        data->classes.count == 1 ? steady_log(data->example_count + 2.0) : ROUNDING;
    return add_rule(model, commonest, (ConditionList){0}, weight, pool, rules);
}

bool model_to_rules(const Model *model, Pool *pool, RuleList *rules) {
    const Dataset *data = model->data;
    const double base = model_lowest_prior(model), scale = choose_scale(model, base);
    uint64_t *scratch = POOL_NEW(pool, uint64_t, 2 * data->words);
    RuleList found = {0};
    if (!scratch || !add_priors(model, base, scale, pool, &found))
        return false;
    LIST_FOR_EACH (const Vote, vote, &model->votes) {
        ConditionList premise = {0};
        if (!premise_to_conditions(data, &vote->premise, scratch, pool, &premise) ||
            !add_rule(model, vote->class, premise, vote->weight * scale, pool, &found))
            return false;
    }
    Keyed *order = POOL_NEW(pool, Keyed, 2 * (size_t)found.count);
    if (!order || !LIST_RESERVE(pool, rules, found.count))
        return false;
    for (uint32_t i = 0; i < found.count; i++)
        order[i] = (Keyed){found.items[i].conclusions->value - found.items[i].certainty, i};
    sort_keyed(order, order + found.count, found.count);
    for (uint32_t i = 0; i < found.count; i++)
        rules->items[rules->count++] = found.items[order[i].item];
    return true;
}
