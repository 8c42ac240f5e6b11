#include "tests/support/unit.h"
#include "compiler/input/load.h"

static void log_message(void *log, Severity severity, Location where, const char *message) {
    if (severity != SEVERITY_SUMMARY)
        text_format(log, "%u:%u: %s\n", where.line, where.column, message);
}

Diagnostics diagnostics_into(Text *log) {
    return (Diagnostics){.on_message = log_message, .context = log};
}

void load_source(Problem *problem, const char *source) {
    Text log = {0};
    Diagnostics diagnostics = diagnostics_into(&log);
    *problem = (Problem){.options = options_default()};
    if (!problem_load(problem,
                      (Input){.path = "test.charade", .bytes = source, .length = strlen(source)},
                      INPUT_CHARADE, &diagnostics))
        fail_msg("%s\n%s", text_string(&log), source);
    text_free(&log);
}
