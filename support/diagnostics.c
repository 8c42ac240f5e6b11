#include "support/diagnostics.h"

#include "support/limits.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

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
    if ((size_t)length >= sizeof message) {
        size_t end = sizeof message - sizeof "...";
        while (end && (message[end] & 0xC0) == 0x80)
            end--;
        memcpy(message + end, "...", sizeof "...");
    }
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
