#include "runtime/condition.h"

#include <stdlib.h>

bool comparison_holds(Operator op, double left, double right) {
    switch (op) {
    case OP_EQUAL: return left == right;
    case OP_NOT_EQUAL: return left != right;
    case OP_LESS: return left < right;
    case OP_LESS_EQUAL: return left <= right;
    case OP_GREATER: return left > right;
    case OP_GREATER_EQUAL: return left >= right;
    default: return false;
    }
}

static bool value_has_leaf(const Attribute *attribute, uint32_t value, uint32_t leaf) {
    const Value *range = &attribute->values.items[value];
    return range->first_leaf <= leaf && leaf <= range->last_leaf;
}

bool condition_lists_leaf(const Attribute *attribute, const Condition *condition, uint32_t leaf) {
    for (uint32_t value = leaf; value != NO_INDEX; value = attribute->values.items[value].parent)
        if (bsearch(&value, condition->set, condition->value, sizeof value, compare_indexes))
            return true;
    return false;
}

static bool holds_on_leaf(const Attribute *attribute, const Condition *condition, uint32_t leaf) {
    switch (condition->op) {
    case OP_EQUAL: return value_has_leaf(attribute, condition->value, leaf);
    case OP_NOT_EQUAL: return !value_has_leaf(attribute, condition->value, leaf);
    case OP_IN: return condition_lists_leaf(attribute, condition, leaf);
    case OP_NOT_IN: return !condition_lists_leaf(attribute, condition, leaf);
    default: return comparison_holds(condition->op, leaf, condition->value);
    }
}

// Whether the condition comes out as `wanted` on everything that a known datum stands for.
static bool is_always(const RuleSystem *system, const Condition *condition, Datum datum,
                      bool wanted) {
    const Attribute *attribute = attribute_at(system, condition->attribute);
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return comparison_holds(condition->op, datum.number, condition->number) == wanted;
    const Value *value = &attribute->values.items[datum.value];
    for (uint32_t leaf = value->first_leaf; leaf <= value->last_leaf; leaf++)
        if (holds_on_leaf(attribute, condition, leaf) != wanted)
            return false;
    return true;
}

bool condition_holds(const RuleSystem *system, const Condition *condition, Datum datum) {
    if (!datum_is_known(datum))
        return condition->op == OP_UNKNOWN;
    return is_always(system, condition, datum, true);
}

bool condition_is_refuted(const RuleSystem *system, const Condition *condition, Datum datum) {
    return datum_is_known(datum) && is_always(system, condition, datum, false);
}

bool condition_is_definite(const RuleSystem *system, const Condition *condition) {
    const Attribute *attribute = attribute_at(system, condition->attribute);
    return condition->op == OP_EQUAL &&
           (attribute->kind == ATTRIBUTE_NUMBER || condition->value < attribute->leaf_count);
}

bool rule_premise_holds(const RuleSystem *system, const Rule *rule, const Datum *given) {
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (!condition_holds(system, &rule->premise[i], given[rule->premise[i].attribute]))
            return false;
    return true;
}
