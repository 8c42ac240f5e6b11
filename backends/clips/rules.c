// A defrule for each rule. A condition on an attribute that only the case gives matches a slot; one
// on a concluded attribute matches a value fact, or a `holds` fact if it has bounds. In the plain
// dialect the slots are the case's own, and the value facts are the answers.
#include "backends/clips/base.h"
#include "runtime/formula.h"
#include "runtime/phrase.h"

#include <math.h>

// Past this many values, a pattern names those that it refuses if they are fewer.
enum { SHORT_LIST = 8 };

// What the rule being written does with one slot of the case.
typedef struct SlotUse {
    uint32_t pattern;    // the last that it stands in, from 1
    uint32_t comparison; // the position of the first on it, or NO_INDEX
} SlotUse;

typedef struct RuleWriter {
    ClipsBase *base;
    Text *out;
    const uint32_t *places; // of each list rule, from 1, among those of all lists in turn
    uint32_t list_rules;
    uint32_t index;
    const Rule *rule;
    SlotUse *slots; // for each attribute
} RuleWriter;

static const Check *premise_check(const RuleWriter *writer, uint32_t position) {
    const Layout *layout = &writer->base->layout;
    return &layout->checks.items[layout_premise(layout, writer->index, position)];
}

static const char *slot_of(const RuleWriter *writer, const Condition *condition) {
    return writer->base->attributes[condition->attribute].slot;
}

static void add_operand(const RuleWriter *writer, const Condition *condition) {
    clips_add_datum(writer->base, writer->out, condition->attribute,
                    (Datum){condition->value, condition->number});
}

// Whether a pattern is better written as the values that the check refuses.
static bool prefers_negation(const RuleWriter *writer, const Attribute *attribute,
                             const Check *check) {
    if (attribute->open)
        return check_accepts(check, &attribute->values.items[attribute_listed_count(attribute)]);
    uint32_t accepted = 0;
    LIST_FOR_EACH (const Span, span, &check->spans)
        accepted += span->high - span->low + 1;
    // Only the engine makes sure that whatever is not nil is declared.
    return !writer->base->is_plain && accepted > SHORT_LIST && accepted > attribute->leaf_count / 2;
}

// The values from `first` up to `end` that the check accepts, or if `negated` that it refuses.
static void add_values(const RuleWriter *writer, const Check *check, uint32_t first, uint32_t end,
                       bool negated) {
    const uint32_t index = check->condition.attribute;
    const Value *values = attribute_at(writer->base->system, index)->values.items;
    for (uint32_t value = first; value < end; value++) {
        if (value >= attribute_at(writer->base->system, index)->leaf_count &&
            check_accepts(check, &values[value]) == negated)
            continue;
        text_add(writer->out, negated ? "&~" : value >= check->spans.items->low ? "|" : "");
        clips_add_value(writer->base, writer->out, index, values[value].name);
    }
}

static void add_value_list(const RuleWriter *writer, const Check *check, const char *variable) {
    const Attribute *attribute = attribute_at(writer->base->system, check->condition.attribute);
    if (!check->spans.count) {
        text_format(writer->out, "%s&:(neq %s %s)", variable, variable, variable);
        return;
    }
    const bool negated = prefers_negation(writer, attribute, check);
    text_add(writer->out, negated ? "~nil" : "");
    uint32_t end = 0;
    LIST_FOR_EACH (const Span, span, &check->spans) {
        add_values(writer, check, negated ? end : span->low - 1,
                   negated ? span->low - 1 : span->high, negated);
        end = span->high;
    }
    add_values(writer, check, negated ? end : attribute->leaf_count, attribute->values.count,
               negated);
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

// With no engine to read the case, a slot may still hold a code for unknown.
static void add_codes(const RuleWriter *writer, const Condition *condition, const char *variable) {
    const NumberList codes = clips_codes(writer->base, condition->attribute);
    LIST_FOR_EACH (const double, code, &codes) {
        if (condition->op == OP_UNKNOWN) {
            text_add(writer->out, "|");
            clips_add_number(writer->out, *code);
            if (*code == trunc(*code) && fabs(*code) < (double)INT64_MAX)
                text_format(writer->out, "|%.0f", *code);
        } else if (comparison_holds(condition->op, *code, condition->number)) {
            add_comparison(writer,
                           &(Condition){condition->attribute, OP_NOT_EQUAL, .number = *code},
                           variable);
        }
    }
}

static void add_constraint(const RuleWriter *writer, const Check *check, const char *variable,
                           bool is_given) {
    const Condition *condition = &check->condition;
    if (condition->op == OP_UNKNOWN) {
        text_add(writer->out, "nil");
    } else if (is_comparison(writer, condition)) {
        // Only the engine makes sure that whatever is not nil is a number.
        if (writer->base->is_plain)
            text_format(writer->out, "%s&:(numberp %s)", variable, variable);
        else
            text_format(writer->out, "%s&~nil", variable);
        add_comparison(writer, condition, variable);
    } else {
        add_value_list(writer, check, variable);
    }
    if (is_given && writer->base->is_plain)
        add_codes(writer, condition, variable);
}

// The plain dialect keeps the derived attributes in a fact beside the case.
static bool reads_derived(const RuleWriter *writer, const Condition *condition) {
    return writer->base->is_plain &&
           attribute_at(writer->base->system, condition->attribute)->formula;
}

static bool reads_slot(const RuleWriter *writer, const Condition *condition) {
    const AttributeLayout *place = &writer->base->layout.attributes[condition->attribute];
    return place->is_input && !reads_derived(writer, condition) &&
           (!place->is_concluded || condition->op == OP_UNKNOWN);
}

static void open_slots(const RuleWriter *writer, bool is_first) {
    const ClipsBase *base = writer->base;
    if (!base->is_plain)
        text_format(writer->out, "%s(%s-given", is_first ? "   " : ")\n   ", base->prefix);
    else
        text_format(writer->out, "%s(%s-case (id ?id)", is_first ? "   (logical " : ")\n      ",
                    base->prefix);
}

static bool compares_slot(const RuleWriter *writer, const Condition *condition) {
    return reads_slot(writer, condition) && is_comparison(writer, condition);
}

// Links the rule's comparisons on each slot, from SlotUse.comparison through the array returned.
static const uint32_t *link_comparisons(const RuleWriter *writer) {
    const Rule *rule = writer->rule;
    uint32_t *next = POOL_NEW(writer->base->pool, uint32_t, rule->premise_count);
    for (uint32_t i = 0; i < rule->premise_count; i++)
        writer->slots[rule->premise[i].attribute] = (SlotUse){.comparison = NO_INDEX};
    for (uint32_t i = rule->premise_count; next && i--;)
        if (compares_slot(writer, &rule->premise[i])) {
            next[i] = writer->slots[rule->premise[i].attribute].comparison;
            writer->slots[rule->premise[i].attribute].comparison = i;
        }
    return next;
}

// A slot stands once in a pattern. So the comparisons on a number go together, and any other second
// condition on it starts another pattern.
static void add_slot_patterns(const RuleWriter *writer, bool even_if_empty) {
    const Rule *rule = writer->rule;
    const uint32_t *next = link_comparisons(writer);
    uint32_t patterns = 0;
    for (uint32_t i = 0; next && i < rule->premise_count; i++) {
        const Condition *condition = &rule->premise[i];
        SlotUse *slot = &writer->slots[condition->attribute];
        const bool compares = compares_slot(writer, condition);
        if (!reads_slot(writer, condition) || (compares && slot->comparison != i))
            continue;
        if (slot->pattern == patterns)
            open_slots(writer, !patterns++);
        slot->pattern = patterns;
        const char *variable = pool_format(writer->base->pool, "?%s", slot_of(writer, condition));
        if (!variable)
            return;
        text_format(writer->out, "\n      (%s ", slot_of(writer, condition));
        add_constraint(writer, premise_check(writer, i), variable, true);
        for (uint32_t j = next[i]; compares && j != NO_INDEX; j = next[j])
            add_comparison(writer, &rule->premise[j], variable);
        text_add(writer->out, ")");
    }
    if (!patterns && even_if_empty)
        open_slots(writer, true);
    if (patterns || even_if_empty)
        text_add(writer->out, writer->base->is_plain ? "))\n" : ")\n");
}

static void open_value(const RuleWriter *writer, const Condition *condition) {
    text_format(writer->out, "(%s-%s (attribute %s)", writer->base->prefix,
                writer->base->is_plain ? "answer (case ?id)" : "value", slot_of(writer, condition));
}

static void add_fact_pattern(const RuleWriter *writer, uint32_t position) {
    ClipsBase *base = writer->base;
    const Check *check = premise_check(writer, position);
    const Condition *condition = &check->condition;
    text_add(writer->out, "   ");
    if (clips_has_range(base, condition->attribute)) {
        text_format(writer->out, "(%s-holds (condition ", base->prefix);
        clips_add_condition(base, writer->out, condition);
        text_add(writer->out, "))\n");
        return;
    }
    // In a conflict each condition may hold on a value of its own.
    char variable[32];
    snprintf(variable, sizeof variable, "?value.%u", position + 1);
    if (reads_derived(writer, condition)) {
        text_format(writer->out, "(%s-derived (id ?id) (%s ", base->prefix,
                    slot_of(writer, condition));
        add_constraint(writer, check, variable, false);
        text_add(writer->out, "))\n");
        return;
    }
    const bool is_either = base->is_plain && base->layout.attributes[condition->attribute].is_input;
    if (is_either) {
        text_format(writer->out, "(or (%s-case (id ?id) (%s ", base->prefix,
                    slot_of(writer, condition));
        add_constraint(writer, check, variable, true);
        text_add(writer->out, "))\n       ");
    }
    open_value(writer, condition);
    text_add(writer->out, " (value ");
    add_constraint(writer, check, variable, false);
    text_add(writer->out, is_either ? ")))\n" : "))\n");
}

// `goal is unknown` needs no pattern, since no case gives a goal.
static bool reads_fact(const RuleWriter *writer, const Condition *condition) {
    return reads_derived(writer, condition) ||
           (!reads_slot(writer, condition) && condition->op != OP_UNKNOWN);
}

static void add_premise(const RuleWriter *writer) {
    const ClipsBase *base = writer->base;
    const Rule *rule = writer->rule;
    if (base->is_plain && writer->list_rules)
        text_format(writer->out, "   (declare (salience %u))\n",
                    writer->list_rules + 1 - writer->places[writer->index]);
    if (!base->is_plain && !rule_chains(rule) && !base->layout.is_classifier)
        text_format(writer->out, "   (%s-turn (attribute %s))\n", base->prefix,
                    slot_of(writer, rule->conclusions));
    bool reads_facts = false;
    for (uint32_t i = 0; i < rule->premise_count; i++)
        reads_facts |= reads_fact(writer, &rule->premise[i]);
    add_slot_patterns(writer, base->is_plain || !reads_facts);
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (reads_fact(writer, &rule->premise[i]))
            add_fact_pattern(writer, i);
    if (!base->is_plain || rule->kind != RULE_LIST)
        return;
    if (base->layout.attributes[rule->conclusions->attribute].is_input)
        text_format(writer->out, "   (%s-case (id ?id) (%s nil))\n", base->prefix,
                    slot_of(writer, rule->conclusions));
    text_add(writer->out, "   (not ");
    open_value(writer, rule->conclusions);
    text_add(writer->out, "))\n");
}

static void add_figure(const RuleWriter *writer, const char *before, double figure) {
    text_add(writer->out, before);
    clips_add_number(writer->out, figure);
}

static void add_evidence(const RuleWriter *writer) {
    const ClipsBase *base = writer->base;
    const Rule *rule = writer->rule;
    text_format(writer->out, "\n   (assert (%s-evidence (rule %s) (attribute %s) (value ",
                base->prefix, base->rules[writer->index], slot_of(writer, rule->conclusions));
    add_operand(writer, rule->conclusions);
    if (rule->points) {
        text_format(writer->out, ") (points %u", rule->points);
    } else if (rule->kind == RULE_EVIDENCE) {
        text_format(writer->out, ") (weight %u", rule->weight);
    } else {
        text_format(writer->out, ") (place %u", writer->places[writer->index]);
        add_figure(writer, ") (certainty ", rule->certainty);
    }
    for (uint32_t i = 0; i < rule->other_count; i++) {
        text_add(writer->out, i ? " " : ") (others ");
        clips_add_datum(base, writer->out, rule->conclusions->attribute,
                        (Datum){.value = rule->others[i].leaf});
        add_figure(writer, " ", rule->others[i].probability);
    }
    text_add(writer->out, ")))");
}

static void add_conclusions(const RuleWriter *writer) {
    ClipsBase *base = writer->base;
    const Rule *rule = writer->rule;
    const char *name = base->rules[writer->index];
    if (!base->is_plain)
        text_format(writer->out, "\n   (assert (%s-used (rule %s)%s))", base->prefix, name,
                    rule->conclusion_count ? "" : " (broken TRUE)");
    else if (!rule->conclusion_count)
        text_format(writer->out, "\n   (assert (%s-conflict (case ?id) (rule %s)))", base->prefix,
                    name);
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const Check *check =
            &base->layout.checks.items[layout_conclusion(&base->layout, writer->index, i)];
        text_add(writer->out, "\n   (assert ");
        if (check->definite) {
            open_value(writer, &check->condition);
            text_add(writer->out, " (value ");
            add_operand(writer, &check->condition);
        } else {
            text_format(writer->out, "(%s-bound (condition ", base->prefix);
            clips_add_condition(base, writer->out, &check->condition);
        }
        if (rule->kind == RULE_LIST && rule->certainty != 1)
            add_figure(writer, ") (certainty ", rule->certainty);
        text_add(writer->out, ")))");
    }
}

void clips_fill_rules(ClipsBase *base) {
    const Plan *plan = &base->layout.plan;
    uint32_t *places = POOL_NEW(base->pool, uint32_t, base->system->rules.count);
    SlotUse *slots = POOL_NEW(base->pool, SlotUse, base->system->attributes.count);
    if (!places || !slots)
        return;
    RuleWriter writer = {base, form_field(&base->form, "@rules@"), .places = places,
                         .slots = slots};
    LIST_FOR_EACH (const uint32_t, goal, &plan->decisions)
        if (attribute_at(base->system, *goal)->is_list)
            LIST_FOR_EACH (const uint32_t, rule, &plan->attributes[*goal].evidence)
                places[*rule] = ++writer.list_rules;
    for (; writer.index < base->system->rules.count; writer.index++) {
        writer.rule = &base->system->rules.items[writer.index];
        text_format(writer.out, "\n(defrule %s-%s\n   ", base->prefix, base->rules[writer.index]);
        phrase_rule(text_clear(&base->phrase), base->system, writer.rule);
        clips_add_string(writer.out, text_string(&base->phrase));
        text_add(writer.out, "\n");
        add_premise(&writer);
        text_add(writer.out, "   =>");
        if (base->is_plain || rule_chains(writer.rule))
            add_conclusions(&writer);
        else
            add_evidence(&writer);
        text_add(writer.out, ")\n");
    }
}
