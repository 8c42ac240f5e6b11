// From a problem and its options to what a back end writes: the steps that the program and the
// library share.
#pragma once

#include "backends/common/backend.h"
#include "compiler/problem/problem.h"
#include "support/staged_file.h"

enum { EMISSION_FILES = 2 }; // the output, and a header

// The one named `format`, or else that of the path's extension, or else "charade". Either may be
// NULL. NULL after reporting an unknown name.
const Backend *emission_backend(const char *format, const char *path, Diagnostics *diagnostics);

// All but its streams.
Emission emission_start(const Problem *problem, const Options *options, Diagnostics *diagnostics);

typedef bool FileOpener(StagedFile *file, const char *path, const StringList *inputs,
                        Diagnostics *diagnostics);

// Opens the output and, for a back end that writes one, the header beside it.
bool emission_open(Emission *emission, Problem *problem, const Backend *backend, const char *path,
                   FileOpener *open_file, StagedFile files[EMISSION_FILES]);
// Gathers the examples and the review that the back end wants, and runs it.
bool emission_write(Emission *emission, Problem *problem, const Backend *backend);
