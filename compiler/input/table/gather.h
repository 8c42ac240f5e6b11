// Tables as the examples of a problem.
#pragma once

#include "compiler/input/table/table.h"

// Declares what the table adds. `labels` names goals besides those of --goal.
bool problem_read_table(Problem *problem, Input input, InputFormat format, const StringList *labels,
                        Diagnostics *diagnostics);
// Declares nothing: other columns are skipped, and other values are unknown.
bool problem_read_cases(Problem *problem, Input input, InputFormat format,
                        Diagnostics *diagnostics);
// Visits the rows of Problem.streamed, as cases of `system`.
bool problem_stream_rows(const Problem *problem, const RuleSystem *system, RowVisitor *visit,
                         void *context, Diagnostics *diagnostics);
