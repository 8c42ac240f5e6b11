// What the files of this folder share as they turn formulas into the statements of a description,
// which the language then checks. Each function that fails has reported why.
#pragma once

#include "compiler/input/ruleml/elements.h"
#include "grammar/syntax.h"
#include "support/name_index.h"

typedef enum ValueType { TYPE_NAME, TYPE_BOOLEAN, TYPE_NUMBER, TYPE_DATE, TYPE_UNSEEN } ValueType;

// How formulas use an attribute, from which it is declared if the document does not do so.
typedef struct Usage {
    Word name;
    bool declared;
    ValueType type;
    ValueForest values;
    NameIndex value_index;
    Location open_test; // the first `!=` on it
} Usage;

typedef struct Translator {
    SyntaxTree tree;
    Diagnostics *diagnostics;
    uint32_t errors_before;
    LIST(Usage) usages;
    NameIndex usage_index;
    LIST(Statement) cases;
    NameIndex case_index;
    uint32_t rule_count;
    bool declares;
    Location query; // the first
} Translator;

// An Atom or an Equal, taken apart.
typedef struct Literal {
    const Element *element;
    const Element *relation; // NULL for an Equal
    const Element *arguments[2];
    uint32_t count;
    const Element *degree;
} Literal;

// terms.c
// Reports that the element has no place where it stands. Always false.
bool refuse(Translator *translator, const Element *element, const char *reason);
// The name that a Rel, Ind, Fun or Data stands for, kept in the tree.
bool read_word(Translator *translator, const Element *element, Word *word);
// The name in a key, or in an oid's Ind.
bool read_label(Translator *translator, const Element *element, Word *word);
bool read_literal(Translator *translator, const Element *element, Literal *literal);
// WORD for one of Charade's own relations, else NULL.
const char *own_word(const Element *relation);
bool is_constant(const Element *element);

// usage.c
// NULL when memory ran out.
Usage *usage_of(Translator *translator, const Word *attribute);
bool is_declared(const Translator *translator, const char *name);
// `attribute RELATION values`. With no values, the relation must take none.
bool add_clause(Translator *translator, ClauseList *clauses, const Element *attribute,
                Relation relation, const Element *const *values, uint32_t count);
void declare_the_rest(Translator *translator);

// meta.c
bool read_meta(Translator *translator, const Element *meta);
bool read_rule_meta(Translator *translator, const Element *meta, Statement *rule);
// The facts of the case that an Ind names; NULL after an error.
ClauseList *facts_of(Translator *translator, const Element *individual);

// One rule on its way.
typedef struct Reading {
    Translator *translator;
    Pool *pool;
    Statement statement;
    const Element *subject; // the case
    const Element *fork;    // the first Or that splits the rule
    IndexList branches;     // the branch to take at each such Or, in the order met
    IndexList widths;       // and how many each has
} Reading;

// conditions.c
bool read_degree(Reading *reading, const Element *degree, bool allowed);
// Takes the branches that the reading lists, and the first of any further Or. NULL is no premise.
bool read_side(Reading *reading, const Element *formula, bool concluding);

// rules.c
// An Implies, or a formula that holds of every case.
bool read_rule(Translator *translator, const Element *formula);
