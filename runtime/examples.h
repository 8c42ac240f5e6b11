// Examples or cases held in memory: a column for each attribute of a rule system.
// Zeroed is empty. Everything in it lives in its pool.
#pragma once

#include "runtime/system.h"

#include <math.h>

typedef struct Column {
    IndexList values;   // named values: an index, or NO_INDEX when unknown
    NumberList numbers; // numbers: NaN when unknown
    bool is_number;
    StringList cells; // with `keeps_cells`, as a table wrote them; else, or with no column, empty
    // An item of baskets may be held sparsely: `values` is then empty, and the item is true in the
    // rows of `present`, which ascend, and false in all others.
    bool is_sparse;
    IndexList present;
} Column;

// The rows from `first_row` up to the next source's come from one file.
typedef struct ExampleSource {
    const char *file;
    uint32_t first_row;
} ExampleSource;

typedef struct Examples {
    Pool pool;
    uint32_t count;
    LIST(Column) columns;
    NumberList weights; // of each row, finite and not negative; empty when all count 1
    IndexList lines;    // of each row in its file
    StringList names;   // may be shorter than `count`; NULL for a row with no name
    LIST(ExampleSource) sources;
    bool keeps_cells; // set it before reading one table of cases
} Examples;

void examples_free(Examples *examples);

// These return false when memory ran out.
// Adds a column of unknowns for each attribute that has none yet.
bool examples_widen(Examples *examples, const RuleSystem *system);
// The rows from here on come from this file.
bool examples_start_source(Examples *examples, const char *file);
// `row` has a datum for each column. `name` may be NULL.
bool examples_add(Examples *examples, const Datum *row, const char *name, Location where);
// Sets a row's weight, which is 1 until then.
bool examples_weigh(Examples *examples, uint32_t row, double weight);
// Copies the listed rows into a zeroed Examples.
bool examples_select(Examples *subset, const Examples *examples, const uint32_t *rows,
                     uint32_t count);
// Gives a sparse column a value for each row, and leaves any other as it is.
bool examples_make_dense(Examples *examples, uint32_t attribute);

void examples_row(const Examples *examples, uint32_t row, Datum *data);
// Not on a sparse column.
void examples_set(Examples *examples, uint32_t row, uint32_t attribute, Datum datum);
Location examples_location(const Examples *examples, uint32_t row);
// NULL when the row has no name.
const char *examples_name(const Examples *examples, uint32_t row);

static inline double examples_weight(const Examples *examples, uint32_t row) {
    return examples->weights.count ? examples->weights.items[row] : 1;
}

bool sparse_column_has(const Column *column, uint32_t row);

static inline Datum examples_datum(const Examples *examples, uint32_t row, uint32_t attribute) {
    const Column *column = &examples->columns.items[attribute];
    if (column->is_sparse)
        return (Datum){.value = sparse_column_has(column, row) ? VALUE_TRUE : VALUE_FALSE};
    if (!column->is_number)
        return (Datum){.value = column->values.items[row]};
    const double number = column->numbers.items[row];
    return isnan(number) ? UNKNOWN_DATUM : (Datum){.number = number};
}
