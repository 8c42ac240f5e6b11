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
    const char *subject; // the case of a fact; NULL in a rule
    uint32_t variables;  // named so far in the rule
    uint32_t implied;    // formulas about values so far
    uint32_t list_rules; // so far
    Text text;
} Writer;

static inline uint32_t operand_count(const Condition *condition) {
    return operator_has_set(condition->op) ? condition->value : condition->op != OP_UNKNOWN;
}

// terms.c
// An element such as Rel or Ind for a user's name.
void write_name(Writer *writer, const char *element, const char *name);
void write_key(Writer *writer, const char *name);
void open_builtin(Writer *writer, Operator op);
// Each opens an Atom with one of Charade's own relations: inside a meta, or about the case.
void open_meta(Writer *writer, const char *word);
void open_case_atom(Writer *writer, const char *word);
void write_count(Writer *writer, uint32_t count);
void write_real(Writer *writer, double number);
void write_datum(Writer *writer, const Attribute *attribute, Datum datum);
// One of the operand_count values that the condition names.
void write_operand(Writer *writer, const Condition *condition, uint32_t index);
// All of the atom but its value. `evidence` is the rule that concludes it with a certainty.
void open_atom(Writer *writer, const Attribute *attribute, const Rule *evidence);
void write_atom(Writer *writer, const Attribute *attribute, Datum datum, const Rule *evidence);
void write_unknown(Writer *writer, const Attribute *attribute);

// values.c
void write_value_axioms(Writer *writer, const Attribute *attribute);

// rules.c
// Reports the first thing in the rule that the dialect's engine would drop or misread.
bool dialect_accepts(const Writer *writer, const Rule *rule, Diagnostics *diagnostics);
void write_rule(Writer *writer, const Rule *rule);
