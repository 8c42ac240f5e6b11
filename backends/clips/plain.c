// What ordinary defrules can say with no engine behind them: exact rules that give values, and
// lists, whose order becomes salience.
#include "backends/clips/base.h"

enum {
    MAX_SALIENCE = 10000,
    MAX_ALTERNATIVES = 8, // `or`s in one rule, each of which doubles its size in CLIPS
};

// Salience would let a later decision reopen a list that had no rule to fire at its turn.
static bool may_fire_late(const ClipsBase *base, const Rule *rule) {
    const Plan *plan = &base->layout.plan;
    const uint32_t goal = rule->conclusions->attribute;
    const IndexList *list = &plan->attributes[goal].evidence;
    if (!base->system->rules.items[list->items[list->count - 1]].premise_count)
        return false;
    const uint32_t *const end = plan->decisions.items + plan->decisions.count;
    const uint32_t *later = plan->decisions.items;
    while (*later++ != goal) {
    }
    for (; later < end; later++)
        LIST_FOR_EACH (const uint32_t, reader, &plan->attributes[*later].readers)
            for (uint32_t i = 0; i < rule->premise_count; i++)
                if (rule->premise[i].attribute == *later ||
                    (rule_chains(&base->system->rules.items[*reader]) &&
                     plan->attributes[rule->premise[i].attribute].has_exact_rules))
                    return true;
    return false;
}

static const char *obstacle(const ClipsBase *base, uint32_t index, uint32_t list_rules) {
    const Layout *layout = &base->layout;
    const Rule *rule = &base->system->rules.items[index];
    if (rule->kind == RULE_EVIDENCE)
        return rule->points ? "it has points, which must be added up"
                            : "it has a certainty, which must be combined with others";
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const AttributeLayout *place = &layout->attributes[rule->conclusions[i].attribute];
        if (!layout->checks.items[layout_conclusion(layout, index, i)].definite)
            return "it narrows an attribute without giving it a value";
        if (attribute_at(base->system, rule->conclusions[i].attribute)->formula)
            return "it concludes on a derived attribute";
        if (place->is_input && place->group_count)
            return "it concludes on a hierarchy, which a case may narrow to a group";
    }
    uint32_t alternatives = 0;
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        const AttributeLayout *place = &layout->attributes[rule->premise[i].attribute];
        alternatives += place->is_input && place->is_concluded;
    }
    if (alternatives > MAX_ALTERNATIVES)
        return "it reads over 8 attributes that may be either given or concluded";
    if (list_rules >= MAX_SALIENCE)
        return "the lists have more rules than CLIPS has levels of salience";
    if (rule->kind == RULE_LIST && may_fire_late(base, rule))
        return "it may read what is decided after its list, which has no default";
    return NULL;
}

bool clips_plain_accepts(const ClipsBase *base, Diagnostics *diagnostics) {
    for (uint32_t r = 0, list_rules = 0; r < base->system->rules.count; r++) {
        const Rule *rule = &base->system->rules.items[r];
        list_rules += rule->kind == RULE_LIST;
        const char *reason = obstacle(base, r, list_rules);
        if (reason)
            return report_error(diagnostics, rule->where,
                                "--dialect plain cannot express rule '%s': %s", rule->name, reason);
    }
    return true;
}
