// Identifiers from names: spell the name in ASCII words, then number it if it is taken.
#include "backends/common/mangle.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

enum { MAX_STEM = 36, MAX_DECOMPOSITION = 32 };

typedef struct Stem {
    char text[MAX_STEM + 1];
    size_t length;
    bool word_ended;
} Stem;

static void add_letters(Stem *stem, const Mangler *mangler, const char *letters) {
    for (; *letters; letters++) {
        const bool separate = stem->word_ended && stem->length;
        if (stem->length + separate >= MAX_STEM)
            return;
        if (separate)
            stem->text[stem->length++] = mangler->separator;
        stem->word_ended = false;
        const int letter = (unsigned char)*letters;
        stem->text[stem->length++] = (char)(mangler->letters == LETTERS_LOWER   ? tolower(letter)
                                            : mangler->letters == LETTERS_UPPER ? toupper(letter)
                                                                                : letter);
    }
}

static void add_word(Stem *stem, const Mangler *mangler, const char *word) {
    stem->word_ended = true;
    add_letters(stem, mangler, word);
    stem->word_ended = true;
}

// The signs that tell values such as "<=50K" and ">50K" apart. A hyphen inside a name is not one.
static const char *sign_word(const char *at, bool first) {
    switch (*at) {
    case '<': return at[1] == '=' ? "le" : "lt";
    case '>': return at[1] == '=' ? "ge" : "gt";
    case '+': return "plus";
    case '-': return first || !at[1] ? "minus" : NULL;
    case '%': return "percent";
    default: return NULL;
    }
}

// A letter loses its accents; one with no ASCII base is spelled by its code point.
static void add_character(Stem *stem, const Mangler *mangler, utf8proc_int32_t character) {
    utf8proc_int32_t parts[MAX_DECOMPOSITION] = {character};
    utf8proc_ssize_t count = 1;
    if (character > 127)
        count = utf8proc_decompose_char(character, parts, MAX_DECOMPOSITION,
                                        UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT | UTF8PROC_STRIPMARK,
                                        NULL);
    for (utf8proc_ssize_t i = 0; i < count && i < MAX_DECOMPOSITION; i++) {
        char spelled[16] = {(char)parts[i]};
        if (parts[i] < 128 && isalnum(parts[i])) {
            add_letters(stem, mangler, spelled);
        } else if (parts[i] > 127 && utf8proc_category_string(parts[i])[0] == 'L') {
            snprintf(spelled, sizeof spelled, "u%04x", (unsigned)parts[i]);
            add_letters(stem, mangler, spelled);
        } else {
            stem->word_ended = true;
        }
    }
}

static Stem spell(const Mangler *mangler, const char *name) {
    Stem stem = {0};
    for (const char *at = name; *at && stem.length < MAX_STEM;) {
        utf8proc_int32_t character = ' ';
        const utf8proc_ssize_t size = utf8proc_iterate((const uint8_t *)at, -1, &character);
        const char *sign = sign_word(at, at == name);
        if (sign)
            add_word(&stem, mangler, sign);
        else if (size > 0)
            add_character(&stem, mangler, character);
        at += size > 0 ? size : 1;
    }
    if (!stem.length)
        add_letters(&stem, mangler, "x");
    return stem;
}

static void take(Mangler *mangler, const char *identifier, size_t length) {
    if (LIST_PUSH(mangler->pool, &mangler->repeats, 1))
        name_index_add(&mangler->taken, mangler->pool, identifier, length,
                       mangler->repeats.count - 1);
}

void mangle_reserve(Mangler *mangler, const char *words) {
    for (words += strspn(words, " "); *words; words += strspn(words, " ")) {
        const size_t length = strcspn(words, " ");
        if (name_index_find(&mangler->taken, words, length) == NO_INDEX)
            take(mangler, words, length);
        words += length;
    }
}

static uint32_t find(const Mangler *mangler, const char *identifier) {
    return identifier ? name_index_find(&mangler->taken, identifier, strlen(identifier)) : NO_INDEX;
}

const char *mangle(Mangler *mangler, const char *prefix, const char *name) {
    const Stem stem = spell(mangler, name);
    const char separator[] = {mangler->separator, '\0'};
    const char *filler = mangler->letters == LETTERS_UPPER ? "X" : "x";
    const char *wanted =
        prefix ? pool_format(mangler->pool, "%s%s%s", prefix, separator, stem.text)
               : pool_format(mangler->pool, "%s%s", isdigit(stem.text[0]) ? filler : "", stem.text);
    const uint32_t first_taker = find(mangler, wanted);
    const char *identifier = wanted;
    while (find(mangler, identifier) != NO_INDEX)
        identifier = pool_format(mangler->pool, "%s%s%u", wanted, separator,
                                 ++mangler->repeats.items[first_taker]);
    if (!identifier)
        return "x";
    take(mangler, identifier, strlen(identifier));
    return identifier;
}
