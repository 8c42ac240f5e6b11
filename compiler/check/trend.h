// How facts and probabilities can move when one attribute is raised, all else equal, over the cases
// of a box. Like a forecast it errs only by allowing too much, and only cases without a conflict
// count.
#pragma once

#include "compiler/check/forecast.h"

// Bits. With neither, nothing moves.
enum { TREND_RISES = 1, TREND_FALLS = 2, TREND_EITHER = 3 };

typedef struct KnownTrend {
    uint64_t version; // of the box
    unsigned trend;
} KnownTrend;

typedef struct Trends {
    Forecast *forecast;
    uint32_t attribute;
    // It goes from one cell, to which the box must be fixed, to another. If `from` is NO_INDEX it
    // goes from any cell to any later one, or with `downward` to any earlier one.
    uint32_t from, to;
    bool downward;
    bool *affected;     // for each attribute: the raised one has a way to it
    KnownTrend *known;  // for each fact
    uint64_t *searched; // for each attribute, the version in which a split was last sought
    IndexList pending;
    uint32_t depth;
} Trends;

// False when memory ran out.
bool trends_open(Trends *trends, Forecast *forecast, Pool *pool);
void trends_raise(Trends *trends, uint32_t attribute, bool downward);
// Of a leaf's probability.
unsigned trend_of_leaf(Trends *trends, uint32_t goal, uint32_t leaf);
// A split that helps to settle whether the goal moves; NO_SPLIT if none is found.
Split trend_split(Trends *trends, uint32_t goal);
