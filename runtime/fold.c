#include "runtime/fold.h"

#include <assert.h>

// Up to so many values are a vocabulary, against which it is worth checking a case's spelling.
enum { FEW_VALUES = 12 };

bool attribute_has_private_labels(const RuleSystem *system, uint32_t index) {
    const Attribute *attribute = attribute_at(system, index);
    return attribute->inferred && attribute->kind == ATTRIBUTE_NOMINAL &&
           !system_is_goal(system, index) &&
           (attribute->leaf_count > FEW_VALUES || attribute->reopens);
}

// Each old leaf's new index; NULL when memory ran out.
static const uint32_t *fold_attribute(RuleSystem *system, uint32_t index, const bool *kept,
                                      Pool *scratch) {
    Attribute *attribute = &system->attributes.items[index];
    const Attribute old = *attribute;
    assert(old.kind == ATTRIBUTE_NOMINAL && !old.open);
    uint32_t *places = POOL_NEW(scratch, uint32_t, old.leaf_count);
    if (!places)
        return NULL;
    attribute->values.items = NULL;
    attribute->values.count = attribute->values.capacity = attribute->leaf_count = 0;
    attribute->value_index = (NameIndex){0};
    for (uint32_t leaf = 0; leaf < old.leaf_count; leaf++)
        if (kept[leaf])
            places[leaf] = system_add_leaf(system, index, old.values.items[leaf].name);
    const uint32_t other = system_open_attribute(system, index);
    for (uint32_t leaf = 0; leaf < old.leaf_count; leaf++)
        places[leaf] = kept[leaf] ? places[leaf] : other;
    return system->pool.failed ? NULL : places;
}

// Kept leaves stay in order, so a set still ascends.
static void renumber(Condition *condition, const uint32_t *places, Pool *pool) {
    if (operator_has_set(condition->op)) {
        uint32_t *set = POOL_NEW(pool, uint32_t, condition->value);
        for (uint32_t i = 0; set && i < condition->value; i++)
            set[i] = places[condition->set[i]];
        condition->set = set;
    } else if (condition->op != OP_UNKNOWN) {
        condition->value = places[condition->value];
    }
}

static const Condition *renumbered(const Condition *conditions, uint32_t count,
                                   const uint32_t *const *places, Pool *pool) {
    Condition *copy = NULL;
    for (uint32_t i = 0; i < count; i++) {
        if (!places[conditions[i].attribute])
            continue;
        copy = copy ? copy : pool_copy(pool, conditions, count, sizeof *copy);
        if (copy)
            renumber(&copy[i], places[copy[i].attribute], pool);
    }
    return copy ? copy : conditions;
}

bool fold_values(RuleSystem *system, Examples *examples, const bool *const *kept) {
    Pool scratch = {0};
    const uint32_t **places = POOL_NEW(&scratch, const uint32_t *, system->attributes.count);
    for (uint32_t a = 0; places && a < system->attributes.count; a++) {
        places[a] = kept[a] ? fold_attribute(system, a, kept[a], &scratch) : NULL;
        if (places[a])
            LIST_FOR_EACH (uint32_t, value, &examples->columns.items[a].values)
                *value = *value == NO_INDEX ? NO_INDEX : places[a][*value];
    }
    if (places) {
        LIST_FOR_EACH (Rule, rule, &system->rules) {
            rule->premise = renumbered(rule->premise, rule->premise_count, places, &system->pool);
            rule->conclusions =
                renumbered(rule->conclusions, rule->conclusion_count, places, &system->pool);
        }
        LIST_FOR_EACH (Question, question, &system->questions)
            question->conditions =
                renumbered(question->conditions, question->condition_count, places, &system->pool);
    }
    const bool ok = !scratch.failed && !system->pool.failed;
    pool_free(&scratch);
    return ok;
}
