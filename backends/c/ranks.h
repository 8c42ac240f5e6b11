// How a classifier in C finds the row of a number among its cuts.
#pragma once

#include "backends/c/model.h"

// Adds the tables for an attribute, and appends the call that finds its row. The cuts ascend.
void c_add_rank(CModel *model, uint32_t attribute, const NumberList *cuts, Text *call);
// Declares a member of the classifier's tables, and opens its initializer in the text returned.
Text *c_open_table(CModel *model, const char *type, const char *name, const char *suffix,
                   uint64_t count);
void c_close_table(Text *out);
