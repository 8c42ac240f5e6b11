// Templates are short and ours, so keys are found by plain search.
#include "backends/common/template.h"

#include "support/number.h"

#include <assert.h>

void form_free(Form *form) {
    while (form->count)
        text_free(&form->fields[--form->count].text);
}

Text *form_field(Form *form, const char *key) {
    for (uint32_t i = 0; i < form->count; i++)
        if (!strcmp(form->fields[i].key, key))
            return &form->fields[i].text;
    assert(form->count < MAX_TEMPLATE_FIELDS);
    form->fields[form->count] = (TemplateField){.key = key};
    return &form->fields[form->count++].text;
}

Text *form_set(Form *form, const char *key, const char *text) {
    Text *field = text_clear(form_field(form, key));
    text_add(field, text);
    return field;
}

void form_set_count(Form *form, const char *key, uint64_t count) {
    text_add_count(form_set(form, key, ""), count);
}

void form_flag(Form *form, const char *key, bool set) {
    if (set)
        form_set(form, key, "set");
}

static bool starts_with(const char *text, const char *start) {
    return *text == *start && !strncmp(text, start, strlen(start));
}

static const TemplateField *field_at(const Form *form, const char *at) {
    for (uint32_t i = 0; i < form->count; i++)
        if (starts_with(at, form->fields[i].key))
            return &form->fields[i];
    return NULL;
}

bool form_has(const Form *form, const char *key) {
    const TemplateField *field = field_at(form, key);
    return field && field->text.length;
}

static bool is_set(const Form *form, const char *name) {
    char key[64];
    snprintf(key, sizeof key, "@%.*s@", (int)strcspn(name, "\n"), name);
    return form_has(form, key);
}

static bool is_key_line(const char *line) {
    return *line == '@' &&
           starts_with(line + 1 + strspn(line + 1, "abcdefghijklmnopqrstuvwxyz_"), "@\n");
}

static void fill_line(const Form *form, const char *line, const char *end, Text *into) {
    for (const char *at = line; at < end;) {
        const TemplateField *field = field_at(form, at);
        if (!field && at == line && is_key_line(line))
            return;
        if (!field) {
            text_add_bytes(into, at++, 1);
            continue;
        }
        text_add_bytes(into, text_string(&field->text), field->text.length);
        const bool is_first = at == line;
        at += strlen(field->key);
        at += is_first && *at == '\n';
    }
}

void form_fill(const Form *form, const char *template, Text *into) {
    uint64_t hidden = 0; // a bit for each open `@if`, the innermost lowest
    for (const char *line = template, *end; *line; line = end) {
        end = line + strcspn(line, "\n");
        end += *end == '\n';
        if (starts_with(line, "@if not "))
            hidden = hidden << 1 | is_set(form, line + strlen("@if not "));
        else if (starts_with(line, "@if "))
            hidden = hidden << 1 | !is_set(form, line + strlen("@if "));
        else if (starts_with(line, "@else\n"))
            hidden ^= 1;
        else if (starts_with(line, "@end\n"))
            hidden >>= 1;
        else if (!hidden)
            fill_line(form, line, end, into);
    }
    for (uint32_t i = 0; i < form->count; i++)
        into->failed |= form->fields[i].text.failed;
}

bool form_write(const Form *form, const char *template, FILE *out) {
    Text text = {0};
    form_fill(form, template, &text);
    const bool whole = text_write(&text, out);
    text_free(&text);
    return whole;
}

void add_float_literal(Text *text, double number) {
    const NumberText digits = number_text(number);
    text_add(text, digits.text);
    text_add(text, strpbrk(digits.text, ".eE") ? "" : ".0");
}
