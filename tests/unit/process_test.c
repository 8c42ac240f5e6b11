// Child processes: their output, their failures, and that none is waited for past its time-out.
#include "support/process.h"
#include "tests/support/unit.h"

static void assert_run_fails(const char *script, double timeout, const char *message) {
    Text log = {0}, output = {0};
    Diagnostics diagnostics = diagnostics_into(&log);
    const Program program = {(const char *[]){"sh", "-c", script, NULL}, "/", timeout};
    assert_false(process_run(&program, NULL, &output, &diagnostics));
    assert_non_null(strstr(text_string(&log), message));
    text_free(&log);
    text_free(&output);
}

static void a_failed_run_says_why(void **state) {
    (void)state;
    assert_run_fails("pwd; echo oh >&2; exit 3", 60, "'sh' exited with status 3:\n/\noh\n");
    assert_run_fails("kill -9 $$", 60, "'sh' was ended by signal 9");
    assert_run_fails("exec sleep 600", 0.05, "'sh' did not finish within 0.05 s");
}

static void a_dialogue_goes_line_by_line_until_the_program_ends(void **state) {
    (void)state;
    Text log = {0}, reply = {0};
    Diagnostics diagnostics = diagnostics_into(&log);
    const char *const arguments[] = {"sh", "-c", "read a; printf '%s\\r\\nmore\\n' \"$a\"", NULL};
    Process process;
    assert_true(process_start(&process, &(Program){arguments, NULL, 60}, &diagnostics));
    assert_true(process_ask(&process, "$(one)\n", &reply, &diagnostics));
    assert_string_equal(text_string(&reply), "$(one)");
    assert_true(process_ask(&process, NULL, &reply, &diagnostics));
    assert_string_equal(text_string(&reply), "more");
    for (int i = 0; i < 2; i++) // the second writes to a closed socket
        assert_false(process_ask(&process, "again\n", &reply, &diagnostics));
    assert_non_null(strstr(text_string(&log), "'sh' ended without answering"));
    process_stop(&process);
    text_free(&log);
    text_free(&reply);
}

static void a_command_line_is_split_but_never_run(void **state) {
    (void)state;
    Pool pool = {0};
    StringList words = {0};
    Diagnostics diagnostics = {0};
    assert_true(process_split("cc 'two words' -O1", &pool, &words, &diagnostics));
    assert_int_equal(words.count, 3);
    assert_string_equal(words.items[1], "two words");
    assert_false(process_split("cc $(echo x)", &pool, &words, &diagnostics));
    assert_false(process_split("cc | cat", &pool, &words, &diagnostics));
    assert_false(process_split(" ", &pool, &words, &diagnostics));
    pool_free(&pool);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_run_says_why),
        cmocka_unit_test(a_dialogue_goes_line_by_line_until_the_program_ends),
        cmocka_unit_test(a_command_line_is_split_but_never_run)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
