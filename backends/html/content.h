// Everything that the report's page shows, as the JSON that its scripts read. Each function that
// gives JSON gives NULL when memory ran out.
#pragma once

#include "backends/common/backend.h"
#include "backends/common/review_json.h"

typedef struct Content {
    const Emission *emission;
    const RuleSystem *system;
    const Review *review;
    const Examples *examples; // NULL when there are none
    Pool pool;
    Text text;
    bool *shown;    // for each attribute, whether a rule names it or it is a goal
    bool *included; // for each example, whether the page holds it
} Content;

// content.c: the whole, of which the rest are parts.
json_t *report_content(const Emission *emission);

// rows.c. This sets `included`.
json_t *rows_json(Content *content);
// The examples as a whole: their number, their files and the columns shown.
json_t *sample_json(Content *content);

// rules.c. Rules name their conditions by index, in an array that this fills.
json_t *rules_json(Content *content, json_t *conditions);
json_t *attributes_json(Content *content);
json_t *scorecards_json(Content *content);

// measurements.c
json_t *measurements_json(Content *content);
// The leaf that the figures of a goal of two are about; else NO_INDEX.
uint32_t positive_class(const Content *content, uint32_t goal);

// effects.c
json_t *effects_json(Content *content);

// The content's text as a string, leaving it empty.
static inline json_t *take_text(Content *content) {
    json_t *string = json_lenient_string(text_string(&content->text));
    text_clear(&content->text);
    return string;
}

// Sets a new value. If either is NULL, or memory runs out, frees both and gives NULL.
static inline json_t *json_put(json_t *object, const char *key, json_t *value) {
    if (json_object_set_new(object, key, value) == 0)
        return object;
    json_decref(object);
    return NULL;
}

static inline json_t *json_indexes(const uint32_t *indexes, uint32_t count) {
    json_t *array = json_array();
    for (uint32_t i = 0; i < count; i++)
        array = json_push(array, json_integer(indexes[i]));
    return array;
}

static inline json_t *json_strings(const StringList *strings) {
    json_t *array = json_array();
    LIST_FOR_EACH (const char *const, string, strings)
        array = json_push(array, json_lenient_string(*string));
    return array;
}
