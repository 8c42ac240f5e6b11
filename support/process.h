// Other programs, started without a shell and never waited for beyond a time-out.
// Each function that fails has reported why, naming the program.
#pragma once

#include "support/pool.h"
#include "support/text.h"

#include <signal.h>
#include <sys/types.h>

typedef struct Program {
    const char *const *arguments; // ends in NULL; the first is looked up on PATH
    const char *folder;           // where it runs; NULL for the current one
    double timeout;               // in seconds: for the whole of a run, or for each reply
} Program;

// Runs a program on the file `input` (NULL: nothing) and appends its standard output and error to
// `output`. Fails unless it exits with 0, quoting the start of that output.
bool process_run(const Program *program, const char *input, Text *output, Diagnostics *diagnostics);

// Holds back the signals that end a program (HUP, INT and TERM), so that the caller can clean up.
// While one is waiting, a run fails at once. Pass the result to process_release_signals.
sigset_t process_hold_signals(void);
void process_release_signals(const sigset_t *held);

// A running program that is spoken to line by line. Its standard error is ours.
typedef struct Process {
    Program program;
    pid_t id; // 0 when none is running
    int channel;
    Text unread;
} Process;

// Call process_stop either way.
bool process_start(Process *process, const Program *program, Diagnostics *diagnostics);
// Sends `question` as it is, so end it with a newline, and reads one line into `reply`, without
// its line end. A NULL question only reads, and a NULL reply only sends.
bool process_ask(Process *process, const char *question, Text *reply, Diagnostics *diagnostics);
// Ends its input, gives it a moment to leave, and then kills it. Fine on a zeroed Process.
void process_stop(Process *process);

// Splits a command line into words as a shell would, with quotes and variables but no command
// substitution. Appends the words to `words`, whose storage is the pool's.
bool process_split(const char *line, Pool *pool, StringList *words, Diagnostics *diagnostics);
