// Each fold learns from a problem of its own, which holds the declarations and the training rows
// and nothing else, so that no learner can fit anything to a test row.
#include "compiler/eval/eval.h"

#include "compiler/input/identifiers.h"
#include "compiler/input/load.h"
#include "compiler/input/table/gather.h"
#include "compiler/learn/learn.h"
#include "runtime/engine.h"
#include "support/limits.h"
#include "support/random.h"

#include <assert.h>

typedef struct Validator {
    Evaluation *evaluation;
    const Problem *problem;
    uint32_t *fold_of; // for each example; NO_INDEX if it is never tested
    uint32_t *rows;    // scratch, as long as the examples
    Datum *row;
    Diagnostics *diagnostics;
} Validator;

// With `--goal attribute=value` the classes are that value and everything else.
static bool add_confusion(Validator *validator, uint32_t goal) {
    Pool *pool = &validator->evaluation->pool;
    const Attribute *attribute = attribute_at(&validator->problem->system, goal);
    const uint32_t value = validator->problem->goal_value;
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return report_error(validator->diagnostics, attribute->where,
                            "the goal '%s' is a number, and eval compares classes",
                            attribute->name);
    if (value == NO_INDEX && attribute->leaf_count > MAX_CLASSES)
        return report_error(validator->diagnostics, attribute->where,
                            "the goal '%s' has %u classes; the limit is %d", attribute->name,
                            attribute->leaf_count, MAX_CLASSES);
    Confusion confusion = {.goal = goal};
    for (uint32_t leaf = 0; value == NO_INDEX && leaf < attribute->leaf_count; leaf++)
        (void)LIST_PUSH(pool, &confusion.classes, attribute->values.items[leaf].name);
    if (value != NO_INDEX) {
        const char *name = attribute->values.items[value].name;
        (void)LIST_PUSH(pool, &confusion.classes, name);
        (void)LIST_PUSH(pool, &confusion.classes, pool_format(pool, "not %s", name));
    }
    const size_t classes = confusion.classes.count;
    confusion.counts = POOL_NEW(pool, uint32_t, classes * (classes + 1));
    return (LIST_PUSH(pool, &validator->evaluation->goals, confusion) && !pool->failed) ||
           report_out_of_memory(validator->diagnostics);
}

// The number of classes if the datum names none.
static uint32_t class_of(const Validator *validator, const Confusion *confusion, Datum datum) {
    const Problem *problem = validator->problem;
    const Attribute *goal = attribute_at(&problem->system, confusion->goal);
    if (datum.value >= goal->leaf_count)
        return confusion->classes.count;
    if (problem->goal_value == NO_INDEX)
        return datum.value;
    const Value *wanted = &goal->values.items[problem->goal_value];
    return datum.value < wanted->first_leaf || datum.value > wanted->last_leaf;
}

static uint32_t actual_class(const Validator *validator, const Confusion *confusion,
                             uint32_t example) {
    return class_of(validator, confusion,
                    examples_datum(&validator->problem->examples, example, confusion->goal));
}

// Shuffles the examples, and deals those of each class of the first goal around the folds in turn.
static bool deal_folds(const Validator *validator) {
    Evaluation *evaluation = validator->evaluation;
    const Confusion *first = evaluation->goals.items;
    const uint32_t count = validator->problem->examples.count, classes = first->classes.count;
    uint32_t *next = POOL_NEW(&evaluation->pool, uint32_t, classes + 2);
    if (!next)
        return report_out_of_memory(validator->diagnostics);
    Random random = {evaluation->seed};
    for (uint32_t example = 0; example < count; example++) {
        const uint32_t place = random_below(&random, example + 1);
        validator->rows[example] = validator->rows[place];
        validator->rows[place] = example;
        next[actual_class(validator, first, example) + 1]++;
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
            next[actual_class(validator, first, validator->rows[i])]++ % evaluation->folds;
    return true;
}

static void test_example(const Validator *validator, const RuleSystem *learned, Engine *engine,
                         uint32_t example) {
    examples_row(&validator->problem->examples, example, validator->row);
    LIST_FOR_EACH (const uint32_t, goal, &learned->goals)
        validator->row[*goal] = UNKNOWN_DATUM;
    const Outcome *outcome = engine_run(engine, validator->row);
    LIST_FOR_EACH (Confusion, confusion, &validator->evaluation->goals) {
        const uint32_t actual = actual_class(validator, confusion, example);
        uint32_t answer = class_of(validator, confusion, outcome->answers[confusion->goal].datum);
        // A definition of one value rejects whatever it does not accept.
        if (validator->problem->goal_value != NO_INDEX && answer != 0)
            answer = 1;
        if (actual == confusion->classes.count)
            confusion->unlabelled++;
        else
            confusion_row(confusion, actual)[answer]++;
    }
}

static bool test_fold(const Validator *validator, const RuleSystem *learned, uint32_t fold) {
    Plan plan = {0};
    Engine *engine = plan_build(&plan, learned)
                         ? engine_new(&plan, validator->problem->options.min_certainty)
                         : NULL;
    const bool ready = engine;
    assert(learned->attributes.count == validator->problem->system.attributes.count);
    for (uint32_t example = 0; ready && example < validator->problem->examples.count; example++)
        if (validator->fold_of[example] == fold)
            test_example(validator, learned, engine, example);
    LIST_FOR_EACH (const Rule, rule, &learned->rules) {
        validator->evaluation->rules += rule->kind != RULE_AXIOM;
        validator->evaluation->conditions += rule->kind != RULE_AXIOM ? rule->premise_count : 0;
    }
    engine_free(engine);
    plan_free(&plan);
    return ready || report_out_of_memory(validator->diagnostics);
}

// A learner's summary of each fold would bury the result.
static void pass_on_problems(void *diagnostics, Severity severity, Location where,
                             const char *message) {
    if (severity != SEVERITY_SUMMARY)
        report(diagnostics, severity, where, "%s", message);
}

static bool run_fold(const Validator *validator, uint32_t fold) {
    const Problem *whole = validator->problem;
    uint32_t count = 0;
    for (uint32_t example = 0; example < whole->examples.count; example++)
        if (validator->fold_of[example] != fold)
            validator->rows[count++] = example;
    Problem part = {
        .options = whole->options, .goal_value = whole->goal_value, .files = whole->files};
    Diagnostics hushed = {.on_message = pass_on_problems, .context = validator->diagnostics};
    const bool copied = system_copy(&part.system, &whole->system) &&
                        examples_select(&part.examples, &whole->examples, validator->rows, count);
    const bool done = copied ? learn(&part, &hushed) && test_fold(validator, &part.system, fold)
                             : report_out_of_memory(validator->diagnostics);
    validator->diagnostics->out_of_memory |= hushed.out_of_memory;
    problem_free(&part);
    return done;
}

// A class that only the test table has must count as missed, so an inferred goal may gain values.
static bool add_test_examples(Problem *problem, Diagnostics *diagnostics) {
    const Input input = {.path = problem->options.test};
    const InputFormat format = input_format(input.path, INPUT_CSV);
    const bool inferred = attribute_at(&problem->system, problem->system.goals.items[0])->inferred;
    if (format != INPUT_CSV || !inferred || problem->goal_value != NO_INDEX)
        return problem_load_examples(problem, input, diagnostics);
    const uint32_t known = problem->system.attributes.count;
    if (!problem_read_table(problem, input, format, NULL, diagnostics))
        return false;
    // Its other columns, identifiers among them, are no part of the problem.
    bool *is_new = POOL_NEW(&problem->system.pool, bool, problem->system.attributes.count);
    for (uint32_t i = known; is_new && i < problem->system.attributes.count; i++)
        is_new[i] = true;
    return (is_new && problem_remove_attributes(problem, is_new)) ||
           report_out_of_memory(diagnostics);
}

static bool hold_out(const Validator *validator, uint32_t training_count) {
    const Confusion *first = validator->evaluation->goals.items;
    bool labelled = false;
    for (uint32_t example = 0; example < validator->problem->examples.count; example++) {
        validator->fold_of[example] = example < training_count ? NO_INDEX : 0;
        labelled |= example >= training_count &&
                    actual_class(validator, first, example) < first->classes.count;
    }
    return labelled || report_error(validator->diagnostics,
                                    (Location){.file = validator->problem->options.test},
                                    "no example here has a value for the goal '%s'",
                                    attribute_at(&validator->problem->system, first->goal)->name);
}

bool evaluate(Evaluation *evaluation, Problem *problem, Diagnostics *diagnostics) {
    const Options *options = &problem->options;
    *evaluation = (Evaluation){.folds = options->test ? 0 : options->folds, .seed = options->seed};
    const uint32_t training_count = problem->examples.count;
    if (!problem->system.goals.count)
        return report_error(diagnostics, NOWHERE,
                            "eval needs a goal; name the attribute to predict with --goal");
    report_identifiers(problem, diagnostics);
    if (options->test && !add_test_examples(problem, diagnostics))
        return false;
    Pool *pool = &evaluation->pool;
    Validator validator = {evaluation, problem, .diagnostics = diagnostics};
    validator.fold_of = POOL_NEW(pool, uint32_t, problem->examples.count);
    validator.rows = POOL_NEW(pool, uint32_t, problem->examples.count);
    validator.row = POOL_NEW(pool, Datum, problem->system.attributes.count);
    if (pool->failed)
        return report_out_of_memory(diagnostics);
    for (uint32_t i = 0; i < problem->system.goals.count; i++)
        if (!add_confusion(&validator, problem->system.goals.items[i]))
            return false;
    if (!(options->test ? hold_out(&validator, training_count) : deal_folds(&validator)))
        return false;
    const uint32_t runs = options->test ? 1 : evaluation->folds;
    for (uint32_t fold = 0; fold < runs; fold++) {
        report_progress(diagnostics, "evaluating", (double)fold / runs);
        if (!run_fold(&validator, fold))
            return false;
    }
    report_progress(diagnostics, "evaluating", 1);
    evaluation->rules /= runs;
    evaluation->conditions /= runs;
    return true;
}
