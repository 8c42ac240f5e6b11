// A compiler's time grows with the square of a function's length, so a long body is cut into parts.
#pragma once

#include "backends/c/model.h"

// What the statements of a body use, in a template's terms.
typedef struct Scope {
    const char *parameters, *arguments;
    const char *carried_type, *carried; // one more variable, which they change; or NULL
} Scope;

// If the body is long, moves its statements into functions, appended to `parts`, and leaves their
// calls. All statements start at the first one's indent.
void c_cut_into_parts(CModel *model, Text *body, Scope scope, Text *parts);
