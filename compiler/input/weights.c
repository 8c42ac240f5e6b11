#include "compiler/input/weights.h"

#include "compiler/problem/lookup.h"
#include "support/limits.h"

#include <string.h>

static bool move_weights(Problem *problem, uint32_t index, Diagnostics *diagnostics) {
    Examples *examples = &problem->examples;
    const Attribute *attribute = attribute_at(&problem->system, index);
    for (uint32_t row = 0; row < examples->count; row++) {
        const double weight = examples->columns.items[index].numbers.items[row];
        // A table's rows are weighed already, and an `example` that says nothing counts 1.
        if (isnan(weight) && !attribute->inferred)
            continue;
        if (!(weight >= 0 && weight <= MAX_ROW_WEIGHT))
            return report_error(diagnostics, examples_location(examples, row),
                                "a row's weight must be a number from 0 to %g", MAX_ROW_WEIGHT);
        if (!examples_weigh(examples, row, weight))
            return report_out_of_memory(diagnostics);
    }
    return true;
}

// A table has taken its own column of weights, and a learned system has none left, so there an
// attribute whose name is only alike, as "Weight" is to "weight", is another thing.
static uint32_t find_weight(Problem *problem, const char *name) {
    RuleSystem *system = &problem->system;
    return problem->has_table || !problem->examples.count
               ? system_find_attribute(system, name)
               : lookup_attribute(system, name, strlen(name), &system->pool);
}

bool take_weights(Problem *problem, Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    const char *name = problem->options.weight;
    const uint32_t index = name ? find_weight(problem, name) : NO_INDEX;
    if (index == NO_INDEX)
        return !system->pool.failed || report_out_of_memory(diagnostics);
    const Attribute *attribute = attribute_at(system, index);
    const bool *mentioned = system_mentions(system, &system->pool);
    bool *removed = POOL_NEW(&system->pool, bool, system->attributes.count);
    if (!mentioned || !removed)
        return report_out_of_memory(diagnostics);
    if (attribute->kind != ATTRIBUTE_NUMBER || attribute->is_date)
        return report_error(diagnostics, attribute->where,
                            "'%s' must be a number, to be the weight", attribute->name);
    if (mentioned[index] || attribute->layer || system_is_goal(system, index))
        return report_error(
            diagnostics, attribute->where,
            "'%s' cannot be the weight, since a rule, the goal or the structure names it",
            attribute->name);
    removed[index] = true;
    return move_weights(problem, index, diagnostics) &&
           (problem_remove_attributes(problem, removed) || report_out_of_memory(diagnostics));
}
