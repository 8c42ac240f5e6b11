#include "compiler/cli/terminal.h"

#include "grammar/message.h"
#include "runtime/flag.h"

#include <math.h>
#include <omp.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

enum { SECONDS_BEFORE_PROGRESS = 2, NANOSECONDS = 1000000000, DRAWS_PER_SECOND = 5 };

static void erase_line(Terminal *terminal) {
    if (terminal->line_shown)
        fputs("\r\033[K", stderr);
    terminal->line_shown = false;
}

// A job in the background would write over the shell's prompt.
static bool in_background(void) {
    const pid_t foreground = tcgetpgrp(STDERR_FILENO);
    return foreground > 0 && foreground != getpgrp();
}

static void draw_line(Terminal *terminal) {
    static const char bar[] = "====================";
    const int width = (int)sizeof bar - 1, seconds = (int)(omp_get_wtime() - terminal->since);
    if (seconds < SECONDS_BEFORE_PROGRESS || in_background())
        return;
    if (terminal->task)
        fprintf(stderr, "\r\033[K%s, %d s: %s [%-*.*s] %2d%%", terminal->activity, seconds,
                terminal->task, width, (int)(terminal->fraction * width), bar,
                (int)(terminal->fraction * 100));
    else
        fprintf(stderr, "\r\033[K%s, %d s", terminal->activity, seconds);
    terminal->line_shown = true;
}

static void *tick(void *context) {
    Terminal *terminal = context;
    pthread_mutex_lock(&terminal->lock);
    while (terminal->activity) {
        draw_line(terminal);
        struct timespec next;
        clock_gettime(CLOCK_REALTIME, &next);
        next.tv_nsec += NANOSECONDS / DRAWS_PER_SECOND;
        next.tv_sec += next.tv_nsec / NANOSECONDS;
        next.tv_nsec %= NANOSECONDS;
        pthread_cond_timedwait(&terminal->ended, &terminal->lock, &next);
    }
    erase_line(terminal);
    pthread_mutex_unlock(&terminal->lock);
    return NULL;
}

void terminal_start_progress(Terminal *terminal, const char *activity) {
    if (terminal->quiet || !terminal->interactive)
        return;
    terminal->activity = activity;
    terminal->since = omp_get_wtime();
    // The ticker must not take a signal that the work holds back while it cleans up.
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    terminal->ticking = pthread_create(&terminal->ticker, NULL, tick, terminal) == 0;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

void terminal_end_progress(Terminal *terminal) {
    if (!terminal->ticking)
        return;
    pthread_mutex_lock(&terminal->lock);
    terminal->activity = NULL;
    pthread_cond_signal(&terminal->ended);
    pthread_mutex_unlock(&terminal->lock);
    pthread_join(terminal->ticker, NULL);
    terminal->ticking = false;
}

void terminal_make_way(const Diagnostics *diagnostics, FILE *results) {
    Terminal *terminal = diagnostics->context;
    struct stat status;
    if (terminal->ticking && fstat(fileno(results), &status) == 0 &&
        (S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) || isatty(fileno(results))))
        terminal_end_progress(terminal);
}

static void show_message(void *context, Severity severity, Location where, const char *message) {
    Terminal *terminal = context;
    if (terminal->quiet && severity == SEVERITY_SUMMARY)
        return;
    Text text = {0};
    message_render(&text, severity, where, message, terminal->colour);
    pthread_mutex_lock(&terminal->lock);
    erase_line(terminal);
    fputs(text.failed ? "error: out of memory\n" : text_string(&text), stderr);
    pthread_mutex_unlock(&terminal->lock);
    text_free(&text);
}

static void note_progress(void *context, const char *task, double fraction) {
    Terminal *terminal = context;
    pthread_mutex_lock(&terminal->lock);
    terminal->task = fraction < 1 ? task : NULL;
    terminal->fraction = fmax(0, fraction);
    pthread_mutex_unlock(&terminal->lock);
}

// Asks until the reply is a yes or a no, or the input ends.
static bool ask(void *context, const char *question, bool *yes) {
    Terminal *terminal = context;
    pthread_mutex_lock(&terminal->lock);
    erase_line(terminal);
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
    terminal->since = omp_get_wtime();
    pthread_mutex_unlock(&terminal->lock);
    free(reply);
    *yes = truth == VALUE_TRUE;
    return truth != NO_INDEX;
}

Diagnostics terminal_start(Terminal *terminal) {
    const char *no_colour = getenv("NO_COLOR"), *kind = getenv("TERM");
    const bool interactive = isatty(STDERR_FILENO) && !(kind && strcmp(kind, "dumb") == 0);
    *terminal = (Terminal){.interactive = interactive,
                           .colour = interactive && !(no_colour && *no_colour),
                           .ended = PTHREAD_COND_INITIALIZER,
                           .lock = PTHREAD_MUTEX_INITIALIZER};
    return (Diagnostics){.on_message = show_message,
                         .on_progress = note_progress,
                         .on_question = ask,
                         .context = terminal};
}
