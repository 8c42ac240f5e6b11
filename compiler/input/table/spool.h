// Reading an input more than once without holding it in memory.
#pragma once

#include "compiler/problem/problem.h"

// Standard input and pipes are copied to a temporary file, `input->copy`, for the caller to close.
// `rereadable` is false for what may never end or does not exist, such as a device.
bool spool_input(Input *input, bool *rereadable, Diagnostics *diagnostics);
