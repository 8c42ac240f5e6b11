// Reading a .charade description.
#pragma once

#include "compiler/problem/problem.h"
#include "grammar/syntax.h"

// `source` ends in NUL and lives as long as the problem. With `examples_only` the problem keeps
// its own declarations and options, and takes just the examples.
bool description_read(Problem *problem, const char *path, const char *source, size_t length,
                      bool examples_only, Diagnostics *diagnostics);
// The same for statements that another syntax was turned into.
bool description_check(Problem *problem, const SyntaxTree *tree, Diagnostics *diagnostics);
