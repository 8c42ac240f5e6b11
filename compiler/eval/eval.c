// Each fold learns from a problem of its own, which holds the declarations and the training rows
// and nothing else, so that no learner can fit anything to a test row.
#include "compiler/eval/eval.h"

#include "compiler/check/lookalikes.h"
#include "compiler/eval/giveaway.h"
#include "compiler/eval/predictions.h"
#include "compiler/input/identifiers.h"
#include "compiler/input/load.h"
#include "compiler/input/table/spool.h"
#include "compiler/learn/learn.h"
#include "compiler/learn/withhold.h"
#include "compiler/problem/costs.h"
#include "compiler/problem/monotone.h"
#include "support/bits.h"
#include "support/limits.h"
#include "support/random.h"

enum { FEWEST_DISTINCT = 20 }; // rows, for cross-validation to say anything

typedef struct Validator {
    Evaluation *evaluation;
    const Problem *problem;
    Diagnostics *diagnostics;
    Pool pool;
    Predictions *predictions; // for each goal
    uint32_t first_tested;
    uint32_t *fold_of;      // for each example; NULL when nothing is learned
    uint32_t *rows;         // scratch, as long as the examples
    const uint32_t *groups; // see lookalikes_group
    uint32_t grouped;       // the examples in `groups`, if those were made beforehand
    uint32_t model_count;
} Validator;

static bool require_goal(const Problem *problem, Diagnostics *diagnostics) {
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

static bool start(Validator *validator, TestMethod method) {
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

static bool test_rules(Validator *validator, const RuleSystem *rules, const uint32_t *rows,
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

static bool measure(Validator *validator) {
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

// Shuffles the examples, and deals those of each class of the first goal around the folds in turn.
static bool deal_folds(Validator *validator) {
    const Evaluation *evaluation = validator->evaluation;
    const Problem *problem = validator->problem;
    const Predictions *first = validator->predictions;
    const uint32_t count = problem->examples.count, classes = first->class_count;
    uint32_t *next = POOL_NEW(&validator->pool, uint32_t, classes + 2);
    if (!next)
        return report_out_of_memory(validator->diagnostics);
    Random random = {evaluation->seed};
    for (uint32_t example = 0; example < count; example++) {
        const uint32_t place = random_below(&random, example + 1);
        validator->rows[example] = validator->rows[place];
        validator->rows[place] = example;
        next[actual_class(problem, first, example) + 1]++;
    }
    for (uint32_t class = 0; class < classes; class += 1)
        next[class + 1] += next[class];
    if (next[classes] < evaluation->folds)
        return report_error(
            validator->diagnostics, NOWHERE,
            "%u folds need as many examples with a value for the goal, and there are %u",
            evaluation->folds, next[classes]);
    for (uint32_t i = 0; i < count; i++)
        validator->fold_of[validator->rows[i]] =
            next[actual_class(problem, first, validator->rows[i])]++ % evaluation->folds;
    return true;
}

// A learner's summaries would bury the result, and its warnings are the same for each fold.
static void pass_on_problems(void *context, Severity severity, Location where,
                             const char *message) {
    const Validator *validator = context;
    if (severity == SEVERITY_ERROR || (severity == SEVERITY_WARNING && !validator->model_count))
        report(validator->diagnostics, severity, where, "%s", message);
}

static uint32_t list_rows(const Validator *validator, uint32_t fold, bool inside) {
    uint32_t count = 0;
    for (uint32_t example = 0; example < validator->problem->examples.count; example++)
        if ((validator->fold_of[example] == fold) == inside)
            validator->rows[count++] = example;
    return count;
}

// A problem with the same declarations, and the first `count` of Validator.rows.
static bool select_part(const Validator *validator, uint32_t count, Problem *part) {
    const Problem *whole = validator->problem;
    *part = (Problem){
        .options = whole->options, .goal_value = whole->goal_value, .files = whole->files};
    return (system_copy(&part->system, &whole->system) &&
            examples_select(&part->examples, &whole->examples, validator->rows, count)) ||
           report_out_of_memory(validator->diagnostics);
}

static bool run_fold(Validator *validator, uint32_t fold) {
    Problem part;
    Diagnostics hushed = {.on_message = pass_on_problems,
                          .context = validator,
                          .watch = validator->diagnostics->watch};
    const bool done =
        select_part(validator, list_rows(validator, fold, false), &part) && learn(&part, &hushed) &&
        test_rules(validator, &part.system, validator->rows, list_rows(validator, fold, true));
    validator->diagnostics->out_of_memory |= hushed.out_of_memory;
    problem_free(&part);
    return done;
}

static bool run_folds(Validator *validator) {
    bool ok = start(validator, TESTED_BY_FOLDS) && deal_folds(validator);
    const uint32_t folds = validator->evaluation->folds;
    for (uint32_t fold = 0; ok && fold < folds; fold++) {
        report_progress(validator->diagnostics, "folds", (double)fold / folds);
        ok = run_fold(validator, fold);
    }
    report_progress(validator->diagnostics, "folds", 1);
    return ok && measure(validator);
}

// Where most rows are repeats, the rest are too few and too odd to judge by.
static bool validate_without_repeats(const Validator *validator) {
    const Evaluation *evaluation = validator->evaluation;
    uint32_t count = 0;
    for (uint32_t row = 0; row < validator->problem->examples.count; row++)
        if (validator->groups[row] == row)
            validator->rows[count++] = row;
    if (evaluation->goals.items->repeats <= evaluation->goals.items->rows / 2 ||
        count < FEWEST_DISTINCT)
        return true;
    Problem distinct;
    Evaluation result = {0};
    Diagnostics silent = {0}; // they may be too few to learn from, which is no fault of the table
    Validator inner = {&result, &distinct, .diagnostics = &silent};
    const bool copied = select_part(validator, count, &distinct),
               measured = copied && run_folds(&inner);
    for (uint32_t i = 0; measured && i < result.goals.count; i++)
        evaluation->goals.items[i].accuracy_without_repeats = result.goals.items[i].accuracy;
    pool_free(&inner.pool);
    pool_free(&result.pool);
    problem_free(&distinct);
    return copied && (!silent.out_of_memory || report_out_of_memory(validator->diagnostics));
}

static bool finish(Validator *validator, bool ok) {
    pool_free(&validator->pool);
    return ok;
}

bool cross_validate(Evaluation *evaluation, const Problem *problem, Diagnostics *diagnostics) {
    Validator validator = {evaluation, problem, .diagnostics = diagnostics};
    return finish(&validator, run_folds(&validator) && validate_without_repeats(&validator));
}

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

bool evaluate_rules(Evaluation *evaluation, const Problem *problem, Diagnostics *diagnostics) {
    Validator validator = {evaluation, problem, .diagnostics = diagnostics};
    return finish(&validator,
                  start(&validator, TESTED_AS_GIVEN) &&
                      test_rules(&validator, &problem->system, NULL, problem->examples.count) &&
                      measure(&validator));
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
        start(validator, first ? TESTED_ON_TABLE : TESTED_AS_GIVEN) &&
        require_labels(validator, table.path);
    for (uint32_t example = 0; ok && example < first; example++)
        validator->fold_of[example] = 1;
    const uint32_t count = ok && first ? list_rows(validator, 0, true) : problem->examples.count;
    const bool done =
        ok && test_rules(validator, &rules, validator->rows, count) && measure(validator);
    system_free(&rules);
    return done;
}

bool evaluate_rules_on(Evaluation *evaluation, Problem *problem, Input table,
                       Diagnostics *diagnostics) {
    Validator validator = {evaluation, problem, .diagnostics = diagnostics};
    *evaluation = (Evaluation){0};
    return finish(&validator, test_on_table(&validator, problem, table));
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
    bool ok = rows ? select_part(validator, count, &both) : report_out_of_memory(&hushed);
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

// The rules are those that `learn` would save, and read the table as they would.
static bool learn_and_test(Evaluation *evaluation, Problem *problem, Diagnostics *diagnostics) {
    Validator validator = {evaluation, problem, .diagnostics = diagnostics};
    Diagnostics hushed = {.on_message = pass_on_problems, .context = &validator};
    Input table = {.path = problem->options.test};
    bool rereadable;
    const bool ok = spool_input(&table, &rereadable, diagnostics) &&
                    group_with_table(&validator, table) && learn(problem, &hushed) &&
                    withhold_unnamed_values(problem, diagnostics) &&
                    test_on_table(&validator, problem, table);
    diagnostics->out_of_memory |= hushed.out_of_memory;
    if (table.copy)
        fclose(table.copy);
    return finish(&validator, ok);
}

bool evaluate(Evaluation *evaluation, Problem *problem, Diagnostics *diagnostics) {
    const char *test = problem->options.test;
    *evaluation = (Evaluation){0};
    if (!require_goal(problem, diagnostics))
        return false;
    if (!problem->examples.count && problem->system.rules.count)
        return test ? costs_override(problem, diagnostics) &&
                          evaluate_rules_on(evaluation, problem, (Input){.path = test}, diagnostics)
                    : report_error(
                          diagnostics, NOWHERE,
                          "there are rules but no examples; give --test TABLE to score the rules");
    report_identifiers(problem, diagnostics);
    return report_giveaways(problem, diagnostics) &&
           (test ? learn_and_test(evaluation, problem, diagnostics)
                 : cross_validate(evaluation, problem, diagnostics));
}
