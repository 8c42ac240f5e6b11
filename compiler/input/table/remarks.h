// What to say of cells that may not be what their owner takes them for.
#pragma once

#include "compiler/input/table/census.h"

// Appends what is wrong with a stray cell, then the sequel, then any hint at the value meant.
void describe_stray(Text *message, const Table *table, const Remark *stray, const char *sequel);
// Labels that look like numbers, or like amounts in several units.
void remark_on_lookalikes(const Inference *inference, const Census *census);
// NA as a label, and labels that differ only in case or a final full stop. Those from `first_new`
// on came with the tables.
void remark_on_labels(const Inference *inference, const Attribute *attribute, uint32_t first_new);
// The number of a name in `seen` that differs from this one only in those ways. If there is none,
// NO_INDEX, and this one joins them.
uint32_t earlier_variant(Pool *pool, NameIndex *seen, const char *name, uint32_t number);
