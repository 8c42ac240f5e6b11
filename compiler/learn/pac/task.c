#include "compiler/learn/pac/task.h"

#include "compiler/input/table/gather.h"
#include "runtime/flag.h"
#include "support/watch.h"

static bool resolve_goal(PacTask *task) {
    RuleSystem *system = task->system;
    if (!system->goals.count)
        return true;
    if (system->goals.count > 1)
        return report_error(task->diagnostics, NOWHERE,
                            "this method learns one goal at a time; choose it with --goal");
    task->goal = system->goals.items[0];
    const Attribute *goal = attribute_at(system, task->goal);
    task->value = task->problem->goal_value;
    if (task->value == NO_INDEX)
        task->value = flag_true_value(goal);
    if (task->value >= goal->leaf_count)
        return report_error(
            task->diagnostics, NOWHERE,
            "name the one value that marks a positive example, as in --goal '%s=%s'", goal->name,
            goal->leaf_count ? goal->values.items[0].name : "VALUE");
    if (goal->leaf_count > 1)
        return true;
    // A rejected case needs some other answer.
    if (!goal->inferred)
        return report_error(task->diagnostics, goal->where,
                            "the goal '%s' needs a second value, for the cases that are rejected",
                            goal->name);
    const char *other = pool_format(&task->pool, "not %s", goal->values.items[0].name);
    return (other && system_add_leaf(system, task->goal, other) != NO_INDEX) ||
           report_out_of_memory(task->diagnostics);
}

// A definition ends in a plain certainty, which has no place in a list or a scorecard, and is no
// odds. So the goal loses a form that no rule uses.
static bool choose_form(PacTask *task) {
    if (task->goal == NO_INDEX)
        return true;
    Attribute *goal = &task->system->attributes.items[task->goal];
    LIST_FOR_EACH (const Rule, rule, &task->system->rules)
        if (!rule_chains(rule) && rule->conclusions->attribute == task->goal)
            return !(goal->is_list || rule->points) ||
                   report_error(task->diagnostics, rule->where,
                                "a definition cannot be added to '%s', which %s; remove such rules "
                                "to learn '%s' afresh",
                                rule->name, goal->is_list ? "is in a list" : "has points",
                                goal->name);
    goal->is_list = goal->calibrated = false;
    goal->odds_per_point = 0;
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        goal->values.items[leaf].cost = 1;
    return true;
}

bool pac_task_start(PacTask *task, const Problem *problem, RuleSystem *system,
                    Diagnostics *diagnostics) {
    *task = (PacTask){.problem = problem,
                      .system = system,
                      .diagnostics = diagnostics,
                      .goal = NO_INDEX,
                      .first_rule = system->rules.count};
    // One spare: a learner may declare a goal of its own, which is true of every example.
    task->describes = POOL_NEW(&task->pool, bool, system->attributes.count + 1);
    task->row = POOL_NEW(&task->pool, Datum, system->attributes.count + 1);
    if (task->pool.failed || !flags_complete(system))
        return report_out_of_memory(diagnostics);
    task->row[system->attributes.count] = (Datum){.value = VALUE_TRUE};
    if (!resolve_goal(task) || !choose_form(task))
        return false;
    for (uint32_t a = 0; a < system->attributes.count; a++)
        task->describes[a] =
            task->goal == NO_INDEX || (a != task->goal && system_allows(system, a, task->goal));
    return !problem->streamed.count || axiom_engine_start(&task->axioms, system, diagnostics);
}

void pac_task_free(PacTask *task) {
    axiom_engine_free(&task->axioms);
    pool_free(&task->pool);
}

typedef struct Visit {
    PacTask *task;
    unsigned sides;
    RowVisitor *visit;
    void *context;
} Visit;

static bool sort_row(const Visit *visit, const Datum *row, Location where) {
    PacTask *task = visit->task;
    if (!may_go_on(task->diagnostics->watch, &task->pool))
        return report_out_of_memory(task->diagnostics);
    ExampleSide side = SIDE_POSITIVE;
    if (task->goal != NO_INDEX) {
        const uint32_t label = row[task->goal].value;
        const Value *values = attribute_at(task->system, task->goal)->values.items;
        if (label == NO_INDEX || (label != task->value && values[label].first_leaf <= task->value &&
                                  task->value <= values[label].last_leaf)) {
            task->unlabelled++;
            return true;
        }
        side = label == task->value ? SIDE_POSITIVE : SIDE_NEGATIVE;
    }
    task->positives += side == SIDE_POSITIVE;
    task->negatives += side == SIDE_NEGATIVE;
    return !(visit->sides & side) || visit->visit(visit->context, row, where);
}

static bool sort_streamed_row(void *context, const Datum *row, Location where) {
    const Visit *visit = context;
    PacTask *task = visit->task;
    if (!task->axioms.all.engine)
        return sort_row(visit, row, where);
    memcpy(task->row, row, task->system->attributes.count * sizeof *row);
    return axioms_complete_row(&task->axioms, task->row, where, task->diagnostics) &&
           sort_row(visit, task->row, where);
}

bool pac_task_visit(PacTask *task, unsigned sides, RowVisitor *visit, void *context) {
    const Problem *problem = task->problem;
    Visit state = {task, sides, visit, context};
    task->positives = task->negatives = task->unlabelled = 0;
    for (uint32_t row = 0; row < problem->examples.count; row++) {
        examples_row(&problem->examples, row, task->row);
        if (!sort_row(&state, task->row, examples_location(&problem->examples, row)))
            return false;
    }
    if (!problem_stream_rows(problem, task->system, sort_streamed_row, &state, task->diagnostics))
        return false;
    return task->positives ||
           report_error(task->diagnostics, NOWHERE, "there is no positive example to learn from");
}

Condition pac_task_condition(const PacTask *task, bool holds) {
    Condition condition = {.attribute = task->goal, .op = OP_EQUAL, .value = task->value};
    if (holds)
        return condition;
    if (attribute_at(task->system, task->goal)->leaf_count == 2)
        condition.value = !task->value;
    else
        condition.op = OP_NOT_EQUAL;
    return condition;
}

uint32_t pac_task_inferred_values(const PacTask *task) {
    uint32_t count = 0;
    for (uint32_t a = 0; a < task->system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(task->system, a);
        if (task->describes[a] && attribute->inferred && flag_true_value(attribute) == NO_INDEX)
            count += attribute->values.count;
    }
    return count;
}
