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
// The number with the fewest digits in [low, high), so that `<= cut` parts the two.
double shortest_cut(const Attribute *attribute, double low, double high);
