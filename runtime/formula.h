// Derived attributes. Each is part of the case: it is computed from what the case gives, before any
// rule fires, and the engine then takes it as given. A case gives no goal, so a formula that reads
// one is unknown.
//
// Each operation is rounded once, to a double. An unknown operand or a division by zero makes the
// whole unknown. Nothing overflows or underflows, which engines treat in many ways: arithmetic
// takes an attribute above MAX_OPERAND in size as unknown and one below MIN_OPERAND as 0, and
// formula_stays_in_range must hold.
#pragma once

#include "runtime/condition.h"
#include "runtime/examples.h"

#define MAX_OPERAND 1e38
#define MIN_OPERAND 1e-38

typedef enum FormulaKind {
    FORMULA_ATTRIBUTE,
    FORMULA_CONSTANT,
    FORMULA_NEGATE, // this and the next have only `left`
    FORMULA_ABS,
    FORMULA_MIN,
    FORMULA_MAX,
    FORMULA_ADD,
    FORMULA_SUBTRACT, // of two dates, the days between them
    FORMULA_MULTIPLY,
    FORMULA_DIVIDE,
    FORMULA_COMPARE, // only at the top; named values compare by index
} FormulaKind;

struct Formula {
    FormulaKind kind;
    const Formula *left, *right;
    Operator comparison; // OP_EQUAL to OP_GREATER_EQUAL
    double constant;     // not negative, unless it is a date
    bool is_date;
    uint32_t attribute;
    // system_set_formula sets these two, for an attribute.
    const char *name;
    bool is_bounded; // it is a number within arithmetic, so the two limits apply
};

// Copies the formula. The attribute is a boolean if that compares, and else a number. The caller
// lists it in `derived_order`. False when memory ran out.
bool system_set_formula(RuleSystem *system, uint32_t attribute, const Formula *formula);
// Gives the formulas and their order the attributes' new places. False when memory ran out.
bool formulas_renumber(RuleSystem *system, const uint32_t *places);

// Whether a learner may make the attribute an operand: a number or date that is no goal, and to
// which no rule gives a value.
bool may_be_operand(const RuleSystem *system, uint32_t attribute);
// Declares `left KIND right`, for one of the four operations, under a new name such as
// "outlet_minus_inlet". Both are numbers, or else dates to subtract. With a structure, it joins the
// layer of the later one. NO_INDEX when memory ran out.
uint32_t system_derive(RuleSystem *system, FormulaKind kind, uint32_t left, uint32_t right);

// What a part of a formula comes to on a case: a number, 0 or 1, a value's index, or NaN if
// unknown.
double formula_value(const RuleSystem *system, const Formula *formula, const Datum *data);
// The derived attribute's datum, from those of its operands.
Datum derived_datum(const RuleSystem *system, uint32_t attribute, const Datum *data);
// Sets each derived attribute of a case, whatever it held.
void case_derive(const RuleSystem *system, Datum *data);
// Fills one derived attribute's column from those of its operands, after adding any columns that
// are lacking. False when memory ran out.
bool examples_derive(Examples *examples, const RuleSystem *system, uint32_t attribute);
bool examples_derive_all(Examples *examples, const RuleSystem *system);

// How many values its sides have, if it compares named ones; else 0.
uint32_t formula_compared_values(const RuleSystem *system, const Formula *formula);
// Not through another derived attribute.
bool formula_reads_goal(const RuleSystem *system, const Formula *formula);
// Appends the attributes that it names, unless they are listed. False when memory ran out.
bool formula_operands(const Formula *formula, Pool *pool, IndexList *operands);
// `marked` has a flag for each attribute. Also marks all that the marked ones are computed from.
void formulas_mark_operands(const RuleSystem *system, bool *marked);
// Marks every derived attribute and operand.
void formulas_mark_all(const RuleSystem *system, bool *marked);
// `moves` has 1, -1 or 0 for each attribute that rises, falls or stays. The same for the formula,
// or NaN if it may go either way.
double formula_direction(const Formula *formula, const int8_t *moves);
// Whether every step gives 0 or a normal double, whatever the case.
bool formula_stays_in_range(const Formula *formula);

// "+", "abs", "<=" and so on; NULL for an attribute or a constant.
const char *formula_symbol(const Formula *formula);
// Whether an operand needs parentheses when the formula is written with the usual precedence.
bool formula_needs_parentheses(const Formula *formula, const Formula *operand);

static inline bool formula_is_function(const Formula *formula) {
    return formula->kind >= FORMULA_ABS && formula->kind <= FORMULA_MAX;
}

static inline bool formula_is_arithmetic(const Formula *formula) {
    return formula->kind >= FORMULA_ADD && formula->kind <= FORMULA_DIVIDE;
}
