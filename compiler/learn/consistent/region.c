#include "compiler/learn/consistent/region.h"

#include "runtime/plan.h"
#include "support/bits.h"

#include <assert.h>

static size_t leaf_words(const GoalTask *task, uint32_t attribute) {
    return bits_words(attribute_at(task->system, attribute)->leaf_count);
}

Constraint constraint_of_leaves(const GoalTask *task, uint32_t attribute, uint64_t **leaves) {
    *leaves = POOL_NEW(task->pool, uint64_t, leaf_words(task, attribute));
    return (Constraint){attribute, *leaves ? CONSTRAINT_LEAVES : CONSTRAINT_UNKNOWN,
                        .leaves = *leaves};
}

Constraint constraint_opposite(const GoalTask *task, Constraint constraint) {
    if (constraint.kind != CONSTRAINT_LEAVES)
        return (Constraint){constraint.attribute,
                            constraint.kind == CONSTRAINT_LOWER ? CONSTRAINT_UPPER
                                                                : CONSTRAINT_LOWER,
                            .bound = constraint.bound, .strict = !constraint.strict};
    uint64_t *leaves;
    const Constraint opposite = constraint_of_leaves(task, constraint.attribute, &leaves);
    if (leaves) {
        bits_add_range(leaves, 0, attribute_at(task->system, constraint.attribute)->leaf_count);
        bits_subtract(leaves, constraint.leaves, leaf_words(task, constraint.attribute));
    }
    return opposite;
}

static bool has_value(const uint64_t *leaves, const Value *value) {
    for (uint32_t leaf = value->first_leaf; leaf <= value->last_leaf; leaf++)
        if (!bits_has(leaves, leaf))
            return false;
    return true;
}

static bool admits(const Constraint *constraint, double number) {
    if (number == constraint->bound)
        return !constraint->strict;
    return (number > constraint->bound) == (constraint->kind == CONSTRAINT_LOWER);
}

bool constraint_holds(const GoalTask *task, const Constraint *constraint, uint32_t row) {
    const Datum datum = examples_datum(&task->problem->examples, row, constraint->attribute);
    if (constraint->kind == CONSTRAINT_UNKNOWN || !datum_is_known(datum))
        return constraint->kind == CONSTRAINT_UNKNOWN && !datum_is_known(datum);
    if (constraint->kind != CONSTRAINT_LEAVES)
        return admits(constraint, datum.number);
    return has_value(constraint->leaves,
                     &attribute_at(task->system, constraint->attribute)->values.items[datum.value]);
}

bool constraints_exclude(const GoalTask *task, const Constraint *a, const Constraint *b) {
    if (a->kind == CONSTRAINT_UNKNOWN || b->kind == CONSTRAINT_UNKNOWN)
        return a->kind != b->kind && (!task->concluded[a->attribute] || a->given || b->given);
    if (a->kind == CONSTRAINT_LEAVES)
        return !bits_meet(a->leaves, b->leaves, leaf_words(task, a->attribute));
    return a->kind != b->kind && !(admits(a, b->bound) && admits(b, a->bound));
}

bool constraint_implies(const GoalTask *task, const Constraint *a, const Constraint *b) {
    if (a->kind != b->kind || a->kind == CONSTRAINT_UNKNOWN)
        return a->kind == b->kind;
    if (a->kind == CONSTRAINT_LEAVES)
        return bits_within(a->leaves, b->leaves, leaf_words(task, a->attribute));
    return admits(b, a->bound) || (a->bound == b->bound && a->strict);
}

static Constraint tighter(const GoalTask *task, Constraint a, Constraint b) {
    if (constraint_implies(task, &a, &b))
        return a;
    if (constraint_implies(task, &b, &a))
        return b;
    assert(a.leaves && b.leaves); // of two bounds, one implies the other
    uint64_t *leaves;
    const Constraint both = constraint_of_leaves(task, a.attribute, &leaves);
    for (size_t word = 0; leaves && word < leaf_words(task, a.attribute); word++)
        leaves[word] = a.leaves[word] & b.leaves[word];
    return both;
}

ConstraintList constraints_and(const GoalTask *task, const ConstraintList *constraints,
                               Constraint more) {
    ConstraintList all = {POOL_NEW(task->pool, Constraint, constraints->count + 1), 0,
                          constraints->count + 1};
    for (uint32_t i = 0; all.items && i < constraints->count; i++)
        if (constraints->items[i].attribute == more.attribute &&
            constraints->items[i].kind == more.kind)
            more = tighter(task, constraints->items[i], more);
        else
            all.items[all.count++] = constraints->items[i];
    if (all.items)
        all.items[all.count++] = more;
    return all;
}

bool constraints_are_disjoint(const GoalTask *task, const ConstraintList *a,
                              const ConstraintList *b) {
    LIST_FOR_EACH (const Constraint, one, a)
        LIST_FOR_EACH (const Constraint, other, b)
            if (one->attribute == other->attribute && constraints_exclude(task, one, other))
                return true;
    return false;
}

bool constraints_imply(const GoalTask *task, const ConstraintList *constraints,
                       const Constraint *implied) {
    LIST_FOR_EACH (const Constraint, constraint, constraints)
        if (constraint->attribute == implied->attribute &&
            constraint_implies(task, constraint, implied))
            return true;
    return false;
}

bool constraints_lie_within(const GoalTask *task, const ConstraintList *part,
                            const ConstraintList *whole) {
    LIST_FOR_EACH (const Constraint, outer, whole)
        if (!constraints_imply(task, part, outer))
            return false;
    return true;
}

int compare_constraints(const void *left, const void *right) {
    const Constraint *a = left, *b = right;
    return a->attribute != b->attribute ? compare_indexes(&a->attribute, &b->attribute)
                                        : (int)a->kind - (int)b->kind;
}

ConstraintList constraints_and_condition(const GoalTask *task, const ConstraintList *constraints,
                                         const Condition *condition) {
    const Attribute *attribute = attribute_at(task->system, condition->attribute);
    const Operator op = condition->op;
    Constraint constraint = {condition->attribute, .kind = CONSTRAINT_UNKNOWN};
    if (op == OP_UNKNOWN)
        return constraints_and(task, constraints, constraint);
    if (attribute->kind != ATTRIBUTE_NUMBER) {
        uint64_t *leaves;
        constraint = constraint_of_leaves(task, condition->attribute, &leaves);
        if (leaves)
            plan_condition_cells(attribute, &(PlanAttribute){.cell_count = attribute->leaf_count},
                                 condition, leaves);
        return constraints_and(task, constraints, constraint);
    }
    ConstraintList all = *constraints;
    constraint.bound = condition->number;
    constraint.strict = op == OP_LESS || op == OP_GREATER;
    constraint.kind = CONSTRAINT_LOWER;
    if (op == OP_EQUAL || op == OP_GREATER || op == OP_GREATER_EQUAL)
        all = constraints_and(task, &all, constraint);
    constraint.kind = CONSTRAINT_UPPER;
    if (op == OP_EQUAL || op == OP_LESS || op == OP_LESS_EQUAL)
        all = constraints_and(task, &all, constraint);
    return all;
}

// The largest groups and the leaves that make up the set.
static IndexList name_leaves(const GoalTask *task, const Constraint *constraint) {
    const Attribute *attribute = attribute_at(task->system, constraint->attribute);
    const Value *values = attribute->values.items;
    IndexList named = {0};
    for (uint32_t value = 0; constraint->leaves && value < attribute->values.count; value++)
        if (has_value(constraint->leaves, &values[value]) &&
            (values[value].parent == NO_INDEX ||
             !has_value(constraint->leaves, &values[values[value].parent])))
            (void)LIST_PUSH(task->pool, &named, value);
    return named;
}

static void add_leaf_conditions(const GoalTask *task, const Constraint *constraint,
                                ConditionList *list) {
    const uint32_t index = constraint->attribute;
    const Attribute *attribute = attribute_at(task->system, index);
    const Constraint opposite = constraint_opposite(task, *constraint);
    const IndexList in = name_leaves(task, constraint), out = name_leaves(task, &opposite);
    if (task->pool->failed || !in.count)
        return;
    const uint32_t first = in.items[0], last = in.items[in.count - 1];
    if (attribute->kind == ATTRIBUTE_ORDERED && in.count > 1 && last - first < in.count) {
        if (first || !out.count)
            (void)LIST_PUSH(task->pool, list, (Condition){index, OP_GREATER_EQUAL, .value = first});
        if (last + 1 < attribute->leaf_count)
            (void)LIST_PUSH(task->pool, list, (Condition){index, OP_LESS_EQUAL, .value = last});
        return;
    }
    const bool negated =
        out.count && (attribute->open ? last + 1 == attribute->leaf_count : out.count < in.count);
    const IndexList *named = negated ? &out : &in;
    const Condition condition =
        named->count == 1
            ? (Condition){index, negated ? OP_NOT_EQUAL : OP_EQUAL, .value = *named->items}
            : (Condition){index, negated ? OP_NOT_IN : OP_IN, named->count, .set = named->items};
    (void)LIST_PUSH(task->pool, list, condition);
}

void constraint_conditions(const GoalTask *task, const Constraint *constraint,
                           ConditionList *conditions) {
    if (constraint->kind == CONSTRAINT_LEAVES) {
        add_leaf_conditions(task, constraint, conditions);
        return;
    }
    const Operator op = constraint->kind == CONSTRAINT_UNKNOWN ? OP_UNKNOWN
                        : constraint->kind == CONSTRAINT_LOWER
                            ? (constraint->strict ? OP_GREATER : OP_GREATER_EQUAL)
                            : (constraint->strict ? OP_LESS : OP_LESS_EQUAL);
    (void)LIST_PUSH(task->pool, conditions,
                    (Condition){constraint->attribute, op, .number = constraint->bound});
}

bool barrier_bars(const GoalTask *task, const Barrier *barrier, uint32_t value) {
    return !barrier->allowed ||
           !has_value(barrier->allowed,
                      &attribute_at(task->system, task->goal)->values.items[value]);
}

// False unless the condition is just one constraint, on the known value of an input that is no
// goal.
static bool as_constraint(const GoalTask *task, const Condition *condition,
                          Constraint *constraint) {
    const ConstraintList constraints =
        constraints_and_condition(task, &(ConstraintList){0}, condition);
    if (constraints.count != 1 || task->pool->failed)
        return false;
    *constraint = *constraints.items;
    return constraint->kind != CONSTRAINT_UNKNOWN &&
           !system_is_goal(task->system, constraint->attribute);
}

static void add_entailment(const GoalTask *task, Constraint from, Constraint to, bool chains,
                           EntailmentList *list) {
    const Constraint not_from = constraint_opposite(task, from),
                     not_to = constraint_opposite(task, to);
    (void)LIST_PUSH(task->pool, list, (Entailment){from, to, not_from, chains});
    (void)LIST_PUSH(task->pool, list, (Entailment){not_to, not_from, to, false});
}

EntailmentList list_entailments(const GoalTask *task) {
    EntailmentList list = {0};
    LIST_FOR_EACH (const Rule, rule, &task->system->rules) {
        Constraint from, to;
        if (!rule_is_axiom(rule) || !rule->premise_count ||
            !as_constraint(task, rule->premise, &from))
            continue;
        if (rule->premise_count == 2 && !rule->conclusion_count &&
            as_constraint(task, &rule->premise[1], &to))
            add_entailment(task, from, constraint_opposite(task, to), false, &list);
        for (uint32_t i = 0; rule->premise_count == 1 && i < rule->conclusion_count; i++)
            if (as_constraint(task, &rule->conclusions[i], &to))
                add_entailment(task, from, to, true, &list);
    }
    return list;
}
