// Finds the rules whose premise holds by looking only at those that a change may have completed, so
// that a case costs what fires. It suits long chains and lookups, where few rules ever do.
#pragma once

#include "runtime/knowledge.h"
#include "runtime/segment_tree.h"

typedef struct Agenda {
    const Plan *plan;
    const Knowledge *const *known; // for each attribute
    SegmentTree *watchers;         // for each attribute, rules by the cells that they need of it
    IndexList unwatched;           // the rules that compare nothing
    IndexList changed;             // attributes, since the last update
    bool *is_changed, *is_ready;
    IndexList ready;   // in this case, in the order found
    uint32_t taken;    // how many of those agenda_take has passed
    uint32_t *newest;  // for each goal: its last ready evidence, plus 1
    uint32_t *earlier; // for each ready evidence rule: the one before it on its goal, plus 1
} Agenda;

// About how many steps a case takes. Here and below, a lack of memory shows in the pool.
double agenda_cost(const Plan *plan, Pool *scratch);
void agenda_open(Agenda *agenda, Pool *pool, const Plan *plan, const Knowledge *const *known);

// A new case, in which every attribute has changed.
void agenda_restart(Agenda *agenda);
void agenda_note(Agenda *agenda, uint32_t attribute);
// Both write ready rules in ascending order, and return how many: the axioms and exact rules not
// taken yet, and all the evidence or list rules on a goal.
uint32_t agenda_take(Agenda *agenda, uint32_t *rules);
uint32_t agenda_evidence(Agenda *agenda, uint32_t goal, uint32_t *rules);
