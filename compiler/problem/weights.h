// What --weight names. A table's reader takes that column as it goes. Weights may also arrive as an
// attribute: one that a description declares, or a column given to the library.
#pragma once

#include "compiler/problem/problem.h"

// Spells the option as the attribute that it means, if any, so that from here on only the exact
// name counts. Call it once, when all attributes are declared. False when memory ran out.
bool resolve_weight(Problem *problem);
// Then moves the attribute's known numbers to Examples.weights, and removes it. Does nothing when
// there is no such attribute.
bool take_weights(Problem *problem, Diagnostics *diagnostics);
