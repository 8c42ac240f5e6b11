// Sessions: options by name, and the way from diagnostics to the host.
#include "compiler/library/library.h"

#include "grammar/message.h"
#include "support/spelling.h"

#include <stdlib.h>

const char *charade_version(void) {
    return CHARADE_VERSION;
}

charade_session *charade_session_new(void) {
    charade_session *session = calloc(1, sizeof *session);
    if (!session)
        return NULL;
    session->options = options_default();
    session->plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (session->plain)
        return session;
    free(session);
    return NULL;
}

void charade_session_free(charade_session *session) {
    if (!session)
        return;
    freelocale(session->plain);
    text_free(&session->errors);
    text_free(&session->premise);
    text_free(&session->conclusion);
    pool_free(&session->pool);
    free(session);
}

void charade_set_callbacks(charade_session *session, charade_callbacks callbacks) {
    session->callbacks = callbacks;
}

void charade_set_stop(charade_session *session, bool (*should_stop)(void *context), void *context) {
    session->should_stop = should_stop;
    session->stop_context = context;
}

const char *charade_error(const charade_session *session) {
    return session->errors.failed ? "error: out of memory\n" : text_string(&session->errors);
}

// The host's callbacks run in its own locale.
static void pass_message(void *context, Severity severity, Location where, const char *message) {
    charade_session *session = context;
    if (severity == SEVERITY_ERROR)
        message_render(&session->errors, severity, where, message, false);
    if (severity == SEVERITY_ERROR || !session->callbacks.message)
        return;
    Text text = {0};
    message_render(&text, severity, where, message, false);
    uselocale(session->host);
    session->callbacks.message(session->callbacks.context, severity == SEVERITY_WARNING,
                               text.failed ? "a message was lost: out of memory\n"
                                           : text_string(&text));
    uselocale(session->plain);
    text_free(&text);
}

static void pass_progress(void *context, const char *task, double fraction) {
    const charade_session *session = context;
    uselocale(session->host);
    session->callbacks.progress(session->callbacks.context, task, fraction);
    uselocale(session->plain);
}

static bool pass_question(void *context, const char *question, bool *yes) {
    const charade_session *session = context;
    uselocale(session->host);
    const bool answered = session->callbacks.question(session->callbacks.context, question, yes);
    uselocale(session->plain);
    return answered;
}

static bool pass_poll(void *context) {
    const charade_session *session = context;
    const locale_t own = uselocale(session->host);
    const bool stop = session->should_stop(session->stop_context);
    uselocale(own);
    return stop;
}

Diagnostics *session_enter(charade_session *session) {
    session->watch = (Watch){pass_poll, session, pthread_self(), false};
    session->host = uselocale(session->plain);
    text_free(&session->errors);
    session->diagnostics =
        (Diagnostics){.on_message = pass_message,
                      .on_progress = session->callbacks.progress ? pass_progress : NULL,
                      .on_question = session->callbacks.question ? pass_question : NULL,
                      .context = session,
                      .watch = session->should_stop ? &session->watch : NULL};
    return &session->diagnostics;
}

charade_status session_leave(charade_session *session, bool ok, charade_status failure) {
    uselocale(session->host);
    if (ok)
        return CHARADE_OK;
    if (session->watch.stopped) {
        text_add(text_clear(&session->errors), "error: stopped\n");
        return CHARADE_STOPPED;
    }
    return session->diagnostics.out_of_memory ? CHARADE_NO_MEMORY : failure;
}

// Those of `learn`, `run` and `eval`, less what only the program's input and output need.
static bool is_offered(const OptionSpec *spec) {
    static const char *const withheld[] = {"output", "explain", "quiet", "help", "test", "json"};
    for (size_t i = 0; i < COUNT_OF(withheld); i++)
        if (strcmp(spec->name, withheld[i]) == 0)
            return false;
    return spec->scope & (FOR_LEARN | FOR_RUN | FOR_EVAL);
}

bool charade_option_at(uint32_t index, charade_option *option) {
    for (uint32_t i = 0; option_at(i); i++) {
        const OptionSpec *spec = option_at(i);
        if (is_offered(spec) && !index--) {
            *option = (charade_option){spec->name,
                                       spec->argument,
                                       spec->help,
                                       spec->scope & FOR_LEARN,
                                       spec->scope & FOR_RUN,
                                       spec->scope & FOR_COMPILE,
                                       spec->scope & FOR_CHECK,
                                       spec->scope & FOR_EVAL};
            return true;
        }
    }
    return false;
}

static bool set_option(charade_session *session, const char *name, const char *value,
                       Diagnostics *diagnostics) {
    const OptionSpec *spec = option_named(name);
    if (!spec || !is_offered(spec)) {
        Speller speller = {.typed = name};
        for (uint32_t i = 0; option_at(i); i++)
            if (is_offered(option_at(i)))
                speller_offer(&speller, option_at(i)->name);
        return report_error(diagnostics, NOWHERE, "there is no option '%s'%s", name,
                            speller_hint(&speller));
    }
    const bool is_kept = value && (spec->type == OPTION_TEXT || spec->type == OPTION_LIST);
    const char *kept = is_kept ? pool_string(&session->pool, value, strlen(value)) : value;
    if (value && !kept)
        return report_out_of_memory(diagnostics);
    return option_set(&session->options, spec, kept, NOWHERE, diagnostics);
}

charade_status charade_set_option(charade_session *session, const char *name, const char *value) {
    Diagnostics *diagnostics = session_enter(session);
    return session_leave(session, set_option(session, name, value, diagnostics), CHARADE_BAD_CALL);
}
