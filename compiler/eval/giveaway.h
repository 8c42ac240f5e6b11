// A column that decides the goal by itself was often filled in after the outcome was known.
#pragma once

#include "compiler/problem/problem.h"

// Names each such column in the summary. False after an error has been reported.
bool report_giveaways(const Problem *problem, Diagnostics *diagnostics);
