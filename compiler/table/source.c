#include "compiler/table/source.h"

#include "support/limits.h"

#include <errno.h>
#include <sys/stat.h>

enum {
    LEAST_READ = 16 << 10,
    MOST_UTF8_PER_BYTE = 4,
    SNIFFED_BYTES = 1024, // where a NUL means that the input is not text
};

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

Span whole_lines(Span span) {
    const char *last = memrchr(span.bytes, '\n', span.length);
    return (Span){span.bytes, last ? (size_t)(last - span.bytes) + 1 : 0};
}

uint32_t count_lines(Span span) {
    uint32_t count = 0;
    for (size_t i = 0; i < span.length; i++)
        count += span.bytes[i] == '\n';
    return count;
}

static bool report_unreadable(const Source *source) {
    if (errno == ENOMEM)
        return report_out_of_memory(source->diagnostics);
    return report_error(source->diagnostics, (Location){.file = source->path}, "cannot read: %s",
                        strerror(errno));
}

bool report_endless_row(const Source *source, uint32_t line, bool at_end) {
    const Location where = source_location(source, line);
    if (at_end)
        return report_error(source->diagnostics, where, "a quote in this row is never closed");
    return report_error(source->diagnostics, where,
                        "a row may have at most %d bytes; is a quote left open?", MAX_ROW_BYTES);
}

static bool open_converter(Source *source) {
    source->converter = iconv_open("UTF-8", source->encoding);
    source->converts = (intptr_t)source->converter != -1;
    return source->converts ||
           report_error(source->diagnostics, NOWHERE,
                        "unknown encoding '%s'; `iconv --list` shows the known ones",
                        source->encoding);
}

bool source_open(Source *source, Input input, const char *encoding, Diagnostics *diagnostics) {
    const bool is_standard = !input.bytes && strcmp(input.path, "-") == 0;
    *source = (Source){
        .path = input.path, .encoding = encoding, .diagnostics = diagnostics, .retain = true};
    source->file = input.bytes   ? fmemopen((void *)input.bytes, input.length, "r")
                   : is_standard ? stdin
                                 : fopen(input.path, "re");
    if (!source->file)
        return report_unreadable(source);
    struct stat status;
    if (input.bytes)
        source->size = input.length;
    else if (fstat(fileno(source->file), &status) == 0 && S_ISREG(status.st_mode))
        source->size = (size_t)status.st_size;
    source->origin = source->size ? ftello(source->file) : -1;
    return !encoding || open_converter(source);
}

void source_close(Source *source) {
    if (source->file && source->file != stdin)
        fclose(source->file);
    if (source->converts)
        iconv_close(source->converter);
    text_free(&source->undecoded);
    text_free(&source->text);
}

static bool read_bytes(Source *source, Text *into, size_t count) {
    if (!text_reserve(into, count))
        return report_out_of_memory(source->diagnostics);
    const size_t length = fread(into->bytes + into->length, 1, count, source->file);
    into->length += length;
    source->ended = length < count;
    return !ferror(source->file) || report_unreadable(source);
}

// Sets `valid` to false at bytes that the encoding does not have, and keeps the text before them.
static bool read_converted(Source *source, size_t count, bool *valid) {
    Text *raw = &source->undecoded, *text = &source->text;
    if (!read_bytes(source, raw, count))
        return false;
    size_t room = (raw->length + 1) * MOST_UTF8_PER_BYTE;
    if (!text_reserve(text, room))
        return report_out_of_memory(source->diagnostics);
    char *in = raw->bytes, *out = text->bytes + text->length;
    if (iconv(source->converter, &in, &raw->length, &out, &room) == (size_t)-1)
        *valid = errno != EILSEQ && !source->ended;
    else if (source->ended)
        iconv(source->converter, NULL, NULL, &out, &room);
    text->length = (size_t)(out - text->bytes);
    memmove(raw->bytes, in, raw->length);
    return true;
}

// Turns "\r\n" and "\r" into "\n" in the text from `from` on.
static void unify_line_ends(Source *source, size_t from) {
    char *out = source->text.bytes + from;
    const char *in = out, *end = source->text.bytes + source->text.length;
    while (in < end) {
        in += source->after_return && *in == '\n';
        const char *found = memchr(in, '\r', (size_t)(end - in));
        const size_t length = (size_t)((found ? found : end) - in);
        if (out != in)
            memmove(out, in, length);
        out += length;
        in += length;
        source->after_return = found;
        if (found) {
            *out++ = '\n';
            in++;
        }
    }
    source->text.length = (size_t)(out - source->text.bytes);
}

static bool check_beginning(Source *source) {
    source->begun = true;
    Text *text = &source->text;
    const size_t mark = sizeof BYTE_ORDER_MARK - 1;
    if (text->length >= mark && memcmp(text->bytes, BYTE_ORDER_MARK, mark) == 0) {
        text->length -= mark;
        memmove(text->bytes, text->bytes + mark, text->length);
    }
    const size_t sniffed = text->length < SNIFFED_BYTES ? text->length : SNIFFED_BYTES;
    if (sniffed >= 2 &&
        (!memcmp(text->bytes, "\xFF\xFE", 2) || !memcmp(text->bytes, "\xFE\xFF", 2)))
        return report_error(source->diagnostics, source_location(source, 0),
                            "this is not UTF-8: it starts as UTF-16 does; give --encoding UTF-16");
    const char *nul = memchr(text->bytes, '\0', sniffed);
    if (!nul)
        return true;
    const uint32_t line = count_lines((Span){text->bytes, (size_t)(nul - text->bytes)});
    return report_error(source->diagnostics, source_location(source, line),
                        "this is a binary file (it has a NUL byte); save it as CSV text, or give "
                        "its --encoding");
}

static bool read_more(Source *source, size_t count) {
    Text *text = &source->text;
    const size_t from = text->length;
    bool valid = true;
    if (source->converts ? !read_converted(source, count, &valid)
                         : !read_bytes(source, text, count))
        return false;
    unify_line_ends(source, from);
    if (!valid)
        return report_error(source->diagnostics,
                            source_location(source, count_lines(source_window(source))),
                            "this is not %s text; give the right --encoding", source->encoding);
    if (!source->begun && !check_beginning(source))
        return false;
    if (text->length > from)
        source->line_open = text->bytes[text->length - 1] != '\n';
    if (source->ended && source->line_open)
        text_add(text, "\n");
    return !text->failed || report_out_of_memory(source->diagnostics);
}

static bool keeps_everything(const Source *source) {
    return source->retain && source->origin < 0;
}

bool source_fill(Source *source, size_t wanted) {
    while (!source->ended && source_window(source).length < wanted) {
        const Span window = source_window(source);
        if (source->start && !keeps_everything(source)) {
            memmove(source->text.bytes, window.bytes, window.length);
            source->text.length = window.length;
            source->start = 0;
        }
        const size_t lacking = wanted - window.length;
        if (!read_more(source, lacking > LEAST_READ ? lacking : LEAST_READ))
            return false;
    }
    return true;
}

bool source_peek_line(Source *source, Span *line) {
    for (;;) {
        *line = source_window(source);
        const char *end = memchr(line->bytes, '\n', line->length);
        if (end || source->ended) {
            line->length = end ? (size_t)(end - line->bytes) + 1 : 0;
            return true;
        }
        if (line->length >= MAX_ROW_BYTES)
            return report_endless_row(source, 0, false);
        if (!source_fill(source, 2 * line->length + 1))
            return false;
    }
}

void source_advance(Source *source, Extent extent) {
    source->start += extent.bytes;
    source->passed.bytes += extent.bytes;
    source->passed.lines += extent.lines;
}

bool source_rewind(Source *source, Extent to) {
    if (!keeps_everything(source)) {
        if (fseeko(source->file, source->origin, SEEK_SET) != 0)
            return report_unreadable(source);
        text_clear(&source->text);
        text_clear(&source->undecoded);
        source->begun = source->ended = source->after_return = source->line_open = false;
        // Resetting a converter does not make it look for a byte-order mark again.
        if (source->converts && (iconv_close(source->converter) != 0 || !open_converter(source)))
            return false;
    }
    source->start = 0;
    source->passed = (Extent){0};
    if (!source_fill(source, to.bytes))
        return false;
    if (source_window(source).length < to.bytes)
        return report_error(source->diagnostics, source_location(source, 0),
                            "the file changed while it was being read");
    source_advance(source, to);
    return true;
}
