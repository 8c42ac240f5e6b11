// A rule system: what every learner makes, the engine runs and the back ends print.
// Zeroed is empty. Everything in it lives in its pool. Names are valid UTF-8, and never empty.
#pragma once

#include "support/diagnostics.h"
#include "support/name_index.h"
#include "support/pool.h"

typedef enum AttributeKind {
    ATTRIBUTE_BOOLEAN, // its values are "false" and "true", in that order
    ATTRIBUTE_NOMINAL,
    ATTRIBUTE_ORDERED,
    ATTRIBUTE_HIERARCHY,
    ATTRIBUTE_NUMBER, // no named values
} AttributeKind;

enum { VALUE_FALSE, VALUE_TRUE };

// Leaves come first, in declared order, so a leaf's index is its rank. The groups of a hierarchy
// follow, each after the groups inside it. A value stands for the leaves first_leaf..last_leaf.
typedef struct Value {
    const char *name;
    uint32_t first_leaf, last_leaf;
    uint32_t parent; // NO_INDEX at the top
    double cost;     // of missing this leaf of a calibrated or list goal: positive, 1 unless stated
} Value;

typedef LIST(double) NumberList;

typedef struct Formula Formula; // see formula.h

typedef struct Attribute {
    const char *name;
    AttributeKind kind;
    LIST(Value) values;
    uint32_t leaf_count;
    NameIndex value_index;
    NumberList cuts; // ascending; a learner that needs fixed thresholds uses `<= cut` and `> cut`
    bool is_date;    // a number of days, written YYYY-MM-DD
    bool modifier;   // may narrow a premise, never make one alone
    bool inferred;   // from a table's column, not declared
    // Nominal only. Its last leaf stands for every label that is not listed: attribute_find_value
    // does not find that leaf, no condition names it, and a conclusion on the attribute is
    // an `=`, with no probabilities.
    bool open;
    bool reopens; // declared open, but read for learning: inferred until the rules are known
    // At most one of these two; engine.h says how each decides.
    bool calibrated;        // its evidence gives probabilities
    bool is_list;           // a decision list: it has RULE_LIST rules, and no evidence
    double odds_per_point;  // above 1 for a scorecard: calibrated, all evidence in points; else 0
    uint32_t layer;         // from 1 in `structure`; 0 outside it
    const Formula *formula; // of a derived attribute, which is no goal; else NULL
    Location where;
} Attribute;

// What a case says about one attribute.
typedef struct Datum {
    uint32_t value; // NO_INDEX when unknown; 0 for a known number
    double number;
} Datum;

#define UNKNOWN_DATUM ((Datum){.value = NO_INDEX})

typedef enum Operator {
    OP_EQUAL,
    OP_NOT_EQUAL,
    OP_LESS, // the four orderings need an ordered attribute or a number
    OP_LESS_EQUAL,
    OP_GREATER,
    OP_GREATER_EQUAL,
    OP_IN,      // not on numbers
    OP_UNKNOWN, // only in a premise
    OP_NOT_IN,  // not on numbers; like `!=`, it does not hold on an unknown
} Operator;

typedef struct Condition {
    uint32_t attribute;
    Operator op;
    uint32_t value; // the operand when the attribute has named values; or else the size of `set`
    union {
        double number;       // the operand on a number; finite
        const uint32_t *set; // the values of OP_IN and OP_NOT_IN, ascending; at least one
    };
} Condition;

typedef LIST(Condition) ConditionList;

typedef enum RuleKind {
    RULE_AXIOM,
    RULE_EXACT,
    RULE_EVIDENCE, // has a certainty, and one conclusion: `attribute = leaf`
    RULE_LIST,     // the same shape, in a decision list; with no premise it is the default
} RuleKind;

// The probability that a list rule gives to a leaf other than its conclusion.
typedef struct ClassShare {
    uint32_t leaf;
    double probability;
} ClassShare;

// A count that the rule does not state.
#define UNCOUNTED UINT32_MAX

typedef struct Rule {
    const char *name; // unique among axioms and rules
    RuleKind kind;
    bool reveals_goal;        // it leads from a goal to an attribute that is none; see set_goals
    const Condition *premise; // none: it always fires
    const Condition *conclusions; // none: a `never`
    uint32_t premise_count, conclusion_count;
    double certainty; // 0 to 1: evidence's strength, or the probability of a list rule's conclusion
    uint32_t points;  // a scorecard's evidence only, 1 to MAX_POINTS; else 0
    // Evidence only, set by system_add_rule: certainty_weight(certainty), or else `points` times
    // factor_weight(odds_per_point), from which it derives `certainty` too.
    uint32_t weight;
    const ClassShare *others; // a list rule's, ascending by leaf; see rule_probability
    uint32_t other_count;
    uint32_t covers, correct; // for a list rule, of the examples that reach it
    double lift;              // of an association, see association.h; else 0
    Location where;
} Rule;

typedef LIST(Rule) RuleList;

typedef bool RuleFilter(const Rule *rule);

// How a consultation asks for an attribute. It changes no answer to a case.
typedef struct Question {
    uint32_t attribute;
    const char *text;
    double cost;                 // of asking: positive, 1 unless stated
    const Condition *conditions; // it is asked only once they all hold; none is on its attribute
    uint32_t condition_count;
} Question;

// Properties that a file claims, and `check` proves or refutes.
typedef enum Claim {
    CLAIM_SOUND = 1 << 0,      // no example refutes an exact rule
    CLAIM_COMPLETE = 1 << 1,   // chaining derives whatever the examples show, within the limits
    CLAIM_MINIMAL = 1 << 2,    // no rule or condition is redundant
    CLAIM_ACYCLIC = 1 << 3,    // no attribute depends on itself through rules (axioms aside)
    CLAIM_CONSISTENT = 1 << 4, // no case that the axioms allow makes the rules conflict
} Claim;

enum { CLAIM_COUNT = 5 };

// An `option` line: how the rules were learned, and within what limits.
typedef struct Setting {
    const char *name, *value; // value is NULL for a plain flag
} Setting;

typedef struct RuleSystem {
    Pool pool;
    LIST(Attribute) attributes;
    NameIndex attribute_index;
    IndexList derived_order; // the attributes that have a formula, each after its operands
    RuleList rules;          // axioms too
    NameIndex rule_index;
    uint32_t axioms_named, rules_named; // the last numbers used in automatic names
    uint32_t layer_count;               // 0 without `structure`
    IndexList structure;                // its attributes as written, layer by layer
    IndexList goals;                    // what it predicts: `goal`, or else every later layer
    LIST(Question) questions;           // at most one for each attribute
    LIST(Setting) settings;
    unsigned claims;  // Claim bits
    StringList notes; // sentences that travel to every target, such as a guarantee
} RuleSystem;

void system_free(RuleSystem *system);

// Builders copy what they are given. They return NO_INDEX or false only when memory ran out, so
// the caller first checks that a name is new and that the limits hold.
uint32_t system_add_attribute(RuleSystem *system, const char *name, AttributeKind kind);
uint32_t system_add_leaf(RuleSystem *system, uint32_t attribute, const char *name);
// After all leaves, inner groups first. It adopts the parentless values within its leaves.
uint32_t system_add_group(RuleSystem *system, uint32_t attribute, const char *name,
                          uint32_t first_leaf, uint32_t last_leaf);
// After all leaves: adds the one that stands for any other label.
uint32_t system_open_attribute(RuleSystem *system, uint32_t attribute);
// A rule with points comes after its goal's `odds_per_point` is set.
// A NULL name becomes the next free one of r1, r2, ... (a1, a2, ... for an axiom).
bool system_add_rule(RuleSystem *system, const Rule *rule);
bool system_add_question(RuleSystem *system, const Question *question);
// Replaces a setting of the same name.
bool system_state(RuleSystem *system, const char *name, const char *value);
bool system_add_note(RuleSystem *system, const char *note);
// A deep copy into a zeroed system.
bool system_copy(RuleSystem *copy, const RuleSystem *system);
// The same system with only the wanted rules, or none if that is NULL. The view borrows all but its
// list of rules, to which more may be pushed, and finds no rule by name. Free it either way.
bool system_view(RuleSystem *view, const RuleSystem *system, RuleFilter *wanted);

// Exact spelling; NO_INDEX when absent.
uint32_t system_find_attribute(const RuleSystem *system, const char *name);
uint32_t system_find_rule(const RuleSystem *system, const char *name);
uint32_t attribute_find_value(const Attribute *attribute, const char *name);
// The same for a case's label, which is an open attribute's other leaf if it is not listed.
uint32_t attribute_match_label(const Attribute *attribute, const char *label);

// The value of an `option` line: "" for a plain flag, and NULL if there is no such line.
const char *system_setting(const RuleSystem *system, const char *name);
// Whether a flag is stated, and not as false.
bool system_has_flag(const RuleSystem *system, const char *name);

// For each attribute, whether a rule, question or formula names it. NULL when memory ran out.
bool *system_mentions(const RuleSystem *system, Pool *pool);
bool system_is_goal(const RuleSystem *system, uint32_t attribute);
// Whether goal and structure let a learned rule go from the one attribute to the other.
bool system_allows(const RuleSystem *system, uint32_t premise, uint32_t conclusion);

// Makes the goals unknown, as they are in every case.
void case_hide_goals(const RuleSystem *system, Datum *data);

bool rule_concludes_on(const Rule *rule, uint32_t attribute);
// What a list rule gives to a leaf of its goal. The leaves that it does not name share the rest.
double rule_probability(const RuleSystem *system, const Rule *rule, uint32_t leaf);
double rule_rest_probability(const RuleSystem *system, const Rule *rule);

// "=", "!=", "<", "<=", ">", ">=", "in", "is unknown", "not in".
const char *operator_text(Operator op);
// "boolean", "nominal", "ordered", "hierarchy", "number".
const char *attribute_kind_name(AttributeKind kind);
// "axiom", "exact", "evidence", "list".
const char *rule_kind_name(RuleKind kind);
// "sound", "complete", "minimal", "acyclic", "consistent", by bit position.
const char *claim_name(unsigned position);

static inline const Attribute *attribute_at(const RuleSystem *system, uint32_t attribute) {
    return &system->attributes.items[attribute];
}

static inline bool attribute_lacks_cuts(const Attribute *attribute) {
    return attribute->kind == ATTRIBUTE_NUMBER && !attribute->cuts.count;
}

static inline bool operator_has_set(Operator op) {
    return op == OP_IN || op == OP_NOT_IN;
}

static inline bool attribute_has_probabilities(const Attribute *attribute) {
    return attribute->calibrated || attribute->is_list;
}

static inline bool is_scorecard(const Attribute *attribute) {
    return attribute->odds_per_point > 0;
}

// The leaves that have a name of their own; an open attribute's other leaf has this index.
static inline uint32_t attribute_listed_count(const Attribute *attribute) {
    return attribute->leaf_count - attribute->open;
}

// Those and its groups: the values before any other leaf.
static inline uint32_t attribute_named_count(const Attribute *attribute) {
    return attribute->values.count - attribute->open;
}

static inline bool rule_is_axiom(const Rule *rule) {
    return rule->kind == RULE_AXIOM;
}

// Axioms and exact rules chain; evidence and list rules wait for their goal's turn.
static inline bool rule_chains(const Rule *rule) {
    return rule->kind == RULE_AXIOM || rule->kind == RULE_EXACT;
}

// A case comes without its goals, so an example must not be completed from them: a learner would
// take what follows from the answer for a clue to it.
static inline bool rule_completes_examples(const Rule *rule) {
    return rule->kind == RULE_AXIOM && !rule->reveals_goal;
}

static inline bool datum_is_known(Datum datum) {
    return datum.value != NO_INDEX;
}
