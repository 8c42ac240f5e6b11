// The bytes of a gzip file, through zlib.
#pragma once

#include <stdbool.h>
#include <stdio.h>

typedef struct Gzip Gzip;

typedef enum GzipStatus { GZIP_SOUND, GZIP_CUT_SHORT, GZIP_DAMAGED, GZIP_NO_MEMORY } GzipStatus;

// Looks at the next byte, which starts no text, and leaves it to be read.
bool starts_as_gzip(FILE *file);
// NULL when memory ran out.
Gzip *gzip_open(FILE *file);
void gzip_close(Gzip *gzip);
// As fread: it gives fewer bytes only at the end, or with a status that is not GZIP_SOUND.
size_t gzip_read(Gzip *gzip, char *bytes, size_t count, GzipStatus *status);
