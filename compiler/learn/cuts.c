// With a goal, a number is cut where the goal changes, which is what a classifier finds out. Any
// number still without cuts gets its quartiles.
#include "compiler/learn/cuts.h"

#include "compiler/learn/classifier/classifier.h"
#include "compiler/problem/descriptors.h"
#include "runtime/plan.h"
#include "support/radix.h"

// Exact rules multiply with each cut.
enum { MOST_CUTS = 8 };
// The quartiles of more numbers would cost the square of their count, and give only accidents.
enum { MOST_UNGUIDED = 500 };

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

static uint32_t count_uncut(const RuleSystem *system) {
    uint32_t count = 0;
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        count += attribute_lacks_cuts(attribute);
    return count;
}

static bool has_uncut_goal(const RuleSystem *system) {
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        if (attribute_lacks_cuts(attribute_at(system, *goal)))
            return true;
    return false;
}

bool choose_cuts(Problem *problem, Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    const uint32_t uncut = count_uncut(system);
    if (uncut && system->goals.count && !cut_where_goals_change(problem))
        return false;
    const uint32_t left = count_uncut(system);
    if (left <= MOST_UNGUIDED || !system->goals.count || has_uncut_goal(system))
        return descriptors_choose_cuts(system, &problem->examples);
    report_summary(diagnostics,
                   "A classifier finds no use for %u numbers, so no rule reads them; declare cuts "
                   "to change that.",
                   left);
    return true;
}
