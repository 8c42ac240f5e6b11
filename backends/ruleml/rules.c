// A rule as an implication about one case. An attribute is a relation between a case and a value.
// No rule uses Naf, which consumers drop or misread: `!=` is "has a value, and it differs", and
// `is unknown` is a relation of its own. So is a case's reaching a rule of a list: an engine that
// does not know that relation fires no such rule, instead of all at once.
#include "backends/ruleml/writer.h"
#include "runtime/condition.h"
#include "runtime/phrase.h"

// OO jDREW has no Or, so a rule is repeated for each choice of values, up to so many times.
enum { MAX_COPIES = 1000 };

typedef enum AtomForm {
    FORM_ATOM,       // attribute(case, value)
    FORM_CHOICE,     // an Or of those
    FORM_COMPARISON, // attribute(case, x) and built-ins on x
    FORM_UNKNOWN,
} AtomForm;

// A premise lists every value that satisfies it, so that no axiom need link a leaf to its groups.
// A conclusion leaves out the values inside a listed group.
static bool is_listed(const Writer *writer, const Condition *condition, uint32_t value,
                      bool concluded) {
    const uint32_t parent =
        attribute_at(writer->system, condition->attribute)->values.items[value].parent;
    return condition_holds(writer->system, condition, (Datum){.value = value}) &&
           !(concluded && parent != NO_INDEX &&
             condition_holds(writer->system, condition, (Datum){.value = parent}));
}

static uint32_t count_listed(const Writer *writer, const Condition *condition, bool concluded) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < attribute_at(writer->system, condition->attribute)->values.count; i++)
        count += is_listed(writer, condition, i, concluded);
    return count;
}

static AtomForm form_of(const Writer *writer, const Condition *condition, bool concluded) {
    const AttributeKind kind = attribute_at(writer->system, condition->attribute)->kind;
    if (condition->op == OP_UNKNOWN)
        return FORM_UNKNOWN;
    if (kind == ATTRIBUTE_NUMBER) // OO jDREW matches numbers as text, so 60 would not be 60.0
        return condition->op == OP_EQUAL && (concluded || writer->dialect != DIALECT_OOJDREW)
                   ? FORM_ATOM
                   : FORM_COMPARISON;
    if (condition->op == OP_EQUAL && (concluded || kind != ATTRIBUTE_HIERARCHY))
        return FORM_ATOM;
    const bool excludes = condition->op == OP_NOT_EQUAL || condition->op == OP_NOT_IN;
    if (excludes && attribute_at(writer->system, condition->attribute)->open)
        return FORM_COMPARISON;
    if (writer->dialect == DIALECT_TPTP)
        return FORM_CHOICE;
    if (excludes && kind != ATTRIBUTE_HIERARCHY)
        return FORM_COMPARISON;
    // An empty Or would not say which attribute it is about.
    return writer->dialect == DIALECT_OOJDREW || count_listed(writer, condition, concluded)
               ? FORM_CHOICE
               : FORM_COMPARISON;
}

// Zero if no value satisfies some condition: in a dialect, such a rule can never fire.
static uint32_t count_copies(const Writer *writer, const Rule *rule) {
    uint64_t copies = 1;
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        if (form_of(writer, &rule->premise[i], false) == FORM_CHOICE)
            copies *= count_listed(writer, &rule->premise[i], false);
        copies = copies > MAX_COPIES ? MAX_COPIES + 1 : copies;
    }
    return (uint32_t)copies;
}

static const char *obstacle(const Writer *writer, const Rule *rule) {
    for (uint32_t i = 0; i < rule->premise_count + rule->conclusion_count; i++) {
        const Condition *condition = i < rule->premise_count
                                         ? &rule->premise[i]
                                         : &rule->conclusions[i - rule->premise_count];
        if (attribute_at(writer->system, condition->attribute)->formula)
            return "it names a derived attribute";
    }
    if (rule->kind == RULE_LIST)
        return "it is in a decision list, whose order would be lost";
    if (rule->kind == RULE_EVIDENCE)
        return rule->points ? "it has points" : "it has a certainty";
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        if (!condition_is_definite(writer->system, &rule->conclusions[i]) &&
            (writer->dialect == DIALECT_OOJDREW ||
             !count_listed(writer, &rule->conclusions[i], true)))
            return "it narrows an attribute without giving it a value";
    if (writer->dialect == DIALECT_OOJDREW && !rule->conclusion_count)
        return "it is a 'never'";
    if (writer->dialect == DIALECT_OOJDREW && count_copies(writer, rule) > MAX_COPIES)
        return "its sets of values have over 1000 combinations";
    for (uint32_t i = 0; writer->dialect == DIALECT_TPTP && i < rule->premise_count; i++)
        if (form_of(writer, &rule->premise[i], false) == FORM_COMPARISON)
            return attribute_at(writer->system, rule->premise[i].attribute)->open
                       ? "it holds on values that are not listed"
                       : "it compares numbers";
    return NULL;
}

bool dialect_accepts(const Writer *writer, const Rule *rule, Diagnostics *diagnostics) {
    const char *reason = writer->dialect == DIALECT_STANDARD ? NULL : obstacle(writer, rule);
    return !reason || report_error(diagnostics, rule->where, "%s cannot express rule '%s': %s",
                                   writer->dialect == DIALECT_TPTP ? "RuleML2TPTP" : "OO jDREW",
                                   rule->name, reason);
}

static void write_variable(Writer *writer, uint32_t number) {
    text_add(text_clear(&writer->text), "x");
    text_add_count(&writer->text, number);
    xml_leaf(&writer->xml, "Var", text_string(&writer->text));
}

static void write_comparison(Writer *writer, const Condition *condition, bool concluded) {
    const Attribute *attribute = attribute_at(writer->system, condition->attribute);
    const uint32_t variable = ++writer->variables;
    if (concluded) {
        xml_open_line(&writer->xml, "Exists");
        write_variable(writer, variable);
        xml_open_line(&writer->xml, "And");
    }
    open_atom(writer, attribute, NULL);
    write_variable(writer, variable);
    xml_close(&writer->xml);
    for (uint32_t i = 0; i < operand_count(condition); i++) {
        open_builtin(writer, condition->op == OP_NOT_IN ? OP_NOT_EQUAL : condition->op);
        write_variable(writer, variable);
        write_operand(writer, condition, i);
        xml_close(&writer->xml);
    }
    if (concluded)
        xml_close_many(&writer->xml, 2);
}

// An Or of the listed values. For OO jDREW, the next digit of `*copy` chooses one of them instead.
static void write_choice(Writer *writer, const Condition *condition, bool concluded,
                         uint32_t *copy) {
    const Attribute *attribute = attribute_at(writer->system, condition->attribute);
    const uint32_t count = count_listed(writer, condition, concluded);
    const bool alone = !concluded && count && (count == 1 || writer->dialect == DIALECT_OOJDREW);
    if (!alone)
        xml_open_line(&writer->xml, "Or");
    for (uint32_t value = 0, place = 0; value < attribute->values.count; value++)
        if (is_listed(writer, condition, value, concluded) && (!alone || place++ == *copy % count))
            write_atom(writer, attribute, (Datum){.value = value}, NULL);
    if (alone)
        *copy /= count;
    else
        xml_close(&writer->xml);
}

static void write_condition(Writer *writer, const Rule *rule, const Condition *condition,
                            bool concluded, uint32_t *copy) {
    const Attribute *attribute = attribute_at(writer->system, condition->attribute);
    const AtomForm form = form_of(writer, condition, concluded);
    if (form == FORM_ATOM)
        write_atom(writer, attribute, (Datum){condition->value, condition->number},
                   concluded && !rule_chains(rule) ? rule : NULL);
    else if (form == FORM_COMPARISON)
        write_comparison(writer, condition, concluded);
    else if (form == FORM_UNKNOWN)
        write_unknown(writer, attribute);
    else
        write_choice(writer, condition, concluded, copy);
}

// The rule's premise, with `count` of its conclusions.
static void write_sides(Writer *writer, const Rule *rule, const Condition *conclusions,
                        uint32_t count, uint32_t copy) {
    writer->variables = 0;
    xml_open_line(&writer->xml, "if");
    xml_open_line(&writer->xml, "And");
    if (rule->kind == RULE_LIST) {
        open_case_atom(writer, "reaches");
        write_count(writer, ++writer->list_rules);
        xml_close(&writer->xml);
    }
    for (uint32_t i = 0; i < rule->premise_count; i++)
        write_condition(writer, rule, &rule->premise[i], false, &copy);
    xml_close_many(&writer->xml, 2);
    xml_open_line(&writer->xml, "then");
    if (count != 1)
        xml_open_line(&writer->xml, count ? "And" : "Or");
    for (uint32_t i = 0; i < count; i++)
        write_condition(writer, rule, &conclusions[i], true, &copy);
    xml_close_many(&writer->xml, count != 1 ? 2 : 1);
}

static void write_remark(Writer *writer, const char *word, uint32_t count) {
    open_meta(writer, word);
    if (count != UNCOUNTED)
        write_count(writer, count);
    xml_close_many(&writer->xml, 2);
}

static void write_others(Writer *writer, const Rule *rule) {
    for (uint32_t i = 0; i < rule->other_count; i++) {
        open_meta(writer, "probability");
        write_datum(writer, attribute_at(writer->system, rule->conclusions->attribute),
                    (Datum){.value = rule->others[i].leaf});
        write_real(writer, rule->others[i].probability);
        xml_close_many(&writer->xml, 2);
    }
}

static void write_quantified(Writer *writer, const Rule *rule) {
    xml_open_line(&writer->xml, "Forall");
    xml_leaf(&writer->xml, "Var", "case");
    for (uint32_t i = 0, variables = 0; i < rule->premise_count; i++)
        if (form_of(writer, &rule->premise[i], false) == FORM_COMPARISON)
            write_variable(writer, ++variables);
    xml_open_line(&writer->xml, "Implies");
    write_key(writer, rule->name);
    if (rule->kind == RULE_AXIOM)
        write_remark(writer, "axiom", UNCOUNTED);
    if (rule->points)
        write_remark(writer, "points", rule->points);
    write_others(writer, rule);
    if (rule->covers != UNCOUNTED)
        write_remark(writer, "covers", rule->covers);
    if (rule->correct != UNCOUNTED)
        write_remark(writer, "correct", rule->correct);
    if (rule->lift > 0) {
        open_meta(writer, "lift");
        write_real(writer, rule->lift);
        xml_close_many(&writer->xml, 2);
    }
    write_sides(writer, rule, rule->conclusions, rule->conclusion_count, 0);
    xml_close_many(&writer->xml, 2);
}

// OO jDREW drops what is inside Forall, and takes neither meta nor two conclusions.
static void write_clauses(Writer *writer, const Rule *rule) {
    const uint32_t copies = count_copies(writer, rule);
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        for (uint32_t copy = 0; copy < copies; copy++) {
            xml_open_line(&writer->xml, "Implies");
            if (i == 0 && copy == 0)
                write_key(writer, rule->name);
            write_sides(writer, rule, &rule->conclusions[i], 1, copy);
            xml_close(&writer->xml);
        }
    }
}

void write_rule(Writer *writer, const Rule *rule) {
    phrase_rule(text_clear(&writer->text), writer->system, rule);
    xml_comment(&writer->xml, text_string(&writer->text));
    if (writer->dialect == DIALECT_OOJDREW)
        write_clauses(writer, rule);
    else if (writer->dialect == DIALECT_STANDARD || count_copies(writer, rule))
        write_quantified(writer, rule);
}
