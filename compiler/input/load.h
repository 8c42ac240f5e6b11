// From a file of any format to a checked problem.
#pragma once

#include "compiler/problem/problem.h"

// Fails for a table.
bool require_rules(const char *path, InputFormat format, Diagnostics *diagnostics);

// Reads and checks an input, applies --goal and leaves out identifiers. Call problem_free
// either way.
bool problem_load(Problem *problem, Input input, InputFormat format, Diagnostics *diagnostics);
// Adds examples to a loaded problem, from a table or a .charade file, with no new declarations.
bool problem_load_examples(Problem *problem, Input input, Diagnostics *diagnostics);
// The same, in place of any that the problem came with.
bool problem_replace_examples(Problem *problem, Input input, Diagnostics *diagnostics);
// The last step of problem_load, for a problem that was filled some other way.
bool problem_finish(Problem *problem, Location where, Diagnostics *diagnostics);
