// Numbers in generated C, in the type that --number chooses.
#pragma once

#include "backends/c/model.h"

// "double", "float", "int32_t" or "int16_t".
const char *c_number_type(NumberType type);
// False, and reported, if a rule concludes a number that the type cannot hold.
bool c_check_numbers(const Emission *emission);
void c_fill_numbers(CModel *model);

// A value of the type, or its unknown, as a literal.
void c_add_number(CModel *model, Text *out, double number);
// The next item of a table of cuts: a value of the type that is above `cut` is above the item too,
// and no other is.
void c_add_cut_item(CModel *model, Text *out, double cut);
// A certainty or a probability as a literal; a whole type counts them in billionths.
void c_add_fraction(const CModel *model, Text *out, double fraction);
