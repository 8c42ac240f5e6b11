#include "runtime/examples.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

void examples_free(Examples *examples) {
    pool_free(&examples->pool);
    *examples = (Examples){0};
}

static bool column_add(Pool *pool, Column *column, uint32_t row, Datum datum) {
    if (column->is_sparse)
        return datum.value != VALUE_TRUE || LIST_PUSH(pool, &column->present, row);
    if (column->is_number)
        return LIST_PUSH(pool, &column->numbers, datum_is_known(datum) ? datum.number : NAN);
    return LIST_PUSH(pool, &column->values, datum.value);
}

bool examples_widen(Examples *examples, const RuleSystem *system) {
    for (uint32_t i = examples->columns.count; i < system->attributes.count; i++) {
        Column column = {.is_number = attribute_at(system, i)->kind == ATTRIBUTE_NUMBER};
        for (uint32_t row = 0; row < examples->count; row++)
            if (!column_add(&examples->pool, &column, row, UNKNOWN_DATUM))
                return false;
        if (!LIST_PUSH(&examples->pool, &examples->columns, column))
            return false;
    }
    return true;
}

bool examples_start_source(Examples *examples, const char *file) {
    Pool *pool = &examples->pool;
    const ExampleSource source = {pool_string(pool, file, strlen(file)), examples->count};
    return source.file && LIST_PUSH(pool, &examples->sources, source);
}

// For a row whose cells are already in the columns.
static bool examples_end_row(Examples *examples, const char *name, Location where) {
    Pool *pool = &examples->pool;
    const char *file = where.file ? where.file : "";
    const uint32_t sources = examples->sources.count;
    if ((!sources || strcmp(examples->sources.items[sources - 1].file, file) != 0) &&
        !examples_start_source(examples, file))
        return false;
    while (name && examples->names.count <= examples->count) {
        const bool is_this_row = examples->names.count == examples->count;
        if (!LIST_PUSH(pool, &examples->names,
                       is_this_row ? pool_string(pool, name, strlen(name)) : NULL))
            return false;
    }
    if (pool->failed || !LIST_PUSH(pool, &examples->lines, where.line) ||
        (examples->weights.count && !LIST_PUSH(pool, &examples->weights, 1)))
        return false;
    examples->count++;
    return true;
}

bool examples_add(Examples *examples, const Datum *row, const char *name, Location where) {
    for (uint32_t i = 0; i < examples->columns.count; i++)
        if (!column_add(&examples->pool, &examples->columns.items[i], examples->count, row[i]))
            return false;
    return examples_end_row(examples, name, where);
}

bool examples_weigh(Examples *examples, uint32_t row, double weight) {
    assert(row < examples->count && weight >= 0 && isfinite(weight));
    NumberList *weights = &examples->weights;
    if (weight == 1 && !weights->count)
        return true;
    if (!LIST_RESERVE(&examples->pool, weights, examples->count))
        return false;
    while (weights->count < examples->count)
        weights->items[weights->count++] = 1;
    weights->items[row] = weight;
    return true;
}

bool examples_select(Examples *subset, const Examples *examples, const uint32_t *rows,
                     uint32_t count) {
    Pool *pool = &subset->pool;
    for (uint32_t attribute = 0; attribute < examples->columns.count; attribute++) {
        Column column = {.is_number = examples->columns.items[attribute].is_number};
        for (uint32_t i = 0; i < count; i++)
            if (!column_add(pool, &column, i, examples_datum(examples, rows[i], attribute)))
                return false;
        if (!LIST_PUSH(pool, &subset->columns, column))
            return false;
    }
    for (uint32_t i = 0; i < count; i++)
        if (!examples_end_row(subset, examples_name(examples, rows[i]),
                              examples_location(examples, rows[i])) ||
            !examples_weigh(subset, i, examples_weight(examples, rows[i])))
            return false;
    return true;
}

bool examples_make_dense(Examples *examples, uint32_t attribute) {
    Column *column = &examples->columns.items[attribute];
    if (!column->is_sparse)
        return true;
    IndexList values = {0};
    if (!LIST_RESERVE(&examples->pool, &values, examples->count))
        return false;
    while (values.count < examples->count)
        values.items[values.count++] = VALUE_FALSE;
    for (uint32_t i = 0; values.items && i < column->present.count; i++)
        values.items[column->present.items[i]] = VALUE_TRUE;
    *column = (Column){.values = values};
    return true;
}

bool sparse_column_has(const Column *column, uint32_t row) {
    return column->present.count &&
           bsearch(&row, column->present.items, column->present.count, sizeof row, compare_indexes);
}

void examples_row(const Examples *examples, uint32_t row, Datum *data) {
    for (uint32_t i = 0; i < examples->columns.count; i++)
        data[i] = examples_datum(examples, row, i);
}

void examples_set(Examples *examples, uint32_t row, uint32_t attribute, Datum datum) {
    assert(row < examples->count && attribute < examples->columns.count);
    Column *column = &examples->columns.items[attribute];
    assert(!column->is_sparse);
    if (column->is_number)
        column->numbers.items[row] = datum_is_known(datum) ? datum.number : NAN;
    else
        column->values.items[row] = datum.value;
}

Location examples_location(const Examples *examples, uint32_t row) {
    Location where = {.line = row < examples->lines.count ? examples->lines.items[row] : 0};
    // The last source that starts at or before the row.
    for (uint32_t low = 0, high = examples->sources.count; low < high;) {
        const uint32_t middle = (low + high) / 2;
        if (examples->sources.items[middle].first_row > row) {
            high = middle;
        } else {
            where.file = examples->sources.items[middle].file;
            low = middle + 1;
        }
    }
    return where;
}

const char *examples_name(const Examples *examples, uint32_t row) {
    return row < examples->names.count ? examples->names.items[row] : NULL;
}
