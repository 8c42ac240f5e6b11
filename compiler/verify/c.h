// What the two parts of the C verifier share.
#pragma once

#include "compiler/verify/trial.h"

// Builds NAME.c and the other sources with $CC, and runs the program on the file `input`.
bool c_build_and_run(Trial *trial, const char *name, const char *others, const char *input,
                     Text *output);
// Fills the responses' readings.
bool verify_c_filter(Trial *trial);
