// Columns that name a row instead of describing it. In a table sorted by class, a row number would
// be the best predictor there is, and a column of names would be copied into the result.
#pragma once

#include "compiler/problem/problem.h"

// Takes them out of the system and the examples, so that nothing after the input meets one, and
// lists them in Problem.identifiers. A column that is declared, or that a goal, rule or other
// control mentions, is never one. False when memory ran out.
bool remove_identifiers(Problem *problem);
// Names them in the summary.
void report_identifiers(const Problem *problem, Diagnostics *diagnostics);
