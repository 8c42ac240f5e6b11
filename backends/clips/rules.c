// A defrule for each rule. A condition on an attribute that only the case gives matches a slot of
// the case; one on a concluded attribute matches a value fact, or a `holds` fact if it has bounds.
#include "backends/clips/base.h"
#include "runtime/phrase.h"

// Past this many values, a pattern names those that it refuses if they are fewer.
enum { SHORT_LIST = 8 };

typedef struct RuleWriter {
    ClipsBase *base;
    Text *out;
    uint32_t index;
    const Rule *rule;
} RuleWriter;

static const Check *premise_check(const RuleWriter *writer, uint32_t position) {
    const Layout *layout = &writer->base->layout;
    return &layout->checks.items[layout_premise(layout, writer->index, position)];
}

static void add_operand(const RuleWriter *writer, const Condition *condition) {
    const Attribute *attribute = attribute_at(writer->base->system, condition->attribute);
    if (attribute->kind == ATTRIBUTE_NUMBER)
        clips_add_number(writer->out, condition->number);
    else
        clips_add_value(writer->base, writer->out, condition->attribute,
                        attribute->values.items[condition->value].name);
}

static void add_value_list(const RuleWriter *writer, const Check *check, const char *variable) {
    const uint32_t index = check->condition.attribute;
    const Attribute *attribute = attribute_at(writer->base->system, index);
    if (check->definite && attribute->kind != ATTRIBUTE_HIERARCHY) {
        add_operand(writer, &check->condition);
        return;
    }
    uint32_t accepted = 0, listed = 0;
    LIST_FOR_EACH (const Value, value, &attribute->values)
        accepted += check_accepts(check, value);
    const bool negated =
        attribute->open
            ? check_accepts(check, &attribute->values.items[attribute_listed_count(attribute)])
            : !accepted || (accepted > SHORT_LIST && accepted > attribute->values.count / 2);
    if (negated)
        text_format(writer->out, "%s&:(%s-declared %s %s)", variable, writer->base->prefix,
                    writer->base->attributes[index].slot, variable);
    LIST_FOR_EACH (const Value, value, &attribute->values)
        if (check_accepts(check, value) != negated) {
            text_add(writer->out, negated ? "&~" : listed++ ? "|" : "");
            clips_add_value(writer->base, writer->out, index, value->name);
        }
}

static void add_comparison(const RuleWriter *writer, const Condition *condition,
                           const char *variable) {
    const char *op = condition->op == OP_NOT_EQUAL ? "<>" : operator_text(condition->op);
    text_format(writer->out, "&:(%s %s ", op, variable);
    add_operand(writer, condition);
    text_add(writer->out, ")");
}

static bool is_comparison(const RuleWriter *writer, const Condition *condition) {
    return attribute_at(writer->base->system, condition->attribute)->kind == ATTRIBUTE_NUMBER &&
           condition->op != OP_UNKNOWN;
}

static void add_constraint(const RuleWriter *writer, const Check *check, const char *variable) {
    const Condition *condition = &check->condition;
    if (condition->op == OP_UNKNOWN) {
        text_format(writer->out, "%s&:(%s-unknown %s %s)", variable, writer->base->prefix,
                    writer->base->attributes[condition->attribute].slot, variable);
    } else if (is_comparison(writer, condition)) {
        text_format(writer->out, "%s&:(numberp %s)", variable, variable);
        add_comparison(writer, condition, variable);
    } else {
        add_value_list(writer, check, variable);
    }
}

static bool reads_case(const RuleWriter *writer, const Condition *condition) {
    const AttributeLayout *place = &writer->base->layout.attributes[condition->attribute];
    return place->is_input && (!place->is_concluded || condition->op == OP_UNKNOWN);
}

// A slot stands once in a pattern, so a second condition on it starts another pattern, unless it
// is the next comparison on a number, as in an interval.
static bool add_case_patterns(const RuleWriter *writer) {
    const Rule *rule = writer->rule;
    uint32_t opened_at = NO_INDEX;
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        const Condition *condition = &rule->premise[i];
        if (!reads_case(writer, condition))
            continue;
        bool repeats = false;
        for (uint32_t j = opened_at; j < i; j++)
            repeats |= rule->premise[j].attribute == condition->attribute;
        if (opened_at == NO_INDEX || repeats) {
            text_format(writer->out, "%s   (%s-case (id ?id)", repeats ? ")\n" : "",
                        writer->base->prefix);
            opened_at = i;
        }
        const char *slot = writer->base->attributes[condition->attribute].slot;
        const char *variable = pool_format(writer->base->pool, "?%s", slot);
        text_format(writer->out, "\n      (%s ", slot);
        add_constraint(writer, premise_check(writer, i), variable ? variable : "");
        while (variable && i + 1 < rule->premise_count && is_comparison(writer, condition) &&
               rule->premise[i + 1].attribute == condition->attribute &&
               is_comparison(writer, &rule->premise[i + 1]))
            add_comparison(writer, &rule->premise[++i], variable);
        text_add(writer->out, ")");
    }
    text_add(writer->out, opened_at == NO_INDEX ? "" : ")\n");
    return opened_at != NO_INDEX;
}

static void add_fact_pattern(const RuleWriter *writer, uint32_t position) {
    ClipsBase *base = writer->base;
    const Check *check = premise_check(writer, position);
    const uint32_t attribute = check->condition.attribute;
    if (clips_has_range(base, attribute)) {
        text_format(writer->out, "   (%s-holds (case ?id) (condition ", base->prefix);
        clips_add_condition(base, writer->out, &check->condition);
    } else {
        // In a conflict each condition may hold on a value of its own.
        char variable[32];
        snprintf(variable, sizeof variable, "?value.%u", position + 1);
        text_format(writer->out, "   (%s-value (case ?id) (attribute %s) (value ", base->prefix,
                    base->attributes[attribute].slot);
        add_constraint(writer, check, variable);
    }
    text_add(writer->out, "))\n");
}

// `goal is unknown` needs no pattern, since no case gives a goal.
static void add_premise(const RuleWriter *writer) {
    const ClipsBase *base = writer->base;
    const Rule *rule = writer->rule;
    bool has_pattern = add_case_patterns(writer);
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (!reads_case(writer, &rule->premise[i]) && rule->premise[i].op != OP_UNKNOWN) {
            add_fact_pattern(writer, i);
            has_pattern = true;
        }
    if (rule->kind == RULE_EVIDENCE && !base->layout.is_classifier)
        text_format(writer->out, "   (%s-weighing (case ?id) (attribute %s))\n", base->prefix,
                    base->attributes[rule->conclusions->attribute].slot);
    else if (!has_pattern)
        text_format(writer->out, "   (%s-case (id ?id))\n", base->prefix);
}

static void add_attribute_and_value(const RuleWriter *writer, const Condition *conclusion) {
    text_format(writer->out, "(attribute %s) (value ",
                writer->base->attributes[conclusion->attribute].slot);
    add_operand(writer, conclusion);
    text_add(writer->out, ")");
}

static void add_actions(const RuleWriter *writer) {
    ClipsBase *base = writer->base;
    const Rule *rule = writer->rule;
    const char *name = base->rules[writer->index];
    if (rule->kind == RULE_EVIDENCE) {
        text_format(writer->out, "   (assert (%s-evidence (case ?id) (rule %s) ", base->prefix,
                    name);
        add_attribute_and_value(writer, rule->conclusions);
        text_format(writer->out, " (weight %u)))", rule->weight);
        return;
    }
    text_format(writer->out, "   (assert (%s-fired (case ?id) (rule %s)))", base->prefix, name);
    if (!rule->conclusion_count)
        text_format(writer->out, "\n   (assert (%s-conflict (case ?id) (rule %s)))", base->prefix,
                    name);
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const Check *check =
            &base->layout.checks.items[layout_conclusion(&base->layout, writer->index, i)];
        text_format(writer->out, "\n   (assert (%s-%s (case ?id) ", base->prefix,
                    check->definite ? "value" : "bound");
        if (check->definite) {
            add_attribute_and_value(writer, &check->condition);
        } else {
            text_add(writer->out, "(condition ");
            clips_add_condition(base, writer->out, &check->condition);
            text_add(writer->out, ")");
        }
        text_add(writer->out, "))");
    }
}

void clips_fill_rules(ClipsBase *base) {
    RuleWriter writer = {.base = base, .out = form_field(&base->form, "@rules@")};
    for (; writer.index < base->system->rules.count; writer.index++) {
        writer.rule = &base->system->rules.items[writer.index];
        text_format(writer.out, "\n(defrule %s-%s\n   ", base->prefix, base->rules[writer.index]);
        phrase_rule(text_clear(&base->phrase), base->system, writer.rule);
        clips_add_string(writer.out, text_string(&base->phrase));
        text_add(writer.out, "\n");
        add_premise(&writer);
        text_add(writer.out, "   =>\n");
        add_actions(&writer);
        text_add(writer.out, ")\n");
    }
}
