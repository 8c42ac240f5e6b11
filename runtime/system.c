#include "runtime/system.h"

#include "runtime/certainty.h"
#include "runtime/formula.h"

#include <assert.h>
#include <math.h>
#include <string.h>

void system_free(RuleSystem *system) {
    pool_free(&system->pool);
    *system = (RuleSystem){0};
}

static const char *copy_string(RuleSystem *system, const char *text) {
    return pool_string(&system->pool, text, strlen(text));
}

// Copies a name and enters it in an index. NULL when memory ran out.
static const char *enter_name(RuleSystem *system, NameIndex *index, const char *name,
                              uint32_t position) {
    const char *copy = copy_string(system, name);
    return copy && name_index_add(index, &system->pool, copy, strlen(copy), position) ? copy : NULL;
}

uint32_t system_add_attribute(RuleSystem *system, const char *name, AttributeKind kind) {
    const uint32_t index = system->attributes.count;
    if (!LIST_RESERVE(&system->pool, &system->attributes, (size_t)index + 1))
        return NO_INDEX;
    name = enter_name(system, &system->attribute_index, name, index);
    if (!name)
        return NO_INDEX;
    system->attributes.items[system->attributes.count++] = (Attribute){.name = name, .kind = kind};
    if (kind == ATTRIBUTE_BOOLEAN && (system_add_leaf(system, index, "false") == NO_INDEX ||
                                      system_add_leaf(system, index, "true") == NO_INDEX))
        return NO_INDEX;
    return index;
}

static uint32_t add_value(RuleSystem *system, Attribute *attribute, const char *name,
                          uint32_t first_leaf, uint32_t last_leaf) {
    const uint32_t index = attribute->values.count;
    if (!LIST_RESERVE(&system->pool, &attribute->values, (size_t)index + 1))
        return NO_INDEX;
    name = enter_name(system, &attribute->value_index, name, index);
    if (!name)
        return NO_INDEX;
    attribute->values.items[index] = (Value){name, first_leaf, last_leaf, NO_INDEX, 1};
    return attribute->values.count++;
}

uint32_t system_add_leaf(RuleSystem *system, uint32_t attribute, const char *name) {
    Attribute *owner = &system->attributes.items[attribute];
    assert(owner->values.count == owner->leaf_count); // leaves come before groups
    const uint32_t leaf = add_value(system, owner, name, owner->leaf_count, owner->leaf_count);
    owner->leaf_count += leaf != NO_INDEX;
    return leaf;
}

uint32_t system_add_group(RuleSystem *system, uint32_t attribute, const char *name,
                          uint32_t first_leaf, uint32_t last_leaf) {
    Attribute *owner = &system->attributes.items[attribute];
    assert(first_leaf <= last_leaf && last_leaf < owner->leaf_count);
    const uint32_t group = add_value(system, owner, name, first_leaf, last_leaf);
    for (uint32_t leaf = first_leaf; group != NO_INDEX && leaf <= last_leaf;) {
        Value *top = &owner->values.items[leaf];
        while (top->parent != NO_INDEX)
            top = &owner->values.items[top->parent];
        top->parent = group;
        leaf = top->last_leaf + 1;
    }
    return group;
}

uint32_t system_open_attribute(RuleSystem *system, uint32_t attribute) {
    Attribute *owner = &system->attributes.items[attribute];
    const char *name = "any other";
    while (name && attribute_find_value(owner, name) != NO_INDEX)
        name = pool_format(&system->pool, "%s_", name);
    const uint32_t leaf = owner->leaf_count;
    if (!name || !LIST_PUSH(&system->pool, &owner->values, (Value){name, leaf, leaf, NO_INDEX, 1}))
        return NO_INDEX;
    owner->open = true;
    return owner->leaf_count++;
}

static const Condition *copy_conditions(Pool *pool, const Condition *conditions, uint32_t count) {
    Condition *copy = pool_copy(pool, conditions, count, sizeof *copy);
    for (uint32_t i = 0; copy && i < count; i++)
        if (operator_has_set(copy[i].op))
            copy[i].set = pool_copy(pool, copy[i].set, copy[i].value, sizeof *copy[i].set);
    return copy;
}

typedef struct AutomaticName {
    char bytes[sizeof "r4294967295"];
} AutomaticName;

static const char *next_free_name(RuleSystem *system, RuleKind kind, AutomaticName *buffer) {
    uint32_t *last = kind == RULE_AXIOM ? &system->axioms_named : &system->rules_named;
    for (;;) {
        char *name = buffer->bytes + sizeof buffer->bytes - 1;
        *name = '\0';
        for (uint32_t rest = ++*last; rest; rest /= 10)
            *--name = (char)('0' + rest % 10);
        *--name = kind == RULE_AXIOM ? 'a' : 'r';
        if (system_find_rule(system, name) == NO_INDEX)
            return name;
    }
}

bool system_add_rule(RuleSystem *system, const Rule *rule) {
    Pool *pool = &system->pool;
    AutomaticName buffer;
    Rule copy = *rule;
    copy.name = enter_name(system, &system->rule_index,
                           rule->name ? rule->name : next_free_name(system, rule->kind, &buffer),
                           system->rules.count);
    copy.premise = copy_conditions(pool, rule->premise, rule->premise_count);
    copy.conclusions = copy_conditions(pool, rule->conclusions, rule->conclusion_count);
    if (rule->other_count)
        copy.others = pool_copy(pool, rule->others, rule->other_count, sizeof *rule->others);
    if (rule->points) {
        const double odds = attribute_at(system, rule->conclusions->attribute)->odds_per_point;
        copy.weight = rule->points * (uint32_t)factor_weight(odds);
        copy.certainty = round((1 - weight_doubt(copy.weight)) * 1e7) / 1e7;
    } else {
        copy.weight = rule->kind == RULE_EVIDENCE ? certainty_weight(rule->certainty) : 0;
    }
    return !pool->failed && LIST_PUSH(pool, &system->rules, copy);
}

bool system_add_question(RuleSystem *system, const Question *question) {
    Question copy = *question;
    copy.text = copy_string(system, question->text);
    copy.conditions =
        copy_conditions(&system->pool, question->conditions, question->condition_count);
    return !system->pool.failed && LIST_PUSH(&system->pool, &system->questions, copy);
}

bool system_state(RuleSystem *system, const char *name, const char *value) {
    const Setting stated = {copy_string(system, name), value ? copy_string(system, value) : NULL};
    if (system->pool.failed)
        return false;
    LIST_FOR_EACH (Setting, setting, &system->settings)
        if (strcmp(setting->name, name) == 0) {
            *setting = stated;
            return true;
        }
    return LIST_PUSH(&system->pool, &system->settings, stated);
}

bool system_add_note(RuleSystem *system, const char *note) {
    const char *copy = copy_string(system, note);
    return copy && LIST_PUSH(&system->pool, &system->notes, copy);
}

static bool copy_attribute(RuleSystem *system, const Attribute *from) {
    const uint32_t index = system_add_attribute(system, from->name, from->kind);
    if (index == NO_INDEX)
        return false;
    Attribute *to = &system->attributes.items[index];
    for (uint32_t i = to->values.count; i < attribute_named_count(from); i++) {
        const Value *value = &from->values.items[i];
        if (add_value(system, to, value->name, value->first_leaf, value->last_leaf) == NO_INDEX)
            return false;
        to->values.items[i].parent = value->parent;
    }
    to->leaf_count = attribute_listed_count(from);
    if (from->open && system_open_attribute(system, index) == NO_INDEX)
        return false;
    for (uint32_t i = 0; i < from->values.count; i++)
        to->values.items[i].cost = from->values.items[i].cost;
    Attribute whole = *from;
    whole.name = to->name;
    whole.values = to->values;
    whole.value_index = to->value_index;
    whole.cuts = to->cuts;
    *to = whole;
    LIST_FOR_EACH (const double, cut, &from->cuts)
        if (!LIST_PUSH(&system->pool, &to->cuts, *cut))
            return false;
    return true;
}

bool system_copy(RuleSystem *copy, const RuleSystem *system) {
    bool ok = true;
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes)
        ok = ok && copy_attribute(copy, attribute);
    LIST_FOR_EACH (const uint32_t, index, &system->derived_order)
        ok = ok && system_set_formula(copy, *index, attribute_at(system, *index)->formula) &&
             LIST_PUSH(&copy->pool, &copy->derived_order, *index);
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        ok = ok && system_add_rule(copy, rule);
    LIST_FOR_EACH (const Question, question, &system->questions)
        ok = ok && system_add_question(copy, question);
    LIST_FOR_EACH (const uint32_t, attribute, &system->structure)
        ok = ok && LIST_PUSH(&copy->pool, &copy->structure, *attribute);
    LIST_FOR_EACH (const uint32_t, attribute, &system->goals)
        ok = ok && LIST_PUSH(&copy->pool, &copy->goals, *attribute);
    LIST_FOR_EACH (const Setting, setting, &system->settings)
        ok = ok && system_state(copy, setting->name, setting->value);
    for (uint32_t i = 0; i < system->notes.count; i++)
        ok = ok && system_add_note(copy, system->notes.items[i]);
    copy->layer_count = system->layer_count;
    copy->claims = system->claims;
    return ok;
}

bool system_view(RuleSystem *view, const RuleSystem *system, RuleFilter *wanted) {
    *view = *system;
    view->pool = (Pool){0};
    view->rule_index = (NameIndex){0};
    memset(&view->rules, 0, sizeof view->rules);
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        if (wanted && wanted(rule))
            (void)LIST_PUSH(&view->pool, &view->rules, *rule);
    return !view->pool.failed;
}

uint32_t system_find_attribute(const RuleSystem *system, const char *name) {
    return name_index_find(&system->attribute_index, name, strlen(name));
}

uint32_t system_find_rule(const RuleSystem *system, const char *name) {
    return name_index_find(&system->rule_index, name, strlen(name));
}

uint32_t attribute_find_value(const Attribute *attribute, const char *name) {
    return name_index_find(&attribute->value_index, name, strlen(name));
}

const char *system_setting(const RuleSystem *system, const char *name) {
    LIST_FOR_EACH (const Setting, setting, &system->settings)
        if (strcmp(setting->name, name) == 0)
            return setting->value ? setting->value : "";
    return NULL;
}

bool system_has_flag(const RuleSystem *system, const char *name) {
    const char *value = system_setting(system, name);
    return value && strcmp(value, "false") != 0;
}

bool *system_mentions(const RuleSystem *system, Pool *pool) {
    bool *mentioned = POOL_NEW(pool, bool, system->attributes.count);
    if (!mentioned)
        return NULL;
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        for (uint32_t i = 0; i < rule->premise_count; i++)
            mentioned[rule->premise[i].attribute] = true;
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            mentioned[rule->conclusions[i].attribute] = true;
    }
    LIST_FOR_EACH (const Question, question, &system->questions) {
        mentioned[question->attribute] = true;
        for (uint32_t i = 0; i < question->condition_count; i++)
            mentioned[question->conditions[i].attribute] = true;
    }
    formulas_mark_all(system, mentioned);
    return mentioned;
}

uint32_t attribute_match_label(const Attribute *attribute, const char *label) {
    const uint32_t value = attribute_find_value(attribute, label);
    return value == NO_INDEX && attribute->open && *label ? attribute_listed_count(attribute)
                                                          : value;
}

bool system_is_goal(const RuleSystem *system, uint32_t attribute) {
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        if (*goal == attribute)
            return true;
    return false;
}

bool system_allows(const RuleSystem *system, uint32_t premise, uint32_t conclusion) {
    if (system->goals.count == 0)
        return true;
    if (!system_is_goal(system, conclusion))
        return false;
    const uint32_t from = attribute_at(system, premise)->layer;
    return system->layer_count ? from && from < attribute_at(system, conclusion)->layer
                               : !system_is_goal(system, premise);
}

void case_hide_goals(const RuleSystem *system, Datum *data) {
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        data[*goal] = UNKNOWN_DATUM;
}

bool rule_concludes_on(const Rule *rule, uint32_t attribute) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        if (rule->conclusions[i].attribute == attribute)
            return true;
    return false;
}

double rule_rest_probability(const RuleSystem *system, const Rule *rule) {
    double rest = 1 - rule->certainty;
    for (uint32_t i = 0; i < rule->other_count; i++)
        rest -= rule->others[i].probability;
    const uint32_t unnamed =
        attribute_at(system, rule->conclusions->attribute)->leaf_count - 1 - rule->other_count;
    return rest > 0 && unnamed ? rest / unnamed : 0;
}

double rule_probability(const RuleSystem *system, const Rule *rule, uint32_t leaf) {
    if (leaf == rule->conclusions->value)
        return rule->certainty;
    for (uint32_t i = 0; i < rule->other_count; i++)
        if (rule->others[i].leaf == leaf)
            return rule->others[i].probability;
    return rule_rest_probability(system, rule);
}

const char *operator_text(Operator op) {
    static const char *const texts[] = {"=",  "!=", "<",          "<=",    ">",
                                        ">=", "in", "is unknown", "not in"};
    return texts[op];
}

const char *attribute_kind_name(AttributeKind kind) {
    static const char *const names[] = {"boolean", "nominal", "ordered", "hierarchy", "number"};
    return names[kind];
}

const char *rule_kind_name(RuleKind kind) {
    static const char *const names[] = {"axiom", "exact", "evidence", "list"};
    return names[kind];
}

const char *claim_name(unsigned position) {
    static const char *const names[CLAIM_COUNT] = {"sound", "complete", "minimal", "acyclic",
                                                   "consistent"};
    return names[position];
}
