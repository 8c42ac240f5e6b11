// An input as a sliding window of UTF-8 text: no byte-order mark, and every line ends in '\n'.
#pragma once

#include "compiler/problem.h"
#include "support/text.h"

#include <iconv.h>
#include <stdio.h>

typedef struct Span {
    const char *bytes;
    size_t length;
} Span;

// A stretch of whole lines.
typedef struct Extent {
    size_t bytes;
    uint32_t lines;
} Extent;

typedef struct Source {
    const char *path, *encoding;
    Diagnostics *diagnostics;
    FILE *file;
    off_t origin; // where reading began; negative when the input cannot be read again
    size_t size;  // 0 when not known
    iconv_t converter;
    Text undecoded, text;
    size_t start;  // of the window in `text`
    Extent passed; // all that came before the window
    bool retain;   // keep what has passed, if rewinding needs it; clear it to stream
    bool converts, begun, ended, after_return, line_open;
} Source;

// A NULL encoding is UTF-8. Call source_close either way.
bool source_open(Source *source, Input input, const char *encoding, Diagnostics *diagnostics);
void source_close(Source *source);

// Widens the window to at least `wanted` bytes, or to the end of the input. This moves it.
bool source_fill(Source *source, size_t wanted);
// The window's first line, with its end; empty at the end of the input.
bool source_peek_line(Source *source, Span *line);
void source_advance(Source *source, Extent extent);
// Goes back to where `passed` was the given extent.
bool source_rewind(Source *source, Extent to);

static inline Span source_window(const Source *source) {
    return (Span){text_string(&source->text) + source->start, source->text.length - source->start};
}

// The place of a line, counted from 0 at the start of the window.
static inline Location source_location(const Source *source, uint32_t line) {
    return (Location){.file = source->path, .line = source->passed.lines + line + 1};
}

// For a row that runs to the end of the input, or else past MAX_ROW_BYTES.
bool report_endless_row(const Source *source, uint32_t line, bool at_end);

// The longest start of the span that is whole lines.
Span whole_lines(Span span);
uint32_t count_lines(Span span);
