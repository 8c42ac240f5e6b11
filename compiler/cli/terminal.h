// Diagnostics, progress and questions on standard error.
#pragma once

#include "support/diagnostics.h"

typedef struct Terminal {
    bool quiet;
    bool interactive, colour;
    bool bar_shown;
    double next_draw; // on the monotonic clock
} Terminal;

// The terminal must outlive the diagnostics.
Diagnostics terminal_start(Terminal *terminal);
// Takes the progress bar away, if there is one.
void terminal_clear(Terminal *terminal);
