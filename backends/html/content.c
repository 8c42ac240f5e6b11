// Rules name their conditions by index, and examples by row. Only the examples that a rule or a
// finding points to are included, and only as many as keep the page small.
#include "backends/html/content.h"

#include "backends/common/review_json.h"
#include "runtime/phrase.h"

enum { MAX_CELLS = 300000, MAX_VALUES_SPELLED = 200 };

typedef struct Content {
    const Emission *emission;
    const RuleSystem *system;
    const Review *review;
    Pool pool;
    Text text;
    NameIndex condition_index;
    json_t *conditions, *rows;
    bool *included; // for each example
} Content;

static json_t *take_text(Content *content) {
    json_t *string = json_lenient_string(text_string(&content->text));
    text_clear(&content->text);
    return string;
}

static json_t *attribute_json(Content *content, uint32_t index) {
    const Attribute *attribute = attribute_at(content->system, index);
    if (attribute->values.count <= MAX_VALUES_SPELLED) {
        phrase_attribute(&content->text, attribute);
    } else {
        text_add(&content->text, "attribute ");
        phrase_name(&content->text, attribute->name);
        text_format(&content->text, ": ... # %u values", attribute->values.count);
    }
    return json_pack("{s:s, s:o}", "name", attribute->name, "declaration", take_text(content));
}

static json_t *condition_index(Content *content, const Condition *condition) {
    Text *text = &content->text;
    phrase_condition(text_clear(text), content->system, condition);
    uint32_t index = name_index_find(&content->condition_index, text_string(text), text->length);
    if (index == NO_INDEX) {
        index = content->condition_index.count;
        const char *key = pool_string(&content->pool, text_string(text), text->length);
        if (!key ||
            !name_index_add(&content->condition_index, &content->pool, key, text->length, index))
            return NULL;
        content->conditions =
            json_push(content->conditions,
                      json_pack("{s:i, s:s, s:b}", "attribute", (int)condition->attribute, "text",
                                key, "given", condition->op == OP_UNKNOWN));
    }
    text_clear(text);
    return json_integer(index);
}

static json_t *conditions_json(Content *content, const Condition *conditions, uint32_t count) {
    json_t *indexes = json_array();
    for (uint32_t i = 0; i < count; i++)
        indexes = json_push(indexes, condition_index(content, &conditions[i]));
    return indexes;
}

static json_t *datum_json(const Attribute *attribute, Datum datum) {
    if (!datum_is_known(datum))
        return json_null();
    return json_string(attribute->kind == ATTRIBUTE_NUMBER
                           ? attribute_number_text(attribute, datum.number).text
                           : attribute->values.items[datum.value].name);
}

static void include_example(Content *content, uint32_t row) {
    const Examples *examples = content->emission->examples;
    const uint32_t width = content->system->attributes.count;
    if (content->included[row] || json_array_size(content->rows) * width >= MAX_CELLS)
        return;
    content->included[row] = true;
    json_t *values = json_array();
    for (uint32_t i = 0; i < width; i++)
        values = json_push(
            values, datum_json(attribute_at(content->system, i), examples_datum(examples, row, i)));
    if (examples_name(examples, row))
        text_add(&content->text, examples_name(examples, row));
    else
        text_format(&content->text, "line %u", examples_location(examples, row).line);
    content->rows = json_push(content->rows, json_pack("{s:i, s:o, s:o}", "row", (int)row, "name",
                                                       take_text(content), "values", values));
}

// False if no rule has a sample of this rank.
static bool include_samples(Content *content, uint32_t rank) {
    bool any = false;
    for (uint32_t rule = 0; rule < content->system->rules.count; rule++) {
        const RuleRecord *record = &content->review->records[rule];
        if (rank < record->against.count)
            include_example(content, record->against.items[rank]);
        if (rank < record->behind.count)
            include_example(content, record->behind.items[rank]);
        any |= rank < record->against.count || rank < record->behind.count;
    }
    return any;
}

// Each rule gets its first examples before any gets more.
static void include_examples(Content *content) {
    content->included = POOL_NEW(&content->pool, bool, content->emission->examples->count);
    if (!content->included)
        return;
    include_samples(content, 0);
    LIST_FOR_EACH (const Finding, finding, &content->review->surveys[FINDING_UNCLASSIFIED].listed)
        include_example(content, finding->example);
    for (uint32_t rank = 1; include_samples(content, rank);)
        rank++;
}

static json_t *sample_json(const Content *content, const IndexList *sample) {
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
                     (int)record->wrong, sample_json(content, &record->behind),
                     sample_json(content, &record->against));
}

static json_t *rule_json(Content *content, uint32_t index) {
    static const char *const kinds[] = {"axiom", "exact", "evidence", "list"};
    const Rule *rule = &content->system->rules.items[index];
    json_t *premise = conditions_json(content, rule->premise, rule->premise_count);
    json_t *conclusions = conditions_json(content, rule->conclusions, rule->conclusion_count);
    return json_pack("[s, s, o, o, o, i, o]", rule->name, kinds[rule->kind], premise, conclusions,
                     rule_chains(rule) ? json_integer(1) : json_real(rule->certainty),
                     (int)rule->points, record_json(content, index));
}

// The matrix is sparse: a row, a column and a count for each cell that is not zero.
static json_t *score_json(const Content *content, const Score *score) {
    const Attribute *attribute = attribute_at(content->system, score->attribute);
    const uint32_t leaves = score->confusion ? attribute->leaf_count : 0;
    json_t *names = json_array(), *cells = json_array();
    for (uint32_t given = 0; given < leaves; given++) {
        names = json_push(names, json_string(attribute->values.items[given].name));
        for (uint32_t answer = 0; answer <= leaves; answer++) {
            const uint32_t count = score->confusion[given * (leaves + 1) + answer];
            if (count)
                cells =
                    json_push(cells, json_pack("[i, i, i]", (int)given, (int)answer, (int)count));
        }
    }
    return json_pack("{s:i, s:i, s:i, s:i, s:o, s:o}", "attribute", (int)score->attribute,
                     "correct", (int)score->correct, "wrong", (int)score->wrong, "unanswered",
                     (int)score->unanswered, "values", names, "cells", cells);
}

json_t *report_content(const Emission *emission) {
    const RuleSystem *system = emission->system;
    Content content = {emission, system, emission->review, .conditions = json_array(),
                       .rows = json_array()};
    if (content.review->records)
        include_examples(&content);
    json_t *attributes = json_array(), *rules = json_array();
    json_t *scores = json_array(), *notes = json_array();
    for (uint32_t i = 0; i < system->attributes.count; i++)
        attributes = json_push(attributes, attribute_json(&content, i));
    for (uint32_t i = 0; i < system->rules.count; i++)
        rules = json_push(rules, rule_json(&content, i));
    LIST_FOR_EACH (const Score, score, &content.review->scores)
        scores = json_push(scores, score_json(&content, score));
    LIST_FOR_EACH (const char *const, note, &system->notes)
        notes = json_push(notes, json_lenient_string(*note));
    phrase_controls(&content.text, system);
    json_t *root = json_pack(
        "{s:o, s:s, s:o, s:o, s:o, s:o, s:o, s:i, s:o, s:o, s:o}", "title",
        json_lenient_string(emission->stem), "version", CHARADE_VERSION, "attributes", attributes,
        "controls", take_text(&content), "notes", notes, "conditions", content.conditions, "rules",
        rules, "exampleCount", emission->examples ? (int)emission->examples->count : 0, "examples",
        content.rows, "scores", scores, "review", review_json(content.review, system));
    if (content.pool.failed || content.text.failed) {
        json_decref(root);
        root = NULL;
    }
    pool_free(&content.pool);
    text_free(&content.text);
    return root;
}
