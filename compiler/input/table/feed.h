// An input as a sliding window of UTF-8 text: no byte-order mark, and every line ends in '\n'.
#pragma once

#include "compiler/input/table/gzip.h"
#include "compiler/problem/problem.h"
#include "support/limits.h"
#include "support/text.h"

#include <iconv.h>
#include <stdio.h>

enum { LONGEST_LINE = MAX_ROW_BYTES + 1 }; // with its end

typedef struct Bytes {
    const char *bytes;
    size_t length;
} Bytes;

// A stretch of whole lines.
typedef struct Extent {
    size_t bytes;
    uint32_t lines;
} Extent;

typedef struct Feed {
    const char *path, *encoding;
    Diagnostics *diagnostics;
    FILE *file;   // NULL while suspended
    Gzip *gzip;   // NULL unless the file is compressed
    off_t origin; // where reading began; negative when the input cannot be read again
    size_t size;  // 0 when not known
    iconv_t converter;
    Text undecoded, text;
    size_t start;   // of the window in `text`
    Extent passed;  // all that came before the window
    size_t returns; // carriage returns that ended the last read, held until what follows is known
    bool retain;    // keep what has passed, if rewinding needs it; clear it to stream
    bool borrowed, reopens, converts, begun, ended, line_open;
} Feed;

// A NULL encoding is UTF-8. Call feed_close either way.
bool feed_open(Feed *feed, Input input, const char *encoding, Diagnostics *diagnostics);
void feed_close(Feed *feed);

// Widens the window to at least `wanted` bytes, or to the end of the input. This moves it.
bool feed_fill(Feed *feed, size_t wanted);
// The window's first line, with its end; empty at the end of the input.
bool feed_peek_line(Feed *feed, Bytes *line);
void feed_advance(Feed *feed, Extent extent);
// Until the next rewind: lets go of a file that can be opened again, and of its text.
void feed_suspend(Feed *feed);
// Takes in all the rest of an input that cannot be read again.
bool feed_drain(Feed *feed);
// Goes back to where `passed` was the given extent.
bool feed_rewind(Feed *feed, Extent to);

static inline Bytes feed_window(const Feed *feed) {
    return (Bytes){text_string(&feed->text) + feed->start, feed->text.length - feed->start};
}

// The place of a line, counted from 0 at the start of the window.
static inline Location feed_location(const Feed *feed, uint32_t line) {
    return (Location){.file = feed->path, .line = feed->passed.lines + line + 1};
}

void feed_report_progress(const Feed *feed);
// For a row that runs to the end of the input, or else past MAX_ROW_BYTES.
bool report_endless_row(const Feed *feed, uint32_t line, bool at_end);

static inline Bytes first_bytes(Bytes span, size_t most) {
    return (Bytes){span.bytes, span.length < most ? span.length : most};
}

// The longest start of the span that is whole lines.
Bytes whole_lines(Bytes span);
uint32_t count_lines(Bytes span);
