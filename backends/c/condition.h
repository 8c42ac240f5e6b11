// A condition on what a case gives, as a C expression that a person can read.
#pragma once

#include "backends/c/model.h"

// It is a single term, so it may stand beside `&&`.
void c_add_test(CModel *model, Text *out, const Check *check);
