// The columns that flags name.
#pragma once

#include "compiler/input/table/reader.h"

// Marks those of --ignore, --nominal, --numeric and the goals, and refuses a duplicate header.
bool table_mark_fields(Table *table);
// Marks that of --weight, which then has no attribute and is decoded as a number.
bool table_mark_weight(Table *table);
void table_warn_if_unweighted(const Table *table);
// Marks those of --keep, each of which must be there.
bool table_mark_kept(Table *table);
// Refuses a name in a flag that is no column of any of the tables, and no attribute.
bool tables_check_flags(Table *tables, uint32_t count);
