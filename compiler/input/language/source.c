#include "compiler/input/language/source.h"

#include "support/limits.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

static bool require_within_limit(const char *path, size_t length, Diagnostics *diagnostics) {
    return length <= MAX_SOURCE_BYTES ||
           report_error(diagnostics, (Location){.file = path},
                        "the file is too large: the limit is %d MB; put examples in a table",
                        MAX_SOURCE_BYTES >> 20);
}

static const char *read_stream(FILE *stream, const char *path, Pool *pool, size_t *length,
                               Diagnostics *diagnostics) {
    enum { STEP = 16 << 10 };
    struct stat status;
    const size_t expected = fstat(fileno(stream), &status) == 0 ? (size_t)status.st_size : 0;
    LIST(char) bytes = {0};
    for (size_t wanted = expected;; wanted = bytes.count) {
        if (!require_within_limit(path, wanted, diagnostics))
            return NULL;
        if (!LIST_RESERVE(pool, &bytes, wanted + STEP) || !bytes.items) {
            report_out_of_memory(diagnostics);
            return NULL;
        }
        if (feof(stream))
            break;
        bytes.count +=
            (uint32_t)fread(bytes.items + bytes.count, 1, bytes.capacity - bytes.count, stream);
        if (ferror(stream)) {
            report_errno(diagnostics, (Location){.file = path}, "read it");
            return NULL;
        }
    }
    bytes.items[bytes.count] = '\0';
    *length = bytes.count;
    return bytes.items;
}

const char *source_read(Input input, Pool *pool, size_t *length, Diagnostics *diagnostics) {
    if (input.bytes) {
        if (!require_within_limit(input.path, input.length, diagnostics))
            return NULL;
        const char *copy = pool_string(pool, input.bytes, input.length);
        if (!copy)
            report_out_of_memory(diagnostics);
        *length = input.length;
        return copy;
    }
    FILE *borrowed = input.copy ? input.copy : strcmp(input.path, "-") == 0 ? stdin : NULL;
    if (input.copy)
        rewind(input.copy);
    FILE *stream = borrowed ? borrowed : fopen(input.path, "rbe");
    if (!stream) {
        report_errno(diagnostics, (Location){.file = input.path}, "open it");
        return NULL;
    }
    const char *bytes = read_stream(stream, input.path, pool, length, diagnostics);
    if (!borrowed)
        fclose(stream);
    return bytes;
}

bool source_as_text(const char *path, const char **bytes, size_t *length,
                    Diagnostics *diagnostics) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    if (strncmp(*bytes, byte_order_mark, strlen(byte_order_mark)) == 0) {
        *bytes += strlen(byte_order_mark);
        *length -= strlen(byte_order_mark);
    }
    const utf8proc_uint8_t *at = (const utf8proc_uint8_t *)*bytes, *const end = at + *length;
    for (Location where = {.file = path, .line = 1, .column = 1}; at < end; where.column++) {
        utf8proc_int32_t character = *at;
        const utf8proc_ssize_t size = *at < 0x80 ? 1 : utf8proc_iterate(at, end - at, &character);
        if (size < 0 || character == 0)
            return report_error(diagnostics, where,
                                "this is not UTF-8 text (byte 0x%02X); save the file as UTF-8",
                                *at);
        at += size;
        if (character == '\n' || (character == '\r' && *at != '\n')) {
            where.line++;
            where.column = 0;
        }
    }
    return true;
}

const char *path_beside(Pool *pool, const char *neighbour, const char *name) {
    const char *slash = name[0] == '/' ? NULL : strrchr(neighbour, '/');
    // A file called "-" must not be taken for standard input.
    if (!slash)
        return pool_format(pool, "%s%s", strcmp(name, "-") == 0 ? "./" : "", name);
    return pool_format(pool, "%.*s/%s", (int)(slash - neighbour), neighbour, name);
}

bool require_readable(const char *path, Location where, Diagnostics *diagnostics) {
    return access(path, R_OK) == 0 ||
           report_error(diagnostics, where, "cannot open '%s': %s", path, strerror(errno));
}
