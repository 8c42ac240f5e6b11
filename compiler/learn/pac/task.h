// What both PAC learners start from: which examples are positive, and which attributes describe
// them. Examples are visited one at a time, so that tables can stream.
#pragma once

#include "compiler/input/table/table.h"
#include "compiler/problem/axioms.h"
#include "support/text.h"

typedef struct PacTask {
    Pool pool;
    const Problem *problem;
    RuleSystem *system; // the result
    Diagnostics *diagnostics;
    uint32_t goal, value; // the goal is NO_INDEX when every example is positive
    bool *describes;      // for each attribute: whether a learned condition may test it
    uint32_t first_rule;  // the rules before it were there already
    uint64_t positives, negatives, unlabelled; // as of the last visit
    AxiomEngine axioms;
    Datum *row;
} PacTask;

typedef enum ExampleSide { SIDE_POSITIVE = 1 << 0, SIDE_NEGATIVE = 1 << 1 } ExampleSide;

// Call pac_task_free either way.
bool pac_task_start(PacTask *task, const Problem *problem, RuleSystem *system,
                    Diagnostics *diagnostics);
void pac_task_free(PacTask *task);

// Visits the examples on the given sides, completed by the axioms. Fails if none is positive.
bool pac_task_visit(PacTask *task, unsigned sides, RowVisitor *visit, void *context);

// `goal = value`, or its opposite.
Condition pac_task_condition(const PacTask *task, bool holds);
// The values of describing attributes that nothing but the examples told of.
uint32_t pac_task_inferred_values(const PacTask *task);
