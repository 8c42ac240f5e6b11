// Columns that name a row instead of describing it. In a table sorted by class, a row number would
// otherwise be the best predictor there is.
#pragma once

#include "compiler/problem/problem.h"

// Only an inferred attribute can be one, so declaring a column makes it a descriptor. The pool is
// for scratch, and records a lack of memory.
bool is_identifier(const Problem *problem, uint32_t attribute, Pool *pool);
// Removes the textual identifiers that no rule mentions, from the system and the examples alike:
// their values would fill the output, and every new case would bring an undeclared one. This
// renumbers the attributes. False when memory ran out.
bool remove_identifiers(Problem *problem, const bool *identifiers);
