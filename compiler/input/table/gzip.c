#include "compiler/input/table/gzip.h"

#include <assert.h>
#include <limits.h>
#include <stdlib.h>
#include <zlib.h>

enum { FIRST_MAGIC_BYTE = 0x1F, WITH_GZIP_HEADER = 16 };

struct Gzip {
    FILE *file;
    z_stream stream;
    bool is_between_members; // a file may be several, one after another
    unsigned char input[64 << 10];
};

bool starts_as_gzip(FILE *file) {
    return ungetc(getc(file), file) == FIRST_MAGIC_BYTE;
}

Gzip *gzip_open(FILE *file) {
    Gzip *gzip = calloc(1, sizeof *gzip);
    if (!gzip || inflateInit2(&gzip->stream, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK) {
        free(gzip);
        return NULL;
    }
    gzip->file = file;
    return gzip;
}

void gzip_close(Gzip *gzip) {
    if (gzip)
        inflateEnd(&gzip->stream);
    free(gzip);
}

size_t gzip_read(Gzip *gzip, char *bytes, size_t count, GzipStatus *status) {
    assert(count <= UINT_MAX);
    z_stream *stream = &gzip->stream;
    stream->next_out = (Bytef *)bytes;
    stream->avail_out = (uInt)count;
    *status = GZIP_SOUND;
    while (stream->avail_out && *status == GZIP_SOUND) {
        if (!stream->avail_in) {
            stream->next_in = gzip->input;
            stream->avail_in = (uInt)fread(gzip->input, 1, sizeof gzip->input, gzip->file);
        }
        if (!stream->avail_in && gzip->is_between_members)
            break;
        const int result = inflate(stream, Z_NO_FLUSH);
        gzip->is_between_members = result == Z_STREAM_END;
        if (result == Z_STREAM_END)
            inflateReset(stream);
        else if (result != Z_OK)
            *status = result == Z_BUF_ERROR   ? GZIP_CUT_SHORT
                      : result == Z_MEM_ERROR ? GZIP_NO_MEMORY
                                              : GZIP_DAMAGED;
    }
    return count - stream->avail_out;
}
