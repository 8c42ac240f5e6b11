// The attributes and values that options name, as people type them: in any case and normal form.
#pragma once

#include "runtime/system.h"

// NO_INDEX when there is none, or when memory ran out, which shows in the pool.
uint32_t lookup_attribute(const RuleSystem *system, const char *text, size_t length, Pool *pool);
// A flag's values also go by any word for false and true.
uint32_t lookup_value(const Attribute *attribute, const char *text, size_t length, Pool *pool);

// These report that an option names nothing, with the nearest name as a hint, and return false.
bool report_no_attribute(const RuleSystem *system, const char *option, const char *name,
                         Diagnostics *diagnostics);
bool report_no_class(const RuleSystem *system, const IndexList *goals, const char *option,
                     const char *name, Diagnostics *diagnostics);
