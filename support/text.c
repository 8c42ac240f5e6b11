#include "support/text.h"

#include <stdarg.h>
#include <stdlib.h>

void text_free(Text *text) {
    free(text->bytes);
    *text = (Text){0};
}

bool text_reserve(Text *text, size_t more) {
    if (text->length + more < text->capacity)
        return true;
    const size_t capacity = (text->length + more) * 2 + 64;
    char *bytes = realloc(text->bytes, capacity);
    if (!bytes) {
        text->failed = true;
        return false;
    }
    text->bytes = bytes;
    text->capacity = capacity;
    return true;
}

void text_format(Text *text, const char *format, ...) {
    for (size_t needed = 0; text_reserve(text, needed);) {
        const size_t room = text->capacity - text->length;
        va_list arguments;
        va_start(arguments, format);
        needed = (size_t)vsnprintf(text->bytes + text->length, room, format, arguments);
        va_end(arguments);
        if (needed < room) {
            text->length += needed;
            return;
        }
    }
}

void text_add_count(Text *text, uint64_t count) {
    char digits[20];
    size_t first = sizeof digits;
    do
        digits[--first] = (char)('0' + count % 10);
    while (count /= 10);
    text_add_bytes(text, digits + first, sizeof digits - first);
}

bool text_write(const Text *text, FILE *out) {
    return !text->failed &&
           (fwrite(text_string(text), 1, text->length, out) == text->length || ferror(out));
}
