// Tables large enough to be cut into many pieces, against the cells that they were written from.
#include "compiler/input/table/table.h"
#include "support/csv_writer.h"
#include "support/random.h"
#include "tests/support/unit.h"

#include <stdlib.h>

enum { WORD, AMOUNT, CODE, ROW_COUNT = 190000, LATE_ROW = ROW_COUNT - 10 };

// The third looks like rows to a thread that starts inside it.
static const char *const words[] = {"a",        "two words", "x\n1,2,3\n\"q\",4,5\ny", "=1+1", "-",
                                    "5\" disk", "é",         "a label, and longer"};

typedef struct Row {
    uint32_t word, code, line;
    double amount; // NaN when missing
} Row;

typedef struct Written {
    Text text;
    Row rows[ROW_COUNT];
    const RuleSystem *system;
    uint32_t checked;
} Written;

// The codes pass for numbers until LATE_ROW, so the table must be read twice.
static void write_table(Written *written, uint64_t seed, const char *line_end) {
    Random random = {seed};
    Text *text = &written->text;
    text_format(text, "word,amount,code%s", line_end);
    for (uint32_t i = 0, line = 2; i < ROW_COUNT; i++, line++) {
        if (!random_below(&random, 50)) {
            text_add(text, line_end);
            line++;
        }
        Row *row = &written->rows[i];
        *row = (Row){random_below(&random, COUNT_OF(words)), 1 + random_below(&random, 500), line,
                     random_below(&random, 20) ? random_below(&random, 100000) / 8.0 : NAN};
        line += row->word == 2 ? 3 : 0;
        csv_add_cell(text, words[row->word]);
        if (isnan(row->amount))
            text_add(text, ",NA");
        else
            text_format(text, ",%.3f", row->amount);
        text_format(text, ",%s%u%s", i == LATE_ROW ? "0" : "", row->code, line_end);
    }
}

static bool check_row(void *context, const Datum *data, Location where) {
    Written *written = context;
    const uint32_t index = written->checked++;
    const Row *row = &written->rows[index];
    const Attribute *attributes = written->system->attributes.items;
    const char *code = attributes[CODE].values.items[data[CODE].value].name;
    assert_int_equal(where.line, row->line);
    assert_string_equal(attributes[WORD].values.items[data[WORD].value].name, words[row->word]);
    assert_true(datum_is_known(data[AMOUNT]) ? data[AMOUNT].number == row->amount
                                             : isnan(row->amount));
    assert_int_equal(strtoul(code, NULL, 10), row->code);
    assert_int_equal(code[0] == '0', index == LATE_ROW);
    return true;
}

static void check_reading(uint64_t seed, const char *line_end, uint32_t threads) {
    Written *written = test_calloc(1, sizeof *written);
    write_table(written, seed, line_end);
    assert_true(written->text.length > 4 << 20); // or it would get one thread
    Text log = {0};
    Diagnostics diagnostics = diagnostics_into(&log);
    Problem problem = {.options = options_default()};
    problem.options.threads = threads;
    TableRequest request = {
        {.path = "t.csv", .bytes = written->text.bytes, .length = written->text.length},
        INPUT_CSV,
        &problem.options,
        NULL,
        .diagnostics = &diagnostics};
    written->system = &problem.system;
    assert_true(table_read_examples(&problem, &request, 1));
    assert_non_null(strstr(text_string(&log), "'code' is read as labels"));
    text_clear(&log);
    assert_int_equal(problem.examples.count, ROW_COUNT);
    assert_int_equal(attribute_at(&problem.system, WORD)->values.count, COUNT_OF(words));
    for (uint32_t row = 0; row < ROW_COUNT; row++) {
        Datum data[3];
        examples_row(&problem.examples, row, data);
        check_row(written, data, examples_location(&problem.examples, row));
    }
    written->checked = 0;
    assert_true(table_stream_cases(&request, &problem.system, check_row, written));
    assert_int_equal(written->checked, ROW_COUNT);
    assert_string_equal(text_string(&log), "");
    problem_free(&problem);
    text_free(&log);
    text_free(&written->text);
    test_free(written);
}

static void one_thread_reads_what_was_written(void **state) {
    (void)state;
    check_reading(1, "\r\n", 1);
    check_reading(1, "\r\r\n", 1);
}

static void two_threads_read_what_was_written(void **state) {
    (void)state;
    check_reading(2, "\n", 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_thread_reads_what_was_written),
        cmocka_unit_test(two_threads_read_what_was_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
