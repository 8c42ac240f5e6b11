#include "compiler/input/goal.h"

#include "compiler/input/language/validity.h"
#include "compiler/problem/lookup.h"
#include "support/text.h"

// Where the name ends: at a '=', or with the text. NULL for a list. A name may itself hold a comma
// or an equals sign, so the longest reading is tried first.
static const char *end_of_name(RuleSystem *system, const char *goal) {
    for (size_t end = strlen(goal) + 1; end--; end = length_through(goal, end, '='))
        if (lookup_attribute(system, goal, end, &system->pool) != NO_INDEX)
            return goal + end;
    return strchr(goal, '=');
}

static bool read_value(Problem *problem, const Attribute *goal, const char *text, Location where,
                       Diagnostics *diagnostics) {
    Datum datum = {.value = lookup_value(goal, text, strlen(text), &problem->system.pool)};
    if (problem->system.pool.failed)
        return report_out_of_memory(diagnostics);
    const bool ok = datum_is_known(datum) || require_datum(goal, text, &datum, where, diagnostics);
    problem->goal_value = datum.value;
    return ok;
}

bool problem_apply_goal(Problem *problem, Location where, Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    Pool *pool = &system->pool;
    const char *goal = problem->options.goal;
    problem->goal_value = NO_INDEX;
    if (!goal)
        return true;
    StringList names = {0};
    const char *end = end_of_name(system, goal);
    if (end)
        (void)LIST_PUSH(pool, &names, pool_string(pool, goal, (size_t)(end - goal)));
    else
        split_list(pool, goal, &names);
    IndexList goals = {0};
    for (uint32_t i = 0; !pool->failed && i < names.count; i++) {
        uint32_t attribute = lookup_attribute(system, names.items[i], strlen(names.items[i]), pool);
        if (attribute == NO_INDEX && !pool->failed &&
            (attribute = require_attribute(system, names.items[i], where, diagnostics)) == NO_INDEX)
            return false;
        (void)LIST_PUSH(pool, &goals, attribute);
    }
    if (pool->failed)
        return report_out_of_memory(diagnostics);
    if (goals.count == 0)
        return report_error(diagnostics, where, "--goal needs the name of an attribute");
    return (!end || !*end ||
            read_value(problem, attribute_at(system, goals.items[0]), end + 1, where,
                       diagnostics)) &&
           set_goals(system, &goals, where, diagnostics);
}
