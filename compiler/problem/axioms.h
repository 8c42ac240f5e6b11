// What the axioms say about examples.
#pragma once

#include "runtime/engine.h"
#include "runtime/examples.h"

// Some of a system's axioms, ready to run.
typedef struct AxiomSet {
    RuleSystem system; // a view
    Plan plan;
    Engine *engine; // NULL when there is none
} AxiomSet;

typedef struct AxiomEngine {
    AxiomSet all, completing; // see rule_completes_examples
} AxiomEngine;

// Fails if the axioms contradict each other. The system must outlive the engine, with the same
// attributes. Call axiom_engine_free either way.
bool axiom_engine_start(AxiomEngine *axioms, const RuleSystem *system, Diagnostics *diagnostics);
void axiom_engine_free(AxiomEngine *axioms);

// Fills in what the axioms determine. A row that breaks one is an error at `where`.
bool axioms_complete_row(AxiomEngine *axioms, Datum *row, Location where, Diagnostics *diagnostics);
bool axioms_complete_examples(const RuleSystem *system, Examples *examples,
                              Diagnostics *diagnostics);
