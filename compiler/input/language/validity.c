#include "compiler/input/language/validity.h"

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

bool require_name_size(const char *name, Location where, Diagnostics *diagnostics) {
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
    else if (!require_name_size(name, where, diagnostics))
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
    return require_name_size(name, where, diagnostics);
}

static uint32_t count_on_goals(const bool *is_goal, const Condition *conditions, uint32_t count) {
    uint32_t on_goals = 0;
    for (uint32_t i = 0; i < count; i++)
        on_goals += is_goal[conditions[i].attribute];
    return on_goals;
}

bool set_goals(RuleSystem *system, const IndexList *goals, Location where,
               Diagnostics *diagnostics) {
    bool *is_goal = POOL_NEW(&system->pool, bool, system->attributes.count);
    if (!is_goal)
        return report_out_of_memory(diagnostics);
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
        if (!is_goal[*goal] && !LIST_PUSH(&system->pool, &system->goals, *goal))
            return report_out_of_memory(diagnostics);
        is_goal[*goal] = true;
    }
    LIST_FOR_EACH (Rule, rule, &system->rules)
        rule->reveals_goal = count_on_goals(is_goal, rule->premise, rule->premise_count) &&
                             count_on_goals(is_goal, rule->conclusions, rule->conclusion_count) <
                                 rule->conclusion_count;
    return true;
}
