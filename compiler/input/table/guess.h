// How to decode a column of examples, before its rows are read.
#pragma once

#include "compiler/input/table/reader.h"

// Gives one decoding to all the fields of an attribute, from the first on. A new attribute gets the
// type or the values that its tables state.
bool choose_decoding(RuleSystem *system, Field *first, bool is_new);
