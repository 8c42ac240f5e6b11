// What the files of this folder share.
#pragma once

#include "backends/common/backend.h"
#include "backends/common/xml.h"
#include "backends/ruleml/vocabulary.h"

typedef enum Dialect { DIALECT_STANDARD, DIALECT_OOJDREW, DIALECT_TPTP } Dialect;

typedef struct Writer {
    Xml xml;
    const RuleSystem *system;
    Dialect dialect;
    Text text;
} Writer;

// terms.c
// An element such as Rel or Ind for a user's name.
void write_name(Writer *writer, const char *element, const char *name);
void write_key(Writer *writer, const char *name);
void write_builtin(Writer *writer, Operator op);
// Opens an Atom, with one of Charade's own relations.
void open_own_atom(Writer *writer, const char *word);
void write_data(Writer *writer, const char *type, const char *text);
void write_datum(Writer *writer, const Attribute *attribute, Datum datum);

// rules.c
// Reports the first thing in the rule that the dialect's engine would drop or misread.
bool dialect_accepts(const Writer *writer, const Rule *rule, Diagnostics *diagnostics);
void write_rule(Writer *writer, const Rule *rule);
