// Strings are plain ASCII, whatever the compiler's source encoding; comments keep their UTF-8.
#include "backends/c/syntax.h"

#include <string.h>

enum { FULL_LINE = 76 };

void c_add_string(Text *out, const char *string) {
    text_add(out, "\"");
    for (const char *at = string; *at; at++) {
        const unsigned char byte = (unsigned char)*at;
        const bool in_trigraph = byte == '?' && at > string && at[-1] == '?';
        if (byte == '"' || byte == '\\' || in_trigraph)
            text_add(out, "\\");
        if (byte < ' ' || byte > '~')
            text_format(out, "\\%03o", byte);
        else
            text_add_bytes(out, at, 1);
    }
    text_add(out, "\"");
}

// These reorder the text on screen, so that a comment could pass for code; compilers warn of them.
static bool is_direction_control(const unsigned char *at) {
    return at[0] == 0xE2 && ((at[1] == 0x80 && at[2] >= 0xAA && at[2] <= 0xAE) ||
                             (at[1] == 0x81 && at[2] >= 0xA6 && at[2] <= 0xA9));
}

void c_add_comment(Text *out, const char *indent, const char *lines) {
    while (*lines) {
        text_add(out, indent);
        const bool is_blank = *lines == '\n';
        text_add(out, is_blank ? "//" : "// ");
        while (*lines && *lines != '\n') {
            const bool dropped = is_direction_control((const unsigned char *)lines);
            const size_t length = dropped ? 3 : 1 + strcspn(lines + 1, "\n\xE2");
            text_add_bytes(out, dropped ? "?" : lines, dropped ? 1 : length);
            lines += length;
        }
        // A last backslash, or the trigraph for one, would swallow the next line.
        const bool continues =
            !is_blank && out->length && strchr("\\/", out->bytes[out->length - 1]);
        text_add(out, continues ? ".\n" : "\n");
        lines += *lines == '\n';
    }
}

void c_next_item(Text *out) {
    const size_t column = out->length - length_through(text_string(out), out->length, '\n');
    text_add(out, !column ? "    " : column > FULL_LINE ? "\n    " : " ");
}

void c_add_string_item(Text *out, const char *string) {
    c_next_item(out);
    c_add_string(out, string);
    text_add(out, ",");
}

void c_add_count_item(Text *out, uint64_t count) {
    c_next_item(out);
    text_add_count(out, count);
    text_add(out, ",");
}

const char *c_unsigned_type(uint64_t largest) {
    return largest <= UINT8_MAX    ? "uint8_t"
           : largest <= UINT16_MAX ? "uint16_t"
           : largest <= UINT32_MAX ? "uint32_t"
                                   : "uint64_t";
}
