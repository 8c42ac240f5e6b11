// Cross-validation. Each fold learns from a problem of its own, which holds the declarations and
// the training rows and nothing else, so that no learner can fit anything to a test row.
#include "compiler/eval/validator.h"

#include "support/random.h"

enum { FEWEST_DISTINCT = 20 }; // rows, for cross-validation to say anything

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

static bool run_fold(Validator *validator, uint32_t fold) {
    Problem part;
    const bool done =
        validator_select(validator, validator_list_rows(validator, fold, false), &part) &&
        validator_learn(validator, &part) &&
        validator_test(validator, &part.system, validator->rows,
                       validator_list_rows(validator, fold, true));
    problem_free(&part);
    return done;
}

static bool run_folds(Validator *validator) {
    bool ok = validator_start(validator, TESTED_BY_FOLDS) && deal_folds(validator);
    const uint32_t folds = validator->evaluation->folds;
    for (uint32_t fold = 0; ok && fold < folds; fold++) {
        report_progress(validator->diagnostics, "folds", (double)fold / folds);
        ok = run_fold(validator, fold);
    }
    report_progress(validator->diagnostics, "folds", 1);
    return ok && validator_measure(validator);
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
    // They may be too few to learn from, which is no fault of the table.
    Diagnostics silent = {.watch = validator->diagnostics->watch};
    Validator inner = {&result, &distinct, .diagnostics = &silent};
    const bool copied = validator_select(validator, count, &distinct),
               measured = copied && run_folds(&inner);
    for (uint32_t i = 0; measured && i < result.goals.count; i++)
        evaluation->goals.items[i].accuracy_without_repeats = result.goals.items[i].accuracy;
    pool_free(&inner.pool);
    pool_free(&result.pool);
    problem_free(&distinct);
    return copied && (!silent.out_of_memory || report_out_of_memory(validator->diagnostics));
}

bool cross_validate(Evaluation *evaluation, const Problem *problem, Diagnostics *diagnostics) {
    Validator validator = {evaluation, problem, .diagnostics = diagnostics};
    return validator_finish(&validator,
                            run_folds(&validator) && validate_without_repeats(&validator));
}
