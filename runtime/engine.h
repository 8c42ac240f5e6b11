// The one inference engine. It defines what a rule system means; every target must agree with it.
//
// What is known of an attribute only grows, so the order of rules is irrelevant. It has two parts:
//   values     every leaf or number given, concluded by a definite conclusion, or decided;
//   remaining  the cells left by all other conclusions (`!=`, `>=`, `in`, a group) and by a group
//              that the case gives. Until there is one of those, the attribute is not narrowed.
// A condition holds if one of the values satisfies it, or if the attribute is narrowed and all
// remaining cells satisfy it. `is unknown` looks only at the case as given.
//
// Axioms and exact rules chain to a fixed point. An attribute is in conflict if it has two values,
// a value outside `remaining`, or nothing remaining; its answer is then unknown, while the rules
// that read it still fire. Otherwise its answer is its value, or else the one leaf or point that
// remains, or else the smallest group that holds all that remains, or else unknown.
//
// Then, for each of Plan.decisions that is not in conflict and has no leaf as its answer, the
// evidence rules whose premise holds add their weights. Of the remaining leaves that have any
// weight the heaviest becomes its value, the first declared on a tie, and chaining resumes.
#pragma once

#include "runtime/plan.h"

typedef enum Basis { BASIS_NONE, BASIS_GIVEN, BASIS_EXACT, BASIS_EVIDENCE } Basis;

typedef struct Answer {
    Datum datum;
    Basis basis; // BASIS_NONE when the datum is unknown
    bool conflict;
    uint64_t weight; // of the best-supported leaf, even if the engine abstained; else 0
} Answer;

// Valid until the engine's next run.
typedef struct Outcome {
    const Answer *answers; // for each attribute
    const uint32_t *fired; // rules, each after those that it needed; a `never` fires when broken
    uint32_t fired_count;
    bool conflict; // an attribute is in conflict, or a `never` fired
} Outcome;

// Working memory for one thread; engines may share a plan.
typedef struct Engine Engine;

// NULL when memory ran out. Evidence that stays below `min_certainty` decides nothing.
Engine *engine_new(const Plan *plan, double min_certainty);
void engine_free(Engine *engine);

// `given` has a datum for each attribute. To predict an attribute, pass it as unknown.
const Outcome *engine_run(Engine *engine, const Datum *given);
// Whether Plan.tests[test] held at the end of the last run.
bool engine_test_holds(const Engine *engine, uint32_t test);
