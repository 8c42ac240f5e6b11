// Why the engine answered as it did, in the words of the description language, on one line.
#pragma once

#include "runtime/engine.h"
#include "support/text.h"

// Working memory for one thread. Set `plan` and the engine's `min_certainty`; leave the rest zero.
typedef struct Explainer {
    const Plan *plan;
    double min_certainty;
    Pool pool;
    Text scratch;
    const char **citations, **strengths; // of each rule, as first needed
    uint8_t *roles;                      // of each attribute in the rules that fired
    uint64_t *told;                      // the tests that the current text has mentioned
} Explainer;

void explainer_free(Explainer *explainer);

// These append, and set `text->failed` when memory ran out. `outcome` is the engine's on `given`.

// Each conclusion with the rule that first reached it, after the conclusions that it rests on;
// the evidence for and against each decision; the conflicts; and the goals that nothing decided.
void explain_outcome(Explainer *explainer, Text *text, const Datum *given, const Outcome *outcome);
// Each attribute in conflict with the rules that disagree on it, and each broken `never`.
void explain_conflicts(Explainer *explainer, Text *text, const Datum *given,
                       const Outcome *outcome);
// The strongest rule for an attribute's answer among those weaker than `bound`, which is UINT64_MAX
// at first, and then what the last call returned. Exact rules come first, then evidence by weight.
// A prior says nothing of the case, so it is no reason.
uint64_t explain_reason(Explainer *explainer, Text *text, const Outcome *outcome,
                        uint32_t attribute, uint64_t bound);
