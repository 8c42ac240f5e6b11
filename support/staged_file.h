// A file that replaces an older one only once it is whole: it is written under a temporary name
// beside its target, and then renamed. A device, a pipe or an open descriptor is written directly.
#pragma once

#include "support/diagnostics.h"
#include "support/pool.h"
#include "support/text.h"

#include <stdio.h>

// Zeroed is closed.
typedef struct StagedFile {
    FILE *stream;
    const char *path, *target, *temporary;
    Pool pool;
    // May be set before opening. Told of a temporary name as (NULL, name) before the file is made,
    // and as (name, NULL) once it is gone, so that a signal handler can clean up.
    void (*watch)(const char *gone, const char *coming);
} StagedFile;

// What follows the last slash.
static inline const char *file_name(const char *path) {
    return path + length_through(path, strlen(path), '/');
}

// Refuses a path that is one of `inputs`, which may be NULL.
bool staged_file_open(StagedFile *file, const char *path, const StringList *inputs,
                      Diagnostics *diagnostics);
// If `keep`, and all of them were written whole, puts them in place; otherwise discards them all.
// True if they were kept.
bool staged_files_close(StagedFile *files, uint32_t count, bool keep, Diagnostics *diagnostics);
