// Tables of constants in generated C. Each `open` returns the text that takes the items.
#pragma once

#include "backends/c/model.h"

// A member of a classifier's one object of tables, as `t->name_suffix`.
Text *c_open_member(CModel *model, const char *type, const char *name, const char *suffix,
                    uint64_t count);
void c_close_member(Text *out);
