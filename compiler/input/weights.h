// A table's reader takes the column of --weight as it goes. This is for weights that have arrived
// as an attribute: one that a description declares, or a column given to the library.
#pragma once

#include "compiler/problem/problem.h"

// Moves the attribute's known numbers to Examples.weights, and removes it. Does nothing when there
// is no such attribute.
bool take_weights(Problem *problem, Diagnostics *diagnostics);
