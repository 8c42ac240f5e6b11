// The engine's outcome on each case of a file or a frame, a batch at a time. Each worker answers
// the batch that it read.
#pragma once

#include "compiler/problem/problem.h"
#include "runtime/engine.h"

typedef struct AnsweredCase {
    const Datum *given;
    const Outcome *outcome;
    const char *const *kept; // a cell for each column of --keep; NULL if all are empty
    Location where;
} AnsweredCase;

// The first and last of these report their errors, and return false after one.
typedef struct CaseStream {
    const Plan *plan;
    const Options *options;
    Diagnostics *diagnostics;
    void *context;
    bool (*start)(void *context, uint32_t worker_count, StringList kept);
    // On each worker's own thread; or if `in_order`, all on the caller's.
    void (*take)(void *context, uint32_t worker, const AnsweredCase *item);
    // For each worker in turn, which is the order of their cases. May be NULL.
    bool (*end_batch)(void *context, uint32_t worker);
    bool in_order;
} CaseStream;

// A CSV or ARFF file, or a frame.
bool stream_table(const CaseStream *stream, Input input);
// The same, or the `example` statements of a description, which are added to the plan's problem.
bool stream_file(const CaseStream *stream, Problem *problem, Input input);
