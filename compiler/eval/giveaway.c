// An ordinary column is cleared by its first few rows, so this costs next to nothing.
#include "compiler/eval/giveaway.h"

#include "support/limits.h"

enum {
    FEWEST_ROWS = 30,    // in fewer, or with
    FEWEST_OTHERS = 5,   // fewer outside the commonest class, chance can do it
    ROWS_PER_LABEL = 4,  // labels that hardly recur decide anything
    GIVEAWAYS_NAMED = 3, // of one goal
};

typedef struct GoalClasses {
    const uint32_t *values;
    uint32_t count, class_count;
} GoalClasses;

// False if `owner` has met another class before.
static bool claim(uint32_t *owner, uint32_t class) {
    if (!*owner)
        *owner = class + 1;
    return *owner == class + 1;
}

// No value, nor the lack of one, occurs in two classes.
static bool labels_decide(const GoalClasses *labels, const uint32_t *values, uint32_t value_count,
                          Pool *pool) {
    uint32_t *owners = POOL_NEW(pool, uint32_t, value_count + 1), distinct = 0, rows = 0;
    for (uint32_t row = 0; owners && row < labels->count; row++) {
        if (labels->values[row] >= labels->class_count)
            continue;
        uint32_t *owner = &owners[values[row] == NO_INDEX ? value_count : values[row]];
        distinct += !*owner;
        rows++;
        if (!claim(owner, labels->values[row]))
            return false;
    }
    return owners && rows / ROWS_PER_LABEL >= distinct;
}

// The ranges of the classes do not meet, and at most one class has unknowns.
static bool numbers_decide(const GoalClasses *labels, const double *numbers, Pool *pool) {
    double *lows = POOL_NEW(pool, double, 2 * labels->class_count);
    if (!lows)
        return false;
    double *highs = lows + labels->class_count;
    uint32_t owner_of_unknown = 0;
    for (uint32_t class = 0; class < labels->class_count; class += 1)
        lows[class] = highs[class] = NAN;
    for (uint32_t row = 0; row < labels->count; row++) {
        const uint32_t class = labels->values[row];
        const double number = numbers[row];
        if (class >= labels->class_count || (number >= lows[class] && number <= highs[class]))
            continue;
        if (isnan(number) && !claim(&owner_of_unknown, class))
            return false;
        lows[class] = fmin(lows[class], number);
        highs[class] = fmax(highs[class], number);
        for (uint32_t other = 0; other < labels->class_count; other++)
            if (other != class && lows[other] <= highs[class] && lows[class] <= highs[other])
                return false;
    }
    return true;
}

static bool is_beyond_chance(const GoalClasses *labels, Pool *pool) {
    uint32_t *counts = POOL_NEW(pool, uint32_t, labels->class_count), rows = 0, most = 0;
    for (uint32_t row = 0; counts && row < labels->count; row++)
        if (labels->values[row] < labels->class_count) {
            rows++;
            most += ++counts[labels->values[row]] > most;
        }
    return rows >= FEWEST_ROWS && rows - most >= FEWEST_OTHERS;
}

static bool is_input(const RuleSystem *system, uint32_t attribute, uint32_t goal) {
    return !system_is_goal(system, attribute) && system_allows(system, attribute, goal);
}

static void report_for_goal(const Problem *problem, uint32_t goal, Pool *pool,
                            Diagnostics *diagnostics) {
    const RuleSystem *system = &problem->system;
    const Column *columns = problem->examples.columns.items;
    const GoalClasses labels = {columns[goal].values.items, problem->examples.count,
                                attribute_at(system, goal)->leaf_count};
    uint32_t inputs = 0, named = 0;
    for (uint32_t a = 0; a < system->attributes.count; a++)
        inputs += is_input(system, a, goal);
    if (inputs < 2 || columns[goal].is_number || labels.class_count > MAX_CLASSES ||
        !is_beyond_chance(&labels, pool))
        return;
    for (uint32_t a = 0; a < system->attributes.count && named < GIVEAWAYS_NAMED; a++) {
        const Attribute *input = attribute_at(system, a);
        Pool scratch = {0};
        if (is_input(system, a, goal) &&
            (columns[a].is_number ? numbers_decide(&labels, columns[a].numbers.items, &scratch)
                                  : labels_decide(&labels, columns[a].values.items,
                                                  input->values.count, &scratch))) {
            report_summary(diagnostics,
                           "'%s' alone decides '%s' in every row; if it is not known until the "
                           "outcome is, leave it out with --ignore",
                           input->name, attribute_at(system, goal)->name);
            named++;
        }
        pool->failed |= scratch.failed;
        pool_free(&scratch);
    }
}

bool report_giveaways(const Problem *problem, Diagnostics *diagnostics) {
    Pool pool = {0};
    LIST_FOR_EACH (const uint32_t, goal, &problem->system.goals)
        report_for_goal(problem, *goal, &pool, diagnostics);
    const bool ok = !pool.failed;
    pool_free(&pool);
    return ok || report_out_of_memory(diagnostics);
}
