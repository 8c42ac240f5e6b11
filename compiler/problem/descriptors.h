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

// How many of the ascending numbers are less than `number`. Of the cuts, that is its interval.
static inline uint32_t numbers_below(const NumberList *numbers, double number) {
    // Halving with no branch on the data, which would be unpredictable.
    uint32_t below = 0, span = numbers->count;
    for (; span > 1; span -= span / 2)
        below += numbers->items[below + span / 2] < number ? span / 2 : 0;
    return below + (span && numbers->items[below] < number);
}

// The named value with this index, or a number in this interval between the cuts.
static inline Datum level_datum(const Attribute *attribute, uint32_t level) {
    if (attribute->kind != ATTRIBUTE_NUMBER)
        return (Datum){.value = level};
    return (Datum){.number =
                       level < attribute->cuts.count ? attribute->cuts.items[level] : INFINITY};
}
