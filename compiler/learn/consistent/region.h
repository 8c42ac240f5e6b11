// Premises as regions of the space of cases, for learning rules that never conflict.
#pragma once

#include "compiler/problem/problem.h"
#include "support/watch.h"

typedef enum ConstraintKind {
    CONSTRAINT_UNKNOWN,
    CONSTRAINT_LEAVES,
    CONSTRAINT_LOWER,
    CONSTRAINT_UPPER
} ConstraintKind;

// One condition. All but the first kind need a known value.
typedef struct Constraint {
    uint32_t attribute;
    ConstraintKind kind;
    const uint64_t *leaves;
    double bound;
    bool strict; // the bound itself is left out
    bool given;  // it is about the value that a case gives, which no rule changes
} Constraint;

typedef LIST(Constraint) ConstraintList;

// The cases that meet all the constraints, of which an attribute has at most one of each kind.
typedef struct Region {
    ConstraintList constraints;
    uint32_t value; // of the goal, which a rule for the region concludes
    IndexList rows; // the examples that it was made for
} Region;

typedef LIST(Region) RegionList;

// Cases on which no rule may conclude, unless it concludes within `allowed`.
typedef struct Barrier {
    ConstraintList constraints;
    const uint64_t *allowed; // leaves of the goal; NULL for none
} Barrier;

typedef LIST(Barrier) BarrierList;

// By an axiom, no case meets `from` and has a value that fails `to`.
typedef struct Entailment {
    Constraint from, to;
    Constraint not_from;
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

// A constraint to leaves that is still empty. If memory ran out, it has `leaves` NULL.
Constraint constraint_of_leaves(const GoalTask *task, uint32_t attribute, uint64_t **leaves);
// The known values that fail a constraint, which is not `is unknown`.
Constraint constraint_opposite(const GoalTask *task, Constraint constraint);
bool constraint_holds(const GoalTask *task, const Constraint *constraint, uint32_t row);
// These two take constraints on one attribute.
bool constraints_exclude(const GoalTask *task, const Constraint *a, const Constraint *b);
bool constraint_implies(const GoalTask *task, const Constraint *a, const Constraint *b);
// For qsort: by attribute, and then by kind.
int compare_constraints(const void *left, const void *right);
// A copy of the constraints, with one more.
ConstraintList constraints_and(const GoalTask *task, const ConstraintList *constraints,
                               Constraint more);
bool constraints_are_disjoint(const GoalTask *task, const ConstraintList *a,
                              const ConstraintList *b);
bool constraints_imply(const GoalTask *task, const ConstraintList *constraints,
                       const Constraint *implied);
// Whether the constraints that `part` has imply all those of `whole`.
bool constraints_lie_within(const GoalTask *task, const ConstraintList *part,
                            const ConstraintList *whole);
// The constraints that a condition implies: all of it, but for `!=` on a number.
ConstraintList constraints_and_condition(const GoalTask *task, const ConstraintList *constraints,
                                         const Condition *condition);
// Appends the shortest conditions that say the same.
void constraint_conditions(const GoalTask *task, const Constraint *constraint,
                           ConditionList *conditions);
// Whether a rule for this value of the goal must keep out.
bool barrier_bars(const GoalTask *task, const Barrier *barrier, uint32_t value);
// What the axioms say of two conditions on inputs that are no goals.
EntailmentList list_entailments(const GoalTask *task);

// The leaves of a decision tree, each with examples of one value. Examples that nothing tells
// apart from another value's are in none.
RegionList grow_tree(const GoalTask *task);
// Makes the regions as wide as the barriers and each other allow, and drops those within another.
void widen_regions(const GoalTask *task, RegionList *regions, const BarrierList *barriers);
