#include "compiler/input/table/feed.h"

#include "support/matcher.h"
#include "support/watch.h"

#include <assert.h>
#include <errno.h>
#include <sys/stat.h>

enum {
    LEAST_READ = 16 << 10,
    MOST_UTF8_PER_BYTE = 4,
    SNIFFED_BYTES = 1024, // where a NUL means that the input is not text
};

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

Bytes whole_lines(Bytes span) {
    return (Bytes){span.bytes, length_through(span.bytes, span.length, '\n')};
}

uint32_t count_lines(Bytes span) {
    enum { BLOCK = 192 }; // its count fits in a byte, so the compiler can add up whole vectors
    uint32_t count = 0;
    size_t at = 0;
    for (; at + BLOCK <= span.length; at += BLOCK) {
        uint8_t in_block = 0;
        for (size_t i = 0; i < BLOCK; i++)
            in_block = (uint8_t)(in_block + (span.bytes[at + i] == '\n'));
        count += in_block;
    }
    for (; at < span.length; at++)
        count += span.bytes[at] == '\n';
    return count;
}

static bool report_unreadable(const Feed *feed) {
    return report_system_error(feed->diagnostics, (Location){.file = feed->path}, "read it");
}

bool report_endless_row(const Feed *feed, uint32_t line, bool at_end) {
    const Location where = feed_location(feed, line);
    if (at_end)
        return report_error(feed->diagnostics, where, "a quote in this row is never closed");
    return report_error(feed->diagnostics, where,
                        "a row may have at most %d bytes; is a quote left open?", MAX_ROW_BYTES);
}

static bool open_converter(Feed *feed) {
    feed->converter = iconv_open("UTF-8", feed->encoding);
    feed->converts = (intptr_t)feed->converter != -1;
    return feed->converts ||
           report_error(feed->diagnostics, NOWHERE,
                        "unknown encoding '%s'; `iconv --list` shows the known ones",
                        feed->encoding);
}

static bool look_for_gzip(Feed *feed) {
    gzip_close(feed->gzip);
    feed->gzip = NULL;
    if (!starts_as_gzip(feed->file))
        return true;
    feed->gzip = gzip_open(feed->file);
    feed->size = 0;
    return feed->gzip || report_out_of_memory(feed->diagnostics);
}

bool feed_open(Feed *feed, Input input, const char *encoding, Diagnostics *diagnostics) {
    const bool is_standard = !input.bytes && strcmp(input.path, "-") == 0;
    *feed = (Feed){
        .path = input.path, .encoding = encoding, .diagnostics = diagnostics, .retain = true};
    if (input.copy)
        rewind(input.copy);
    feed->borrowed = input.copy || is_standard;
    // fmemopen takes no const, but in this mode it only reads.
    feed->file = input.copy    ? input.copy
                 : input.bytes ? fmemopen((void *)input.bytes, input.length, "r")
                 : is_standard ? stdin
                               : fopen(input.path, "re");
    if (!feed->file)
        return report_unreadable(feed);
    struct stat status;
    if (input.bytes)
        feed->size = input.length;
    else if (fstat(fileno(feed->file), &status) == 0 && S_ISREG(status.st_mode))
        feed->size = (size_t)status.st_size;
    feed->origin = feed->size ? ftello(feed->file) : -1;
    feed->reopens = feed->size && !feed->borrowed && !input.bytes;
    return look_for_gzip(feed) && (!encoding || open_converter(feed));
}

void feed_close(Feed *feed) {
    if (feed->size)
        report_progress(feed->diagnostics, "reading", 1);
    gzip_close(feed->gzip);
    if (feed->file && !feed->borrowed)
        fclose(feed->file);
    if (feed->converts)
        iconv_close(feed->converter);
    text_free(&feed->undecoded);
    text_free(&feed->text);
}

static bool read_bytes(Feed *feed, Text *into, size_t count) {
    if (!text_reserve(into, count))
        return report_out_of_memory(feed->diagnostics);
    char *end = into->bytes + into->length;
    GzipStatus status = GZIP_SOUND;
    const size_t length =
        feed->gzip ? gzip_read(feed->gzip, end, count, &status) : fread(end, 1, count, feed->file);
    into->length += length;
    feed->ended = length < count;
    if (ferror(feed->file))
        return report_unreadable(feed);
    if (status == GZIP_NO_MEMORY)
        return report_out_of_memory(feed->diagnostics);
    return status == GZIP_SOUND ||
           report_error(feed->diagnostics, (Location){.file = feed->path}, "this gzip file is %s",
                        status == GZIP_CUT_SHORT ? "cut short" : "damaged");
}

// Sets `valid` to false at bytes that the encoding does not have, and keeps the text before them.
static bool read_converted(Feed *feed, size_t count, bool *valid) {
    Text *raw = &feed->undecoded, *text = &feed->text;
    if (!read_bytes(feed, raw, count))
        return false;
    size_t room = (raw->length + 1) * MOST_UTF8_PER_BYTE;
    if (!text_reserve(text, room))
        return report_out_of_memory(feed->diagnostics);
    char *in = raw->bytes, *out = text->bytes + text->length;
    if (iconv(feed->converter, &in, &raw->length, &out, &room) == (size_t)-1)
        *valid = errno != EILSEQ && !feed->ended;
    else if (feed->ended)
        iconv(feed->converter, NULL, NULL, &out, &room);
    text->length = (size_t)(out - text->bytes);
    memmove(raw->bytes, in, raw->length);
    return true;
}

// Turns "\r", "\r\n" and "\r\r\n" into "\n" in the text from `from` on. Windows makes the last out
// of the second in a file that is written as text, and it must not pass for an empty row.
static void unify_line_ends(Feed *feed, size_t from) {
    char *out = feed->text.bytes + from;
    const char *in = out, *end = feed->text.bytes + feed->text.length;
    for (feed->returns = 0; !feed->ended && feed->returns < 2 && end > in && end[-1] == '\r'; end--)
        feed->returns++;
    while (in < end) {
        const char *found = memchr(in, '\r', (size_t)(end - in));
        const size_t length = (size_t)((found ? found : end) - in);
        if (out != in)
            memmove(out, in, length);
        out += length;
        if (!found)
            break;
        in = found + 1;
        const char *next = in + (in < end && *in == '\r');
        if (next == end || *next != '\n')
            *out++ = '\n';
    }
    feed->text.length = (size_t)(out - feed->text.bytes);
}

// What to say of a file that is known by its first bytes to be no text; else NULL.
static const char *foreign_format(Bytes start) {
    static const char *const formats[][2] = {
        {"PK\x03\x04",
         "an Excel or OpenDocument workbook, or a zip archive; save the sheet as CSV, "
         "or unzip the table"},
        {"\xD0\xCF\x11\xE0", "an Excel workbook; save the sheet as CSV"},
        {"PAR1\x15", "a Parquet file; convert it to CSV, as pandas' read_parquet and to_csv do"},
        {"ARROW1", "an Arrow or Feather file; convert it to CSV"},
        {"SQLite format 3", "an SQLite database; export a table with 'sqlite3 -csv -header'"},
        {"BZh91AY", "a bzip2 file; decompress it, or compress it with gzip"},
        {"\xFD\x37zXZ", "an xz file; decompress it, or compress it with gzip"},
        {"\x28\xB5\x2F\xFD", "a Zstandard file; decompress it, or compress it with gzip"},
    };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        const size_t length = strlen(formats[i][0]);
        if (start.length >= length && memcmp(start.bytes, formats[i][0], length) == 0)
            return formats[i][1];
    }
    return NULL;
}

static bool check_beginning(Feed *feed) {
    feed->begun = true;
    Text *text = &feed->text;
    const size_t mark = sizeof BYTE_ORDER_MARK - 1;
    if (text->length >= mark && memcmp(text->bytes, BYTE_ORDER_MARK, mark) == 0) {
        text->length -= mark;
        memmove(text->bytes, text->bytes + mark, text->length);
    }
    const size_t sniffed = text->length < SNIFFED_BYTES ? text->length : SNIFFED_BYTES;
    if (sniffed >= 2 &&
        (!memcmp(text->bytes, "\xFF\xFE", 2) || !memcmp(text->bytes, "\xFE\xFF", 2)))
        return report_error(feed->diagnostics, feed_location(feed, 0),
                            "this is not UTF-8: it starts as UTF-16 does; give --encoding UTF-16");
    const char *nul = memchr(text->bytes, '\0', sniffed);
    const char *format = foreign_format((Bytes){text->bytes, sniffed});
    if (format && (nul || !is_plain_text(text->bytes, sniffed)))
        return report_error(feed->diagnostics, feed_location(feed, 0), "this is %s", format);
    if (!nul)
        return true;
    const uint32_t line = count_lines((Bytes){text->bytes, (size_t)(nul - text->bytes)});
    return report_error(feed->diagnostics, feed_location(feed, line),
                        "this is a binary file (it has a NUL byte); save it as CSV text, or give "
                        "its --encoding");
}

static bool read_more(Feed *feed, size_t count) {
    Text *text = &feed->text;
    const size_t from = text->length;
    text_add_bytes(text, "\r\r", feed->returns);
    bool valid = true;
    if (feed->converts ? !read_converted(feed, count, &valid) : !read_bytes(feed, text, count))
        return false;
    unify_line_ends(feed, from);
    if (!valid)
        return report_error(feed->diagnostics, feed_location(feed, count_lines(feed_window(feed))),
                            "this is not %s text; give the right --encoding", feed->encoding);
    if (!feed->begun && !check_beginning(feed))
        return false;
    if (text->length > from)
        feed->line_open = text->bytes[text->length - 1] != '\n';
    if (feed->ended && feed->line_open)
        text_add(text, "\n");
    return !text->failed || report_out_of_memory(feed->diagnostics);
}

static bool keeps_everything(const Feed *feed) {
    return feed->retain && feed->origin < 0;
}

bool feed_fill(Feed *feed, size_t wanted) {
    while (!feed->ended && feed_window(feed).length < wanted) {
        const Bytes window = feed_window(feed);
        if (feed->start && !keeps_everything(feed)) {
            memmove(feed->text.bytes, window.bytes, window.length);
            feed->text.length = window.length;
            feed->start = 0;
        }
        const size_t lacking = wanted - window.length;
        if (!read_more(feed, lacking > LEAST_READ ? lacking : LEAST_READ))
            return false;
    }
    return true;
}

bool feed_peek_line(Feed *feed, Bytes *line) {
    for (;;) {
        *line = first_bytes(feed_window(feed), LONGEST_LINE);
        const char *end = memchr(line->bytes, '\n', line->length);
        if (!end && line->length == LONGEST_LINE)
            return report_endless_row(feed, 0, false);
        if (end || feed->ended) {
            line->length = end ? (size_t)(end - line->bytes) + 1 : 0;
            return true;
        }
        if (!feed_fill(feed, 2 * line->length + 1))
            return false;
    }
}

void feed_advance(Feed *feed, Extent extent) {
    assert(extent.bytes <= feed_window(feed).length);
    feed->start += extent.bytes;
    feed->passed.bytes += extent.bytes;
    feed->passed.lines += extent.lines;
}

void feed_suspend(Feed *feed) {
    if (!feed->reopens || !feed->file)
        return;
    gzip_close(feed->gzip);
    fclose(feed->file);
    feed->gzip = NULL;
    feed->file = NULL;
    text_free(&feed->undecoded);
    text_free(&feed->text);
}

bool feed_drain(Feed *feed) {
    while (keeps_everything(feed) && !feed->ended) {
        if (watch_says_stop(feed->diagnostics->watch))
            return report_out_of_memory(feed->diagnostics);
        if (!read_more(feed, LEAST_READ))
            return false;
    }
    return true;
}

bool feed_rewind(Feed *feed, Extent to) {
    if (feed->file && feed->passed.bytes == to.bytes)
        return true;
    if (!keeps_everything(feed)) {
        if (!feed->file)
            feed->file = fopen(feed->path, "re");
        if (!feed->file || fseeko(feed->file, feed->origin, SEEK_SET) != 0)
            return report_unreadable(feed);
        if (!look_for_gzip(feed))
            return false;
        text_clear(&feed->text);
        text_clear(&feed->undecoded);
        feed->begun = feed->ended = feed->line_open = false;
        feed->returns = 0;
        // Resetting a converter does not make it look for a byte-order mark again.
        if (feed->converts && (iconv_close(feed->converter) != 0 || !open_converter(feed)))
            return false;
    }
    feed->start = 0;
    feed->passed = (Extent){0};
    if (!feed_fill(feed, to.bytes))
        return false;
    if (feed_window(feed).length < to.bytes)
        return report_error(feed->diagnostics, feed_location(feed, 0),
                            "the file changed while it was being read");
    feed_advance(feed, to);
    return true;
}

void feed_report_progress(const Feed *feed) {
    if (feed->size && feed->file)
        report_progress(feed->diagnostics, "reading",
                        fmin((double)feed->passed.bytes / (double)feed->size, 1));
}
