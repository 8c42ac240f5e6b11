// Tables of constants in generated C. Their types are in a template's terms, and each `open`
// returns the text that takes the items.
#pragma once

#include "backends/c/model.h"

// A table of its own, appended to a field.
Text *c_open_table(CModel *model, const char *key, const char *type, const char *name,
                   uint32_t count);
// A member of a classifier's one object of tables, as `t->name_suffix`.
Text *c_open_member(CModel *model, const char *type, const char *name, const char *suffix,
                    uint32_t count);
void c_close_member(Text *out);
