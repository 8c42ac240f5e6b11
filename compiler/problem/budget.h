// What the searches for exact rules and for associations share: their limits, and the counting of
// cost by which they choose those that the user left open.
#pragma once

#include "runtime/system.h"

#include <stdatomic.h>

enum { NO_LIMIT = INT32_MAX };

// On a premise: the examples that it covers, and its conditions.
typedef struct SearchLimits {
    uint32_t min_support, max_premise;
} SearchLimits;

// As settings of the result. False when memory ran out.
bool state_limits(SearchLimits limits, RuleSystem *system);

// The supports that are tried: 1, 2, 5, 10, 20, 50, ... Nothing is below 1, so that gives 1 again.
uint32_t round_number_below(uint32_t number);
uint64_t round_number_above(uint32_t number);

// Work is counted in steps of up to about a nanosecond, which are the same on every processor and
// for any number of threads. So whether a search fits never depends on the machine.
typedef struct Cost {
    uint64_t work;
    uint64_t size; // of what was found, in the search's own unit
} Cost;

// The cost of one search, over all its threads.
typedef struct SharedCost {
    Cost budget;
    _Atomic uint64_t work, size;
    atomic_bool stopped;
} SharedCost;

// Moves a thread's cost to the total. The search stops if that passes the budget, or unless the
// thread is `sound`. True if it goes on.
bool cost_share(SharedCost *shared, Cost *own, bool sound);
