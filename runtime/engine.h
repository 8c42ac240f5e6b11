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
// Then each of Plan.decisions (the attributes that have an evidence or list rule) takes its turn,
// unless it is in conflict or has a leaf as its answer. A leaf is possible if it remains, or if the
// attribute is not narrowed. Its total is the sum of the weights of the evidence for it whose
// premise holds. A possible leaf leads, the first declared on a tie, and has a certainty:
//   plain       The greatest total leads, unless that is 0. Its certainty is weight_certainty of
//               the total, and suffices if the total reaches certainty_weight(min_certainty).
//   calibrated  The greatest total + factor_weight(cost) leads, even with a total of 0. Each
//               possible leaf has the odds weight_doubt(greatest total - its total), and its
//               probability is its odds over their sum, added in declared order; other leaves have
//               0. Costs play no part in that. A scorecard differs only in where weights come from.
//   list        The first rule in file order whose premise holds and whose leaf is possible fires,
//               alone, and its leaf leads; if there is none, nothing does. The probabilities are
//               rule_probability, even of leaves that are ruled out. Costs play no part at all.
// In the last two the certainty is the leader's probability, and suffices if it is min_certainty or
// more. If it suffices the leader becomes the value, and chaining resumes. A certainty is printed
// as rint(1000 * certainty) thousandths, so a half goes to the even one.
#pragma once

#include "runtime/plan.h"

typedef enum Basis { BASIS_NONE, BASIS_GIVEN, BASIS_EXACT, BASIS_EVIDENCE } Basis;

typedef struct Answer {
    Datum datum;
    Basis basis; // BASIS_NONE when the datum is unknown
    bool conflict;
    // These three are set even if the engine abstained.
    uint32_t leader;             // NO_INDEX unless a leaf led at the attribute's turn
    uint64_t weight;             // the leader's total; else 0
    const double *probabilities; // by leaf, if a leaf of a calibrated or list goal led; else NULL
} Answer;

// The leader's, or else 1 for a known datum. NaN when there is neither, or a conflict.
double answer_certainty(const Answer *answer);
// Of a leaf of a calibrated or list goal: 1 or 0 if the answer is an exact or given leaf. NaN when
// it is not and nothing led, or in a conflict.
double answer_probability(const Answer *answer, const Attribute *goal, uint32_t leaf);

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

// `given` has a datum for each attribute. To predict an attribute, pass it as unknown. The derived
// ones come from case_derive.
const Outcome *engine_run(Engine *engine, const Datum *given);
// The same, as if a rule had first concluded these of Plan.tests.
const Outcome *engine_suppose(Engine *engine, const Datum *given, const uint32_t *tests,
                              uint32_t count);
// Whether Plan.tests[test] held at the end of the last run.
bool engine_test_holds(const Engine *engine, uint32_t test);
