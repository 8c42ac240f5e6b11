// JSON, a line for each attribute and rule. Jansson writes the strings; numbers go through
// number_text, since Jansson would print 0.85 with seventeen digits.
#include "support/json.h"
#include "backends/common/backend.h"
#include "runtime/formula.h"
#include "runtime/phrase.h"

#include <math.h>

typedef struct JsonWriter {
    const Emission *emission;
    const RuleSystem *system;
    Text text;
    json_t *string; // reused for every string
} JsonWriter;

static void add(JsonWriter *writer, const char *syntax) {
    text_add(&writer->text, syntax);
}

static void add_string(JsonWriter *writer, const char *before, const char *string) {
    add(writer, before);
    if (json_string_set_nocheck(writer->string, string) != 0 ||
        json_dump_callback(writer->string, json_into_text, &writer->text, JSON_ENCODE_ANY) != 0)
        writer->text.failed = true;
}

static void add_number(JsonWriter *writer, const char *before, const Attribute *attribute,
                       double number) {
    if (attribute->is_date)
        add_string(writer, before, date_text(number).text);
    else
        text_format(&writer->text, "%s%s", before, number_text(number).text);
}

static void add_value(JsonWriter *writer, const char *before, const Attribute *attribute,
                      uint32_t value) {
    const char *name = attribute->values.items[value].name;
    if (attribute->kind == ATTRIBUTE_BOOLEAN)
        text_format(&writer->text, "%s%s", before, name);
    else
        add_string(writer, before, name);
}

static const char *comma(uint32_t position) {
    return position ? ", " : "";
}

static void add_conditions(JsonWriter *writer, const Condition *conditions, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        const Condition *condition = &conditions[i];
        const Attribute *attribute = attribute_at(writer->system, condition->attribute);
        add(writer, comma(i));
        add_string(writer, "{\"attribute\": ", attribute->name);
        add(writer, ", \"op\": \"");
        add(writer, operator_text(condition->op));
        add(writer, condition->op == OP_UNKNOWN ? "\"" : "\", \"value\": ");
        if (operator_has_set(condition->op)) {
            for (uint32_t j = 0; j < condition->value; j++)
                add_value(writer, j ? ", " : "[", attribute, condition->set[j]);
            add(writer, "]");
        } else if (condition->op != OP_UNKNOWN && attribute->kind == ATTRIBUTE_NUMBER) {
            add_number(writer, "", attribute, condition->number);
        } else if (condition->op != OP_UNKNOWN) {
            add_value(writer, "", attribute, condition->value);
        }
        add(writer, "}");
    }
}

static void add_probabilities(JsonWriter *writer, const Rule *rule) {
    const Attribute *goal = attribute_at(writer->system, rule->conclusions->attribute);
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++) {
        // Rounded, since 1 - 0.7 would otherwise print with seventeen digits.
        const double probability =
            round(rule_probability(writer->system, rule, leaf) * 1e12) / 1e12;
        add_string(writer, leaf ? ", " : ", \"probabilities\": {", goal->values.items[leaf].name);
        text_format(&writer->text, ": %s", number_text(probability).text);
    }
    add(writer, "}");
}

static void add_rules(JsonWriter *writer, bool axioms) {
    uint32_t count = 0;
    LIST_FOR_EACH (const Rule, rule, &writer->system->rules) {
        if ((rule->kind == RULE_AXIOM) != axioms)
            continue;
        add(writer, count++ ? ",\n" : "\n");
        add_string(writer, "    {\"name\": ", rule->name);
        if (!rule_chains(rule))
            text_format(&writer->text, ", \"certainty\": %s", number_text(rule->certainty).text);
        if (rule->points)
            text_format(&writer->text, ", \"points\": %u", rule->points);
        if (rule->kind == RULE_LIST)
            add_probabilities(writer, rule);
        if (rule->covers != UNCOUNTED)
            text_format(&writer->text, ", \"covers\": %u", rule->covers);
        if (rule->correct != UNCOUNTED)
            text_format(&writer->text, ", \"correct\": %u", rule->correct);
        if (rule->lift > 0)
            text_format(&writer->text, ", \"lift\": %s", number_text(rule->lift).text);
        add(writer, ", \"if\": [");
        add_conditions(writer, rule->premise, rule->premise_count);
        add(writer, "], \"then\": [");
        add_conditions(writer, rule->conclusions, rule->conclusion_count);
        add(writer, "]}");
        if (!emission_drain(writer->emission, &writer->text, false))
            return;
    }
    add(writer, count ? "\n  ]" : "]");
}

static void add_decision(JsonWriter *writer, const Attribute *goal) {
    add(writer, goal->is_list ? ", \"list\": true" : ", \"calibrated\": true");
    if (is_scorecard(goal))
        text_format(&writer->text, ", \"odds_per_point\": %s",
                    number_text(goal->odds_per_point).text);
    uint32_t count = 0;
    LIST_FOR_EACH (const Value, value, &goal->values)
        if (value->cost != 1) {
            add_string(writer, count++ ? ", " : ", \"costs\": {", value->name);
            text_format(&writer->text, ": %s", number_text(value->cost).text);
        }
    add(writer, count ? "}" : "");
}

static void add_formula(JsonWriter *writer, const char *before, const Formula *formula) {
    add(writer, before);
    if (formula->kind == FORMULA_CONSTANT) {
        add_number(writer, "", &(Attribute){.is_date = formula->is_date}, formula->constant);
    } else if (formula->kind == FORMULA_ATTRIBUTE) {
        add_string(writer, "{\"attribute\": ", formula->name);
        add(writer, "}");
    } else {
        add_string(writer, "{\"op\": ", formula_symbol(formula));
        add_formula(writer, ", \"operands\": [", formula->left);
        if (formula->right)
            add_formula(writer, ", ", formula->right);
        add(writer, "]}");
    }
}

static void add_attribute(JsonWriter *writer, const Attribute *attribute) {
    add_string(writer, "    {\"name\": ", attribute->name);
    add_string(writer,
               ", \"type\": ", attribute->is_date ? "date" : attribute_kind_name(attribute->kind));
    const bool is_number = attribute->kind == ATTRIBUTE_NUMBER;
    add(writer, is_number ? ", \"cuts\": [" : ", \"values\": [");
    for (uint32_t i = 0; i < attribute->cuts.count; i++)
        add_number(writer, comma(i), attribute, attribute->cuts.items[i]);
    for (uint32_t i = 0; i < attribute_listed_count(attribute); i++)
        add_value(writer, comma(i), attribute, i);
    add(writer, "]");
    for (uint32_t i = attribute->leaf_count; i < attribute->values.count; i++) {
        const Value *group = &attribute->values.items[i];
        add_string(writer, i == attribute->leaf_count ? ", \"groups\": {" : ", ", group->name);
        for (uint32_t leaf = group->first_leaf; leaf <= group->last_leaf; leaf++)
            add_value(writer, leaf == group->first_leaf ? ": [" : ", ", attribute, leaf);
        add(writer, i + 1 == attribute->values.count ? "]}" : "]");
    }
    if (attribute->formula)
        add_formula(writer, ", \"formula\": ", attribute->formula);
    if (attribute->open)
        add(writer, ", \"open\": true");
    if (attribute_has_probabilities(attribute))
        add_decision(writer, attribute);
    if (attribute->layer)
        text_format(&writer->text, ", \"layer\": %u", attribute->layer);
    add(writer, attribute->modifier ? ", \"modifier\": true}" : "}");
}

static void add_questions(JsonWriter *writer) {
    const RuleSystem *system = writer->system;
    LIST_FOR_EACH (const Question, question, &system->questions) {
        add(writer, question == system->questions.items ? "  \"questions\": [\n" : ",\n");
        add_string(writer, "    {\"attribute\": ", attribute_at(system, question->attribute)->name);
        add_string(writer, ", \"text\": ", question->text);
        text_format(&writer->text, ", \"cost\": %s, \"if\": [", number_text(question->cost).text);
        add_conditions(writer, question->conditions, question->condition_count);
        add(writer, "]}");
    }
    add(writer, system->questions.count ? "\n  ],\n" : "");
}

// Whether it is a number as Charade writes one. Any other text, such as 007, may be a name.
static bool is_own_number(const char *text) {
    double number;
    return number_parse(text, strlen(text), &number) && !strcmp(number_text(number).text, text);
}

static void add_controls(JsonWriter *writer) {
    const RuleSystem *system = writer->system;
    add(writer, "  \"goals\": [");
    for (uint32_t i = 0; i < system->goals.count; i++)
        add_string(writer, comma(i), attribute_at(system, system->goals.items[i])->name);
    add(writer, "],\n  \"options\": {");
    for (uint32_t i = 0; i < system->settings.count; i++) {
        const Setting *setting = &system->settings.items[i];
        add_string(writer, comma(i), setting->name);
        if (!setting->value)
            add(writer, ": true");
        else if (is_own_number(setting->value))
            text_format(&writer->text, ": %s", setting->value);
        else
            add_string(writer, ": ", setting->value);
    }
    add(writer, "},\n  \"claims\": [");
    for (uint32_t i = 0, count = 0; i < CLAIM_COUNT; i++)
        if (system->claims >> i & 1)
            add_string(writer, comma(count++), claim_name(i));
    add(writer, "],\n  \"notes\": [");
    for (uint32_t i = 0; i < system->notes.count; i++)
        add_string(writer, comma(i), system->notes.items[i]);
    add(writer, "],\n");
}

bool emit_json(const Emission *emission) {
    JsonWriter writer = {emission, emission->system, .string = json_string("")};
    add(&writer, "{\n  \"attributes\": [");
    for (uint32_t i = 0; i < writer.system->attributes.count; i++) {
        add(&writer, i ? ",\n" : "\n");
        add_attribute(&writer, attribute_at(writer.system, i));
    }
    add(&writer, "\n  ],\n");
    add_controls(&writer);
    add_questions(&writer);
    add(&writer, "  \"axioms\": [");
    add_rules(&writer, true);
    add(&writer, ",\n  \"rules\": [");
    add_rules(&writer, false);
    add(&writer, "\n}\n");
    const bool ok = emission_drain(emission, &writer.text, true);
    json_decref(writer.string);
    text_free(&writer.text);
    return ok;
}
