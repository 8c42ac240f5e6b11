// What several writers add to Jansson.
#pragma once

#include "support/text.h"

#include <jansson.h>

// Appends a new value to an array. If either is NULL, or memory runs out, frees both and gives
// NULL.
static inline json_t *json_push(json_t *array, json_t *value) {
    if (json_array_append_new(array, value) == 0)
        return array;
    json_decref(array);
    return NULL;
}

// For json_dump_callback, with a Text as its data.
static inline int json_into_text(const char *bytes, size_t length, void *text) {
    text_add_bytes(text, bytes, length);
    return 0;
}
