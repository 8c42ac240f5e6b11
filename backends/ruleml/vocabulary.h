// The names that the RuleML writer and reader agree on.
#pragma once

#include "runtime/system.h"

#include <string.h>

#define RULEML_NAMESPACE "http://ruleml.org/spec"
#define XSI_NAMESPACE "http://www.w3.org/2001/XMLSchema-instance"
#define SWRLB_NAMESPACE "http://www.w3.org/2003/11/swrlb#"

// Charade's own relations have the text OWN_PREFIX WORD and the IRI OWN_NAMESPACE WORD.
#define OWN_PREFIX "charade:"
#define OWN_NAMESPACE "urn:" OWN_PREFIX

// The key of a formula that only restates a declaration starts with this.
#define IMPLIED_KEY OWN_NAMESPACE "values:"

// A name that cannot be an element's text, a token, is percent-encoded there and after this IRI.
#define LITERAL_IRI "data:,"
#define OTHER_LITERAL_IRI "data:text/plain,"

// What follows the prefix, or NULL. `text` may be NULL too.
static inline const char *after(const char *text, const char *prefix) {
    return text && !strncmp(text, prefix, strlen(prefix)) ? text + strlen(prefix) : NULL;
}

// `words` are parted by single spaces.
static inline bool is_among(const char *word, const char *words) {
    for (const char *at = word;; words++) {
        const bool ends = !*words || *words == ' ';
        if (!*words || (ends && at && !*at))
            return at && !*at;
        at = ends ? word : at && *at == *words ? at + 1 : NULL;
    }
}

// OO jDREW takes any relation with one of these names, or a leading $, for its built-in.
static inline bool is_oojdrew_builtin(const char *name) {
    return *name == '$' || is_among(name, "abs add assert ceiling contains containsIgnoreCase cos "
                                          "date dateTime divide endsWith equal"
                                          " floor greaterThan greaterThanOrEqual integerDivide "
                                          "lessThan lessThanOrEqual mod multiply naf"
                                          " neg notEqual pow replace round sin startsWith "
                                          "stringConcat stringEqualIgnoreCase stringLength"
                                          " stringLowerCase stringUpperCase substring "
                                          "substringAfter substringBefore subtract tan time"
                                          " unaryMinus unaryPlus");
}

// The SWRL built-in of a comparison, from OP_EQUAL to OP_GREATER_EQUAL.
static inline const char *builtin_name(Operator op) {
    static const char *const names[] = {"equal",           "notEqual",    "lessThan",
                                        "lessThanOrEqual", "greaterThan", "greaterThanOrEqual"};
    return names[op];
}
