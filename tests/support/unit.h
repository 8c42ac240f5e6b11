// cmocka, and what the unit tests share.
#pragma once

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "compiler/problem/problem.h"
#include "support/text.h"

// Diagnostics that append "line:column: message\n" to `log`, summaries aside.
Diagnostics diagnostics_into(Text *log);
// Loads a description, and fails the test if it has an error. Free it with problem_free.
void load_source(Problem *problem, const char *source);
