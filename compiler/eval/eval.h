// Measuring rules on examples. Each function fills an Evaluation, which borrows names from the
// problem; free its pool either way. They need a goal that is not a number.
#pragma once

#include "compiler/problem/problem.h"
#include "runtime/evaluation.h"
#include "support/text.h"

// The problem's rules, as they are, on the problem's examples.
bool evaluate_rules(Evaluation *evaluation, const Problem *problem, Diagnostics *diagnostics);
// The same on another table, for a problem with no examples, which gains that table's.
bool evaluate_rules_on(Evaluation *evaluation, Problem *problem, Input table,
                       Diagnostics *diagnostics);
// What `learn` would make of the problem, by --folds and --seed. Call it before learning.
bool cross_validate(Evaluation *evaluation, const Problem *problem, Diagnostics *diagnostics);
// As the command does: with --test it learns only if the problem has examples of its own, and
// without --test it cross-validates.
bool evaluate(Evaluation *evaluation, Problem *problem, Diagnostics *diagnostics);

// These append a report. Failure shows in `text`.
void evaluation_as_text(const Evaluation *evaluation, const RuleSystem *system, Text *text);
void evaluation_as_json(const Evaluation *evaluation, const RuleSystem *system, Text *text);

// For the summary of `learn`: how the rules fare on the rows that they were learned from.
bool report_training_errors(const Problem *problem, Diagnostics *diagnostics);
