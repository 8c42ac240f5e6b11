// A host that uses libxml2 itself keeps its error handlers, and they hear nothing of Charade's
// work.
#include "tests/support/unit.h"

#include <charade.h>
#include <libxml/parser.h>
#include <stdlib.h>

static void count_message(void *count, const char *format, ...) {
    (void)format;
    ++*(int *)count;
}

static void count_error(void *count, xmlErrorPtr error) {
    (void)error;
    ++*(int *)count;
}

static void the_host_keeps_its_handlers(void **state) {
    (void)state;
    // libxml2 reports a failed conversion to the thread's handlers, not to the parser's.
    static const char broken[] = "<?xml version='1.0' encoding='EUC-JP'?><RuleML>\xFF\xFF</RuleML>";
    static const char rules[] = "attribute a: boolean\nrule always a\n";
    int messages = 0, errors = 0;
    xmlSetGenericErrorFunc(&messages, count_message);
    xmlSetStructuredErrorFunc(&errors, (xmlStructuredErrorFunc)count_error);
    charade_session *session = charade_session_new();
    charade_model *model;
    char *text;
    assert_int_not_equal(charade_load(session, "in.ruleml", broken, sizeof broken - 1, &model),
                         CHARADE_OK);
    assert_non_null(strstr(charade_error(session), "malformed XML"));
    assert_int_equal(charade_load(session, "rules", rules, sizeof rules - 1, &model), CHARADE_OK);
    assert_int_equal(charade_emit(session, model, "ruleml", &text, NULL), CHARADE_OK);
    assert_int_equal(messages + errors, 0);

    assert_null(xmlReadMemory(broken, sizeof broken - 1, NULL, NULL, 0));
    assert_int_not_equal(errors, 0);
    xmlGenericError(xmlGenericErrorContext, "the host's own");
    assert_int_not_equal(messages, 0);
    free(text);
    charade_model_free(model);
    charade_session_free(session);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_host_keeps_its_handlers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
