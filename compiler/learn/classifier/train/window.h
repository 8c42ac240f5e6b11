// Windowing. In a tall table with little noise nearly every row is easy, so the search runs on the
// hard ones and a weighted sample of the rest. All rows then judge the result, and those that it
// finds hard join the window, until it misses next to nothing.
#pragma once

#include "compiler/learn/classifier/model/model.h"

typedef struct Window {
    Pool pool;
    const Dataset *whole;
    float *chances; // of each of its rows, to be in the window; they never fall
    float *doubts;  // of each row: its mass, times the probability of the classes not its own
    float *odds;    // scratch
    // The sum of all doubts, and of those of rows left out on a chance that is too low for them.
    double doubt, missed;
} Window;

// Whether the table is tall enough, and no control counts rows.
bool window_may_help(const Dataset *data);
// These return false when memory ran out. Free the pools either way.
// With a small sample, in which rare classes are whole.
bool window_start(Window *window, const Dataset *whole);
bool window_open(const Window *window, Dataset *part);

// Takes the doubts of a model of the whole.
void window_judge(Window *window, const Model *model);
// Raises the chances by those doubts. False if the window would then have too many of the rows.
bool window_widen(Window *window);
