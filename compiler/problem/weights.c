#include "compiler/problem/weights.h"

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

static bool is_plain_number(const Attribute *attribute) {
    return attribute->kind == ATTRIBUTE_NUMBER && !attribute->is_date;
}

static bool is_used(RuleSystem *system, uint32_t index) {
    const bool *mentioned = system_mentions(system, &system->pool);
    return (mentioned && mentioned[index]) || attribute_at(system, index)->layer ||
           system_is_goal(system, index);
}

static bool is_learned(const RuleSystem *system) {
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        if (rule->covers != UNCOUNTED)
            return true;
    return false;
}

// Beside examples, the name means its closest spelling. Rules alone need not declare their weights,
// and learned ones never do, so there an attribute that is only alike, as "Weight" is to "weight",
// may be another thing.
bool resolve_weight(Problem *problem) {
    RuleSystem *system = &problem->system;
    const char *name = problem->options.weight;
    const uint32_t index =
        name ? lookup_attribute(system, name, strlen(name), &system->pool) : NO_INDEX;
    if (index != NO_INDEX && (problem->has_table || problem->examples.count ||
                              (is_plain_number(attribute_at(system, index)) &&
                               !is_used(system, index) && !is_learned(system))))
        problem->options.weight = attribute_at(system, index)->name;
    return !system->pool.failed;
}

bool take_weights(Problem *problem, Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    const char *name = problem->options.weight;
    const uint32_t index = name ? system_find_attribute(system, name) : NO_INDEX;
    if (index == NO_INDEX)
        return true;
    const Attribute *attribute = attribute_at(system, index);
    if (!is_plain_number(attribute))
        return report_error(diagnostics, attribute->where,
                            "'%s' must be a number, to be the weight", attribute->name);
    if (is_used(system, index))
        return report_error(
            diagnostics, attribute->where,
            "'%s' cannot be the weight, since a rule, the goal or the structure names it",
            attribute->name);
    bool *removed = POOL_NEW(&system->pool, bool, system->attributes.count);
    if (system->pool.failed)
        return report_out_of_memory(diagnostics);
    removed[index] = true;
    return move_weights(problem, index, diagnostics) &&
           (problem_remove_attributes(problem, removed) || report_out_of_memory(diagnostics));
}
