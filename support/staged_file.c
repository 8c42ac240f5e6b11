#include "support/staged_file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

static bool report_unwritable(const char *path, Diagnostics *diagnostics) {
    return report_system_error(diagnostics, (Location){.file = path}, "write it");
}

static bool is_an_input(const struct stat *output, const StringList *inputs) {
    for (uint32_t i = 0; inputs && i < inputs->count; i++) {
        struct stat input;
        const int failed = strcmp(inputs->items[i], "-") == 0 ? fstat(STDIN_FILENO, &input)
                                                              : stat(inputs->items[i], &input);
        if (!failed && input.st_dev == output->st_dev && input.st_ino == output->st_ino)
            return true;
    }
    return false;
}

// Not mkstemp: its mode ignores the umask, which no thread can read without changing it.
static void open_temporary(StagedFile *file, const struct stat *existing) {
    // Replacing what a link points to keeps the link.
    file->target = existing ? realpath(file->path, NULL) : strdup(file->path);
    uint64_t tag;
    if (!file->target || (existing && access(file->target, W_OK) != 0) ||
        getentropy(&tag, sizeof tag) != 0)
        return;
    const char *slash = strrchr(file->target, '/');
    char *name;
    if (asprintf(&name, "%.*s.charade-%016" PRIx64, slash ? (int)(slash - file->target) + 1 : 0,
                 file->target, tag) < 0)
        return;
    file->temporary = name;
    if (file->watch)
        file->watch(NULL, name);
    const int descriptor =
        open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, existing ? 0600 : 0666);
    if (descriptor < 0)
        return;
    if (existing)
        fchmod(descriptor, existing->st_mode & 0777);
    file->stream = fdopen(descriptor, "w");
    if (!file->stream)
        close(descriptor);
}

static void release(StagedFile *file) {
    if (file->temporary)
        unlink(file->temporary);
    if (file->temporary && file->watch)
        file->watch(file->temporary, NULL);
    free(file->temporary);
    free(file->target);
    *file = (StagedFile){0};
}

bool staged_file_open(StagedFile *file, const char *path, const StringList *inputs,
                      Diagnostics *diagnostics) {
    file->path = path;
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode))
        file->stream = fopen(path, "we");
    else if (exists && is_an_input(&existing, inputs))
        return report_error(diagnostics, (Location){.file = path},
                            "this is an input; choose another name for the output");
    else
        open_temporary(file, exists ? &existing : NULL);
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
