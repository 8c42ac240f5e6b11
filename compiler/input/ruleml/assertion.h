// One rule or fact on its way from a formula to a statement.
#pragma once

#include "compiler/input/ruleml/translator.h"

// What an atom says: `usage RELATION value`. If a variable stands for the value, the atom that
// binds it has no value here, and one that compares it has no usage.
typedef struct AtomTest {
    const XmlElement *atom;
    Usage *usage;
    RelationSign relation;
    const XmlElement *value, *variable;
    uint32_t others; // of a set, whose further values are the tests that follow
} AtomTest;

typedef LIST(AtomTest) TestList;

typedef struct Branching {
    uint32_t taken, width;
} Branching;

typedef struct Assertion {
    Translator *translator;
    TestList tests; // of the side being read
    Map variables;
    Statement statement;
    uint32_t first_side;
    const XmlElement *fork;  // the first Or that splits the rule
    LIST(Branching) choices; // at each such Or, in the order met
    uint32_t choices_met;
    bool is_fact, concluding;
} Assertion;

typedef struct Variable {
    uint32_t quantified_in; // the latest side that has it in an Exists
    uint32_t side;          // in which the rest holds
    Usage *usage;           // whose value it is
    bool compared;
} Variable;

#define REFUSE(element, ...) refuse(assertion->translator, element, __VA_ARGS__)

// atoms.c
Variable *variable_of(Assertion *assertion, const XmlElement *term);
bool read_degree(Assertion *assertion, const XmlElement *formula, bool allowed);
// Adds the tests of an Atom or an Equal.
bool read_atom(Assertion *assertion, const XmlElement *atom, bool negated);
