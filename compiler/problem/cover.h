// The examples on which conditions hold, as condition_holds defines it. These use the problem's
// kernel and threads, and return false when memory ran out.
#pragma once

#include "compiler/problem/problem.h"

// Fills a bitset of the examples that meet all of the conditions. It has `words` words, enough for
// the examples, and its spare bits are cleared.
bool cover_premise(const Problem *problem, const Condition *premise, uint32_t count,
                   uint64_t *cover, size_t words);
// Sets `covers` and `correct` of rules that each have one conclusion, all on the same goal.
// Examples with no value for the goal do not count. Rules of a list continue the problem's own.
bool count_covers(const Problem *problem, Rule *rules, uint32_t count);

// Whether nothing chains, and each goal is calibrated or a list: its rules then read only the case.
bool cover_can_answer(const RuleSystem *system);
// For such a problem, the engine's answer for each example with the goals hidden, many times as
// fast: a leaf of the goal, or its leaf_count for none.
bool cover_answers(const Problem *problem, uint32_t goal, uint32_t *answers);
