// Users' text and numbers as C source that any C99 or C++ compiler reads back the same.
#pragma once

#include "support/text.h"

// What C99 promises; gcc and clang take any length, and only warn.
enum { LONGEST_PORTABLE_STRING = 4095 };

void c_add_string(Text *out, const char *string);
// `lines` is one line or several; each becomes "INDENT// line\n".
void c_add_comment(Text *out, const char *indent, const char *lines);
// Starts the next item of an initializer, on a new line if the current one is full.
void c_next_item(Text *out);
void c_add_string_item(Text *out, const char *string);
void c_add_count_item(Text *out, uint64_t count);
// The narrowest of uint8_t to uint64_t.
const char *c_unsigned_type(uint64_t largest);
