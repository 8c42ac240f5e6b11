#include "compiler/cli/terminal.h"

#include "grammar/message.h"
#include "runtime/flag.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// Quick work shows no bar at all.
static const double SECONDS_BEFORE_BAR = 0.5, SECONDS_BETWEEN_DRAWS = 0.1;

void terminal_clear(Terminal *terminal) {
    if (terminal->bar_shown)
        fputs("\r\033[K", stderr);
    terminal->bar_shown = false;
}

static void show_message(void *context, Severity severity, Location where, const char *message) {
    Terminal *terminal = context;
    if (terminal->quiet && severity == SEVERITY_SUMMARY)
        return;
    terminal_clear(terminal);
    Text text = {0};
    message_render(&text, severity, where, message, terminal->colour);
    if (text.failed)
        fputs("error: out of memory\n", stderr);
    else
        fputs(text_string(&text), stderr);
    text_free(&text);
}

static void show_progress(void *context, const char *task, double fraction) {
    static const char full[] = "==============================";
    Terminal *terminal = context;
    if (fraction >= 1)
        terminal_clear(terminal);
    if (terminal->quiet || !terminal->interactive || fraction >= 1 ||
        omp_get_wtime() < terminal->next_draw)
        return;
    const int width = (int)sizeof full - 1;
    fraction = fmax(0, fraction);
    fprintf(stderr, "\r\033[K%s [%-*.*s] %2d%%", task, width, (int)(fraction * width), full,
            (int)(fraction * 100));
    terminal->bar_shown = true;
    terminal->next_draw = omp_get_wtime() + SECONDS_BETWEEN_DRAWS;
}

// Asks until the reply is a yes or a no, or the input ends.
static bool ask(void *context, const char *question, bool *yes) {
    terminal_clear(context);
    char *reply = NULL;
    size_t room = 0;
    uint32_t truth = NO_INDEX;
    while (truth == NO_INDEX) {
        fprintf(stderr, "%s [y/n] ", question);
        const bool ended = getline(&reply, &room, stdin) < 0;
        if (ended || !isatty(STDIN_FILENO))
            fputc('\n', stderr);
        if (ended)
            break;
        truth = flag_reply_truth(reply);
    }
    free(reply);
    *yes = truth == VALUE_TRUE;
    return truth != NO_INDEX;
}

Diagnostics terminal_start(Terminal *terminal) {
    const char *no_colour = getenv("NO_COLOR"), *kind = getenv("TERM");
    const bool interactive = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    *terminal = (Terminal){.interactive = interactive,
                           .colour = interactive && !(no_colour && *no_colour),
                           .next_draw = omp_get_wtime() + SECONDS_BEFORE_BAR};
    return (Diagnostics){.on_message = show_message,
                         .on_progress = show_progress,
                         .on_question = ask,
                         .context = terminal};
}
