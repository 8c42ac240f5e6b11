// A file is written under a temporary name beside its target, and renamed when it is whole.
#include "compiler/cli/output.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// The program's only mutable global: a signal handler has no other way to find these files.
static char *_Atomic unfinished[4];

static void remove_unfinished(int signal_number) {
    for (size_t i = 0; i < COUNT_OF(unfinished); i++)
        if (unfinished[i])
            unlink(unfinished[i]);
    raise(signal_number);
}

static void replace_unfinished(const char *old, char *new) {
    for (size_t i = 0; i < COUNT_OF(unfinished); i++)
        if (unfinished[i] == old) {
            unfinished[i] = new;
            return;
        }
}

static sigset_t interruptions(void) {
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, SIGINT);
    sigaddset(&set, SIGTERM);
    sigaddset(&set, SIGHUP);
    return set;
}

static void clean_up_on_signals(void) {
    const sigset_t set = interruptions();
    const struct sigaction action = {.sa_handler = remove_unfinished,
                                     .sa_flags = (int)SA_RESETHAND};
    struct sigaction previous;
    for (int number = SIGHUP; number <= SIGTERM; number++)
        if (sigismember(&set, number) && sigaction(number, NULL, &previous) == 0 &&
            previous.sa_handler == SIG_DFL)
            sigaction(number, &action, NULL);
}

static bool report_unwritable(const char *path, Diagnostics *diagnostics) {
    if (!path)
        return report_error(diagnostics, NOWHERE, "cannot write the output: %s", strerror(errno));
    return report_error(diagnostics, (Location){.file = path}, "cannot write it: %s",
                        strerror(errno));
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

static mode_t new_file_mode(void) {
    const mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

static bool open_temporary(Output *output, const struct stat *existing) {
    // Replacing what a link points to keeps the link.
    output->target = existing ? realpath(output->path, NULL) : strdup(output->path);
    if (!output->target || (existing && access(output->target, W_OK) != 0))
        return false;
    const char *slash = strrchr(output->target, '/');
    char *name;
    if (asprintf(&name, "%.*s.charade-XXXXXX", slash ? (int)(slash - output->target) + 1 : 0,
                 output->target) < 0)
        return false;
    clean_up_on_signals();
    replace_unfinished(NULL, name);
    output->temporary = name;
    const int file = mkstemp(name);
    if (file < 0)
        return false;
    fchmod(file, existing ? existing->st_mode & 0777 : new_file_mode());
    output->stream = fdopen(file, "w");
    if (!output->stream)
        close(file);
    return output->stream;
}

static void release(Output *output) {
    if (output->temporary) {
        unlink(output->temporary);
        replace_unfinished(output->temporary, NULL);
    }
    free(output->temporary);
    free(output->target);
    *output = (Output){0};
}

bool output_open(Output *output, const char *path, const StringList *inputs,
                 Diagnostics *diagnostics) {
    if (!path || strcmp(path, "-") == 0) {
        *output = (Output){.stream = stdout};
        return true;
    }
    *output = (Output){.path = path};
    struct stat existing;
    const bool exists = stat(path, &existing) == 0;
    if (exists && !S_ISREG(existing.st_mode)) {
        output->stream = fopen(path, "w"); // a device or a pipe cannot be replaced
    } else if (exists && is_an_input(&existing, inputs)) {
        return report_error(diagnostics, (Location){.file = path},
                            "this is an input; choose another name for the output");
    } else {
        open_temporary(output, exists ? &existing : NULL);
    }
    if (output->stream)
        return true;
    report_unwritable(path, diagnostics);
    release(output);
    return false;
}

bool outputs_close(Output *outputs, uint32_t count, bool keep, Diagnostics *diagnostics) {
    for (Output *output = outputs; output < outputs + count; output++) {
        if (!output->stream)
            continue;
        bool whole = fflush(output->stream) == 0 && !ferror(output->stream);
        whole &= output->stream == stdout || fclose(output->stream) == 0;
        keep = keep && (whole || report_unwritable(output->path, diagnostics));
    }
    // An interruption must not part a C file from its header.
    const sigset_t held = interruptions();
    sigset_t before;
    pthread_sigmask(SIG_BLOCK, &held, &before);
    for (Output *output = outputs; output < outputs + count; output++) {
        if (keep && output->temporary && rename(output->temporary, output->target) != 0)
            keep = report_unwritable(output->path, diagnostics);
        release(output);
    }
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return keep;
}
