#include "compiler/learn/classifier/data/task.h"

#include "compiler/problem/monotone.h"
#include "runtime/engine.h"

static bool mark_concluded(Task *task) {
    const RuleSystem *system = task->system;
    task->concluded = POOL_NEW(&task->pool, bool, system->attributes.count);
    if (!task->concluded)
        return false;
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        task->concluded[*goal] = true;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            task->concluded[rule->conclusions[i].attribute] = true;
    return true;
}

static bool read_labels(Task *task) {
    const uint32_t *values = task->columns[task->goal].values.items;
    const uint32_t leaves = attribute_at(task->system, task->goal)->leaf_count;
    task->labels = POOL_NEW(&task->pool, uint32_t, task->example_count);
    if (!task->labels)
        return false;
    for (uint32_t example = 0; example < task->example_count; example++) {
        task->labels[example] = values[example] < leaves ? values[example] : NO_INDEX;
        task->unlabelled += values[example] >= leaves;
        if (task_weight(task, example) == 0)
            task->labels[example] = NO_INDEX;
    }
    return true;
}

// Gives each concluded attribute a column of its own, for the engine's answers.
static bool detach_columns(Task *task) {
    LIST_FOR_EACH (const uint32_t, attribute, &task->attributes) {
        Column *column = &task->columns[*attribute];
        if (task->concluded[*attribute] && column->is_number)
            column->numbers.items = POOL_NEW(&task->pool, double, task->example_count);
        else if (task->concluded[*attribute])
            column->values.items = POOL_NEW(&task->pool, uint32_t, task->example_count);
    }
    return !task->pool.failed;
}

static void record_answers(Task *task, uint32_t example, const Outcome *outcome) {
    LIST_FOR_EACH (const uint32_t, attribute, &task->attributes) {
        Column *column = &task->columns[*attribute];
        const Datum datum = outcome->answers[*attribute].datum;
        if (task->concluded[*attribute] && column->is_number)
            column->numbers.items[example] = datum_is_known(datum) ? datum.number : NAN;
        else if (task->concluded[*attribute])
            column->values.items[example] = datum.value;
    }
}

static void record_goal(Task *task, uint32_t example, const Outcome *outcome) {
    const Answer *answer = &outcome->answers[task->goal];
    const uint32_t leaves = attribute_at(task->system, task->goal)->leaf_count;
    const bool is_list = attribute_at(task->system, task->goal)->is_list;
    if (answer->conflict ||
        ((answer->basis == BASIS_EXACT || is_list) && answer->datum.value < leaves)) {
        task->labels[example] = NO_INDEX;
        task->decided++;
        return;
    }
    for (uint32_t i = 0; i < outcome->fired_count; i++) {
        const Rule *rule = &task->system->rules.items[outcome->fired[i]];
        if (rule->kind != RULE_EVIDENCE || rule->conclusions->attribute != task->goal)
            continue;
        (void)LIST_PUSH(&task->pool, &task->evidence,
                        (Evidence){example, rule->conclusions->value, rule_nats(rule)});
    }
}

// Runs the system on each example as `run` would, with the goals hidden.
static bool consult_rules(Task *task, const Examples *examples) {
    Plan plan = {0};
    Engine *engine = plan_build(&plan, task->system) ? engine_new(&plan, 0) : NULL;
    Datum *row = POOL_NEW(&task->pool, Datum, task->system->attributes.count);
    const bool ready = engine && detach_columns(task);
    for (uint32_t example = 0; ready && example < examples->count; example++) {
        if (task->labels[example] == NO_INDEX)
            continue;
        examples_row(examples, example, row);
        case_hide_goals(task->system, row);
        const Outcome *outcome = engine_run(engine, row);
        record_answers(task, example, outcome);
        record_goal(task, example, outcome);
    }
    engine_free(engine);
    plan_free(&plan);
    return ready && !task->pool.failed;
}

// Flags what rules conclude from a monotone attribute, by which it could act the wrong way.
static void mark_consequences(const RuleSystem *system, const int8_t *directions, bool *marks) {
    for (bool grew = true; grew;) {
        grew = false;
        LIST_FOR_EACH (const Rule, rule, &system->rules) {
            bool reads = false;
            for (uint32_t i = 0; i < rule->premise_count; i++)
                reads |=
                    directions[rule->premise[i].attribute] || marks[rule->premise[i].attribute];
            for (uint32_t i = 0; reads && i < rule->conclusion_count; i++) {
                grew |= !marks[rule->conclusions[i].attribute];
                marks[rule->conclusions[i].attribute] = true;
            }
        }
    }
}

static void choose_attributes(Task *task) {
    const RuleSystem *system = task->system;
    Monotone monotone = {.goal = NO_INDEX};
    bool *barred = POOL_NEW(&task->pool, bool, system->attributes.count);
    task->directions = POOL_NEW(&task->pool, int8_t, system->attributes.count);
    // The options have been checked, so only memory can fail.
    task->pool.failed |=
        !monotone_resolve(&monotone, system, task->options, &task->pool, &(Diagnostics){0});
    if (task->pool.failed)
        return;
    if (monotone.goal == task->goal)
        mark_consequences(system, monotone.directions, barred);
    for (uint32_t attribute = 0; attribute < system->attributes.count; attribute++) {
        if (monotone.goal == task->goal)
            task->directions[attribute] =
                (int8_t)(monotone.directions[attribute] * (monotone.positive ? 1 : -1));
        if (attribute != task->goal && !barred[attribute] &&
            system_allows(system, attribute, task->goal))
            (void)LIST_PUSH(&task->pool, &task->attributes, attribute);
    }
}

bool task_prepare(Task *task, const Problem *problem, const RuleSystem *system, uint32_t goal) {
    const Examples *examples = &problem->examples;
    *task = (Task){.system = system,
                   .options = &problem->options,
                   .goal = goal,
                   .example_count = examples->count,
                   .weights = examples->weights.count ? examples->weights.items : NULL};
    task->columns =
        pool_copy(&task->pool, examples->columns.items, examples->columns.count, sizeof(Column));
    choose_attributes(task);
    if (task->pool.failed || !mark_concluded(task) || !read_labels(task))
        return false;
    return (!system->rules.count && system->goals.count == 1) || consult_rules(task, examples);
}
