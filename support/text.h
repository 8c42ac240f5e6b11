// A string under construction. Zeroed is empty. Failure to grow is sticky, as in a pool.
#pragma once

#include "support/diagnostics.h"

#include <stdio.h>
#include <string.h>

typedef struct Text {
    char *bytes; // ends in NUL once anything has been added
    size_t length, capacity;
    bool failed;
} Text;

void text_free(Text *text);
// Room for `more` bytes and a NUL.
bool text_reserve(Text *text, size_t more);
void text_format(Text *text, const char *format, ...) PRINTF_LIKE(2);
void text_add_count(Text *text, uint64_t count);
// False if memory ran out, for the text or for a stream in memory, which may have no other way to
// say so. Any other error is left for ferror.
bool text_write(const Text *text, FILE *out);

static inline void text_add_bytes(Text *text, const char *bytes, size_t length) {
    if (text->length + length >= text->capacity && !text_reserve(text, length))
        return;
    memcpy(text->bytes + text->length, bytes, length);
    text->length += length;
    text->bytes[text->length] = '\0';
}

static inline void text_add(Text *text, const char *string) {
    text_add_bytes(text, string, strlen(string));
}

// Empties the text and keeps its memory.
static inline Text *text_clear(Text *text) {
    text->length = 0;
    return text;
}

// The length of the bytes up to and including the last `letter` among them; 0 if there is none.
static inline size_t length_through(const char *bytes, size_t length, char letter) {
    while (length && bytes[length - 1] != letter)
        length--;
    return length;
}

static inline const char *text_string(const Text *text) {
    return text->length ? text->bytes : "";
}
