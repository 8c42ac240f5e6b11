#include "backends/common/constructs.h"

typedef enum Construct {
    NOT_IN = 1 << 0,
    CALIBRATED = 1 << 1, // with costs
    POINTS = 1 << 2,
    DECISION_LIST = 1 << 3,
} Construct;

static const char *const construct_names[] = {"'not in'", "a calibrated goal", "points",
                                              "a decision list"};

// clang-format off
static const struct {
    const char *target;
    unsigned lacks;
} gaps[] = {
    {"c", 0},

    {"clips", 0},

    {"sql", 0},

    {"dmn", 0},

    {"ruleml", 0},

    {"html", 0},
};
// clang-format on

static unsigned attribute_constructs(const Attribute *attribute) {
    return (attribute->calibrated ? CALIBRATED : 0U) | (is_scorecard(attribute) ? POINTS : 0U) |
           (attribute->is_list ? DECISION_LIST : 0U);
}

static unsigned rule_constructs(const RuleSystem *system, const Rule *rule) {
    unsigned used = 0;
    for (uint32_t i = 0; i < rule->premise_count + rule->conclusion_count; i++) {
        const Condition *condition = i < rule->premise_count
                                         ? &rule->premise[i]
                                         : &rule->conclusions[i - rule->premise_count];
        used |= condition->op == OP_NOT_IN ? NOT_IN : 0U;
    }
    return rule_chains(rule)
               ? used
               : used | attribute_constructs(attribute_at(system, rule->conclusions->attribute));
}

static bool refuse(const Backend *backend, const Emission *emission, const char *noun,
                   const char *name, Location where, unsigned used) {
    return report_error(emission->diagnostics, where,
                        "%s '%s' needs %s, which --to %s cannot express", noun, name,
                        construct_names[__builtin_ctz(used)], backend->name);
}

bool require_expressible(const Backend *backend, const Emission *emission) {
    const RuleSystem *system = emission->system;
    unsigned lacks = 0;
    for (size_t i = 0; i < COUNT_OF(gaps); i++)
        lacks |= strcmp(gaps[i].target, backend->name) == 0 ? gaps[i].lacks : 0;
    for (uint32_t r = 0; lacks && r < system->rules.count; r++) {
        const Rule *rule = &system->rules.items[r];
        const unsigned used = rule_constructs(system, rule) & lacks;
        if (used)
            return refuse(backend, emission, "rule", rule->name, rule->where, used);
    }
    LIST_FOR_EACH (const Attribute, attribute, &system->attributes) {
        const unsigned used = attribute_constructs(attribute) & lacks;
        if (used)
            return refuse(backend, emission, "attribute", attribute->name, attribute->where, used);
    }
    return true;
}
