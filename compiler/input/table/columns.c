// NOLINTNEXTLINE(bugprone-reserved-identifier): shows madvise, where the system has it
#define _DEFAULT_SOURCE
#include "compiler/input/table/columns.h"

#include "compiler/input/table/infer.h"
#include "support/limits.h"

#include <assert.h>
#include <sys/mman.h>
#include <unistd.h>

enum { LEAST_PAGES = 3, HUGE_BYTES = 4 << 20 };

bool columns_start(Columns *columns) {
    Table *table = columns->table;
    columns->row_count = columns->weights.count = 0;
    if (!columns->fields) {
        columns->fields = POOL_NEW(&table->pool, Column, table->fields.count);
        columns->meanings = POOL_NEW(&table->pool, const Cell *, table->fields.count);
    }
    columns->first_rows = POOL_NEW(&table->pool, uint32_t, table->decoder_count);
    return !table->pool.failed || report_out_of_memory(table->diagnostics);
}

// A page fault for every few hundred cells would cost a fifth of the reading. This is only advice,
// so it may fail.
static void ask_for_pages(void *items, size_t bytes) {
#if defined MADV_POPULATE_WRITE && defined MADV_HUGEPAGE
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), skipped = -(uintptr_t)items & (page - 1);
    if (items && bytes >= LEAST_PAGES * page)
        madvise((char *)items + skipped, (bytes - skipped) & -page,
                bytes < HUGE_BYTES ? MADV_POPULATE_WRITE : MADV_HUGEPAGE);
#else
    (void)items, (void)bytes;
#endif
}

// Room for the whole file is taken at once, judging by its start: growing would copy the columns.
static bool make_room(Columns *columns) {
    const Table *table = columns->table;
    const Feed *feed = &table->feed;
    Examples *examples = columns->examples;
    size_t rows = columns->row_count;
    if (rows + examples->count > MAX_EXAMPLES)
        return report_error(table->diagnostics, feed_location(feed, 0),
                            "there may be at most %d examples", MAX_EXAMPLES);
    if (!examples->lines.capacity && feed->size > feed->passed.bytes &&
        table->format == INPUT_CSV) {
        const double share = (double)(feed->passed.bytes - table->header.bytes) /
                             (double)(feed->size - table->header.bytes);
        rows = (size_t)fmin((double)rows / share * 1.05, MAX_EXAMPLES);
    }
    (void)LIST_RESERVE(&examples->pool, &examples->lines, examples->count + rows);
    for (uint32_t i = 0; i < table->fields.count; i++) {
        const Decoding decoding = table->fields.items[i].decoding;
        Column *column = &columns->fields[i];
        if (decodes_numbers(decoding)) {
            if (rows > column->numbers.capacity &&
                LIST_RESERVE(&examples->pool, &column->numbers, rows))
                ask_for_pages(column->numbers.items, rows * sizeof(double));
        } else if (decoding != DECODE_NOTHING) {
            if (rows > column->values.capacity &&
                LIST_RESERVE(&examples->pool, &column->values, rows))
                ask_for_pages(column->values.items, rows * sizeof(uint32_t));
        }
    }
    return !examples->pool.failed || report_out_of_memory(table->diagnostics);
}

static void store_labels(const Columns *columns, uint32_t decoder, uint32_t column) {
    const Table *table = columns->table;
    const Batch *batch = &table->decoders[decoder].batch;
    const size_t width = table->fields.count, rows = batch->lines.count;
    Label *labels = table->decoders[decoder].lanes[column].labels.items;
    uint32_t *codes = columns->examples
                          ? columns->fields[column].values.items + columns->first_rows[decoder]
                          : NULL;
    const Cell *cell = batch->cells.items + column;
    for (size_t row = 0; row < rows; row++) {
        const uint32_t code = cell[row * width].value;
        if (!labels[code].uses++)
            labels[code].line = batch->start.line + batch->lines.items[row];
        if (codes)
            codes[row] = shared_code(table, decoder, code);
    }
}

static void copy_column(const Columns *columns, uint32_t decoder, uint32_t column) {
    const Table *table = columns->table;
    const Batch *batch = &table->decoders[decoder].batch;
    const size_t width = table->fields.count, rows = batch->lines.count;
    const Cell *cell = batch->cells.items + column;
    if (decodes_numbers(table->fields.items[column].decoding)) {
        double *numbers = columns->fields[column].numbers.items + columns->first_rows[decoder];
        for (size_t row = 0; row < rows; row++)
            numbers[row] = cell[row * width].number;
    } else {
        uint32_t *values = columns->fields[column].values.items + columns->first_rows[decoder];
        for (size_t row = 0; row < rows; row++)
            values[row] = cell[row * width].value;
    }
}

static void store_batch(Columns *columns, uint32_t decoder) {
    const Table *table = columns->table;
    const Batch *batch = &table->decoders[decoder].batch;
    Examples *examples = columns->examples;
    for (uint32_t i = 0; batch->lines.count && i < table->fields.count; i++) {
        const Decoding decoding = table->fields.items[i].decoding;
        if (decoding == DECODE_LABEL)
            store_labels(columns, decoder, i);
        else if (examples && decoding != DECODE_NOTHING)
            copy_column(columns, decoder, i);
    }
    for (uint32_t row = 0; examples && row < batch->lines.count; row++)
        examples->lines.items[examples->count + columns->first_rows[decoder] + row] =
            batch->start.line + batch->lines.items[row];
}

static bool store_weights(Columns *columns, uint32_t decoder) {
    Table *table = columns->table;
    NumberList *weights = &columns->weights;
    const NumberList *added = &table->decoders[decoder].batch.weights;
    if (!added->count)
        return true;
    if (!LIST_RESERVE(&table->pool, weights, (size_t)columns->first_rows[decoder] + added->count))
        return report_out_of_memory(table->diagnostics);
    while (weights->count < columns->first_rows[decoder])
        weights->items[weights->count++] = 1;
    LIST_FOR_EACH (const double, weight, added)
        weights->items[weights->count++] = *weight;
    return true;
}

bool columns_store_round(Columns *columns) {
    const uint32_t count = columns->table->batch_count;
    for (uint32_t i = 0; i < count; i++) {
        columns->first_rows[i] = (uint32_t)columns->row_count;
        columns->row_count += columns->table->decoders[i].batch.lines.count;
    }
    if (columns->examples && !make_room(columns))
        return false;
    for (uint32_t i = 0; columns->examples && i < count; i++)
        if (!store_weights(columns, i))
            return false;
#pragma omp parallel for schedule(static, 1) num_threads(count) if (count > 1)
    for (uint32_t i = 0; i < count; i++)
        store_batch(columns, i);
    return true;
}

static void interpret_codes(Column *column, const Cell *meanings, size_t rows) {
    uint32_t *codes = column->values.items;
    if (column->is_number)
        for (size_t row = 0; row < rows; row++)
            column->numbers.items[row] = meanings[codes[row]].number;
    else
        for (size_t row = 0; row < rows; row++)
            codes[row] = meanings[codes[row]].value;
}

// Turns each field's codes into what they were found to mean.
static bool interpret_fields(const Columns *columns) {
    const Table *table = columns->table;
    Pool *pool = &columns->examples->pool;
    const uint32_t count = table->fields.count, threads = table->decoder_count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t attribute = table->fields.items[i].attribute;
        Column *column = &columns->fields[i];
        column->is_number = field_is_read(&table->fields.items[i]) &&
                            attribute_at(table->system, attribute)->kind == ATTRIBUTE_NUMBER;
        if (column->is_number && !LIST_RESERVE(pool, &column->numbers, columns->row_count))
            return false;
    }
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (threads > 1)
    for (uint32_t i = 0; i < count; i++)
        if (columns->meanings[i])
            interpret_codes(&columns->fields[i], columns->meanings[i], columns->row_count);
    return true;
}

// Adds `count` rows after the first `start`; all unknown when `rows` is NULL.
static bool extend_column(Pool *pool, Column *column, const Column *rows, uint32_t start,
                          uint32_t count) {
    assert(!rows || rows->is_number == column->is_number);
    const uint32_t end = start + count;
    if (rows && !start) {
        *column = *rows;
    } else if (column->is_number) {
        if (!LIST_RESERVE(pool, &column->numbers, end))
            return false;
        for (uint32_t i = 0; i < count; i++)
            column->numbers.items[start + i] = rows ? rows->numbers.items[i] : NAN;
    } else {
        if (!LIST_RESERVE(pool, &column->values, end))
            return false;
        for (uint32_t i = 0; i < count; i++)
            column->values.items[start + i] = rows ? rows->values.items[i] : NO_INDEX;
    }
    *(column->is_number ? &column->numbers.count : &column->values.count) = end;
    return true;
}

bool columns_append(Columns *columns) {
    Table *table = columns->table;
    Examples *examples = columns->examples;
    const uint32_t attribute_count = table->system->attributes.count;
    const Column **rows = POOL_NEW(&table->pool, const Column *, attribute_count);
    const char *path = table->feed.path;
    const ExampleSource source = {pool_string(&examples->pool, path, strlen(path)),
                                  examples->count};
    if (!rows || !source.file || !interpret_fields(columns) ||
        !examples_widen(examples, table->system) ||
        !LIST_PUSH(&examples->pool, &examples->sources, source))
        return report_out_of_memory(table->diagnostics);
    for (uint32_t i = 0; i < table->fields.count; i++)
        if (field_is_read(&table->fields.items[i]))
            rows[table->fields.items[i].attribute] = &columns->fields[i];
    for (uint32_t i = 0; i < attribute_count; i++)
        if (!extend_column(&examples->pool, &examples->columns.items[i], rows[i], examples->count,
                           (uint32_t)columns->row_count))
            return report_out_of_memory(table->diagnostics);
    const uint32_t first = examples->count;
    const NumberList *weights = &columns->weights;
    examples->count += (uint32_t)columns->row_count;
    examples->lines.count = examples->count;
    for (uint32_t row = 0; row < columns->row_count && (weights->count || examples->weights.count);
         row++)
        if (!examples_weigh(examples, first + row, row < weights->count ? weights->items[row] : 1))
            return report_out_of_memory(table->diagnostics);
    return true;
}
