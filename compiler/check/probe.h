// Asks whether a part of one rule follows from the rest of the system.
//
// One run from the whole premise clears most of a rule: what only the rule itself mentions in that
// run cannot follow from less. Each part that stays suspect gets a run of its own.
#pragma once

#include "compiler/check/chain.h"

// How often the conditions of one premise exclude each cell of an attribute.
typedef struct Exclusions {
    uint64_t *once, *twice; // at least
    uint32_t unknowns;      // its conditions `is unknown`
} Exclusions;

typedef struct Probe {
    Chainer *chain;
    bool *suspect;          // for each fact of the rule at hand
    Exclusions *exclusions; // for each attribute
    bool gave_up;           // a run met too many clashes to reach its fixed point
} Probe;

// False when memory ran out.
bool probe_open(Probe *probe, Chainer *chain, Pool *pool);
// Comes first. The chain is left at the end of the run, with any clash that the premise leads to.
void probe_rule(Probe *probe, uint32_t index);
// If the premise derives the conclusion without it, strikes it out and is true.
bool probe_conclusion(Probe *probe, const Implication *rule, uint32_t conclusion);
bool probe_condition(Probe *probe, const Implication *rule, uint32_t condition);

// Probes the rules on several threads, until `work` is spent, and marks those with no such part and
// no clash. Striking rules out derives no more, so they stay clear. False when memory ran out.
bool probe_all(const Chainer *model, uint32_t threads, uint64_t *work, bool *clear);
