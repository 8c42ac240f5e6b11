// RuleML as small trees of elements, one for each formula, in the compact form of the language.
#pragma once

#include "support/diagnostics.h"
#include "support/pool.h"

typedef enum Tag {
    TAG_OTHER,
    TAG_ATOM,
    TAG_REL,
    TAG_VAR,
    TAG_IND,
    TAG_DATA,
    TAG_AND,
    TAG_OR,
    TAG_NEG,
    TAG_NAF,
    TAG_EQUAL,
    TAG_IMPLIES,
    TAG_IF,
    TAG_THEN,
    TAG_FORALL,
    TAG_EXISTS,
    TAG_META,
    TAG_DEGREE,
    TAG_OID,
    TAG_EXPR,
    TAG_FUN,
    TAG_PLEX,
    TAG_QUERY,
    // These never appear in a tree.
    TAG_CONTAINER, // RuleML, Assert, Rulebase
    TAG_STRIPE,    // op, arg, formula and the others that the compact form skips
} Tag;

typedef struct Element {
    Tag tag;
    Location where;
    const char *name;
    const char *text;             // as a token: trimmed, with single spaces
    const char *iri, *type, *key; // NULL when absent
    const char *index;            // of the arg around it, or NULL
    bool existential;             // by its own closure, or by a mapClosure above
    struct Element *first, *last, *next;
} Element;

// The tree lives until the call returns. Returning false stops the reading.
typedef bool FormulaVisitor(void *context, const Element *formula);

// Visits each child of RuleML, Assert and Rulebase. It opens no file and no connection, and expands
// only short entities of plain text that the document itself defines.
bool elements_read(const char *path, const char *bytes, size_t length, FormulaVisitor *visit,
                   void *context, Diagnostics *diagnostics);
