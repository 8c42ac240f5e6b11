// Examining a rule system, by simple code that shares nothing with the learners' searches.
#pragma once

#include "compiler/problem/problem.h"
#include "runtime/review.h"

// Runs every check; the result lives in `pool`. NULL after an error has been reported.
const Review *review_problem(const Problem *problem, Pool *pool, Diagnostics *diagnostics);

// Warns, with a witness if it has one, unless it proves the claim `consistent`.
bool prove_consistent(const Problem *problem, bool *proved, Diagnostics *diagnostics);
// Reports an error, with a witness, if the rules break their --increasing or --decreasing.
bool require_monotone(const Problem *problem, Diagnostics *diagnostics);

// For the summary of `learn`: the examples that the system cannot classify, each with its reason.
bool report_unclassified(const Problem *problem, Diagnostics *diagnostics);
// The same for a classifier, which is expected to miss some: only those that no rule could tell
// apart.
bool report_lookalikes(const Problem *problem, Diagnostics *diagnostics);
