// What both PAC learners start from: which examples are positive, and which attributes describe
// them. Examples are visited one at a time, so that tables can stream.
#pragma once

#include "compiler/input/table/table.h"
#include "compiler/problem/axioms.h"
#include "support/text.h"

typedef struct Lesson {
    Pool pool;
    Problem *problem;
    RuleSystem *system;
    Diagnostics *diagnostics;
    uint32_t goal, value; // the goal is NO_INDEX when every example is positive
    bool *describes;      // for each attribute: whether a learned condition may test it
    uint32_t first_rule;  // the rules before it were there already
    uint64_t positives, negatives, unlabelled; // as of the last visit
    AxiomEngine axioms;
    Datum *row;
} Lesson;

typedef enum Side { SIDE_POSITIVE = 1 << 0, SIDE_NEGATIVE = 1 << 1 } Side;

// Call lesson_free either way.
bool lesson_start(Lesson *lesson, Problem *problem, Diagnostics *diagnostics);
void lesson_free(Lesson *lesson);

// Visits the examples on the given sides, completed by the axioms. Fails if none is positive.
bool lesson_visit(Lesson *lesson, unsigned sides, RowVisitor *visit, void *context);

// `goal = value`, or its opposite.
Condition lesson_condition(const Lesson *lesson, bool holds);
// The values of describing attributes that nothing but the examples told of.
uint32_t lesson_inferred_values(const Lesson *lesson);
