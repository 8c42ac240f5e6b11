#include "support/diagnostics.h"

#include "support/limits.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Ends UTF-8 text that fills its buffer, between two characters.
static void end_with_dots(char *text, size_t size) {
    size_t end = size - sizeof "...";
    while (end && (text[end] & 0xC0) == 0x80)
        end--;
    memcpy(text + end, "...", sizeof "...");
}

Excerpt excerpt(const char *text) {
    Excerpt start = {0};
    const size_t length = strnlen(text, sizeof start.text);
    memcpy(start.text, text, length);
    if (length == sizeof start.text)
        end_with_dots(start.text, length);
    return start;
}

void report(Diagnostics *diagnostics, Severity severity, Location where, const char *format, ...) {
    if (severity == SEVERITY_ERROR && ++diagnostics->error_count > MAX_ERRORS_SHOWN) {
        if (diagnostics->error_count == MAX_ERRORS_SHOWN + 1 && diagnostics->on_message)
            diagnostics->on_message(diagnostics->context, severity, NOWHERE,
                                    "too many errors; the rest are not shown");
        return;
    }
    if (!diagnostics->on_message)
        return;
    // No allocation here: "out of memory" comes this way too.
    char message[4096];
    va_list arguments;
    va_start(arguments, format);
    const int length = vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if ((size_t)length >= sizeof message)
        end_with_dots(message, sizeof message);
    diagnostics->on_message(diagnostics->context, severity, where, message);
}

void report_errno(Diagnostics *diagnostics, Location where, const char *action) {
    if (errno == ENOMEM)
        report_out_of_memory(diagnostics);
    else
        report(diagnostics, SEVERITY_ERROR, where, "cannot %s: %s", action, strerror(errno));
}

void report_progress(Diagnostics *diagnostics, const char *task, double fraction) {
    if (diagnostics->on_progress)
        diagnostics->on_progress(diagnostics->context, task, fraction);
}
