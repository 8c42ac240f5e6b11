// What the ways of testing share: answering rows with one model after another, and then measuring.
// These report their errors.
#pragma once

#include "compiler/eval/eval.h"
#include "compiler/eval/predictions.h"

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

bool require_goal(const Problem *problem, Diagnostics *diagnostics);
bool validator_start(Validator *validator, TestMethod method);
// Answers the listed examples, or the first `count` if `rows` is NULL.
bool validator_test(Validator *validator, const RuleSystem *rules, const uint32_t *rows,
                    uint32_t count);
bool validator_measure(Validator *validator);
// Frees the validator's memory, and returns `ok`.
bool validator_finish(Validator *validator, bool ok);

// Fills `rows` with the examples inside a fold or outside it, and returns how many.
uint32_t validator_list_rows(const Validator *validator, uint32_t fold, bool inside);
// A problem with the same declarations, and the first `count` of `rows`.
bool validator_select(const Validator *validator, uint32_t count, Problem *part);
// Learns quietly: summaries would bury the result, and warnings are the same for each fold.
bool validator_learn(Validator *validator, Problem *part);

// `learn` on the problem's examples, and a test on the table of --test.
bool learn_and_test(Evaluation *evaluation, Problem *problem, Diagnostics *diagnostics);
