// Tables as the examples of a problem.
#pragma once

#include "compiler/problem/problem.h"

// Declares what the table adds. `labels` names goals besides those of --goal.
bool problem_read_table(Problem *problem, Input input, InputFormat format, const StringList *labels,
                        Diagnostics *diagnostics);
// Declares nothing: other columns are skipped, and other values are unknown.
bool problem_read_cases(Problem *problem, Input input, InputFormat format,
                        Diagnostics *diagnostics);
