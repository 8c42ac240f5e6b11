// A document becomes a tree of elements, which is checked against a table, and then the statements
// of a description, which the language checks. Each function that fails has reported why, or else
// the pool has failed.
#pragma once

#include "backends/ruleml/vocabulary.h"
#include "grammar/syntax.h"
#include "support/limits.h"

// Joins names into an identity. No UTF-8 text holds it.
#define JOINT "\xFF"

// The commonest come first, since names are looked up in this order.
// clang-format off
typedef enum Tag {
    TAG_REL, TAG_VAR, TAG_ATOM, TAG_IND, TAG_DATA, TAG_META, TAG_AND, TAG_OR, TAG_IF, TAG_THEN,
    TAG_IMPLIES, TAG_FORALL, TAG_STRIPE, TAG_DEGREE, TAG_EXISTS, TAG_NEG, TAG_NAF, TAG_EQUAL,
    TAG_SLOT, TAG_RESL, TAG_OID, TAG_EQUIVALENT, TAG_EXPR, TAG_FUN, TAG_PLEX, TAG_BLOCK, TAG_QUERY,
    TAG_STATEMENT, // one of Charade's own atoms, in a meta
    TAG_OTHER,
} Tag;
// clang-format on

typedef enum ValueType { TYPE_UNSTATED, TYPE_NAME, TYPE_BOOLEAN, TYPE_NUMBER, TYPE_DATE } ValueType;

typedef struct XmlAttribute {
    const char *name, *value;
    const struct XmlAttribute *next;
} XmlAttribute;

typedef struct XmlElement {
    Tag tag;
    uint32_t line;
    const char *name;
    const char *text; // as a token: trimmed, with single spaces
    const XmlAttribute *properties;
    struct XmlElement *first, *next;
    // The check sets the rest. It moves all but the operands from `first` to `header`.
    struct XmlElement *header;
    const char *iri;
    ValueType type;
    uint32_t count;      // of operands
    uint32_t position;   // among its parent's operands, from 1; 0 if the document does not say
    struct Place *place; // of an argument; find_roles sets it
} XmlElement;

// Objects by name, in the order of their first use.
typedef struct Map {
    NameIndex index;
    LIST(void *) entries;
} Map;

// The names of the IRIs among which no two may share one.
typedef struct Scope {
    Map names, owners;
} Scope;

// An argument position, a slot or the oid of a predicate. With a role it is part of the case. If it
// is no value either, its constants are part of the attribute's name.
typedef struct Place {
    uint32_t role; // from 1, or 0
    bool is_value;
    const char *slot;
    bool is_ambiguous; // another predicate has such a slot too
    // Only for finding roles:
    struct Place *joined;
    const char *variable; // the latest in this role, and its rule
    uint32_t rule;
} Place;

typedef struct RelationShape {
    const char *identity, *name;
    Place *places; // the oid's, then by position
    Map slots;     // of Place
    uint32_t arity;
    bool in_rules; // and not only in facts
} RelationShape;

// How formulas use an attribute, from which it is declared if the document does not do so.
typedef struct Usage {
    const char *identity;
    Word name;
    bool declared;
    bool many_valued; // so it is no attribute, and each of its values is a boolean
    bool indirect;    // concluded, or given as a group: `is unknown` is then not all of Naf
    ValueType type;
    Map values; // of Word
    Scope scope;
    Location open_test, naf, second_variable; // a `!=`; a Naf; a premise that binds it twice
    uint32_t bound_in;                        // the latest side that bound its value
} Usage;

typedef struct Translator {
    SyntaxTree tree; // its pool holds everything
    const char *path;
    Diagnostics *diagnostics;
    uint32_t errors_before;
    LIST(XmlElement *) formulas; // each a rule or a fact
    Map predicates, usages, usages_by_name, cases;
    uint32_t sides; // premises and conclusions read so far
    double reached; // the place of the latest rule of a list
    Scope relations, individuals;
} Translator;

// NOLINTBEGIN(bugprone-macro-parentheses): declarations
#define FOR_EACH_ELEMENT(element, first)                                                           \
    for (const XmlElement *element = (first); element; element = element->next)
#define MAP_FOR_EACH(Type, item, map)                                                              \
    LIST_FOR_EACH (void *const, item##_entry, &(map)->entries)                                     \
        for (Type *item = *item##_entry; item; item = NULL)
// NOLINTEND(bugprone-macro-parentheses)

static inline Word word_at(const Translator *translator, const XmlElement *element,
                           const char *text) {
    return (Word){text, {.file = translator->path, .line = element->line}, true};
}

#define refuse(translator, element, ...)                                                           \
    refuse_for(translator, element, pool_format(&(translator)->tree.pool, __VA_ARGS__))

static inline bool refuse_for(Translator *translator, const XmlElement *element,
                              const char *reason) {
    return reason && report_error(translator->diagnostics, word_at(translator, element, NULL).where,
                                  "cannot read <%s>: %s", element->name, reason);
}

static inline bool is_sound(const Translator *translator) {
    return !translator->tree.pool.failed &&
           translator->diagnostics->error_count == translator->errors_before;
}

// Whether so much has gone wrong that reading should stop.
static inline bool is_hopeless(const Translator *translator) {
    return translator->tree.pool.failed ||
           translator->diagnostics->error_count - translator->errors_before > MAX_ERRORS_SHOWN;
}

// elements.c
// It opens no file and no connection, and expands only the document's own short entities.
XmlElement *elements_read(Translator *translator, const char *bytes, size_t length);
const char *property_of(const XmlElement *element, const char *name);

// schema.c
Tag tag_named(const char *name);
bool schema_check(Translator *translator, XmlElement *root);
const XmlElement *header_of(const XmlElement *element, Tag tag);

// usage.c
// A new entry is `size` zeroed bytes. NULL if `key` is, or if it is absent and `size` is 0.
void *map_entry(Translator *translator, Map *map, const char *key, size_t size);
// Empty if memory ran out.
const char *concatenate(Translator *translator, const char *left, const char *glue,
                        const char *right);
bool is_declared(Translator *translator, const char *identity);
const char *name_in(Translator *translator, Scope *scope, const XmlElement *element);
// Usages of two identities are two attributes, even if both ask for one name.
Usage *usage_of(Translator *translator, const char *identity, Word name);
ValueType type_of(const XmlElement *value, bool ranked);
// The boolean that stands for one value of a many-valued relation.
Usage *usage_of_value(Translator *translator, Usage *usage, const XmlElement *value);
// Notes that the usage has the value, which is compared by size if `ranked`.
Word use_value(Translator *translator, Usage *usage, const XmlElement *value, bool ranked);
// Marks the usages that the statements so far show to be many-valued. False if there is none.
bool find_many_values(Translator *translator);
bool declare_the_rest(Translator *translator);

// roles.c
RelationShape *predicate_of(Translator *translator, const XmlElement *atom);
// Gives each argument in the formulas its place, and settles what each place is.
bool find_roles(Translator *translator);
// The facts of the case that a ground atom, or a statement's first argument, names.
ClauseList *facts_of(Translator *translator, const XmlElement *atom);
// Moves the cases to the tree.
void add_examples(Translator *translator);

// meta.c
// Reads the statements in the element's header. `rule` is NULL unless that is an implication.
bool read_meta(Translator *translator, const XmlElement *element, Statement *rule);

// atoms.c
// The comparison that a formula stands for, or OP_UNKNOWN.
Operator comparison_of(Translator *translator, const XmlElement *formula);

// rules.c
void read_formulas(Translator *translator);
