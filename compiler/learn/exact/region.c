#include "compiler/learn/exact/region.h"

#include "runtime/plan.h"
#include "support/bits.h"

#include <assert.h>

static size_t leaf_words(const GoalTask *task, uint32_t attribute) {
    return bits_words(attribute_at(task->system, attribute)->leaf_count);
}

Limit limit_of_leaves(const GoalTask *task, uint32_t attribute, uint64_t **leaves) {
    *leaves = POOL_NEW(task->pool, uint64_t, leaf_words(task, attribute));
    return (Limit){attribute, *leaves ? LIMIT_LEAVES : LIMIT_UNKNOWN, .leaves = *leaves};
}

Limit limit_opposite(const GoalTask *task, Limit limit) {
    if (limit.kind != LIMIT_LEAVES)
        return (Limit){limit.attribute, limit.kind == LIMIT_LOWER ? LIMIT_UPPER : LIMIT_LOWER,
                       .bound = limit.bound, .strict = !limit.strict};
    uint64_t *leaves;
    const Limit opposite = limit_of_leaves(task, limit.attribute, &leaves);
    if (leaves) {
        bits_add_range(leaves, 0, attribute_at(task->system, limit.attribute)->leaf_count);
        bits_subtract(leaves, limit.leaves, leaf_words(task, limit.attribute));
    }
    return opposite;
}

static bool has_value(const uint64_t *leaves, const Value *value) {
    for (uint32_t leaf = value->first_leaf; leaf <= value->last_leaf; leaf++)
        if (!bits_has(leaves, leaf))
            return false;
    return true;
}

static bool admits(const Limit *limit, double number) {
    if (number == limit->bound)
        return !limit->strict;
    return (number > limit->bound) == (limit->kind == LIMIT_LOWER);
}

bool limit_holds(const GoalTask *task, const Limit *limit, uint32_t row) {
    const Datum datum = examples_datum(&task->problem->examples, row, limit->attribute);
    if (limit->kind == LIMIT_UNKNOWN || !datum_is_known(datum))
        return limit->kind == LIMIT_UNKNOWN && !datum_is_known(datum);
    if (limit->kind != LIMIT_LEAVES)
        return admits(limit, datum.number);
    return has_value(limit->leaves,
                     &attribute_at(task->system, limit->attribute)->values.items[datum.value]);
}

bool limits_exclude(const GoalTask *task, const Limit *a, const Limit *b) {
    if (a->kind == LIMIT_UNKNOWN || b->kind == LIMIT_UNKNOWN)
        return a->kind != b->kind && (!task->concluded[a->attribute] || a->given || b->given);
    if (a->kind == LIMIT_LEAVES)
        return !bits_meet(a->leaves, b->leaves, leaf_words(task, a->attribute));
    return a->kind != b->kind && !(admits(a, b->bound) && admits(b, a->bound));
}

bool limit_implies(const GoalTask *task, const Limit *a, const Limit *b) {
    if (a->kind != b->kind || a->kind == LIMIT_UNKNOWN)
        return a->kind == b->kind;
    if (a->kind == LIMIT_LEAVES)
        return bits_within(a->leaves, b->leaves, leaf_words(task, a->attribute));
    return admits(b, a->bound) || (a->bound == b->bound && a->strict);
}

static Limit tighter(const GoalTask *task, Limit a, Limit b) {
    if (limit_implies(task, &a, &b))
        return a;
    if (limit_implies(task, &b, &a))
        return b;
    assert(a.leaves && b.leaves); // of two bounds, one implies the other
    uint64_t *leaves;
    const Limit both = limit_of_leaves(task, a.attribute, &leaves);
    for (size_t word = 0; leaves && word < leaf_words(task, a.attribute); word++)
        leaves[word] = a.leaves[word] & b.leaves[word];
    return both;
}

LimitList limits_and(const GoalTask *task, const LimitList *limits, Limit more) {
    LimitList all = {POOL_NEW(task->pool, Limit, limits->count + 1), 0, limits->count + 1};
    for (uint32_t i = 0; all.items && i < limits->count; i++)
        if (limits->items[i].attribute == more.attribute && limits->items[i].kind == more.kind)
            more = tighter(task, limits->items[i], more);
        else
            all.items[all.count++] = limits->items[i];
    if (all.items)
        all.items[all.count++] = more;
    return all;
}

bool limits_are_disjoint(const GoalTask *task, const LimitList *a, const LimitList *b) {
    LIST_FOR_EACH (const Limit, one, a)
        LIST_FOR_EACH (const Limit, other, b)
            if (one->attribute == other->attribute && limits_exclude(task, one, other))
                return true;
    return false;
}

bool limits_lie_within(const GoalTask *task, const LimitList *part, const LimitList *whole) {
    LIST_FOR_EACH (const Limit, outer, whole) {
        bool implied = false;
        LIST_FOR_EACH (const Limit, inner, part)
            implied |= inner->attribute == outer->attribute && limit_implies(task, inner, outer);
        if (!implied)
            return false;
    }
    return true;
}

LimitList limits_and_condition(const GoalTask *task, const LimitList *limits,
                               const Condition *condition) {
    const Attribute *attribute = attribute_at(task->system, condition->attribute);
    const Operator op = condition->op;
    Limit limit = {condition->attribute, .kind = LIMIT_UNKNOWN};
    if (op == OP_UNKNOWN)
        return limits_and(task, limits, limit);
    if (attribute->kind != ATTRIBUTE_NUMBER) {
        uint64_t *leaves;
        limit = limit_of_leaves(task, condition->attribute, &leaves);
        if (leaves)
            plan_condition_cells(attribute, &(PlanAttribute){.cell_count = attribute->leaf_count},
                                 condition, leaves);
        return limits_and(task, limits, limit);
    }
    LimitList all = *limits;
    limit.bound = condition->number;
    limit.strict = op == OP_LESS || op == OP_GREATER;
    limit.kind = LIMIT_LOWER;
    if (op == OP_EQUAL || op == OP_GREATER || op == OP_GREATER_EQUAL)
        all = limits_and(task, &all, limit);
    limit.kind = LIMIT_UPPER;
    if (op == OP_EQUAL || op == OP_LESS || op == OP_LESS_EQUAL)
        all = limits_and(task, &all, limit);
    return all;
}

// The largest groups and the leaves that make up the set.
static IndexList name_leaves(const GoalTask *task, const Limit *limit) {
    const Attribute *attribute = attribute_at(task->system, limit->attribute);
    const Value *values = attribute->values.items;
    IndexList named = {0};
    for (uint32_t value = 0; limit->leaves && value < attribute->values.count; value++)
        if (has_value(limit->leaves, &values[value]) &&
            (values[value].parent == NO_INDEX ||
             !has_value(limit->leaves, &values[values[value].parent])))
            (void)LIST_PUSH(task->pool, &named, value);
    return named;
}

static void add_leaf_conditions(const GoalTask *task, const Limit *limit, ConditionList *list) {
    const uint32_t index = limit->attribute;
    const Attribute *attribute = attribute_at(task->system, index);
    const Limit opposite = limit_opposite(task, *limit);
    const IndexList in = name_leaves(task, limit), out = name_leaves(task, &opposite);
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

void limit_conditions(const GoalTask *task, const Limit *limit, ConditionList *conditions) {
    if (limit->kind == LIMIT_LEAVES) {
        add_leaf_conditions(task, limit, conditions);
        return;
    }
    const Operator op = limit->kind == LIMIT_UNKNOWN ? OP_UNKNOWN
                        : limit->kind == LIMIT_LOWER
                            ? (limit->strict ? OP_GREATER : OP_GREATER_EQUAL)
                            : (limit->strict ? OP_LESS : OP_LESS_EQUAL);
    (void)LIST_PUSH(task->pool, conditions,
                    (Condition){limit->attribute, op, .number = limit->bound});
}

bool barrier_bars(const GoalTask *task, const Barrier *barrier, uint32_t value) {
    return !barrier->allowed ||
           !has_value(barrier->allowed,
                      &attribute_at(task->system, task->goal)->values.items[value]);
}

// False unless the condition is just one limit, on the known value of an input that is no goal.
static bool as_limit(const GoalTask *task, const Condition *condition, Limit *limit) {
    const LimitList limits = limits_and_condition(task, &(LimitList){0}, condition);
    if (limits.count != 1 || task->pool->failed)
        return false;
    *limit = *limits.items;
    return limit->kind != LIMIT_UNKNOWN && !system_is_goal(task->system, limit->attribute);
}

static void add_entailment(const GoalTask *task, Limit from, Limit to, bool chains,
                           EntailmentList *list) {
    const Limit not_from = limit_opposite(task, from), not_to = limit_opposite(task, to);
    (void)LIST_PUSH(task->pool, list, (Entailment){from, to, chains});
    (void)LIST_PUSH(task->pool, list, (Entailment){not_to, not_from, false});
}

EntailmentList list_entailments(const GoalTask *task) {
    EntailmentList list = {0};
    LIST_FOR_EACH (const Rule, rule, &task->system->rules) {
        Limit from, to;
        if (!rule_is_axiom(rule) || !rule->premise_count || !as_limit(task, rule->premise, &from))
            continue;
        if (rule->premise_count == 2 && !rule->conclusion_count &&
            as_limit(task, &rule->premise[1], &to))
            add_entailment(task, from, limit_opposite(task, to), false, &list);
        for (uint32_t i = 0; rule->premise_count == 1 && i < rule->conclusion_count; i++)
            if (as_limit(task, &rule->conclusions[i], &to))
                add_entailment(task, from, to, true, &list);
    }
    return list;
}
