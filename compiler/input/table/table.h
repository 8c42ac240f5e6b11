// Tables (CSV and ARFF) as examples or cases of a rule system.
#pragma once

#include "compiler/problem/problem.h"

typedef struct TableRequest {
    Input input;
    InputFormat format;
    const Options *options;   // those that say how to read a table
    const StringList *labels; // may be NULL: names of goals, whose class codes are labels
    Diagnostics *diagnostics;
    Options *inferred; // for examples: `options`, to gain the units and date formats found
} TableRequest;

// Appends the rows to `examples`. A column with no attribute gets an inferred one, with its values
// sorted; an attribute inferred from an earlier table gains the new values. A value outside a
// declared attribute's is an error. With NULL `examples`, only declares, and keeps no row.
bool table_read_examples(const TableRequest *request, RuleSystem *system, Examples *examples);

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
