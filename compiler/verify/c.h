// What the parts of the C verifier share.
#pragma once

#include "backends/c/model.h"
#include "compiler/verify/trial.h"

// Writes a template, filled with the model's form, to the trial's folder.
bool c_write_program(Trial *trial, const char *name, const CModel *model, const char *template);
// Builds NAME.c and the other sources with $CC, and runs the program on the file `input`.
bool c_build_and_run(Trial *trial, const char *name, const char *others, const char *input,
                     Text *output);
// Fills the responses of as many cases as the driver's report has lines.
bool c_read_report(Trial *trial, const char *lines);
// Fills the responses' readings.
bool verify_c_filter(Trial *trial, CModel *model);
