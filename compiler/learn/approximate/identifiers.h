// Columns that name a row instead of describing it. In a table sorted by class, a row number would
// otherwise be the best predictor there is.
#pragma once

#include "compiler/problem.h"

// Only an inferred attribute can be one, so declaring a column makes it a descriptor.
bool is_identifier(const Problem *problem, uint32_t attribute);
