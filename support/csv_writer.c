#include "support/csv_writer.h"

#include "support/number.h"

#include <csv.h>

static bool is_among(char letter, const char *letters) {
    return letter && strchr(letters, letter);
}

bool is_formula(const char *text, size_t length) {
    for (; length && is_among(*text, "' \t\r\n"); length--)
        text++;
    double number;
    if (length < 2 || !is_among(*text, "=+-@") || number_parse(text, length, &number))
        return false;
    for (size_t i = 0; i < length; i++)
        if (!is_among(text[i], "+-/"))
            return true;
    return false;
}

// Semicolons and tabs are quoted too, for spreadsheets that split at them.
static bool needs_quotes(const char *cell, size_t length) {
    return !length || strpbrk(cell, ",;\t\"\r\n") || cell[0] == ' ' || cell[length - 1] == ' ';
}

void csv_add_cell(Text *line, const char *cell) {
    const size_t length = strlen(cell);
    const bool guarded = is_formula(cell, length);
    if (!needs_quotes(cell, length)) {
        text_add(line, guarded ? "'" : "");
        text_add_bytes(line, cell, length);
        return;
    }
    const size_t room = 2 * length + sizeof "\"'\"";
    if (!text_reserve(line, room))
        return;
    char *start = line->bytes + line->length;
    line->length += guarded + csv_write(start + guarded, room - guarded, cell, length);
    line->bytes[line->length] = '\0';
    if (guarded) {
        start[0] = '"';
        start[1] = '\'';
    }
}
