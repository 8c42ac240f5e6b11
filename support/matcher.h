// Names and values as people type them: with spaces around, in any case and normal form.
#pragma once

#include "support/name_index.h"
#include "support/text.h"

// Whether the bytes are UTF-8 with no NUL. The functions below expect that they are.
bool is_plain_text(const char *text, size_t length);

// What is trimmed from both ends of a name, in UTF-8.
enum { NAME_SPACE_COUNT = 6 };
extern const char name_spaces[NAME_SPACE_COUNT][4];

// Replaces `tidy` by the text in normal form C, less the spaces around it and the apostrophe that
// keeps a formula from a spreadsheet.
void name_tidy(Text *tidy, const char *text, size_t length);

// The same with case folded, and with no zeros at the end of a decimal, nor then a point.
void name_fold(Text *key, const char *text, size_t length);

enum { MATCH_LEVELS = 3 }; // as spelled, tidied, and with case folded

// Finds a name by its closest spelling. Zeroed is empty.
typedef struct NameMatcher {
    NameIndex keys[MATCH_LEVELS]; // to places in `meanings`
    IndexList meanings;           // NO_INDEX where names of different meanings share a key
} NameMatcher;

// `scratch` is working memory. False when memory ran out.
bool matcher_add(NameMatcher *matcher, Pool *pool, Text *scratch, const char *name,
                 uint32_t meaning);
// NO_INDEX when no name matches, or several match equally well.
uint32_t matcher_find(const NameMatcher *matcher, Text *scratch, const char *text, size_t length);
