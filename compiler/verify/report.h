// The report that the driver of C writes, a line for each case:
//
//   CONFLICT  then for each output VALUE CONFLICT WEIGHT  then the numbers of the rules that fired
//
// A conflict is 0 or 1. A named value is its index plus 1, or 0; an unknown number is `nan`.
// With Trial.gives_probabilities, the WEIGHT of an attribute that has them is followed by its
// certainty and each leaf's probability, `nan` where there is none.
#pragma once

#include "compiler/verify/trial.h"

// Fills the responses of as many cases as the report has lines.
bool trial_read_report(Trial *trial, const char *lines);
