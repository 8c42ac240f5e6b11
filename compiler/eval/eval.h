// How well a method predicts examples that it did not learn from.
#pragma once

#include "compiler/problem/problem.h"
#include "support/text.h"

// The answers for one goal.
typedef struct Confusion {
    uint32_t goal;
    StringList classes;
    // A row for each actual class; a column for each answer, and a last one for no answer.
    uint32_t *counts;
    uint32_t unlabelled; // test examples left out for having no value
} Confusion;

typedef struct Evaluation {
    Pool pool;
    LIST(Confusion) goals;
    uint32_t folds; // 0 with a test table
    uint32_t seed;
    double rules, conditions; // of a model, on average; axioms are not counted
} Evaluation;

// Cross-validates, or adds the table of --test to the problem's examples and tests on that.
// The evaluation borrows names from the problem. Free its pool either way.
bool evaluate(Evaluation *evaluation, Problem *problem, Diagnostics *diagnostics);

// These append a report. Failure shows in `text`.
void evaluation_as_text(const Evaluation *evaluation, const RuleSystem *system, Text *text);
void evaluation_as_json(const Evaluation *evaluation, const RuleSystem *system, Text *text);

static inline uint32_t *confusion_row(const Confusion *confusion, uint32_t actual) {
    return confusion->counts + (size_t)actual * (confusion->classes.count + 1);
}
