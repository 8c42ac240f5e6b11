// Files that are read whole: descriptions and RuleML.
#pragma once

#include "compiler/problem/problem.h"

// The input's bytes and a final NUL, in the pool; NULL after an error has been reported.
const char *source_read(Input input, Pool *pool, size_t *length, Diagnostics *diagnostics);
// Checks that the bytes are UTF-8 text, and moves past a byte order mark.
bool source_as_text(const char *path, const char **bytes, size_t *length, Diagnostics *diagnostics);

// `name` as seen from the folder of the file `neighbour`. NULL when memory ran out.
const char *path_beside(Pool *pool, const char *neighbour, const char *name);
// Reports at `where`, the place that names the file.
bool require_readable(const char *path, Location where, Diagnostics *diagnostics);
