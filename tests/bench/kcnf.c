// Times k-CNF learning on examples of a planted 3-CNF held in memory, beside a plain loop over
// examples and surviving clauses. Prints seconds, and writes the examples as CSV.
//
//     bench_kcnf VARIABLES EXAMPLES PLANTED_CLAUSES FILE
#include "compiler/learn/pac/sieve.h"
#include "compiler/problem/options.h"
#include "support/number.h"
#include "support/random.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { LITERALS = 3, REPEATS = 5 };

// Literal 2v + b is false when variable v is b. A shorter clause repeats a literal.
typedef struct Clause {
    uint16_t literals[LITERALS];
} Clause;

typedef struct Table {
    uint32_t variables, count;
    uint8_t *rows;
} Table;

static bool falsifies(const uint8_t *row, Clause clause) {
    return row[clause.literals[0] / 2] == clause.literals[0] % 2 &&
           row[clause.literals[1] / 2] == clause.literals[1] % 2 &&
           row[clause.literals[2] / 2] == clause.literals[2] % 2;
}

// Each row starts at random; a falsified clause has its variables drawn again until none is.
static void plant(Table *table, uint32_t count, Pool *pool) {
    Random random = {1};
    Clause *clauses = POOL_NEW(pool, Clause, count);
    for (Clause *clause = clauses; clause < clauses + count; clause++) {
        uint16_t *l = clause->literals;
        while (l[0] / 2 == l[1] / 2 || l[0] / 2 == l[2] / 2 || l[1] / 2 == l[2] / 2)
            for (int i = 0; i < LITERALS; i++)
                l[i] = (uint16_t)random_below(&random, 2 * table->variables);
    }
    for (size_t r = 0; r < table->count; r++) {
        uint8_t *row = table->rows + r * table->variables;
        for (uint32_t v = 0; v < table->variables; v++)
            row[v] = random_bits(&random) & 1;
        for (uint32_t c = 0, satisfied = 0; satisfied < count; c = (c + 1) % count) {
            for (satisfied++; falsifies(row, clauses[c]); satisfied = 0)
                for (int i = 0; i < LITERALS; i++)
                    row[clauses[c].literals[i] / 2] = random_bits(&random) & 1;
        }
    }
}

static uint64_t plain_loop(const Table *table) {
    Pool pool = {0};
    LIST(Clause) clauses = {0};
    const uint16_t literals = (uint16_t)(2 * table->variables);
    for (uint16_t a = 0; a < literals; a++) {
        LIST_PUSH(&pool, &clauses, (Clause){{a, a, a}});
        for (uint16_t b = 0; b / 2 != a / 2; b++) {
            LIST_PUSH(&pool, &clauses, (Clause){{a, b, b}});
            for (uint16_t c = 0; c / 2 != b / 2; c++)
                LIST_PUSH(&pool, &clauses, (Clause){{a, b, c}});
        }
    }
    for (size_t r = 0; r < table->count; r++) {
        const uint8_t *row = table->rows + r * table->variables;
        uint32_t kept = 0;
        for (uint32_t c = 0; c < clauses.count; c++)
            if (!falsifies(row, clauses.items[c]))
                clauses.items[kept++] = clauses.items[c];
        clauses.count = kept;
    }
    pool_free(&pool);
    return clauses.count;
}

// Putting rows into a batch is the last step of reading, so it is timed apart, as `loading`.
static uint64_t sieve_loop(const Table *table, const RuleSystem *system, Kernel kernel,
                           uint32_t threads, double *loading) {
    Vocabulary vocabulary = {0};
    Lattice lattice = {0};
    Sieve sieve;
    MonomialList strongest = {0};
    Diagnostics diagnostics = {0};
    bool *describes = POOL_NEW(&vocabulary.pool, bool, table->variables);
    Datum *data = POOL_NEW(&vocabulary.pool, Datum, table->variables);
    for (uint32_t v = 0; v < table->variables; v++)
        describes[v] = true;
    if (!vocabulary_build(&vocabulary, system, describes, LITERALS, &diagnostics) ||
        !lattice_build(&lattice, &vocabulary, LITERALS, &diagnostics) ||
        !sieve_start(&sieve, &lattice, kernel, threads))
        abort();
    *loading = 0;
    for (size_t r = 0; r < table->count;) {
        const double start = omp_get_wtime();
        for (; r < table->count && sieve.count < sieve.capacity; r++) {
            for (uint32_t v = 0; v < table->variables; v++)
                data[v].value = table->rows[r * table->variables + v];
            sieve_add(&sieve, data);
        }
        *loading += omp_get_wtime() - start;
        sieve_flush(&sieve);
    }
    if (!lattice_strongest(&lattice, MAX_RULES, &strongest))
        abort();
    pool_free(&lattice.pool);
    pool_free(&vocabulary.pool);
    return lattice_survivors(&lattice);
}

static void write_csv(const Table *table, const char *path) {
    FILE *file = fopen(path, "w");
    if (!file)
        abort();
    for (uint32_t v = 1; v <= table->variables; v++)
        fprintf(file, "x%u%c", v, v < table->variables ? ',' : '\n');
    for (size_t i = 0; i < (size_t)table->count * table->variables; i++) {
        putc_unlocked('0' + table->rows[i], file);
        putc_unlocked((i + 1) % table->variables ? ',' : '\n', file);
    }
    fclose(file);
}

static void time_sieve(const char *name, const Table *table, const RuleSystem *system,
                       Kernel kernel, uint32_t threads, uint64_t survivors) {
    double best = INFINITY, best_loading = INFINITY;
    for (int repeat = 0; repeat < REPEATS; repeat++) {
        double loading;
        const double start = omp_get_wtime();
        if (sieve_loop(table, system, kernel, threads, &loading) != survivors)
            abort();
        best = fmin(best, omp_get_wtime() - start - loading);
        best_loading = fmin(best_loading, loading);
    }
    printf("%s %f\n%s_loading %f\n", name, best, name, best_loading);
}

int main(int count, char **arguments) {
    if (count != 5)
        return 2;
    Table table = {(uint32_t)strtoul(arguments[1], NULL, 10),
                   (uint32_t)strtoul(arguments[2], NULL, 10), NULL};
    RuleSystem system = {0};
    table.rows = POOL_NEW(&system.pool, uint8_t, (size_t)table.count * table.variables);
    for (uint32_t v = 0; v < table.variables; v++)
        system_add_attribute(&system, number_text(v).text, ATTRIBUTE_BOOLEAN);
    if (system.pool.failed || table.variables < LITERALS)
        abort();
    plant(&table, (uint32_t)strtoul(arguments[3], NULL, 10), &system.pool);
    write_csv(&table, arguments[4]);

    const double start = omp_get_wtime();
    const uint64_t survivors = plain_loop(&table);
    printf("plain %f\nsurvivors %.0f\n", omp_get_wtime() - start, (double)survivors);
    time_sieve("best", &table, &system, KERNEL_BEST, options_threads(&(Options){0}), survivors);
    time_sieve("avx2", &table, &system, KERNEL_AVX2, 1, survivors);
    system_free(&system);
    return 0;
}
