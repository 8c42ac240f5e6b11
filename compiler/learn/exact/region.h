// Premises as regions of the space of cases, for learning rules that never conflict.
#pragma once

#include "compiler/problem/problem.h"
#include "support/watch.h"

typedef enum LimitKind { LIMIT_UNKNOWN, LIMIT_LEAVES, LIMIT_LOWER, LIMIT_UPPER } LimitKind;

// One condition. All but the first kind need a known value.
typedef struct Limit {
    uint32_t attribute;
    LimitKind kind;
    const uint64_t *leaves;
    double bound;
    bool strict; // the bound itself is left out
    bool given;  // it is about the value that a case gives, which no rule changes
} Limit;

typedef LIST(Limit) LimitList;

// The cases that meet all the limits, of which an attribute has at most one of each kind.
typedef struct Region {
    LimitList limits;
    uint32_t value; // of the goal, which a rule for the region concludes
    IndexList rows; // the examples that it was made for
} Region;

typedef LIST(Region) RegionList;

// Cases on which no rule may conclude, unless it concludes within `allowed`.
typedef struct Barrier {
    LimitList limits;
    const uint64_t *allowed; // leaves of the goal; NULL for none
} Barrier;

typedef LIST(Barrier) BarrierList;

// By an axiom, no case meets `from` and has a value that fails `to`.
typedef struct Entailment {
    Limit from, to;
    bool chains; // the engine derives `to`
} Entailment;

typedef LIST(Entailment) EntailmentList;

// What the steps of learning one goal share. They leave any failure in the pool.
typedef struct GoalTask {
    const Problem *problem;
    const RuleSystem *system;
    Pool *pool;
    Watch *watch;
    uint32_t goal;
    IndexList inputs;      // the attributes that its rules may read
    const bool *concluded; // for each attribute: `is unknown` may hold along with a value
    IndexList rows;        // the examples that give the goal
} GoalTask;

static inline uint32_t goal_value(const GoalTask *task, uint32_t row) {
    return examples_datum(&task->problem->examples, row, task->goal).value;
}

// A limit to leaves that is still empty. If memory ran out, it has `leaves` NULL.
Limit limit_of_leaves(const GoalTask *task, uint32_t attribute, uint64_t **leaves);
// The known values that fail a limit, which is not `is unknown`.
Limit limit_opposite(const GoalTask *task, Limit limit);
bool limit_holds(const GoalTask *task, const Limit *limit, uint32_t row);
// These two take limits on one attribute.
bool limits_exclude(const GoalTask *task, const Limit *a, const Limit *b);
bool limit_implies(const GoalTask *task, const Limit *a, const Limit *b);
// A copy of the limits, with one more.
LimitList limits_and(const GoalTask *task, const LimitList *limits, Limit more);
bool limits_are_disjoint(const GoalTask *task, const LimitList *a, const LimitList *b);
// Whether the limits that `part` has imply all those of `whole`.
bool limits_lie_within(const GoalTask *task, const LimitList *part, const LimitList *whole);
// The limits that a condition implies: all of it, but for `!=` on a number.
LimitList limits_and_condition(const GoalTask *task, const LimitList *limits,
                               const Condition *condition);
// Appends the shortest conditions that say the same.
void limit_conditions(const GoalTask *task, const Limit *limit, ConditionList *conditions);
// Whether a rule for this value of the goal must keep out.
bool barrier_bars(const GoalTask *task, const Barrier *barrier, uint32_t value);
// What the axioms say of two conditions on inputs that are no goals.
EntailmentList list_entailments(const GoalTask *task);

// The leaves of a decision tree, each with examples of one value. Examples that nothing tells
// apart from another value's are in none.
RegionList grow_tree(const GoalTask *task);
// Makes the regions as wide as the barriers and each other allow, and drops those within another.
void widen_regions(const GoalTask *task, RegionList *regions, const BarrierList *barriers);
