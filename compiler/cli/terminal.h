// Diagnostics, progress and questions on standard error.
#pragma once

#include "support/diagnostics.h"

#include <pthread.h>
#include <stdio.h>

// A thread of its own draws the line of progress, so that work which cannot tell how far it has
// come, or which waits for another program, has one too.
typedef struct Terminal {
    bool quiet;
    bool interactive, colour;
    bool ticking; // the ticker runs
    pthread_t ticker;
    pthread_cond_t ended;
    pthread_mutex_t lock; // over standard error, and the members below
    bool line_shown;
    const char *activity; // of the whole command; NULL when the ticker is to end
    const char *task;     // a part of it that knows its fraction, or NULL
    double fraction;
    double since; // on the monotonic clock
} Terminal;

// The terminal must outlive the diagnostics.
Diagnostics terminal_start(Terminal *terminal);
// Shows progress once the work has taken two seconds, if someone is watching.
void terminal_start_progress(Terminal *terminal, const char *activity);
// Erases the line for good. Fine if there is none.
void terminal_end_progress(Terminal *terminal);
// Call before writing results, with the diagnostics of terminal_start. It ends the progress if
// they may reach the screen, directly or through a pipe.
void terminal_make_way(const Diagnostics *diagnostics, FILE *results);
