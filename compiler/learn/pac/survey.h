// A first look at the positive examples, for what the declarations leave open: where to cut a
// number, what range it keeps to, and which columns only identify a row. It takes a pass of its
// own, in constant memory, and only when there is such an attribute.
#pragma once

#include "compiler/learn/pac/task.h"

typedef struct Range {
    uint32_t attribute;
    double least, greatest;
} Range;

typedef struct Survey {
    LIST(Range) ranges;  // of the numbers that came with no cuts; in the task's pool
    uint32_t thresholds; // how many numbers of the examples placed the cuts and ranges
} Survey;

// Gives those numbers cuts, and takes identifiers out of PacTask.describes.
bool survey_examples(PacTask *task, Survey *survey);
