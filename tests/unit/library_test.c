// The library, through include/charade.h alone.
#include "tests/support/unit.h"

#include <charade.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static const char WEATHER[] =
    "sky,wind,play\n"
    "sun,1,go\nsun,2,go\nsun,3,go\nsun,20,stay\nsun,30,stay\nsun,40,stay\n"
    "rain,1,stay\nrain,2,stay\nrain,3,stay\nrain,30,stay\n?,2,stay\nsun,?,go\n";

static const char RULES[] = "attribute hot: boolean\nattribute load: number\n"
                            "attribute fan: off | on\nattribute speed: number\ngoal fan\n"
                            "rule r1: if hot then fan = on and speed = 1.5\n"
                            "rule r2: if load < 0 then fan = off\n"
                            "rule r3: if load > 5 then fan = on certainty 0.6\n";
enum { HOT, LOAD, FAN, SPEED, WIDTH };

static int open_session(void **state) {
    *state = charade_session_new();
    return !*state;
}

static int close_session(void **state) {
    charade_session_free(*state);
    return 0;
}

static charade_model *load_rules(charade_session *session) {
    charade_model *model;
    assert_int_equal(charade_load(session, "rules", RULES, strlen(RULES), &model), CHARADE_OK);
    return model;
}

static void a_derived_attribute_is_computed_whatever_the_case_says(void **state) {
    static const char rules[] = "attribute a: number\nattribute half = a / 2\n"
                                "attribute big: boolean\nrule if half > 3 then big\n";
    charade_model *model;
    assert_int_equal(charade_load(*state, "rules", rules, strlen(rules), &model), CHARADE_OK);
    charade_case *item = charade_case_new(*state, model);
    assert_int_equal(charade_set_number(item, 0, 7), CHARADE_OK);
    assert_int_equal(charade_set_number(item, 1, 0), CHARADE_OK);
    assert_true(charade_run(item));
    assert_true(charade_answer_for(item, 1).number == 3.5);
    assert_string_equal(charade_explain(item), "half = 3.5 from a / 2; big by r1 (half > 3)");
    charade_case_free(item);
    charade_model_free(model);
}

// Frees the model.
static char *text_of(charade_session *session, charade_model *model) {
    char *text;
    size_t length;
    assert_int_equal(charade_emit(session, model, "charade", &text, &length), CHARADE_OK);
    assert_int_equal(length, strlen(text));
    charade_model_free(model);
    return text;
}

static void arrays_give_the_rules_of_the_same_table(void **state) {
    const char *const sky[] = {"sun",  "sun",  "sun",  "sun",  "sun", "sun",
                               "rain", "rain", "rain", "rain", NULL,  "sun"};
    const double wind[] = {1, 2, 3, 20, 30, 40, 1, 2, 3, 30, 2, NAN};
    const char *const play[] = {"go",   "go",   "go",   "stay", "stay", "stay",
                                "stay", "stay", "stay", "stay", "stay", "go"};
    const double counter[] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}; // which changes nothing
    const charade_column columns[] = {
        {"n", counter, NULL}, {"sky", NULL, sky}, {"wind", wind, NULL}, {"play", NULL, play}};
    const char *const runs[][2] = {{"approximate", "play"}, {"exact", "play"}, {"kcnf", "play=go"}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        assert_int_equal(charade_set_option(*state, "method", runs[i][0]), CHARADE_OK);
        assert_int_equal(charade_set_option(*state, "goal", runs[i][1]), CHARADE_OK);
        charade_model *from_text, *from_arrays;
        assert_int_equal(charade_learn(*state, "w.csv", WEATHER, strlen(WEATHER), &from_text),
                         CHARADE_OK);
        assert_int_equal(
            charade_learn_columns(*state, columns, COUNT_OF(columns), COUNT_OF(wind), &from_arrays),
            CHARADE_OK);
        assert_true(charade_rule_count(from_text) > 1);
        char *expected = text_of(*state, from_text), *text = text_of(*state, from_arrays);
        assert_string_equal(text, expected);
        free(expected);
        free(text);
    }
}

static const double WINDS[] = {1, 2, 3, 20, 30, 40, 1, 2, 3, 30, 2, NAN};
static const int32_t SKIES[] = {1, 1, 1, 1, 1, 1, 0, 0, 0, 0, -1, 1};
static const int32_t PLAYS[] = {0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1, 0};
static const charade_series SERIES[] = {
    {"sky", NULL, SKIES, (const char *const[]){"rain", " sun", "unused"}, .label_count = 3},
    {"wind", .numbers = WINDS},
    {"play", NULL, PLAYS, (const char *const[]){"go", "stay"}, 2, .is_nominal = true}};
static const charade_frame FRAME = {SERIES, COUNT_OF(SERIES), COUNT_OF(WINDS)};

static void a_frame_is_read_as_the_same_table(void **state) {
    charade_model *from_text, *model;
    assert_int_equal(charade_set_option(*state, "goal", "play"), CHARADE_OK);
    assert_int_equal(charade_learn(*state, "w.csv", WEATHER, strlen(WEATHER), &from_text),
                     CHARADE_OK);
    assert_int_equal(charade_learn_frame(*state, &FRAME, NULL, NULL, 0, &model), CHARADE_OK);

    double answers[COUNT_OF(WINDS)], shares[COUNT_OF(WINDS)][2];
    char *explanations, *json;
    const charade_result result = {charade_output(model, 0), answers, NULL, *shares};
    const charade_results results = {&result, 1, NULL, &explanations};
    assert_int_equal(charade_run_frame(*state, model, &FRAME, &results), CHARADE_OK);
    charade_case *item = charade_case_new(*state, model);
    const char *line = explanations;
    for (size_t row = 0; row < FRAME.row_count; row++, line = strchr(line, '\n') + 1) {
        charade_set_number(item, 0, SKIES[row] < 0 ? NAN : (double)SKIES[row]);
        charade_set_number(item, 1, WINDS[row]);
        charade_run(item);
        assert_int_equal(answers[row], charade_answer_for(item, 2).value);
        assert_true(shares[row][1] == charade_probability(item, 2, 1));
        assert_memory_equal(line, charade_explain(item), strcspn(line, "\n"));
    }
    charade_case_free(item);
    free(explanations);

    bool passed;
    assert_int_equal(charade_check(*state, model, &FRAME, &passed, &json), CHARADE_OK);
    assert_true(passed && strstr(json, "\"findings\""));
    free(json);
    char *expected = text_of(*state, from_text), *text = text_of(*state, model);
    assert_string_equal(text, expected);
    free(expected);
    free(text);

    const charade_series wrong = {"sky", NULL, SKIES, SERIES->labels, .label_count = 1};
    assert_int_equal(
        charade_learn_frame(*state, &(charade_frame){&wrong, 1, 2}, NULL, NULL, 0, &model),
        CHARADE_FAILED);
    assert_string_equal(charade_error(*state), "frame:1:1: error: the code 1 has no label\n");
}

static void an_ordered_column_declares_its_labels(void **state) {
    const char *labels[] = {"rain", " sun", "NA", "sun", "", "heat"};
    const charade_series columns[] = {{"sky", NULL, SKIES, labels, 6, .is_ordered = true},
                                      SERIES[2]};
    const charade_frame frame = {columns, COUNT_OF(columns), FRAME.row_count};
    charade_model *model;
    assert_int_equal(charade_learn_frame(*state, &frame, NULL, NULL, 0, &model), CHARADE_OK);
    char *text = text_of(*state, model);
    assert_non_null(strstr(text, "attribute sky: rain < sun < heat\n"));
    free(text);
    labels[5] = "\xff";
    assert_int_equal(charade_learn_frame(*state, &frame, NULL, NULL, 0, &model), CHARADE_FAILED);
}

static void any_other_value_stays_apart_from_the_first(void **state) {
    static const char rules[] = "attribute town: Ayr | Ely | any other\nattribute far: no | yes\n"
                                "goal far\nrule if town in {Ayr, Ely} then far = no\n";
    static const char table[] = "town,far\nAyr,no\nRye,no\n";
    charade_model *model;
    charade_figures figures;
    assert_int_equal(charade_load(*state, "rules", rules, strlen(rules), &model), CHARADE_OK);
    assert_int_equal(charade_evaluate(*state, model, "t", table, strlen(table), &figures, NULL),
                     CHARADE_OK);
    assert_true(figures.accuracy == 0.5);
    charade_model_free(model);
}

static bool count_down(void *polls) {
    return --*(int *)polls < 0;
}

static void work_stops_at_each_poll(void **state) {
    static const char *const runs[][3] = {{"approximate", "play", "false"},
                                          {"list", "play", "false"},
                                          {"exact", "play", "false"},
                                          {"exact", "play", "true"},
                                          {"kcnf", "play=go", "false"}};
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        charade_set_option(*state, "method", runs[i][0]);
        charade_set_option(*state, "goal", runs[i][1]);
        charade_set_option(*state, "consistent", runs[i][2]);
        charade_model *model = NULL;
        for (int allowed = 0; !model; allowed++) {
            int left = allowed;
            charade_set_stop(*state, count_down, &left);
            const charade_status status =
                charade_learn_frame(*state, &FRAME, NULL, NULL, 0, &model);
            assert_int_equal(status, left < 0 ? CHARADE_STOPPED : CHARADE_OK);
            assert_true(left >= -1 && (left < 0) == !model);
        }
        char *json = NULL;
        for (int allowed = 0; !json; allowed++) {
            int left = allowed;
            charade_set_stop(*state, count_down, &left);
            const charade_status status = charade_check(*state, model, &FRAME, &(bool){0}, &json);
            assert_int_equal(status, left < 0 ? CHARADE_STOPPED : CHARADE_OK);
        }
        free(json);
        charade_model_free(model);
    }
}

// The goal is found wrong only once all rows are read.
static void a_long_frame_stops_while_it_is_read(void **state) {
    enum { ROWS = 200000 };
    static double numbers[ROWS] = {2};
    const charade_frame frame = {&(charade_series){.name = "x", .numbers = numbers}, 1, ROWS};
    charade_model *model;
    charade_set_option(*state, "goal", "absent");
    charade_set_option(*state, "threads", "1");
    assert_int_equal(charade_learn_frame(*state, &frame, NULL, NULL, 0, &model), CHARADE_FAILED);
    charade_set_stop(*state, count_down, &(int){5});
    assert_int_equal(charade_learn_frame(*state, &frame, NULL, NULL, 0, &model), CHARADE_STOPPED);
}

static void a_model_is_scored_with_its_weights(void **state) {
    static const char rules[] = "attribute x: p | q\nattribute y: a | b\ngoal y\ncalibrated y\n"
                                "option weight n\nrule if x = p then y = a certainty 0.75\n"
                                "rule if x = q then y = b certainty 0.75\n";
    static const char table[] = "x,y,n\np,a,6\np,b,2\nq,b,2\n";
    charade_model *model;
    charade_figures figures;
    char *json;
    assert_int_equal(charade_load(*state, "rules", rules, strlen(rules), &model), CHARADE_OK);
    assert_int_equal(
        charade_evaluate(*state, model, "t.csv", table, strlen(table), &figures, &json),
        CHARADE_OK);
    assert_float_equal(figures.accuracy, 0.8, 1e-6);
    assert_float_equal(figures.auc, 0.75, 1e-6);
    assert_float_equal(figures.brier, 0.16, 1e-6);
    assert_true(isnan(figures.expected_cost));
    assert_non_null(strstr(json, "\"examples\": 10,"));
    free(json);
    assert_int_equal(charade_evaluate(*state, model, "t.csv", "x\np\n", 4, &figures, &json),
                     CHARADE_FAILED);
    assert_null(json);
    charade_model_free(model);

    assert_int_equal(charade_set_option(*state, "goal", "play"), CHARADE_OK);
    assert_int_equal(charade_set_option(*state, "folds", "2"), CHARADE_OK);
    assert_int_equal(
        charade_cross_validate(*state, "w.csv", WEATHER, strlen(WEATHER), &figures, NULL),
        CHARADE_OK);
    assert_float_equal(figures.baseline_accuracy, 8.0 / 12, 1e-6);
}

static void a_column_of_weights_is_no_attribute(void **state) {
    const char *const x[] = {"p", "p", "p"}, *const y[] = {"a", "a", "b"};
    double n[] = {1, 1, 8};
    const charade_column columns[] = {{"x", NULL, x}, {"n", n, NULL}, {"y", NULL, y}};
    charade_model *model;
    assert_int_equal(charade_set_option(*state, "goal", "y"), CHARADE_OK);
    assert_int_equal(charade_set_option(*state, "weight", "n"), CHARADE_OK);
    assert_int_equal(charade_learn_columns(*state, columns, 3, 3, &model), CHARADE_OK);
    assert_int_equal(charade_find_attribute(model, "n"), CHARADE_NONE);
    charade_model_free(model);
    n[1] = NAN;
    assert_int_equal(charade_learn_columns(*state, columns, 3, 3, &model), CHARADE_FAILED);
    assert_non_null(strstr(charade_error(*state), "columns:2: error: a row's weight"));
}

static void a_model_says_what_it_declares(void **state) {
    charade_model *model = load_rules(*state);
    assert_int_equal(charade_attribute_count(model), WIDTH);
    assert_int_equal(charade_find_attribute(model, "fan"), FAN);
    assert_int_equal(charade_find_attribute(model, "Fan"), CHARADE_NONE);
    assert_string_equal(charade_attribute_name(model, LOAD), "load");
    assert_null(charade_attribute_name(model, CHARADE_NONE));
    assert_int_equal(charade_value_count(model, LOAD), 0);
    assert_string_equal(charade_value_name(model, HOT, 1), "true");
    assert_null(charade_value_name(model, HOT, 2));
    assert_int_equal(charade_find_value(model, FAN, "on"), 1);
    assert_int_equal(charade_output(model, 0), FAN);
    assert_int_equal(charade_output(model, 1), SPEED);
    assert_int_equal(charade_output(model, 2), CHARADE_NONE);
    charade_model_free(model);
}

static void a_case_is_answered_and_explained(void **state) {
    charade_model *model = load_rules(*state);
    charade_case *item = charade_case_new(*state, model);
    assert_null(charade_explain(item));
    assert_int_equal(charade_set_text(item, FAN, "off"), CHARADE_OK); // never looked at
    assert_int_equal(charade_set_text(item, LOAD, "7"), CHARADE_OK);
    assert_true(charade_run(item));
    assert_string_equal(charade_answer_for(item, FAN).label, "on");
    assert_float_equal(charade_answer_for(item, FAN).certainty, 0.6, 0.001);
    assert_non_null(strstr(charade_explain(item), "r3"));

    assert_int_equal(charade_set_number(item, HOT, 1), CHARADE_OK);
    assert_int_equal(charade_set_number(item, LOAD, -1), CHARADE_OK);
    assert_false(charade_run(item));
    assert_true(charade_answer_for(item, FAN).conflict && !charade_answer_for(item, FAN).known);
    assert_true(charade_answer_for(item, SPEED).number == 1.5);

    assert_int_equal(charade_set_text(item, HOT, "very"), CHARADE_FAILED);
    assert_int_equal(charade_set_number(item, LOAD, INFINITY), CHARADE_OK);
    assert_true(charade_run(item) && charade_answer_for(item, FAN).known);
    assert_int_equal(charade_set_number(item, LOAD, NAN), CHARADE_OK);
    assert_int_equal(charade_set_number(item, WIDTH, 0), CHARADE_BAD_CALL);
    assert_true(charade_run(item));
    assert_false(charade_answer_for(item, FAN).known);
    charade_case_free(item);

    assert_int_equal(charade_set_option(*state, "min-certainty", "0.7"), CHARADE_OK);
    item = charade_case_new(*state, model);
    const double rows[][WIDTH] = {{0, 7, NAN, NAN}, {1, 7, 9, NAN}, {0.5, -1, NAN, NAN}};
    charade_answer answers[3];
    assert_int_equal(charade_run_rows(item, &rows[0][0], 2, FAN, answers), CHARADE_OK);
    assert_int_equal(charade_run_rows(item, &rows[2][0], 1, FAN, answers + 2), CHARADE_FAILED);
    assert_int_equal(answers[0].value, CHARADE_NONE);
    assert_int_equal(answers[1].value, 1);
    assert_int_equal(answers[2].value, 0);
    charade_case_free(item);
    charade_model_free(model);
}

static void assert_fails(charade_session *session, charade_status status, charade_status expected,
                         const char *cause) {
    assert_int_equal(status, expected);
    if (!strstr(charade_error(session), cause))
        fail_msg("%s", charade_error(session));
}

static void failures_say_why(void **state) {
    charade_session *session = *state;
    charade_model *model = load_rules(session);
    char *text;
    assert_fails(session, charade_emit(session, model, "cobol", &text, NULL), CHARADE_BAD_CALL,
                 "no format 'cobol'");
    assert_null(text);
    assert_fails(session, charade_save(session, model, "/dev/full"), CHARADE_FAILED,
                 "No space left");
    charade_model_free(model);
    assert_fails(session, charade_set_option(session, "gaol", "x"), CHARADE_BAD_CALL,
                 "did you mean 'goal'");
    assert_fails(session, charade_set_option(session, "size", "huge"), CHARADE_BAD_CALL, "small|");
    assert_fails(session, charade_learn(session, "t.csv", "a,b\n1,2\n1,2,3\n", 14, &model),
                 CHARADE_FAILED, "t.csv:3");
    assert_null(model);
    assert_fails(session, charade_learn(session, "t.csv", "", 0, &model), CHARADE_FAILED, "empty");
    assert_fails(session, charade_load(session, "t.csv", "a\n1\n", 4, &model), CHARADE_FAILED,
                 "no rules");
    const char *const latin[] = {"\xE9"};
    const charade_column columns[] = {{"y", NULL, latin}, {"z", NULL, NULL}};
    const char *const causes[] = {"UTF-8", "either"};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        assert_fails(session, charade_learn_columns(session, &columns[i], 1, 1, &model),
                     CHARADE_FAILED, causes[i]);
    assert_int_equal(charade_set_option(session, "method", "dnf"), CHARADE_OK);
    assert_string_equal(charade_error(session), "");
    assert_fails(session, charade_learn(session, "t.csv", "a\n1\n", 4, &model), CHARADE_FAILED,
                 "needs an oracle");
}

static void log_message(void *log, bool is_warning, const char *text) {
    text_format(log, "%d %s", is_warning, text);
}

static bool needs_b(void *log, const char *question, bool *yes) {
    (void)log;
    *yes = strstr(question, "b = 1") != NULL;
    return true;
}

static void the_host_hears_the_summary_and_answers_questions(void **state) {
    Text log = {0};
    charade_set_callbacks(
        *state, (charade_callbacks){.message = log_message, .question = needs_b, .context = &log});
    charade_set_option(*state, "method", "dnf");
    charade_model *model;
    assert_int_equal(charade_learn(*state, "t.csv", "a,b\n1,1\n", 8, &model), CHARADE_OK);
    assert_non_null(strstr(text_string(&log), "0 Found 1 term"));
    char *text = text_of(*state, model);
    assert_non_null(strstr(text, "if b = 1 then positive"));
    free(text);
    text_free(&log);
}

static void count_and_print(void *count, bool is_warning, const char *text) {
    *(int *)count += is_warning;
    fputs(text, stderr);
}

static void a_closed_standard_error_does_not_become_the_saved_file(void **state) {
    char table[] = "/tmp/charade-XXXXXX", saved[] = "/tmp/charade-XXXXXX", start[6] = "";
    const int cases = mkstemp(table);
    dprintf(cases, "hot,load\nvery,1\n");
    close(cases);
    close(mkstemp(saved));
    charade_model *model = load_rules(*state);
    int warnings = 0;
    charade_set_callbacks(*state,
                          (charade_callbacks){.message = count_and_print, .context = &warnings});
    charade_set_option(*state, "to", "ruleml");
    charade_set_option(*state, "examples", table);
    const int kept = dup(STDERR_FILENO);
    close(STDERR_FILENO);
    const charade_status status = charade_save(*state, model, saved);
    dup2(kept, STDERR_FILENO);
    close(kept);
    FILE *file = fopen(saved, "r");
    assert_true(status == CHARADE_OK && warnings > 0 && fgets(start, sizeof start, file));
    assert_string_equal(start, "<?xml");
    fclose(file);
    unlink(table);
    unlink(saved);
    charade_model_free(model);
}

// Returns its argument if all went well.
static void *use_shared_model(void *model) {
    charade_session *session = charade_session_new();
    charade_case *item = charade_case_new(session, model);
    charade_model *own = NULL;
    bool ok = !charade_set_option(session, "goal", "play") &&
              !charade_learn(session, "w.csv", WEATHER, strlen(WEATHER), &own);
    static const char *const formats[] = {"charade", "json", "c",   "clips",
                                          "ruleml",  "dmn",  "sql", "html"};
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        char *text = NULL;
        ok = ok && !charade_emit(session, i % 2 ? own : model, formats[i], &text, NULL);
        free(text);
    }
    for (int load = -50; load < 50; load++) {
        charade_set_number(item, LOAD, load);
        ok = ok && charade_run(item) && charade_explain(item) &&
             charade_answer_for(item, FAN).known == (load < 0 || load > 5);
    }
    charade_model_free(own);
    charade_case_free(item);
    charade_session_free(session);
    return ok ? model : NULL;
}

static void threads_share_a_model(void **state) {
    charade_model *model = load_rules(*state);
    pthread_t threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, use_shared_model, model), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        assert_int_equal(pthread_join(threads[i], &result), 0);
        assert_ptr_equal(result, model);
    }
    charade_model_free(model);
}

#define WITH_SESSION(test) cmocka_unit_test_setup_teardown(test, open_session, close_session)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_SESSION(arrays_give_the_rules_of_the_same_table),
        WITH_SESSION(a_frame_is_read_as_the_same_table),
        WITH_SESSION(any_other_value_stays_apart_from_the_first),
        WITH_SESSION(an_ordered_column_declares_its_labels),
        WITH_SESSION(work_stops_at_each_poll),
        WITH_SESSION(a_long_frame_stops_while_it_is_read),
        WITH_SESSION(a_derived_attribute_is_computed_whatever_the_case_says),
        WITH_SESSION(a_model_says_what_it_declares),
        WITH_SESSION(a_model_is_scored_with_its_weights),
        WITH_SESSION(a_column_of_weights_is_no_attribute),
        WITH_SESSION(a_case_is_answered_and_explained),
        WITH_SESSION(failures_say_why),
        WITH_SESSION(the_host_hears_the_summary_and_answers_questions),
        WITH_SESSION(a_closed_standard_error_does_not_become_the_saved_file),
        WITH_SESSION(threads_share_a_model),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
