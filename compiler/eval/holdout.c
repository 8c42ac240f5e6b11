// Testing on a separate table, which is read as the stored rules would read it.
#include "compiler/eval/validator.h"

#include "compiler/check/lookalikes.h"
#include "compiler/input/load.h"
#include "compiler/input/table/spool.h"
#include "compiler/learn/withhold.h"

static bool require_labels(const Validator *validator, const char *path) {
    const Problem *problem = validator->problem;
    const Predictions *first = validator->predictions;
    for (uint32_t example = validator->first_tested; example < problem->examples.count; example++)
        if (actual_class(problem, first, example) < first->class_count &&
            examples_weight(&problem->examples, example) > 0)
            return true;
    return report_error(validator->diagnostics, (Location){.file = path},
                        "no example here has %sa value for the goal '%s'",
                        problem->examples.weights.count ? "both some weight and " : "",
                        attribute_at(&problem->system, first->goal)->name);
}

// True if there is any such row. It is often a known class in another spelling, as `well.` is.
static bool warn_of_other_class(const Problem *problem, uint32_t goal, uint32_t other,
                                Diagnostics *diagnostics) {
    const Examples *examples = &problem->examples;
    uint32_t count = 0, first = 0;
    for (uint32_t row = 0; row < examples->count; row++)
        if (examples->columns.items[goal].values.items[row] == other && !count++)
            first = row;
    if (count)
        report_warning(diagnostics, examples_location(examples, first),
                       "the rules do not know this row's class of '%s', so it counts as missed, "
                       "in %u row%s in all; if it is a known one spelled otherwise, correct it",
                       attribute_at(&problem->system, goal)->name, count, plural(count));
    return count;
}

// So that a label which it does not list is one more value. False when memory ran out.
static bool open_if_nominal(RuleSystem *system, uint32_t index) {
    const Attribute *attribute = attribute_at(system, index);
    return attribute->kind != ATTRIBUTE_NOMINAL || attribute->open ||
           system_open_attribute(system, index) != NO_INDEX;
}

// A class that the rules do not know must count as missed, so the table is read with open goals.
// A further leaf would take a share of the probability, so the rules run without it.
static bool read_with_other_classes(Problem *problem, const RuleSystem *rules, Input table,
                                    Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        if (!open_if_nominal(system, *goal))
            return report_out_of_memory(diagnostics);
    if (!problem_load_examples(problem, table, diagnostics))
        return false;
    LIST_FOR_EACH (const uint32_t, index, &system->goals) {
        Attribute *goal = &system->attributes.items[*index];
        const uint32_t other = attribute_at(rules, *index)->leaf_count;
        if (goal->leaf_count > other && !warn_of_other_class(problem, *index, other, diagnostics)) {
            goal->open = false;
            goal->values.count = goal->leaf_count = other;
        }
    }
    return true;
}

// The examples that the problem has already are those that its rules were learned from.
static bool test_on_table(Validator *validator, Problem *problem, Input table) {
    RuleSystem rules = {0};
    const uint32_t first = validator->first_tested = problem->examples.count;
    const bool ok =
        (system_copy(&rules, &problem->system) || report_out_of_memory(validator->diagnostics)) &&
        read_with_other_classes(problem, &rules, table, validator->diagnostics) &&
        (!first || validator->grouped == problem->examples.count ||
         report_error(validator->diagnostics, (Location){.file = table.path},
                      "it changed while it was read")) &&
        validator_start(validator, first ? TESTED_ON_TABLE : TESTED_AS_GIVEN) &&
        require_labels(validator, table.path);
    for (uint32_t example = 0; ok && example < first; example++)
        validator->fold_of[example] = 1;
    const uint32_t count =
        ok && first ? validator_list_rows(validator, 0, true) : problem->examples.count;
    const bool done = ok && validator_test(validator, &rules, validator->rows, count) &&
                      validator_measure(validator);
    system_free(&rules);
    return done;
}

bool evaluate_rules_on(Evaluation *evaluation, Problem *problem, Input table,
                       Diagnostics *diagnostics) {
    Validator validator = {evaluation, problem, .diagnostics = diagnostics};
    *evaluation = (Evaluation){0};
    return validator_finish(&validator, test_on_table(&validator, problem, table));
}

static void pass_on_errors(void *context, Severity severity, Location where, const char *message) {
    if (severity == SEVERITY_ERROR)
        report(context, severity, where, "%s", message);
}

// Groups the examples and then the table's rows, while all their labels can still be told apart.
// Any warning will come again when the table is read to be scored.
static bool group_with_table(Validator *validator, Input table) {
    const uint32_t count = validator->problem->examples.count;
    Diagnostics hushed = {.on_message = pass_on_errors, .context = validator->diagnostics};
    Problem both = {0};
    uint32_t *rows = validator->rows = POOL_NEW(&validator->pool, uint32_t, count);
    for (uint32_t row = 0; rows && row < count; row++)
        rows[row] = row;
    bool ok = rows ? validator_select(validator, count, &both) : report_out_of_memory(&hushed);
    for (uint32_t a = 0; ok && a < both.system.attributes.count; a++)
        ok = open_if_nominal(&both.system, a) || report_out_of_memory(&hushed);
    both.files = (StringList){0}; // the table's path goes into the copy's own pool
    ok = ok && problem_load_examples(&both, table, &hushed);
    validator->groups = ok ? lookalikes_group(&both, &validator->pool) : NULL;
    validator->grouped = both.examples.count;
    ok = ok && (validator->groups || report_out_of_memory(&hushed));
    validator->diagnostics->out_of_memory |= hushed.out_of_memory;
    problem_free(&both);
    return ok;
}

bool learn_and_test(Evaluation *evaluation, Problem *problem, Diagnostics *diagnostics) {
    Validator validator = {evaluation, problem, .diagnostics = diagnostics};
    Input table = {.path = problem->options.test};
    bool rereadable;
    const bool ok = spool_input(&table, &rereadable, diagnostics) &&
                    group_with_table(&validator, table) && validator_learn(&validator, problem) &&
                    withhold_unnamed_values(problem, diagnostics) &&
                    test_on_table(&validator, problem, table);
    if (table.copy)
        fclose(table.copy);
    return validator_finish(&validator, ok);
}
