// Turns a decision list into rules.
#include "compiler/learn/classifier/wording/wording.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"

#include <string.h>

enum { PLACES = 10000, GRAIN_PARTS = 10 };
#define LEAST_NAMED 0.02 // a class that is less likely shares what is left

// In whole parts of PLACES, never none or all, and with three digits where those say enough.
static uint32_t parts_of(double probability) {
    const double grain = probability > 0.01 && probability < 0.99 ? GRAIN_PARTS : 1;
    return (uint32_t)fmin(PLACES - 1, fmax(1, round(probability * PLACES / grain) * grain));
}

static bool word_entry(const DecisionList *list, const Entry *entry, Pool *pool, Rule *rule) {
    const Dataset *data = list->data;
    const Attribute *goal = attribute_at(data->task->system, data->task->goal);
    const uint32_t classes = data->classes.count;
    double *probabilities = list->rest, top = 0;
    uint32_t chosen = 0;
    for (uint32_t k = 0; k < classes; k++) {
        probabilities[k] = list_probability(list, entry->masses, entry->totals.mass, k);
        const double worth =
            probabilities[k] * goal->values.items[data->classes.items[k].value].cost;
        chosen = worth > top ? k : chosen;
        top = fmax(top, worth);
    }
    ClassShare *others = POOL_NEW(pool, ClassShare, classes);
    const Condition conclusion = {data->task->goal, OP_EQUAL,
                                  .value = data->classes.items[chosen].value};
    uint32_t left = PLACES - parts_of(probabilities[chosen]);
    *rule = (Rule){.kind = RULE_LIST,
                   .conclusions = pool_copy(pool, &conclusion, 1, sizeof conclusion),
                   .conclusion_count = 1,
                   .certainty = goal->leaf_count > 1 ? (double)(PLACES - left) / PLACES : 1,
                   .others = others};
    // The last leaf that is not named takes all that is left.
    for (uint32_t k = 0; others && k < classes && rule->other_count + 2 < goal->leaf_count; k++)
        if (k != chosen && probabilities[k] >= LEAST_NAMED && left > GRAIN_PARTS) {
            const uint32_t parts =
                smaller(parts_of(probabilities[k]), (left - 1) / GRAIN_PARTS * GRAIN_PARTS);
            others[rule->other_count++] =
                (ClassShare){data->classes.items[k].value, (double)parts / PLACES};
            left -= parts;
        }
    return !pool->failed;
}

bool list_to_rules(DecisionList *list, Pool *pool, RuleList *rules) {
    const Dataset *data = list->data;
    uint64_t *scratch = POOL_NEW(pool, uint64_t, data->words);
    for (uint32_t i = 0; !pool->failed && i < list->order.count; i++) {
        Rule rule;
        ConditionList premise = {0};
        list_reach(list, i);
        if (word_entry(list, list->order.items[i], pool, &rule) &&
            premise_to_conditions(&list->cache, &list->order.items[i]->premise, list->reach,
                                  scratch, pool, &premise)) {
            rule.premise = premise.items;
            rule.premise_count = premise.count;
            (void)LIST_PUSH(pool, rules, rule);
        }
    }
    return !pool->failed;
}
