// With a goal, a number is cut where the goal changes, which is what a classifier finds out. Any
// number still without cuts gets its quartiles.
#include "compiler/learn/cuts.h"

#include "compiler/learn/classifier/classifier.h"
#include "compiler/problem/descriptors.h"
#include "runtime/plan.h"
#include "support/radix.h"

// Exact rules multiply with each cut.
enum { MOST_CUTS = 8 };

// Takes thresholds from the classifier's widest rules first.
static bool borrow_thresholds(RuleSystem *system, RuleSystem *classifier) {
    const uint32_t count = classifier->rules.count;
    SortItem *order = POOL_NEW(&classifier->pool, SortItem, count);
    for (uint32_t i = 0; order && i < count; i++)
        order[i] = (SortItem){~classifier->rules.items[i].covers, i};
    if (!order || !radix_sort(order, count))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        const Rule *rule = &classifier->rules.items[order[i].index];
        for (const Condition *condition = rule->premise;
             condition < rule->premise + rule->premise_count; condition++) {
            NumberList *cuts = &system->attributes.items[condition->attribute].cuts;
            if (attribute_lacks_cuts(attribute_at(classifier, condition->attribute)) &&
                (condition->op == OP_LESS_EQUAL || condition->op == OP_GREATER) &&
                cuts->count < MOST_CUTS && LIST_PUSH(&system->pool, cuts, condition->number))
                numbers_sort_distinct(cuts);
        }
    }
    return !system->pool.failed;
}

static bool cut_where_goals_change(Problem *problem) {
    // The same examples and declarations, without the rules and the options.
    Problem plain = {
        .options = options_default(), .examples = problem->examples, .goal_value = NO_INDEX};
    plain.options.threads = problem->options.threads;
    plain.options.kernel = problem->options.kernel;
    RuleSystem classifier = {0};
    Diagnostics silent = {0};
    bool ok = system_view(&plain.system, &problem->system, NULL) &&
              system_copy(&classifier, &plain.system);
    // A goal that no classifier can take, such as a number, just leaves the quartiles.
    if (ok && learn_classifier(&plain, &classifier, &silent))
        ok = borrow_thresholds(&problem->system, &classifier);
    system_free(&classifier);
    return ok && !silent.out_of_memory;
}

bool choose_cuts(Problem *problem) {
    bool wanted = false;
    LIST_FOR_EACH (const Attribute, attribute, &problem->system.attributes)
        wanted |= attribute_lacks_cuts(attribute);
    return (!wanted || problem->system.goals.count == 0 || cut_where_goals_change(problem)) &&
           descriptors_choose_cuts(&problem->system, &problem->examples);
}
