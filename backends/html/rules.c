// The rule system itself, for the page: attributes, conditions, rules and scorecards.
#include "backends/html/content.h"
#include "runtime/formula.h"
#include "runtime/phrase.h"
#include "runtime/scorecard.h"

enum { MAX_VALUES_SPELLED = 200 };

typedef struct RuleEncoder {
    Content *content;
    json_t *conditions;
    NameIndex condition_index; // by wording
} RuleEncoder;

// The labels of a table's column are its data, and are spelled only if the column is shown.
static json_t *declaration_json(Content *content, uint32_t index) {
    const Attribute *attribute = attribute_at(content->system, index);
    const bool is_private = attribute->inferred && !content->shown[index] &&
                            attribute->kind == ATTRIBUTE_NOMINAL && !attribute->open;
    if (attribute->values.count <= MAX_VALUES_SPELLED && !is_private) {
        phrase_attribute(&content->text, attribute);
    } else {
        text_add(&content->text, "attribute ");
        phrase_name(&content->text, attribute->name);
        text_format(&content->text, ": ... # %u values", attribute->values.count);
    }
    return take_text(content);
}

static json_t *put_formula(Content *content, json_t *attribute, const Formula *formula) {
    IndexList operands = {0};
    (void)formula_operands(formula, &content->pool, &operands);
    phrase_formula(&content->text, formula);
    attribute = json_put(attribute, "formula", take_text(content));
    return json_put(attribute, "operands", json_indexes(operands.items, operands.count));
}

static json_t *attribute_json(Content *content, uint32_t index) {
    const Attribute *attribute = attribute_at(content->system, index);
    json_t *values = json_array(), *spans = json_null(), *costs = json_null();
    for (uint32_t i = 0; content->shown[index] && i < attribute->values.count; i++)
        values = json_push(values, json_string(attribute->values.items[i].name));
    if (attribute->kind == ATTRIBUTE_HIERARCHY) {
        spans = json_array();
        LIST_FOR_EACH (const Value, value, &attribute->values)
            spans = json_push(spans,
                              json_pack("[i, i]", (int)value->first_leaf, (int)value->last_leaf));
    }
    if (attribute_has_probabilities(attribute)) {
        costs = json_array();
        for (uint32_t leaf = 0; leaf < attribute->leaf_count; leaf++)
            costs = json_push(costs, json_real(attribute->values.items[leaf].cost));
    }
    const char *kind = attribute->is_date                    ? "date"
                       : attribute->kind == ATTRIBUTE_NUMBER ? "number"
                                                             : "named";
    json_t *object =
        json_pack("{s:s, s:s, s:o, s:o, s:o, s:o, s:b, s:b, s:f}", "name", attribute->name, "kind",
                  kind, "declaration", declaration_json(content, index), "values", values, "spans",
                  spans, "costs", costs, "open", attribute->open, "calibrated",
                  attribute->calibrated, "oddsPerPoint", attribute->odds_per_point);
    return attribute->formula ? put_formula(content, object, attribute->formula) : object;
}

json_t *attributes_json(Content *content) {
    json_t *attributes = json_array();
    for (uint32_t i = 0; i < content->system->attributes.count; i++)
        attributes = json_push(attributes, attribute_json(content, i));
    return attributes;
}

static json_t *condition_json(const RuleSystem *system, const Condition *condition,
                              const char *text) {
    const bool has_operand = condition->op != OP_UNKNOWN;
    const bool on_number = attribute_at(system, condition->attribute)->kind == ATTRIBUTE_NUMBER;
    json_t *values = operator_has_set(condition->op)
                         ? json_indexes(condition->set, condition->value)
                         : json_indexes(&condition->value, has_operand && !on_number);
    json_t *object = json_pack("{s:i, s:s, s:s, s:o}", "attribute", (int)condition->attribute, "op",
                               operator_text(condition->op), "text", text, "values", values);
    return has_operand && on_number ? json_put(object, "number", json_real(condition->number))
                                    : object;
}

static json_t *condition_index(RuleEncoder *encoder, const Condition *condition) {
    Content *content = encoder->content;
    Text *text = &content->text;
    phrase_condition(text, content->system, condition);
    uint32_t index = name_index_find(&encoder->condition_index, text_string(text), text->length);
    bool ok = true;
    if (index == NO_INDEX) {
        index = encoder->condition_index.count;
        const char *key = pool_string(&content->pool, text_string(text), text->length);
        ok = key &&
             name_index_add(&encoder->condition_index, &content->pool, key, text->length, index) &&
             !json_array_append_new(encoder->conditions,
                                    condition_json(content->system, condition, key));
    }
    text_clear(text);
    return ok ? json_integer(index) : NULL;
}

static json_t *condition_indexes(RuleEncoder *encoder, const Condition *conditions,
                                 uint32_t count) {
    json_t *indexes = json_array();
    for (uint32_t i = 0; i < count; i++)
        indexes = json_push(indexes, condition_index(encoder, &conditions[i]));
    return indexes;
}

static json_t *included_rows(const Content *content, const IndexList *sample) {
    json_t *rows = json_array();
    LIST_FOR_EACH (const uint32_t, row, sample)
        if (content->included && content->included[*row])
            rows = json_push(rows, json_integer(*row));
    return rows;
}

static json_t *count_json(uint32_t count) {
    return count == UNCOUNTED ? json_null() : json_integer(count);
}

// Covers, correct, wrong, behind, against: from the examples, or else as far as the rule says.
static json_t *record_json(const Content *content, uint32_t index) {
    const Rule *rule = &content->system->rules.items[index];
    if (!content->review->records)
        return json_pack("[o, o]", count_json(rule->covers), count_json(rule->correct));
    const RuleRecord *record = &content->review->records[index];
    return json_pack("[i, i, i, o, o]", (int)record->covers, (int)record->correct,
                     (int)record->wrong, included_rows(content, &record->behind),
                     included_rows(content, &record->against));
}

// An array, since with many rules the keys of objects would be much of the page.
static json_t *rule_json(RuleEncoder *encoder, uint32_t index) {
    const Rule *rule = &encoder->content->system->rules.items[index];
    json_t *premise = condition_indexes(encoder, rule->premise, rule->premise_count);
    json_t *conclusions = condition_indexes(encoder, rule->conclusions, rule->conclusion_count);
    json_t *others = json_array();
    for (uint32_t i = 0; i < rule->other_count; i++)
        others = json_push(
            others, json_pack("[i, f]", (int)rule->others[i].leaf, rule->others[i].probability));
    json_t *row =
        json_pack("[s, s, o, o, o, i, o, o]", rule->name, rule_kind_name(rule->kind), premise,
                  conclusions, rule_chains(rule) ? json_integer(1) : json_real(rule->certainty),
                  (int)rule->points, others, record_json(encoder->content, index));
    const RuleRecord *records = encoder->content->review->records;
    return rule->lift > 0 ? json_push(row, json_real(records ? records[index].lift : rule->lift))
                          : row;
}

json_t *rules_json(Content *content, json_t *conditions) {
    RuleEncoder encoder = {content, .conditions = conditions};
    json_t *rules = json_array();
    for (uint32_t i = 0; i < content->system->rules.count; i++)
        rules = json_push(rules, rule_json(&encoder, i));
    return rules;
}

static json_t *scorecard_json(Content *content, uint32_t goal) {
    Scorecard card;
    if (!scorecard_build(&card, &content->pool, content->system, goal))
        return NULL;
    json_t *rows = json_array();
    LIST_FOR_EACH (const ScoreRow, row, &card.rows)
        rows =
            json_push(rows, json_pack("[i, f, i]", row->score, row->probability, (int)row->answer));
    return json_pack("{s:i, s:i, s:i, s:o, s:b, s:b}", "goal", (int)goal, "positive",
                     (int)card.positive, "start", card.start, "rows", rows, "goesLower",
                     card.goes_lower, "goesHigher", card.goes_higher);
}

json_t *scorecards_json(Content *content) {
    json_t *cards = json_array();
    for (uint32_t i = 0; i < content->system->attributes.count; i++)
        if (has_signed_score(attribute_at(content->system, i)))
            cards = json_push(cards, scorecard_json(content, i));
    return cards;
}
