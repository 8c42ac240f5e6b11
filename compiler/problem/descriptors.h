// Descriptors: the fixed vocabulary of conditions that a description language gives.
//
//   boolean    x, not x
//   nominal    x = v for each value; with negation x != v too, if there are over two values
//   hierarchy  x = v for each leaf and group; with negation x != v too, for each leaf
//   ordered    x = v for each value; x >= v and x <= v for each but the first and the last
//   number     x <= c and x > c for each cut
#pragma once

#include "runtime/examples.h"

// Gives each number that has no cuts a few at its quantiles. False when memory ran out.
bool descriptors_choose_cuts(RuleSystem *system, const Examples *examples);
// Appends them attribute by attribute, each before those that it implies. False when memory ran
// out.
bool descriptors_list(const RuleSystem *system, bool negation, Pool *pool, ConditionList *list);
// A short threshold between the first and the last of some ascending values. It equals none of
// them, even when rounded to a float, if there is room for that. A date's is a whole day.
double shortest_cut(const Attribute *attribute, const NumberList *observed);

// How many of the ascending numbers are less than `number`.
static inline uint32_t numbers_below(const NumberList *numbers, double number) {
    uint32_t low = 0, high = numbers->count;
    while (low < high) {
        const uint32_t middle = low + (high - low) / 2;
        if (numbers->items[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}
