// Library code neither prints nor exits. A function that can fail returns false, and has then sent
// the cause here. Call these from one thread at a time.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Parts that are zero or NULL are left out of the message. Lines and columns count from 1.
typedef struct Location {
    const char *file;
    const char *line_text; // the source line, up to a line end or NUL, to show over a caret
    uint32_t line;
    uint32_t column, length; // in bytes when there is a line_text
} Location;

#define NOWHERE ((Location){0})

typedef enum Severity {
    SEVERITY_SUMMARY, // what was done, for the person watching
    SEVERITY_WARNING,
    SEVERITY_ERROR,
} Severity;

typedef struct Diagnostics {
    void (*on_message)(void *context, Severity severity, Location where, const char *message);
    void (*on_progress)(void *context, const char *task, double fraction);
    // Puts a question to the person watching; false when no answer came.
    bool (*on_question)(void *context, const char *question, bool *yes);
    void *context;       // any callback may be NULL
    struct Watch *watch; // for long loops to poll, or NULL; see watch.h
    uint32_t error_count;
    bool out_of_memory;
} Diagnostics;

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

void report(Diagnostics *diagnostics, Severity severity, Location where, const char *format, ...)
    PRINTF_LIKE(4);
void report_progress(Diagnostics *diagnostics, const char *task, double fraction);

#define report_summary(diagnostics, ...) report(diagnostics, SEVERITY_SUMMARY, NOWHERE, __VA_ARGS__)
#define report_warning(diagnostics, ...) report(diagnostics, SEVERITY_WARNING, __VA_ARGS__)

// The two below are false, for `return report_error(diagnostics, where, "...")`.
#define report_error(diagnostics, ...) (report(diagnostics, SEVERITY_ERROR, __VA_ARGS__), failure())

static inline bool failure(void) {
    return false;
}

static inline bool report_out_of_memory(Diagnostics *diagnostics) {
    if (!diagnostics->out_of_memory)
        report(diagnostics, SEVERITY_ERROR, NOWHERE, "out of memory");
    diagnostics->out_of_memory = true;
    return false;
}

// Reports `errno` as "cannot ACTION: cause", or as running out of memory.
void report_errno(Diagnostics *diagnostics, Location where, const char *action);
#define report_system_error(...) (report_errno(__VA_ARGS__), failure())

// The start of a text, short enough for a message: printf("%s", excerpt(text).text).
typedef struct Excerpt {
    char text[64];
} Excerpt;

Excerpt excerpt(const char *text);

// The ending of a counted noun: "%u rule%s".
static inline const char *plural(uint64_t count) {
    return count == 1 ? "" : "s";
}
