#include "compiler/input/language/validity.h"

#include "runtime/condition.h"
#include "runtime/formula.h"
#include "runtime/phrase.h"
#include "support/limits.h"
#include "support/spelling.h"

// Looking for a near miss reads every name, which is wasted on errors that will not be shown.
static bool worth_a_hint(const Diagnostics *diagnostics) {
    return diagnostics->error_count < MAX_ERRORS_SHOWN;
}

uint32_t require_attribute(const RuleSystem *system, const char *name, Location where,
                           Diagnostics *diagnostics) {
    const uint32_t found = system_find_attribute(system, name);
    if (found != NO_INDEX)
        return found;
    Speller speller = {.typed = name};
    for (uint32_t i = 0; worth_a_hint(diagnostics) && i < system->attributes.count; i++)
        speller_offer(&speller, attribute_at(system, i)->name);
    report(diagnostics, SEVERITY_ERROR, where, "there is no attribute '%s'%s", name,
           speller_hint(&speller));
    return NO_INDEX;
}

static bool report_unknown_value(const Attribute *attribute, const char *name, Location where,
                                 Diagnostics *diagnostics) {
    enum { MOST_LISTED = 8 };
    Speller speller = {.typed = name};
    for (uint32_t i = 0; worth_a_hint(diagnostics) && i < attribute->values.count - attribute->open;
         i++)
        speller_offer(&speller, attribute->values.items[i].name);
    Text advice = {0};
    text_add(&advice, speller_hint(&speller));
    const bool listed = !speller.best && !attribute->open && attribute->values.count <= MOST_LISTED;
    if (attribute->open && !speller.best)
        text_add(&advice, "; a rule can name only the values that are listed");
    for (uint32_t i = 0; listed && i < attribute->values.count; i++) {
        text_add(&advice, i ? ", " : "; its values are ");
        phrase_name(&advice, attribute->values.items[i].name);
    }
    report(diagnostics, SEVERITY_ERROR, where, "'%s' has no value '%s'%s", attribute->name, name,
           text_string(&advice));
    text_free(&advice);
    return false;
}

bool require_datum(const Attribute *attribute, const char *text, Datum *datum, Location where,
                   Diagnostics *diagnostics) {
    *datum = (Datum){0};
    if (attribute->kind != ATTRIBUTE_NUMBER) {
        datum->value = attribute_find_value(attribute, text);
        return datum_is_known(*datum) || report_unknown_value(attribute, text, where, diagnostics);
    }
    return (attribute->is_date ? date_parse : number_parse)(text, strlen(text), &datum->number) ||
           report_error(diagnostics, where, "'%s' takes %s, and '%s' is not one", attribute->name,
                        attribute->is_date ? "a date (YYYY-MM-DD)" : "a number", text);
}

bool require_given(const Attribute *attribute, const char *text, Datum *datum, Location where,
                   Diagnostics *diagnostics) {
    *datum = (Datum){.value = attribute_match_label(attribute, text)};
    return datum_is_known(*datum) || require_datum(attribute, text, datum, where, diagnostics);
}

bool require_operator(const Attribute *attribute, Operator op, Location where,
                      Diagnostics *diagnostics) {
    const bool is_number = attribute->kind == ATTRIBUTE_NUMBER;
    if (operator_has_set(op) && is_number)
        return report_error(diagnostics, where, "'%s' needs named values, and '%s' is a number",
                            operator_text(op), attribute->name);
    if (op >= OP_LESS && op <= OP_GREATER_EQUAL && !is_number &&
        attribute->kind != ATTRIBUTE_ORDERED)
        return report_error(diagnostics, where,
                            "'%s' needs an order, and '%s' has none; declare one as in low < high",
                            operator_text(op), attribute->name);
    return true;
}

static bool require_name(const char *name, Location where, Diagnostics *diagnostics) {
    if (strlen(name) > MAX_NAME_BYTES)
        return report_error(diagnostics, where, "this name is too long: the limit is %d bytes",
                            MAX_NAME_BYTES);
    return *name || report_error(diagnostics, where, "a name cannot be empty");
}

uint32_t add_checked_attribute(RuleSystem *system, const char *name, AttributeKind kind,
                               Location where, Diagnostics *diagnostics) {
    uint32_t index = system_find_attribute(system, name);
    if (index != NO_INDEX) {
        report(diagnostics, SEVERITY_ERROR, where, "'%s' is already declared, on line %u", name,
               attribute_at(system, index)->where.line);
        return NO_INDEX;
    }
    if (system->attributes.count == MAX_ATTRIBUTES)
        report(diagnostics, SEVERITY_ERROR, where, "too many attributes: the limit is %d",
               MAX_ATTRIBUTES);
    else if (!require_name(name, where, diagnostics))
        return NO_INDEX;
    else if ((index = system_add_attribute(system, name, kind)) == NO_INDEX)
        report_out_of_memory(diagnostics);
    else
        system->attributes.items[index].where = where;
    return index;
}

bool require_new_value(const Attribute *attribute, const char *name, Location where,
                       Diagnostics *diagnostics) {
    if (attribute_find_value(attribute, name) != NO_INDEX)
        return report_error(diagnostics, where, "'%s' already has a value '%s'", attribute->name,
                            name);
    if (attribute->values.count == MAX_VALUES)
        return report_error(diagnostics, where, "too many values: the limit is %d", MAX_VALUES);
    return require_name(name, where, diagnostics);
}

bool set_decision(RuleSystem *system, uint32_t goal, bool is_list, Location where,
                  Diagnostics *diagnostics) {
    Attribute *attribute = &system->attributes.items[goal];
    if (attribute->kind == ATTRIBUTE_NUMBER || attribute->open)
        return report_error(diagnostics, where, "'%s' cannot have probabilities, as it %s",
                            attribute->name,
                            attribute->open ? "takes any other value" : "is a number");
    if (is_list ? attribute->calibrated : attribute->is_list)
        return report_error(
            diagnostics, where,
            "'%s' cannot be both calibrated and a list; a list has its own probabilities",
            attribute->name);
    attribute->is_list = is_list;
    attribute->calibrated = !is_list;
    return true;
}

bool set_odds_per_point(RuleSystem *system, uint32_t goal, const char *text, Location where,
                        Diagnostics *diagnostics) {
    static const double least = 1.01; // which keeps the table of scores short enough to print
    Attribute *attribute = &system->attributes.items[goal];
    double odds;
    if (!number_parse(text, strlen(text), &odds) || odds < least || odds > MAX_ODDS_PER_POINT)
        return report_error(diagnostics, where, "the odds per point lie between %g and %d", least,
                            MAX_ODDS_PER_POINT);
    if (is_scorecard(attribute))
        return report_error(diagnostics, where, "'%s' already has its odds per point",
                            attribute->name);
    attribute->odds_per_point = odds;
    return true;
}

bool set_leaf_cost(RuleSystem *system, uint32_t goal, uint32_t value, const char *text,
                   Location where, Diagnostics *diagnostics) {
    Attribute *attribute = &system->attributes.items[goal];
    double cost;
    if (!attribute_has_probabilities(attribute))
        return report_error(diagnostics, where,
                            "a cost needs probabilities, and '%s' is neither calibrated nor a list",
                            attribute->name);
    if (value >= attribute->leaf_count)
        return report_error(diagnostics, where, "a cost is for one value, not for a group");
    if (!number_parse(text, strlen(text), &cost) || cost <= 0)
        return report_error(diagnostics, where, "a cost is a number above 0");
    if (attribute->values.items[value].cost != 1)
        return report_error(diagnostics, where, "'%s' already has a cost",
                            attribute->values.items[value].name);
    attribute->values.items[value].cost = cost;
    return true;
}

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
        if (!(share->probability >= 0 && share->probability <= 1))
            return "a probability lies between 0 and 1";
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
    if (!goal->is_list)
        return "this rule belongs in a list, so its goal needs a 'list' statement";
    if (rule->points)
        return "a rule of a list has no points";
    if (!(rule->certainty >= 0 && rule->certainty <= 1))
        return "a certainty lies between 0 and 1";
    return flaw_in_shares(goal, rule);
}

static const char *flaw_in_evidence(const RuleSystem *system, const Rule *rule) {
    if (!(rule->certainty >= 0 && rule->certainty <= 1))
        return "a certainty lies between 0 and 1";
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
    if ((rule->points > 0) != is_scorecard(goal) || rule->points > MAX_POINTS)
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
static bool require_no_operand_value(const RuleSystem *system, const Rule *rule,
                                     Diagnostics *diagnostics) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const Condition *conclusion = &rule->conclusions[i];
        const Attribute *concluded = attribute_at(system, conclusion->attribute);
        if (concluded->kind != ATTRIBUTE_NUMBER || conclusion->op != OP_EQUAL)
            continue;
        LIST_FOR_EACH (const uint32_t, index, &system->derived_order)
            if (formula_reads(attribute_at(system, *index)->formula, conclusion->attribute))
                return report_error(diagnostics, rule->where,
                                    "no rule can give '%s' a value, since '%s' is computed from it "
                                    "before any rule fires",
                                    concluded->name, attribute_at(system, *index)->name);
    }
    return true;
}

bool add_checked_rule(RuleSystem *system, const Rule *rule, Diagnostics *diagnostics) {
    const uint32_t namesake = rule->name ? system_find_rule(system, rule->name) : NO_INDEX;
    if (namesake != NO_INDEX)
        return report_error(diagnostics, rule->where, "the name '%s' is already used, on line %u",
                            rule->name, system->rules.items[namesake].where.line);
    if (rule->name && !require_name(rule->name, rule->where, diagnostics))
        return false;
    if (system->rules.count == MAX_RULES)
        return report_error(diagnostics, rule->where, "too many rules: the limit is %d", MAX_RULES);
    if (rule->premise_count + rule->conclusion_count > MAX_CONDITIONS)
        return report_error(diagnostics, rule->where,
                            "too many conditions in one rule: the limit is %d", MAX_CONDITIONS);
    const char *flaw = flaw_in_rule(system, rule);
    if (flaw)
        return report_error(diagnostics, rule->where, "%s", flaw);
    return require_no_operand_value(system, rule, diagnostics) &&
           (system_add_rule(system, rule) || report_out_of_memory(diagnostics));
}

static uint32_t count_on_goals(const RuleSystem *system, const Condition *conditions,
                               uint32_t count) {
    uint32_t on_goals = 0;
    for (uint32_t i = 0; i < count; i++)
        on_goals += system_is_goal(system, conditions[i].attribute);
    return on_goals;
}

bool set_goals(RuleSystem *system, const IndexList *goals, Location where,
               Diagnostics *diagnostics) {
    system->goals.count = 0;
    LIST_FOR_EACH (const uint32_t, goal, goals) {
        const Attribute *attribute = attribute_at(system, *goal);
        if (attribute->formula)
            return report_error(diagnostics, where.line ? where : attribute->where,
                                "'%s' is computed from the case, so it cannot be a goal",
                                attribute->name);
        if (system->layer_count && attribute->layer < 2)
            return report_error(diagnostics, where,
                                "the goal '%s' must come after a '->' in the structure",
                                attribute->name);
        if (!system_is_goal(system, *goal) && !LIST_PUSH(&system->pool, &system->goals, *goal))
            return report_out_of_memory(diagnostics);
    }
    LIST_FOR_EACH (Rule, rule, &system->rules)
        rule->reveals_goal = count_on_goals(system, rule->premise, rule->premise_count) &&
                             count_on_goals(system, rule->conclusions, rule->conclusion_count) <
                                 rule->conclusion_count;
    return true;
}
