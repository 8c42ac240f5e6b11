#include "compiler/input/table/rows.h"

#include "support/limits.h"

#include <assert.h>

static const double SPARE_ROWS = 1.05; // beyond an estimate

bool rows_start(Table *table) {
    Examples *rows = &table->rows;
    examples_free(rows);
    table->runs.count = 0;
    table->rows_read = 0;
    LIST_FOR_EACH (const Field, field, &table->fields)
        (void)LIST_PUSH(&rows->pool, &rows->columns,
                        (Column){.is_number = decodes_numbers(field->decoding)});
    return !rows->pool.failed;
}

// The whole table's rows, judging by the lines of its first round: growing would copy the columns.
static size_t expected_rows(const Table *table, Extent round) {
    const Feed *feed = &table->feed;
    if (table->request->input.frame)
        return table->request->input.frame->row_count;
    if (table->format != INPUT_CSV || feed->size <= feed->passed.bytes + round.bytes)
        return 0;
    const double left = (double)(feed->size - feed->passed.bytes);
    const double lines = round.lines * left / (double)round.bytes * SPARE_ROWS;
    return (size_t)fmin(fmin(lines, left / fmax(table->least_width, 1)), MAX_EXAMPLES);
}

// Rows are written across all columns at once, so those must not all start on the same cache set.
static size_t staggered(size_t rows) {
    enum { PERIOD = 32, OFFSET = 4 };
    return rows + (-rows & (PERIOD - 1)) + OFFSET;
}

static size_t row_bytes(const Table *table) {
    size_t bytes = sizeof *table->rows.lines.items;
    LIST_FOR_EACH (const Field, field, &table->fields)
        if (field->decoding != DECODE_NOTHING)
            bytes += decodes_numbers(field->decoding) ? sizeof(double) : sizeof(uint32_t);
    return bytes;
}

bool rows_reserve(Table *table, uint32_t end, Extent round) {
    Examples *rows = &table->rows;
    if (end <= rows->lines.capacity)
        return true;
    size_t wanted = end;
    if (table->keeps_rows && !rows->lines.capacity) {
        const size_t expected = expected_rows(table, round);
        wanted = expected > end ? expected : end;
        pool_expect(&rows->pool, (staggered(wanted) + staggered(0)) * row_bytes(table));
    }
    (void)LIST_RESERVE(&rows->pool, &rows->lines, staggered(wanted));
    wanted = rows->lines.capacity;
    LIST_FOR_EACH (const Field, field, &table->fields) {
        Column *column = &rows->columns.items[field_column(field)];
        if (column->is_number)
            (void)LIST_RESERVE(&rows->pool, &column->numbers, wanted);
        else if (field->decoding != DECODE_NOTHING)
            (void)LIST_RESERVE(&rows->pool, &column->values, wanted);
    }
    return !rows->pool.failed || report_out_of_memory(table->diagnostics);
}

// Blank lines, and cells of several lines, leave some of a batch's room unused.
static void close_gap(Examples *rows, const Batch *batch) {
    LIST_FOR_EACH (Column, column, &rows->columns)
        if (column->numbers.items)
            memmove(column->numbers.items + rows->count, column->numbers.items + batch->first_row,
                    batch->lines.count * sizeof(double));
        else if (column->values.items)
            memmove(column->values.items + rows->count, column->values.items + batch->first_row,
                    batch->lines.count * sizeof(uint32_t));
}

bool rows_keep(Table *table, uint32_t decoder) {
    Examples *rows = &table->rows;
    const Batch *batch = &table->decoders[decoder].batch;
    const uint32_t first = rows->count;
    if (batch->first_row != first)
        close_gap(rows, batch);
    rows->lines.count = rows->count += batch->lines.count;
    if (rows->count > MAX_EXAMPLES)
        return report_error(table->diagnostics, batch->start, TOO_MANY_EXAMPLES, MAX_EXAMPLES);
    for (uint32_t row = 0; row < batch->lines.count; row++)
        rows->lines.items[first + row] = batch->start.line + batch->lines.items[row];
    if (batch->tall_end)
        table->tall_end = batch->start.line + batch->tall_end;
    const bool is_weighted = batch->weights.count || rows->weights.count;
    for (uint32_t row = 0; is_weighted && row < batch->lines.count; row++)
        examples_weigh(rows, first + row, batch_weight(batch, row));
    return (!rows->pool.failed &&
            LIST_PUSH(&table->pool, &table->runs, (RowRun){rows->count, decoder})) ||
           report_out_of_memory(table->diagnostics);
}

static void interpret_codes(const Table *table, uint32_t index) {
    const Column *column = &table->rows.columns.items[index];
    uint32_t *codes = column->values.items;
    size_t row = 0;
    LIST_FOR_EACH (const RowRun, run, &table->runs) {
        const Label *labels = table->decoders[run->decoder].lanes[index].labels.items;
        const size_t end = run->end;
        if (column->is_number)
            for (; row < end; row++)
                column->numbers.items[row] = labels[codes[row]].meaning.number;
        else
            for (; row < end; row++)
                codes[row] = labels[codes[row]].meaning.value;
    }
}

// Turns the codes of labels into what they were found to mean.
static bool interpret_labels(Table *table) {
    Examples *rows = &table->rows;
    const uint32_t count = table->fields.count, threads = table->decoder_count;
    const Field *fields = table->fields.items;
    for (uint32_t i = 0; i < count; i++) {
        Column *column = &rows->columns.items[i];
        if (fields[i].decoding == DECODE_LABEL)
            column->is_number =
                attribute_at(table->system, fields[i].attribute)->kind == ATTRIBUTE_NUMBER;
        if (column->is_number && !LIST_RESERVE(&rows->pool, &column->numbers, rows->count))
            return false;
    }
#pragma omp parallel for schedule(dynamic) num_threads(threads) if (threads > 1)
    for (uint32_t i = 0; i < count; i++)
        if (fields[i].decoding == DECODE_LABEL)
            interpret_codes(table, i);
    return true;
}

// Adds `count` rows after the first `start`; all unknown when `rows` is NULL.
static void extend_column(Pool *pool, Column *column, const Column *rows, uint32_t start,
                          uint32_t count) {
    assert(!rows || rows->is_number == column->is_number);
    const uint32_t end = start + count;
    if (rows && !start)
        *column = *rows;
    else if (column->is_number && LIST_RESERVE(pool, &column->numbers, end))
        for (uint32_t i = 0; i < count; i++)
            column->numbers.items[start + i] = rows ? rows->numbers.items[i] : NAN;
    else if (!column->is_number && LIST_RESERVE(pool, &column->values, end))
        for (uint32_t i = 0; i < count; i++)
            column->values.items[start + i] = rows ? rows->values.items[i] : NO_INDEX;
    if (column->is_number)
        column->numbers.count = end;
    else
        column->values.count = end;
}

// The first table's columns are taken over, and not copied.
bool rows_append(Table *table, Examples *examples) {
    Examples *rows = &table->rows;
    Pool *pool = &examples->pool;
    const uint32_t first = examples->count;
    const char *path = table->feed.path;
    if (rows->count > MAX_EXAMPLES - first)
        return report_error(table->diagnostics, (Location){.file = path}, TOO_MANY_EXAMPLES,
                            MAX_EXAMPLES);
    const Column **columns = POOL_NEW(&table->pool, const Column *, examples->columns.count);
    if (!columns || !interpret_labels(table) || !examples_start_source(examples, path))
        return report_out_of_memory(table->diagnostics);
    LIST_FOR_EACH (const Field, field, &table->fields)
        if (!field->ignored)
            columns[field->attribute] = &rows->columns.items[field_column(field)];
    for (uint32_t i = 0; i < examples->columns.count; i++)
        extend_column(pool, &examples->columns.items[i], columns[i], first, rows->count);
    if (!first) {
        examples->lines = rows->lines;
        pool_adopt(pool, &rows->pool);
    }
    for (uint32_t row = 0; first && row < rows->count; row++)
        (void)LIST_PUSH(pool, &examples->lines, rows->lines.items[row]);
    examples->count += rows->count;
    const bool is_weighted = rows->weights.count || examples->weights.count;
    for (uint32_t row = 0; is_weighted && row < rows->count; row++)
        examples_weigh(examples, first + row, examples_weight(rows, row));
    examples_free(rows);
    return !pool->failed || report_out_of_memory(table->diagnostics);
}
