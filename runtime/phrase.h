// Parts of a rule system in the words of the description language, for files, comments and
// messages. Each call appends. Control characters come out escaped, so a phrase is one line.
#pragma once

#include "runtime/system.h"
#include "support/number.h"
#include "support/text.h"

// Quoted if it has to be.
void phrase_name(Text *text, const char *name);
void phrase_condition(Text *text, const RuleSystem *system, const Condition *condition);
// "a = x", of a known datum.
void phrase_datum(Text *text, const RuleSystem *system, uint32_t attribute, Datum datum);
// Joined by "and".
void phrase_conditions(Text *text, const RuleSystem *system, const Condition *conditions,
                       uint32_t count);
// "if a and b then c", "always c", "prior c", "otherwise c" or "never a and b".
void phrase_rule_body(Text *text, const RuleSystem *system, const Rule *rule);
// " certainty 0.85 covers 41 correct 38", or as much of it as the rule has.
void phrase_rule_figures(Text *text, const RuleSystem *system, const Rule *rule);
// The whole statement: "rule r2: if a then c certainty 0.85 covers 41 correct 38".
void phrase_rule(Text *text, const RuleSystem *system, const Rule *rule);
// "abs(a - b) / 2"
void phrase_formula(Text *text, const Formula *formula);
// The whole statement: "attribute size: small < large".
void phrase_attribute(Text *text, const Attribute *attribute);
// "a = x, b, n = 3": the known data of a case, as in an `example`.
void phrase_case(Text *text, const RuleSystem *system, const Datum *data);
// Every statement but attributes, axioms and rules, a line each.
void phrase_controls(Text *text, const RuleSystem *system);

// Conditions already worded, for one system. Zeroed is empty.
typedef struct Remembered {
    uint32_t attribute;
    Operator op;
    uint64_t operand; // a value, or the bits of a number
    uint32_t length;
    char bytes[48];
} Remembered;

typedef struct Phrasebook {
    Remembered entries[1021];
} Phrasebook;

// As phrase_rule, and quicker over many rules.
void phrase_rule_by_book(Text *text, const RuleSystem *system, const Rule *rule, Phrasebook *book);

// A number, or a date if the attribute holds dates.
NumberText attribute_number_text(const Attribute *attribute, double number);
