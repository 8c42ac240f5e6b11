// A first look at the positive examples, for the numbers that have no cuts: where to cut them, and
// what range they keep to. It takes a pass of its own, in constant memory, if there is such a
// number.
#pragma once

#include "compiler/learn/pac/task.h"

typedef struct NumberRange {
    uint32_t attribute;
    double least, greatest;
} NumberRange;

typedef struct NumberSurvey {
    LIST(NumberRange) ranges; // in the task's pool
    uint32_t thresholds;      // how many numbers of the examples placed the cuts and ranges
} NumberSurvey;

// Gives those numbers cuts.
bool survey_numbers(PacTask *task, NumberSurvey *survey);
