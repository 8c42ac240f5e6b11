// Results go to standard output, or replace a file only once they are whole.
#pragma once

#include "support/staged_file.h"

typedef StagedFile Output;

// A NULL path or "-" is standard output. Refuses a path that is one of `inputs`.
bool output_open(Output *output, const char *path, const StringList *inputs,
                 Diagnostics *diagnostics);
// If `keep`, and all of them were written whole, puts them in place; otherwise discards them all.
// Outputs that are zeroed or failed to open are passed over. True if they were kept.
bool outputs_close(Output *outputs, uint32_t count, bool keep, Diagnostics *diagnostics);
