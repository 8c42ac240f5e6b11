// The names that the RuleML writer and reader agree on.
#pragma once

#include "runtime/system.h"

#define RULEML_NAMESPACE "http://ruleml.org/spec"
#define SWRLB_NAMESPACE "http://www.w3.org/2003/11/swrlb#"

// Charade's own relations have the text OWN_PREFIX WORD and the IRI OWN_NAMESPACE WORD.
#define OWN_PREFIX "charade:"
#define OWN_NAMESPACE "urn:" OWN_PREFIX

// A name that cannot be an element's text, a token, is percent-encoded there and after this IRI.
#define LITERAL_IRI "data:,"
#define OTHER_LITERAL_IRI "data:text/plain,"

// The SWRL built-in of a comparison, from OP_EQUAL to OP_GREATER_EQUAL.
static inline const char *builtin_name(Operator op) {
    static const char *const names[] = {"equal",           "notEqual",    "lessThan",
                                        "lessThanOrEqual", "greaterThan", "greaterThanOrEqual"};
    return names[op];
}
