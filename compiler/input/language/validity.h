// What makes names, values and goals valid, in a description, in a flag or from a host.
// Each function reports what is wrong and returns false or NO_INDEX.
#pragma once

#include "runtime/system.h"

// With "did you mean" when it is absent.
uint32_t require_attribute(const RuleSystem *system, const char *name, Location where,
                           Diagnostics *diagnostics);
// A value's name, or a number or date, as the attribute needs.
bool require_datum(const Attribute *attribute, const char *text, Datum *datum, Location where,
                   Diagnostics *diagnostics);
// The same for what a case gives, where any label is a value of an open attribute.
bool require_given(const Attribute *attribute, const char *text, Datum *datum, Location where,
                   Diagnostics *diagnostics);
bool require_operator(const Attribute *attribute, Operator op, Location where,
                      Diagnostics *diagnostics);

// Neither empty nor past the limit.
bool require_name_size(const char *name, Location where, Diagnostics *diagnostics);
// Like system_add_attribute, for a name that may be taken or past the limit.
uint32_t add_checked_attribute(RuleSystem *system, const char *name, AttributeKind kind,
                               Location where, Diagnostics *diagnostics);
// Whether the attribute can take one more value of this name.
bool require_new_value(const Attribute *attribute, const char *name, Location where,
                       Diagnostics *diagnostics);

// Makes the attributes the system's goals, in place of any others, and marks the rules that
// reveal them.
bool set_goals(RuleSystem *system, const IndexList *goals, Location where,
               Diagnostics *diagnostics);
