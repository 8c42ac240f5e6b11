// What the program adds to staged files: standard output, and cleaning up when it is interrupted.
#include "compiler/cli/output.h"

#include <assert.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// The program's only mutable global: a signal handler has no other way to learn of these.
static struct {
    const char *_Atomic unfinished[4];
    _Atomic bool renaming; // an interruption must not part a C file from its header,
    _Atomic int held;      // ... so its signal waits here
    bool watched;
} outputs_state;

static void remove_unfinished(void) {
    for (size_t i = 0; i < COUNT_OF(outputs_state.unfinished); i++) {
        const char *name = outputs_state.unfinished[i];
        if (name)
            unlink(name);
    }
}

// Any thread may take the signal, so blocking it in this one would not do.
static void interrupt(int number) {
    outputs_state.held = number;
    if (outputs_state.renaming)
        return;
    remove_unfinished();
    signal(number, SIG_DFL);
    raise(number);
}

static void clean_up_however_it_ends(void) {
    static const int numbers[] = {SIGHUP, SIGINT, SIGPIPE, SIGTERM};
    const struct sigaction action = {.sa_handler = interrupt, .sa_flags = SA_RESTART};
    struct sigaction previous;
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        if (sigaction(numbers[i], NULL, &previous) == 0 && previous.sa_handler == SIG_DFL)
            sigaction(numbers[i], &action, NULL);
    // OpenMP's runtime exits when it cannot get memory or a thread.
    atexit(remove_unfinished);
}

static void watch(const char *gone, const char *coming) {
    if (!outputs_state.watched)
        clean_up_however_it_ends();
    outputs_state.watched = true;
    size_t place = 0;
    while (outputs_state.unfinished[place] != gone) {
        place++;
        assert(place < COUNT_OF(outputs_state.unfinished));
    }
    outputs_state.unfinished[place] = coming;
}

bool output_open(Output *output, const char *path, const StringList *inputs,
                 Diagnostics *diagnostics) {
    *output = (Output){.watch = watch};
    if (path && strcmp(path, "-") != 0)
        return staged_file_open(output, path, inputs, diagnostics);
    output->stream = stdout;
    return true;
}

bool outputs_close(Output *outputs, uint32_t count, bool keep, Diagnostics *diagnostics) {
    bool staged = false;
    for (Output *output = outputs; output < outputs + count; output++) {
        staged |= output->temporary != NULL;
        if (output->stream != stdout)
            continue;
        if ((fflush(stdout) != 0 || ferror(stdout)) && keep)
            keep = report_system_error(diagnostics, NOWHERE, "write the output");
        output->stream = NULL;
    }
    outputs_state.renaming = staged;
    keep = staged_files_close(outputs, count, keep, diagnostics);
    outputs_state.renaming = false;
    if (outputs_state.held)
        interrupt(outputs_state.held);
    return keep;
}
