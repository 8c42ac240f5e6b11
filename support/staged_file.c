#include "support/staged_file.h"

#include "support/bits.h"

#include <assert.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

static bool report_unwritable(const char *path, Diagnostics *diagnostics) {
    return report_system_error(diagnostics, (Location){.file = path}, "write it");
}

static bool is_same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static bool is_an_input(const struct stat *output, const StringList *inputs) {
    for (uint32_t i = 0; inputs && i < inputs->count; i++) {
        struct stat input;
        const int failed = strcmp(inputs->items[i], "-") == 0 ? fstat(STDIN_FILENO, &input)
                                                              : stat(inputs->items[i], &input);
        if (!failed && is_same_file(&input, output))
            return true;
    }
    return false;
}

static const char *beside(StagedFile *file, const char *path, const char *name) {
    return pool_format(&file->pool, "%.*s%s", (int)(file_name(path) - path), path, name);
}

// Sets the target to where the path's links end, since replacing that keeps the links. True if they
// end at one that stands for an open descriptor, as /dev/stdout does: that file is not ours.
static bool follow_links(StagedFile *file) {
    struct stat link, descriptors;
    file->target = file->path;
    while (file->target && lstat(file->target, &link) == 0 && S_ISLNK(link.st_mode)) {
        if (stat("/dev/fd", &descriptors) == 0 && link.st_dev == descriptors.st_dev)
            return true;
        char next[PATH_MAX] = "";
        file->target = readlink(file->target, next, sizeof next - 1) < 0
                           ? NULL
                           : beside(file, *next == '/' ? "" : file->target, next);
    }
    return false;
}

// A copy of our own descriptor shares its position with whoever writes there before and after us.
static int open_descriptor(const char *link, const struct stat *existing) {
    const int number = (int)strtol(file_name(link), NULL, 10);
    struct stat ours;
    return fstat(number, &ours) == 0 && is_same_file(&ours, existing)
               ? fcntl(number, F_DUPFD_CLOEXEC, 0)
               : open(link, O_WRONLY | O_APPEND | O_CLOEXEC);
}

// Not mkstemp: its mode ignores the umask, which no thread can read without changing it.
static int open_temporary(StagedFile *file, const struct stat *existing) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const uint64_t unique[] = {(uint64_t)getpid(), (uintptr_t)file, (uint64_t)now.tv_sec,
                               (uint64_t)now.tv_nsec};
    char name[32];
    snprintf(name, sizeof name, ".charade-%016" PRIx64, bits_hash(unique, COUNT_OF(unique)));
    if (!file->target || (existing && access(file->target, W_OK) != 0) ||
        !(file->temporary = beside(file, file->target, name)))
        return -1;
    if (file->watch)
        file->watch(NULL, file->temporary);
    const int descriptor =
        open(file->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, existing ? 0600 : 0666);
    if (descriptor >= 0 && existing)
        fchmod(descriptor, existing->st_mode & 0777);
    return descriptor;
}

// With the number of a standard stream that the host has closed, the file would get its messages.
static FILE *stream_for(int descriptor) {
    if (descriptor < 0)
        return NULL;
    const int moved = fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    close(descriptor);
    FILE *stream = moved < 0 ? NULL : fdopen(moved, "w");
    if (!stream && moved >= 0)
        close(moved);
    return stream;
}

static void release(StagedFile *file) {
    if (file->temporary)
        unlink(file->temporary);
    if (file->temporary && file->watch)
        file->watch(file->temporary, NULL);
    pool_free(&file->pool);
    *file = (StagedFile){0};
}

bool staged_file_open(StagedFile *file, const char *path, const StringList *inputs,
                      Diagnostics *diagnostics) {
    assert(!file->stream && !file->temporary);
    file->path = path;
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (!exists && errno != ENOENT) // such as links that go round in a circle
        return report_unwritable(path, diagnostics);
    if (exists && S_ISREG(existing.st_mode) && is_an_input(&existing, inputs))
        return report_error(diagnostics, (Location){.file = path},
                            "this is an input; choose another name for the output");
    if (follow_links(file) && exists)
        file->stream = stream_for(open_descriptor(file->target, &existing));
    else if (exists && !S_ISREG(existing.st_mode))
        file->stream = stream_for(open(path, O_WRONLY | O_CLOEXEC));
    else
        file->stream = stream_for(open_temporary(file, exists ? &existing : NULL));
    if (file->stream)
        return true;
    report_unwritable(path, diagnostics);
    release(file);
    return false;
}

bool staged_files_close(StagedFile *files, uint32_t count, bool keep, Diagnostics *diagnostics) {
    for (StagedFile *file = files; file < files + count; file++) {
        if (!file->stream)
            continue;
        bool whole = fflush(file->stream) == 0 && !ferror(file->stream);
        whole &= fclose(file->stream) == 0;
        keep = keep && (whole || report_unwritable(file->path, diagnostics));
    }
    for (StagedFile *file = files; file < files + count; file++) {
        if (keep && file->temporary && rename(file->temporary, file->target) != 0)
            keep = report_unwritable(file->path, diagnostics);
        release(file);
    }
    return keep;
}
