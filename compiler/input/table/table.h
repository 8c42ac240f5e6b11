// Tables (CSV and ARFF) as examples or cases of a rule system.
#pragma once

#include "compiler/problem/problem.h"

typedef struct TableRequest {
    Input input;
    InputFormat format;
    const Options *options;  // those that say how to read a table
    const StringList *goals; // may be NULL: names of columns whose class codes are labels
    Diagnostics *diagnostics;
    bool declares; // it is read by table_read_examples
    bool streams;  // ... which only declares, and keeps none of its rows
    bool rereads;  // ... and has already said where the header is
} TableRequest;

// Appends the rows of the tables, which are typed together, as if they were one. A column with no
// attribute gets an inferred one, with its values sorted. A value outside a declared attribute's is
// an error. The problem's options gain the units and date formats that were found.
bool table_read_examples(Problem *problem, TableRequest *requests, uint32_t count);

// Appends the rows and their weights, reading them as table_stream_cases does.
bool table_read_cases(const TableRequest *request, const RuleSystem *system, Examples *examples);

// Called for each row, in order. Returning false stops the reading, which then returns false.
typedef bool RowVisitor(void *context, const Datum *row, Location where);

// Streams the rows in constant memory. Columns with no attribute are skipped, attributes with no
// column are unknown, and a value outside the declared ones is unknown and is reported.
bool table_stream_cases(const TableRequest *request, const RuleSystem *system, RowVisitor *visit,
                        void *context);

// A spreadsheet rounds what it shows.
static inline bool is_total(double cell, double sum) {
    return fabs(cell - sum) < fabs(sum) * 1e-4;
}
