// What a rule as a whole must be like, once each of its parts is sound.
#include "compiler/input/language/checker.h"
#include "compiler/input/language/validity.h"
#include "runtime/condition.h"
#include "support/limits.h"

static const char *flaw_in_shares(const Attribute *goal, const Rule *rule) {
    // Room for each figure to have been rounded to two decimals.
    const double slack = 0.005 * (rule->other_count + 1) + 1e-9;
    double sum = rule->certainty;
    for (uint32_t i = 0; i < rule->other_count; i++) {
        const ClassShare *share = &rule->others[i];
        if (share->leaf >= goal->leaf_count)
            return "a probability is for one value, not for a group";
        if (share->leaf == rule->conclusions->value || (i && share->leaf <= share[-1].leaf))
            return "a rule gives each value one probability; its conclusion's is its certainty";
        sum += share->probability;
    }
    if (sum > 1 + slack)
        return "the probabilities add up to more than 1";
    return rule->other_count + 1 == goal->leaf_count && sum < 1 - slack
               ? "the probabilities add up to less than 1"
               : NULL;
}

static const char *flaw_in_list_rule(const RuleSystem *system, const Rule *rule) {
    if (rule->conclusion_count != 1 || !condition_is_definite(system, rule->conclusions))
        return "a rule of a list concludes one named value; end it with 'exact' if it stands "
               "outside the list";
    const Attribute *goal = attribute_at(system, rule->conclusions->attribute);
    if (rule->points)
        return "a rule of a list has no points";
    return flaw_in_shares(goal, rule);
}

static const char *flaw_in_evidence(const RuleSystem *system, const Rule *rule) {
    if (rule->conclusion_count == 0)
        return "a 'never' cannot have a certainty";
    if (rule->conclusion_count > 1)
        return "a rule with a certainty has one conclusion; write a rule for each";
    if (attribute_at(system, rule->conclusions->attribute)->kind == ATTRIBUTE_NUMBER ||
        !condition_is_definite(system, rule->conclusions))
        return "a rule with a certainty concludes one named value, as in 'class = a'";
    const Attribute *goal = attribute_at(system, rule->conclusions->attribute);
    if (goal->is_list)
        return "the goal is a list, so it takes no evidence";
    if ((rule->points > 0) != is_scorecard(goal))
        return "all of a goal's evidence has points, or none of it has";
    return NULL;
}

static const char *flaw_in_rule(const RuleSystem *system, const Rule *rule) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        if (rule->conclusions[i].op == OP_UNKNOWN)
            return "'is unknown' cannot be concluded";
        if (attribute_at(system, rule->conclusions[i].attribute)->open &&
            rule->conclusions[i].op != OP_EQUAL)
            return "of an attribute that takes any other value, a rule can conclude only a listed "
                   "value";
    }
    if (rule->premise_count + rule->conclusion_count == 0)
        return "a 'never' needs a condition";
    if (rule->correct != UNCOUNTED && rule->correct > rule->covers)
        return "'correct' cannot exceed 'covers'";
    if (rule->kind == RULE_LIST)
        return flaw_in_list_rule(system, rule);
    return rule->kind == RULE_EVIDENCE ? flaw_in_evidence(system, rule) : NULL;
}

// Its author would expect the value to reach the formula.
static bool require_no_operand_value(const Checker *checker, const Rule *rule) {
    const RuleSystem *system = checker->system;
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const Condition *conclusion = &rule->conclusions[i];
        const Attribute *concluded = attribute_at(system, conclusion->attribute);
        const uint32_t reader = checker->first_readers[conclusion->attribute];
        if (concluded->kind == ATTRIBUTE_NUMBER && conclusion->op == OP_EQUAL && reader)
            return report_error(checker->diagnostics, rule->where,
                                "no rule can give '%s' a value, since '%s' is computed from it "
                                "before any rule fires",
                                concluded->name, attribute_at(system, reader - 1)->name);
    }
    return true;
}

bool add_checked_rule(Checker *checker, const Rule *rule) {
    RuleSystem *system = checker->system;
    Diagnostics *diagnostics = checker->diagnostics;
    const uint32_t namesake = rule->name ? system_find_rule(system, rule->name) : NO_INDEX;
    if (namesake != NO_INDEX)
        return report_error(diagnostics, rule->where, "the name '%s' is already used, on line %u",
                            rule->name, system->rules.items[namesake].where.line);
    if (rule->name && !require_name_size(rule->name, rule->where, diagnostics))
        return false;
    if (system->rules.count == MAX_RULES)
        return report_error(diagnostics, rule->where, "too many rules: the limit is %d", MAX_RULES);
    if (rule->premise_count + rule->conclusion_count > MAX_CONDITIONS)
        return report_error(diagnostics, rule->where,
                            "too many conditions in one rule: the limit is %d", MAX_CONDITIONS);
    const char *flaw = flaw_in_rule(system, rule);
    if (flaw)
        return report_error(diagnostics, rule->where, "%s", flaw);
    return require_no_operand_value(checker, rule) &&
           (system_add_rule(system, rule) || report_out_of_memory(diagnostics));
}
