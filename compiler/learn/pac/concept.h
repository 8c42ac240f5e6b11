// What both PAC learners start from: which examples are positive, and which attributes describe
// them. Examples are visited one at a time, so that tables can stream.
#pragma once

#include "compiler/learn/axioms.h"
#include "compiler/table/table.h"
#include "support/text.h"

typedef struct Concept {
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
} Concept;

typedef enum Side { SIDE_POSITIVE = 1 << 0, SIDE_NEGATIVE = 1 << 1 } Side;

// Call concept_free either way.
bool concept_start(Concept *concept, Problem *problem, Diagnostics *diagnostics);
void concept_free(Concept *concept);

// Visits the examples on the given sides, completed by the axioms. Fails if none is positive.
bool concept_visit(Concept *concept, unsigned sides, RowVisitor *visit, void *context);

// `goal = value`, or its opposite.
Condition concept_condition(const Concept *concept, bool holds);
// The values of describing attributes that nothing but the examples told of.
uint32_t concept_inferred_values(const Concept *concept);
