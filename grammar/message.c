#include "grammar/message.h"

// How much of a long line is shown on each side of the caret, in bytes.
enum { CONTEXT_BYTES = 100 };

static bool starts_character(char byte) {
    return (byte & 0xC0) != 0x80;
}

static uint32_t count_characters(const char *from, const char *end) {
    uint32_t count = 0;
    for (; from < end; from++)
        count += starts_character(*from);
    return count;
}

static void add_printable(Text *text, const char *from, const char *end) {
    for (; from < end; from++) {
        const bool control = ((unsigned char)*from < ' ' && *from != '\n') || *from == 0x7F;
        text_add_bytes(text, !control ? from : *from == '\t' ? " " : "?", 1);
    }
}

static void add_excerpt(Text *text, Location where, const char *on, const char *off) {
    const char *const line_end = where.line_text + strcspn(where.line_text, "\r\n");
    const char *caret = where.line_text + where.column - 1;
    caret = caret < line_end ? caret : line_end;
    const char *from =
        caret - where.line_text > CONTEXT_BYTES ? caret - CONTEXT_BYTES / 2 : where.line_text;
    const char *end = line_end - caret > CONTEXT_BYTES ? caret + CONTEXT_BYTES : line_end;
    while (from < caret && !starts_character(*from))
        from++;
    while (end > caret && !starts_character(*end))
        end--;
    const char *const skipped = from > where.line_text ? "..." : "";
    text_format(text, "%5u | %s", where.line, skipped);
    add_printable(text, from, end);
    text_format(text, "%s\n      | %*s%s^", end < line_end ? "..." : "",
                (int)(strlen(skipped) + count_characters(from, caret)), "", on);
    const char *const marked_end = where.length < end - caret ? caret + where.length : end;
    for (uint32_t i = count_characters(caret, marked_end); i > 1; i--)
        text_add(text, "~");
    text_format(text, "%s\n", off);
}

void message_render(Text *text, Severity severity, Location where, const char *message,
                    bool colour) {
    const bool has_excerpt = where.line_text && where.column;
    const char *const on = !colour ? "" : severity == SEVERITY_ERROR ? "\033[1;31m" : "\033[1;33m";
    const char *const off = colour ? "\033[0m" : "";
    if (where.file && *where.file) {
        add_printable(text, where.file, where.file + strlen(where.file));
        if (where.line)
            text_format(text, ":%u", where.line);
        if (where.line && where.column)
            text_format(
                text, ":%u",
                has_excerpt
                    ? count_characters(where.line_text, where.line_text + where.column - 1) + 1
                    : where.column);
        text_add(text, ": ");
    }
    if (severity != SEVERITY_SUMMARY)
        text_format(text, "%s%s:%s ", on, severity == SEVERITY_ERROR ? "error" : "warning", off);
    add_printable(text, message, message + strlen(message));
    text_add(text, "\n");
    if (has_excerpt)
        add_excerpt(text, where, on, off);
}
