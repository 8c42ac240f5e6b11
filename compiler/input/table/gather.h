// Tables as the examples of a problem.
#pragma once

#include "compiler/input/table/table.h"

typedef struct TableInput {
    Input input;
    InputFormat format;
} TableInput;

// Declares what the tables add; all of a problem's come in one call. `goals` may be NULL, or name
// goals besides those of --goal.
bool problem_read_tables(Problem *problem, const TableInput *tables, uint32_t count,
                         const StringList *goals, Diagnostics *diagnostics);
// Declares nothing: other columns are skipped, and other values are unknown.
bool problem_read_cases(Problem *problem, Input input, InputFormat format,
                        Diagnostics *diagnostics);
// Visits the rows of Problem.streamed, as cases of `system`.
bool problem_stream_rows(const Problem *problem, const RuleSystem *system, RowVisitor *visit,
                         void *context, Diagnostics *diagnostics);
