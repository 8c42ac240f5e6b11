// Times the library on a CSV table held in memory, and prints seconds for each step.
//
//     bench_library TABLE GOAL
#include "compiler/input/language/source.h"
#include "compiler/input/load.h"
#include "compiler/input/table/table.h"

#include <charade.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { REPEATS = 3 };

typedef struct Bench {
    Pool pool;
    Input input;
    Problem table;
    charade_column *columns;
    double *rows;
    charade_answer *answers;
    charade_session *session;
    charade_model *model;
    char *text;
} Bench;

static void require(bool ok) {
    if (!ok)
        abort();
}

// The same table as a host would hold it: by columns to learn from.
static void make_arrays(Bench *bench) {
    const Examples *examples = &bench->table.examples;
    const uint32_t width = examples->columns.count;
    bench->columns = POOL_NEW(&bench->pool, charade_column, width);
    bench->rows = POOL_NEW(&bench->pool, double, (size_t)examples->count *width);
    bench->answers = POOL_NEW(&bench->pool, charade_answer, examples->count);
    for (uint32_t a = 0; a < width; a++) {
        const Attribute *attribute = attribute_at(&bench->table.system, a);
        const Column *column = &examples->columns.items[a];
        const char **labels = POOL_NEW(&bench->pool, const char *, examples->count);
        require(!bench->pool.failed);
        for (uint32_t row = 0; row < examples->count; row++) {
            const Datum datum = examples_datum(examples, row, a);
            const bool is_label = datum_is_known(datum) && !column->is_number;
            labels[row] = is_label ? attribute->values.items[datum.value].name : NULL;
        }
        bench->columns[a] = (charade_column){attribute->name, column->numbers.items,
                                             column->is_number ? NULL : labels};
    }
}

// And by rows to run, with each label as the model numbers it.
static void make_rows(Bench *bench) {
    const uint32_t width = bench->table.examples.columns.count;
    for (size_t row = 0; row < bench->table.examples.count; row++)
        for (uint32_t a = 0; a < width; a++) {
            const charade_column *column = &bench->columns[a];
            double *cell = &bench->rows[row * width + a];
            if (!column->labels)
                *cell = column->numbers[row];
            else if (column->labels[row])
                *cell = charade_find_value(bench->model, a, column->labels[row]);
            else
                *cell = NAN;
        }
}

static void learn_columns(Bench *bench) {
    const Examples *examples = &bench->table.examples;
    charade_model_free(bench->model);
    require(!charade_learn_columns(bench->session, bench->columns, examples->columns.count,
                                   examples->count, &bench->model));
}

static void learn_text(Bench *bench) {
    charade_model_free(bench->model);
    require(!charade_learn(bench->session, "table.csv", bench->input.bytes, bench->input.length,
                           &bench->model));
}

static void emit(Bench *bench) {
    free(bench->text);
    require(!charade_emit(bench->session, bench->model, "charade", &bench->text, NULL));
}

static void load(Bench *bench) {
    charade_model_free(bench->model);
    require(
        !charade_load(bench->session, "model", bench->text, strlen(bench->text), &bench->model));
}

static void run_rows(Bench *bench) {
    charade_case *item = charade_case_new(bench->session, bench->model);
    require(item && !charade_run_rows(item, bench->rows, bench->table.examples.count,
                                      charade_output(bench->model, 0), bench->answers));
    charade_case_free(item);
}

static void run_cases(Bench *bench) {
    charade_case *item = charade_case_new(bench->session, bench->model);
    require(item);
    const uint32_t width = charade_attribute_count(bench->model),
                   goal = charade_output(bench->model, 0);
    for (size_t row = 0; row < bench->table.examples.count; row++) {
        for (uint32_t a = 0; a < width; a++)
            charade_set_number(item, a, bench->rows[row * width + a]);
        charade_run(item);
        require(charade_answer_for(item, goal).value == bench->answers[row].value);
    }
    charade_case_free(item);
}

static void time_step(Bench *bench, const char *name, void (*step)(Bench *bench)) {
    double best = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        const double start = omp_get_wtime();
        step(bench);
        best = fmin(best, omp_get_wtime() - start);
    }
    printf("%s %.9f\n", name, best);
}

int main(int count, char **words) {
    if (count != 3)
        return 2;
    Diagnostics diagnostics = {0};
    Bench bench = {.input.path = words[1],
                   .table.options = options_default(),
                   .session = charade_session_new()};
    bench.table.options.goal = words[2];
    bench.input.bytes = source_read(bench.input, &bench.pool, &bench.input.length, &diagnostics);
    require(bench.session && bench.input.bytes &&
            problem_load(&bench.table, bench.input, INPUT_CSV, &diagnostics) &&
            !charade_set_option(bench.session, "goal", words[2]));
    make_arrays(&bench);
    printf("rows %u\n", bench.table.examples.count);
    time_step(&bench, "learn_columns", learn_columns);
    time_step(&bench, "learn_text", learn_text);
    time_step(&bench, "emit", emit);
    time_step(&bench, "load", load);
    require(charade_attribute_count(bench.model) == bench.table.examples.columns.count);
    make_rows(&bench);
    time_step(&bench, "run_rows", run_rows);
    time_step(&bench, "run_cases", run_cases);
    free(bench.text);
    charade_model_free(bench.model);
    charade_session_free(bench.session);
    problem_free(&bench.table);
    pool_free(&bench.pool);
    return 0;
}
