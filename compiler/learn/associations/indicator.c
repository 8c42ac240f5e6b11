#include "compiler/learn/associations/indicator.h"

#include "runtime/fold.h"
#include "runtime/phrase.h"

bool defines_indicator(const RuleSystem *system, const Rule *rule, Text *name) {
    if (!rule_is_axiom(rule) || rule->premise_count != 1 || rule->conclusion_count != 1)
        return false;
    phrase_condition(text_clear(name), system, rule->premise);
    const Attribute *concluded = attribute_at(system, rule->conclusions->attribute);
    return concluded->kind == ATTRIBUTE_BOOLEAN && rule->conclusions->value == VALUE_TRUE &&
           strncmp(concluded->name, text_string(name), name->length) == 0 &&
           !concluded->name[name->length + strspn(concluded->name + name->length, "'")];
}

static bool add_axiom(RuleSystem *system, Condition premise, Condition conclusion) {
    return system_add_rule(system, &(Rule){.kind = RULE_AXIOM,
                                           .premise = &premise,
                                           .premise_count = 1,
                                           .conclusions = &conclusion,
                                           .conclusion_count = 1,
                                           .covers = UNCOUNTED,
                                           .correct = UNCOUNTED});
}

// An attribute that is to be open cannot be narrowed. Its labels are concluded directly, and
// decided first, so its indicators only say which it is not.
static bool tie(RuleSystem *system, Condition condition, uint32_t indicator, uint32_t value) {
    const Condition indicated = {indicator, OP_EQUAL, .value = value};
    return add_axiom(system, condition, indicated) &&
           (attribute_has_private_labels(system, condition.attribute) ||
            add_axiom(system, indicated, condition));
}

// The indicator of a goal is a goal too. In a structure it comes just before its attribute, which
// is where the axioms would put it: a range is decided first, and then a value within it.
static bool share_role(RuleSystem *system, uint32_t source, uint32_t indicator) {
    const uint32_t layer = attribute_at(system, source)->layer;
    IndexList *structure = &system->structure;
    system->attributes.items[indicator].layer = layer;
    if (layer && LIST_PUSH(&system->pool, structure, indicator)) {
        uint32_t *place = &structure->items[structure->count - 1];
        do
            place[0] = place[-1];
        while (*--place != source);
        *place = indicator;
    }
    if (system_is_goal(system, source))
        (void)LIST_PUSH(&system->pool, &system->goals, indicator);
    return !system->pool.failed;
}

static uint32_t indicator_of(RuleSystem *system, const Condition *condition, Text *name) {
    static const Operator opposites[] = {
        [OP_EQUAL] = OP_NOT_EQUAL, [OP_GREATER] = OP_LESS_EQUAL, [OP_GREATER_EQUAL] = OP_LESS};
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        const Condition *read = rule->premise;
        if (rule_is_axiom(rule) && rule->premise_count && read->attribute == condition->attribute &&
            read->op == condition->op && read->value == condition->value &&
            read->number == condition->number && defines_indicator(system, rule, name))
            return rule->conclusions->attribute;
    }
    phrase_condition(text_clear(name), system, condition);
    while (!name->failed && system_find_attribute(system, text_string(name)) != NO_INDEX)
        text_add(name, "'");
    const uint32_t indicator =
        name->failed ? NO_INDEX
                     : system_add_attribute(system, text_string(name), ATTRIBUTE_BOOLEAN);
    Condition opposite = *condition;
    opposite.op = opposites[condition->op];
    return indicator != NO_INDEX && share_role(system, condition->attribute, indicator) &&
                   tie(system, *condition, indicator, VALUE_TRUE) &&
                   tie(system, opposite, indicator, VALUE_FALSE)
               ? indicator
               : NO_INDEX;
}

bool indicate(RuleSystem *system, const Condition *condition, Condition *conclusion, Text *name) {
    Condition named = *condition;
    if (named.op == OP_NOT_EQUAL)
        named.op = OP_EQUAL;
    else if (named.op == OP_LESS_EQUAL &&
             attribute_at(system, named.attribute)->kind == ATTRIBUTE_NUMBER)
        named.op = OP_GREATER;
    else if (named.op == OP_LESS_EQUAL)
        named = (Condition){named.attribute, OP_GREATER_EQUAL, .value = named.value + 1};
    *conclusion = (Condition){indicator_of(system, &named, name), OP_EQUAL,
                              .value = named.op == condition->op ? VALUE_TRUE : VALUE_FALSE};
    return conclusion->attribute != NO_INDEX;
}
