#include "compiler/eval/validator.h"

#include "compiler/check/lookalikes.h"
#include "compiler/learn/learn.h"
#include "compiler/problem/monotone.h"
#include "support/bits.h"
#include "support/limits.h"

bool require_goal(const Problem *problem, Diagnostics *diagnostics) {
    return problem->system.goals.count ||
           report_error(diagnostics, NOWHERE,
                        "eval needs a goal; name the attribute to predict with --goal");
}

static bool add_goal(Validator *validator, uint32_t goal) {
    Pool *pool = &validator->evaluation->pool;
    const Attribute *attribute = attribute_at(&validator->problem->system, goal);
    const uint32_t value = validator->problem->goal_value;
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return report_error(validator->diagnostics, attribute->where,
                            "the goal '%s' is a number, and eval compares classes",
                            attribute->name);
    if (value == NO_INDEX && attribute_listed_count(attribute) > MAX_CLASSES)
        return report_error(validator->diagnostics, attribute->where,
                            "the goal '%s' has %u classes; the limit is %d", attribute->name,
                            attribute->leaf_count, MAX_CLASSES);
    GoalFigures figures = {.goal = goal, .positive = NO_INDEX};
    for (uint32_t class = 0; class < (value == NO_INDEX ? attribute->leaf_count : 2); class += 1) {
        const char *name = attribute->values.items[value == NO_INDEX ? class : value].name;
        if (value != NO_INDEX && class == 1)
            name = pool_format(pool, "not %s", name);
        (void)LIST_PUSH(pool, &figures.classes, (ClassFigures){name, .cost = 1});
    }
    validator->predictions[validator->evaluation->goals.count] = (Predictions){
        goal, figures.classes.count,
        POOL_NEW(&validator->pool, uint32_t, validator->problem->examples.count), NULL};
    return (LIST_PUSH(pool, &validator->evaluation->goals, figures) && !pool->failed &&
            !validator->pool.failed) ||
           report_out_of_memory(validator->diagnostics);
}

bool validator_start(Validator *validator, TestMethod method) {
    const Problem *problem = validator->problem;
    Evaluation *evaluation = validator->evaluation;
    *evaluation = (Evaluation){.method = method,
                               .folds = method == TESTED_BY_FOLDS ? problem->options.folds : 0,
                               .seed = problem->options.seed,
                               .weighted = problem->examples.weights.count};
    validator->predictions = POOL_NEW(&validator->pool, Predictions, problem->system.goals.count);
    if (method != TESTED_AS_GIVEN) {
        validator->fold_of = POOL_NEW(&validator->pool, uint32_t, problem->examples.count);
        validator->rows = POOL_NEW(&validator->pool, uint32_t, problem->examples.count);
    }
    if (validator->pool.failed)
        return report_out_of_memory(validator->diagnostics);
    for (uint32_t i = 0; i < problem->system.goals.count; i++)
        if (!add_goal(validator, problem->system.goals.items[i]))
            return false;
    return require_goal(problem, validator->diagnostics);
}

// The first model tells which goals have probabilities, the costs, and the positive class.
static bool adopt_goals(Validator *validator, const RuleSystem *rules) {
    const Problem *problem = validator->problem;
    Monotone monotone;
    if (!monotone_resolve(&monotone, rules, &problem->options, &validator->pool,
                          validator->diagnostics))
        return false;
    for (uint32_t i = 0; problem->goal_value == NO_INDEX && i < rules->goals.count; i++) {
        GoalFigures *figures = &validator->evaluation->goals.items[i];
        const Attribute *goal = attribute_at(rules, figures->goal);
        const uint64_t cells = (uint64_t)problem->examples.count * figures->classes.count;
        if (!attribute_has_probabilities(goal))
            continue;
        for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
            figures->classes.items[leaf].cost = goal->values.items[leaf].cost;
        figures->positive = monotone.goal == figures->goal ? monotone.positive : NO_INDEX;
        if (cells <= MAX_SCORED_PROBABILITIES)
            validator->predictions[i].probabilities = POOL_NEW(&validator->pool, double, cells);
        else
            report_warning(
                validator->diagnostics, NOWHERE,
                "the probabilities of '%s' are not scored, as rows times classes exceed %d",
                goal->name, MAX_SCORED_PROBABILITIES);
    }
    return !validator->pool.failed || report_out_of_memory(validator->diagnostics);
}

bool validator_test(Validator *validator, const RuleSystem *rules, const uint32_t *rows,
                    uint32_t count) {
    Evaluation *evaluation = validator->evaluation;
    if (!validator->model_count++ && !adopt_goals(validator, rules))
        return false;
    LIST_FOR_EACH (const Rule, rule, &rules->rules) {
        if (rule_is_axiom(rule))
            continue;
        evaluation->rules++;
        evaluation->conditions += rule->premise_count;
        for (const Condition *condition = rule->premise;
             condition < rule->premise + rule->premise_count; condition++)
            evaluation->size += operator_has_set(condition->op) ? condition->value : 1;
    }
    return predict(validator->predictions, validator->problem, rules, rows, count) ||
           report_out_of_memory(validator->diagnostics);
}

// The examples whose inputs a row of another fold has too. NULL when memory ran out.
static const uint64_t *find_repeats(Validator *validator, const Predictions *predictions) {
    enum { NONE = 0, SEVERAL = INT32_MAX };
    const Problem *problem = validator->problem;
    if (!validator->groups)
        validator->groups = lookalikes_group(problem, &validator->pool);
    const uint32_t count = problem->examples.count, *groups = validator->groups;
    uint32_t *folds = validator->rows; // of each group, from 1
    uint64_t *repeats = POOL_NEW(&validator->pool, uint64_t, bits_words(count));
    if (!groups || !repeats)
        return NULL;
    memset(folds, NONE, count * sizeof *folds);
    for (uint32_t row = 0; row < count; row++) {
        uint32_t *fold = &folds[groups[row]];
        const uint32_t own = validator->fold_of[row] + 1;
        if (actual_class(problem, predictions, row) < predictions->class_count &&
            examples_weight(&problem->examples, row) > 0)
            *fold = *fold == NONE || *fold == own ? own : SEVERAL;
    }
    for (uint32_t row = 0; row < count; row++)
        if (folds[groups[row]] != NONE && folds[groups[row]] != validator->fold_of[row] + 1)
            bits_add(repeats, row);
    return repeats;
}

bool validator_measure(Validator *validator) {
    Evaluation *evaluation = validator->evaluation;
    evaluation->rules /= validator->model_count;
    evaluation->conditions /= validator->model_count;
    evaluation->size /= validator->model_count;
    for (uint32_t i = 0; i < evaluation->goals.count; i++) {
        const Predictions *predictions = &validator->predictions[i];
        const TestedRows tested = {validator->problem, validator->first_tested,
                                   validator->fold_of ? find_repeats(validator, predictions)
                                                      : NULL};
        GoalFigures *figures = &evaluation->goals.items[i];
        if ((validator->fold_of && !tested.repeats) ||
            !measure_answers(figures, &tested, predictions, &evaluation->pool) ||
            !measure_probabilities(figures, &tested, predictions, &evaluation->pool))
            return report_out_of_memory(validator->diagnostics);
    }
    return true;
}

bool validator_finish(Validator *validator, bool ok) {
    pool_free(&validator->pool);
    return ok;
}

uint32_t validator_list_rows(const Validator *validator, uint32_t fold, bool inside) {
    uint32_t count = 0;
    for (uint32_t example = 0; example < validator->problem->examples.count; example++)
        if ((validator->fold_of[example] == fold) == inside)
            validator->rows[count++] = example;
    return count;
}

bool validator_select(const Validator *validator, uint32_t count, Problem *part) {
    const Problem *whole = validator->problem;
    *part = (Problem){
        .options = whole->options, .goal_value = whole->goal_value, .files = whole->files};
    return (system_copy(&part->system, &whole->system) &&
            examples_select(&part->examples, &whole->examples, validator->rows, count)) ||
           report_out_of_memory(validator->diagnostics);
}

static void pass_on_problems(void *context, Severity severity, Location where,
                             const char *message) {
    const Validator *validator = context;
    if (severity == SEVERITY_ERROR || (severity == SEVERITY_WARNING && !validator->model_count))
        report(validator->diagnostics, severity, where, "%s", message);
}

bool validator_learn(Validator *validator, Problem *part) {
    Diagnostics hushed = {.on_message = pass_on_problems,
                          .context = validator,
                          .watch = validator->diagnostics->watch};
    const bool ok = learn(part, &hushed);
    validator->diagnostics->out_of_memory |= hushed.out_of_memory;
    return ok;
}
