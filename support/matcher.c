#include "support/matcher.h"

#include "support/csv_writer.h"
#include "support/number.h"

#include <stdlib.h>
#include <utf8proc.h>

static bool is_ascii(const char *text, size_t length) {
    for (size_t i = 0; i < length; i++)
        if (text[i] == '\0' || text[i] & 0x80)
            return false;
    return true;
}

bool is_plain_text(const char *text, size_t length) {
    return is_ascii(text, length) ||
           (!memchr(text, '\0', length) &&
            utf8proc_decompose((const uint8_t *)text, (utf8proc_ssize_t)length, NULL, 0, 0) >= 0);
}

static void map_text(Text *text, utf8proc_option_t options) {
    uint8_t *mapped;
    const utf8proc_ssize_t length =
        utf8proc_map((const uint8_t *)text->bytes, (utf8proc_ssize_t)text->length, &mapped,
                     options | UTF8PROC_STABLE | UTF8PROC_COMPOSE);
    text->failed |= length == UTF8PROC_ERROR_NOMEM;
    if (length >= 0)
        text_add_bytes(text_clear(text), (const char *)mapped, (size_t)length);
    free(mapped);
}

// The last three: no-break space, zero-width space and a stray byte-order mark.
const char name_spaces[NAME_SPACE_COUNT][4] = {" ",        "\t",           "\n",
                                               "\xC2\xA0", "\xE2\x80\x8B", "\xEF\xBB\xBF"};

// The length of the space that the bytes start with, or end with; 0 when there is none.
static size_t space_length(const char *text, size_t length, bool at_end) {
    if (!length || (signed char)text[at_end ? length - 1 : 0] > ' ')
        return 0;
    for (size_t i = 0; i < NAME_SPACE_COUNT; i++) {
        const size_t size = strlen(name_spaces[i]);
        if (size <= length &&
            memcmp(at_end ? text + length - size : text, name_spaces[i], size) == 0)
            return size;
    }
    return 0;
}

void name_tidy(Text *tidy, const char *text, size_t length) {
    if (length && text[0] == '\'' && is_formula(text + 1, length - 1)) {
        text++;
        length--;
    }
    for (size_t size; (size = space_length(text, length, false)); length -= size)
        text += size;
    for (size_t size; (size = space_length(text, length, true));)
        length -= size;
    text_add_bytes(text_clear(tidy), text, length);
    if (!is_ascii(text, length))
        map_text(tidy, 0);
}

// A spreadsheet or a data frame may write the label 1 as 1.0.
static void drop_trailing_zeros(Text *text) {
    if (!memchr(text->bytes, '.', text->length) ||
        strspn(text->bytes, "-.0123456789") != text->length ||
        !number_parse(text->bytes, text->length, &(double){0}))
        return;
    while (text->bytes[text->length - 1] == '0')
        text->length--;
    text->length -= text->bytes[text->length - 1] == '.';
}

static void fold(Text *text) {
    if (!text->length)
        return;
    if (!is_ascii(text->bytes, text->length) || memchr(text->bytes, '\r', text->length)) {
        map_text(text, UTF8PROC_CASEFOLD | UTF8PROC_NLF2LF);
        // Tables are read with their line ends unified, which may have made spaces to trim.
        while (text->length && text->bytes[text->length - 1] == '\n')
            text->length--;
        return;
    }
    for (char *at = text->bytes; *at; at++)
        if (*at >= 'A' && *at <= 'Z')
            *at += 'a' - 'A';
    drop_trailing_zeros(text);
}

void name_fold(Text *key, const char *text, size_t length) {
    name_tidy(key, text, length);
    fold(key);
}

// Levels are taken in order, as each loosens the key of the one before.
static void make_key(Text *key, unsigned level, const char *text, size_t length) {
    if (level == 0)
        text_add_bytes(text_clear(key), text, length);
    else if (level == 1)
        name_tidy(key, text, length);
    else
        fold(key);
}

bool matcher_add(NameMatcher *matcher, Pool *pool, Text *scratch, const char *name,
                 uint32_t meaning) {
    for (unsigned level = 0; level < MATCH_LEVELS; level++) {
        make_key(scratch, level, name, strlen(name));
        if (!scratch->length)
            continue;
        NameIndex *keys = &matcher->keys[level];
        const uint32_t place = name_index_find(keys, scratch->bytes, scratch->length);
        if (place != NO_INDEX) {
            if (matcher->meanings.items[place] != meaning)
                matcher->meanings.items[place] = NO_INDEX;
            continue;
        }
        const char *key = pool_string(pool, scratch->bytes, scratch->length);
        if (!key || !LIST_PUSH(pool, &matcher->meanings, meaning) ||
            !name_index_add(keys, pool, key, scratch->length, matcher->meanings.count - 1))
            return false;
    }
    return !scratch->failed;
}

uint32_t matcher_find(const NameMatcher *matcher, Text *scratch, const char *text, size_t length) {
    for (unsigned level = 0; level < MATCH_LEVELS; level++) {
        make_key(scratch, level, text, length);
        // A name that the tidied text spells exactly comes before those that tidy to it.
        for (unsigned keys = level == 1 ? 0 : level; keys <= level; keys++) {
            const uint32_t place =
                name_index_find(&matcher->keys[keys], text_string(scratch), scratch->length);
            if (place != NO_INDEX)
                return matcher->meanings.items[place];
        }
    }
    return NO_INDEX;
}
