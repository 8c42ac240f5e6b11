// bench_read TABLE THREADS REPEATS: the best seconds of a bare libcsv pass over the file, of
// reading it as examples, and of streaming it as cases.
#include "compiler/input/table/table.h"

#include <csv.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

static void count_cell(void *text, size_t length, void *count) {
    (void)text;
    (void)length;
    ++*(size_t *)count;
}

static bool pass_bare(const char *path) {
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    struct csv_parser parser;
    csv_init(&parser, 0);
    char buffer[1 << 16];
    size_t count = 0;
    for (size_t length = sizeof buffer; length == sizeof buffer;) {
        length = fread(buffer, 1, sizeof buffer, file);
        csv_parse(&parser, buffer, length, count_cell, NULL, &count);
    }
    csv_fini(&parser, count_cell, NULL, &count);
    csv_free(&parser);
    fclose(file);
    return count > 0;
}

static bool count_row(void *count, const Datum *row, Location where) {
    (void)row;
    (void)where;
    ++*(size_t *)count;
    return true;
}

// Keeps the shortest lap, and starts the next.
static void lap(double *start, double *best) {
    const double now = omp_get_wtime();
    *best = fmin(*best, now - *start);
    *start = now;
}

int main(int count, char **words) {
    if (count != 4)
        return 2;
    Options options = options_default();
    options.threads = (uint32_t)strtoul(words[2], NULL, 10);
    Diagnostics diagnostics = {0};
    TableRequest request = {{.path = words[1]}, INPUT_CSV, &options, .diagnostics = &diagnostics};
    double bare = INFINITY, as_examples = INFINITY, as_cases = INFINITY;
    bool ok = true;
    for (long repeats = strtol(words[3], NULL, 10); ok && repeats > 0; repeats--) {
        Problem problem = {.options = options};
        size_t rows = 0;
        double start = omp_get_wtime();
        ok = pass_bare(words[1]);
        lap(&start, &bare);
        ok = ok && table_read_examples(&problem, &request, 1);
        lap(&start, &as_examples);
        ok = ok && table_stream_cases(&request, &problem.system, count_row, &rows) &&
             rows == problem.examples.count;
        lap(&start, &as_cases);
        problem_free(&problem);
    }
    printf("%g %g %g\n", bare, as_examples, as_cases);
    return !ok;
}
