// Cases that stream from a table in batches, for callers that work on them in parallel.
#pragma once

#include "compiler/input/table/baskets.h"
#include "compiler/input/table/decoder.h"

// The cells of one column that were no value of its attribute.
typedef struct Strays {
    uint64_t count;
    NameIndex shown;
} Strays;

// Of one column of numbers.
typedef struct Sum {
    double above, last; // of the rows before the last one so far, and its cell
    uint32_t terms;     // those above that are neither 0 nor unknown
} Sum;

typedef struct FieldRead {
    uint32_t column, attribute;
} FieldRead;

typedef struct Cases {
    Table table; // its decoders hold the batches, of which `batch_count` belong to this round
    LIST(FieldRead) reads;
    Strays *strays;
    uint32_t shown_count;
    bool to_answer;
    uint64_t empty_rows; // so far
    uint32_t last_gap;   // those of them that no other row has followed yet
    Sum *sums;           // for each field
    Location last_row;
    // With --baskets, all are read at once, and then dealt into the batches.
    Baskets baskets;
    Datum *empty_basket;
    uint32_t dealt;
} Cases;

// With `to_answer`, the columns of the system's goals are not read, and the caller must answer the
// batches' gaps as cases of which nothing is known. Call cases_close either way.
bool cases_open(Cases *cases, const TableRequest *request, const RuleSystem *system,
                bool to_answer);
// Reads the next round. False at the end and after an error, which `ok` tells apart.
bool cases_next(Cases *cases, bool *ok);
void cases_close(Cases *cases);

// Sets the data of the attributes that have a column or a formula, and leaves the others as they
// are.
void cases_row(const Cases *cases, const Batch *batch, uint32_t row, Datum *data);
// A datum for each attribute, all unknown; NULL when memory ran out.
Datum *unknown_case(Pool *pool, const RuleSystem *system);
