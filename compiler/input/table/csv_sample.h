// The first rows of a CSV file, split in the dialect that suits them best.
#pragma once

#include "compiler/input/table/reader.h"

typedef struct Sampler {
    Pool *pool;
    CsvDialect dialect;
    Sample rows; // those with any text
    SampleRow row;
    Extent through;
    CsvStatus status;
    uint32_t width, regular_rows; // the commonest width above 1, and how many rows have it
} Sampler;

// Passes the lines above --header-line, and samples at least one row from there on.
bool csv_sample(Table *table, Sampler *sampler);
// How many of the row's cells name an attribute.
uint32_t count_attribute_names(Table *table, const SampleRow *row);
