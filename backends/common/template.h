// Fills in the fixed text of a back end, kept in a .in file beside it.
//
// Each field's key is replaced by its text, which is not searched again. A key that stands alone
// on its line takes the line end with it, so its text is whole lines or nothing, as it is if the
// field was never added. The lines between `@if NAME` or `@if not NAME`, `@else` and `@end` are
// chosen by whether the field "@NAME@" has any text.
#pragma once

#include "support/text.h"

#include <stdio.h>

enum { MAX_TEMPLATE_FIELDS = 256 }; // more than any back end has keys

typedef struct TemplateField {
    const char *key;
    Text text;
} TemplateField;

// Zeroed is empty.
typedef struct Form {
    TemplateField fields[MAX_TEMPLATE_FIELDS];
    uint32_t count;
} Form;

void form_free(Form *form);
// The text of a field, added empty if it is new.
Text *form_field(Form *form, const char *key);
// These replace a field's text.
Text *form_set(Form *form, const char *key, const char *text);
void form_set_count(Form *form, const char *key, uint64_t count);
// Whether it has any text, as an `@if` asks.
bool form_has(const Form *form, const char *key);
// Gives a field some text if `set`, for an `@if`; it never takes text away.
void form_flag(Form *form, const char *key, bool set);
// Appends the filled template. `into` is `failed` if any field is.
void form_fill(const Form *form, const char *template, Text *into);
// False when memory ran out.
bool form_write(const Form *form, const char *template, FILE *out);

// A finite number with a point or an exponent, so that neither C nor CLIPS takes it for an integer.
void add_float_literal(Text *text, double number);
