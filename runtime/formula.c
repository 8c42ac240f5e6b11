#include "runtime/formula.h"

#include "support/limits.h"

#include <assert.h>
#include <float.h>
#include <string.h>

// `places` is NULL to leave the attributes' numbers as they are.
static const Formula *copy_formula(RuleSystem *system, const Formula *formula, bool in_arithmetic,
                                   const uint32_t *places) {
    Formula *copy = formula ? pool_copy(&system->pool, formula, 1, sizeof *copy) : NULL;
    if (!copy)
        return NULL;
    in_arithmetic |= formula_is_arithmetic(formula);
    copy->left = copy_formula(system, formula->left, in_arithmetic, places);
    copy->right = copy_formula(system, formula->right, in_arithmetic, places);
    if (formula->kind == FORMULA_ATTRIBUTE) {
        copy->attribute = places ? places[formula->attribute] : formula->attribute;
        const Attribute *operand = attribute_at(system, copy->attribute);
        copy->name = operand->name;
        copy->is_date = operand->is_date;
        copy->is_bounded = in_arithmetic && !operand->is_date;
    }
    return copy;
}

bool system_set_formula(RuleSystem *system, uint32_t attribute, const Formula *formula) {
    Attribute *derived = &system->attributes.items[attribute];
    assert(derived->kind ==
           (formula->kind == FORMULA_COMPARE ? ATTRIBUTE_BOOLEAN : ATTRIBUTE_NUMBER));
    derived->formula = copy_formula(system, formula, false, NULL);
    return !system->pool.failed;
}

bool formulas_renumber(RuleSystem *system, const uint32_t *places) {
    uint32_t kept = 0;
    LIST_FOR_EACH (const uint32_t, index, &system->derived_order)
        if (places[*index] != NO_INDEX)
            system->derived_order.items[kept++] = places[*index];
    system->derived_order.count = kept;
    LIST_FOR_EACH (const uint32_t, index, &system->derived_order) {
        Attribute *derived = &system->attributes.items[*index];
        derived->formula = copy_formula(system, derived->formula, false, places);
    }
    return !system->pool.failed;
}

bool may_be_operand(const RuleSystem *system, uint32_t attribute) {
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            if (rule->conclusions[i].attribute == attribute &&
                condition_is_definite(system, &rule->conclusions[i]))
                return false;
    return attribute_at(system, attribute)->kind == ATTRIBUTE_NUMBER &&
           !system_is_goal(system, attribute);
}

// After the last attribute of its layer.
static bool join_structure(RuleSystem *system, uint32_t attribute, uint32_t layer) {
    IndexList *structure = &system->structure;
    if (!LIST_PUSH(&system->pool, structure, attribute))
        return false;
    uint32_t place = structure->count - 1;
    for (; attribute_at(system, structure->items[place - 1])->layer > layer; place--)
        structure->items[place] = structure->items[place - 1];
    structure->items[place] = attribute;
    system->attributes.items[attribute].layer = layer;
    return true;
}

uint32_t system_derive(RuleSystem *system, FormulaKind kind, uint32_t left, uint32_t right) {
    static const char *const words[] = {"plus", "minus", "times", "per"};
    const Formula formula = {kind, &(Formula){.attribute = left},
                             .right = &(Formula){.attribute = right}};
    const Attribute *a = attribute_at(system, left), *b = attribute_at(system, right);
    assert(formula_is_arithmetic(&formula) && a->is_date == b->is_date &&
           (!a->is_date || kind == FORMULA_SUBTRACT));
    const uint32_t layer = a->layer > b->layer ? a->layer : b->layer;
    const bool fits = strlen(a->name) + strlen(b->name) < MAX_NAME_BYTES / 2;
    const char *stem =
        fits ? pool_format(&system->pool, "%s_%s_%s", a->name, words[kind - FORMULA_ADD], b->name)
             : "derived";
    const char *name = stem;
    for (uint32_t n = 2; name && system_find_attribute(system, name) != NO_INDEX; n++)
        name = pool_format(&system->pool, "%s_%u", stem, n);
    const uint32_t index = name ? system_add_attribute(system, name, ATTRIBUTE_NUMBER) : NO_INDEX;
    const bool ok = index != NO_INDEX && system_set_formula(system, index, &formula) &&
                    LIST_PUSH(&system->pool, &system->derived_order, index) &&
                    (!layer || join_structure(system, index, layer));
    return ok ? index : NO_INDEX;
}

// A case, or else a row of examples.
typedef struct Operands {
    const RuleSystem *system;
    const Datum *data;
    const Examples *examples;
    uint32_t row;
} Operands;

static double operand_value(const Operands *operands, const Formula *leaf) {
    const Datum datum = operands->data
                            ? operands->data[leaf->attribute]
                            : examples_datum(operands->examples, operands->row, leaf->attribute);
    const Attribute *attribute = attribute_at(operands->system, leaf->attribute);
    if (attribute->kind != ATTRIBUTE_NUMBER)
        return datum.value < attribute->leaf_count ? (double)datum.value : NAN;
    if (!datum_is_known(datum) || (leaf->is_bounded && fabs(datum.number) > MAX_OPERAND))
        return NAN;
    return leaf->is_bounded && fabs(datum.number) < MIN_OPERAND ? 0 : datum.number;
}

// NaN for unknown.
static double evaluate(const Operands *operands, const Formula *formula) {
    const double a = formula->left ? evaluate(operands, formula->left) : 0;
    const double b = formula->right ? evaluate(operands, formula->right) : 0;
    if (isnan(a) || isnan(b))
        return NAN;
    switch (formula->kind) {
    case FORMULA_ATTRIBUTE: return operand_value(operands, formula);
    case FORMULA_CONSTANT: return formula->constant;
    case FORMULA_NEGATE: return -a;
    case FORMULA_ABS: return fabs(a);
    case FORMULA_MIN: return a < b ? a : b;
    case FORMULA_MAX: return a > b ? a : b;
    case FORMULA_ADD: return a + b;
    case FORMULA_SUBTRACT: return a - b;
    case FORMULA_MULTIPLY: return a * b;
    case FORMULA_DIVIDE: return b == 0 ? NAN : a / b;
    default: return comparison_holds(formula->comparison, a, b);
    }
}

static Datum datum_of(const Operands *operands, const Formula *formula) {
    const double value = evaluate(operands, formula);
    if (isnan(value))
        return UNKNOWN_DATUM;
    if (formula->kind == FORMULA_COMPARE)
        return (Datum){.value = (uint32_t)value};
    return (Datum){.number = value + 0.0}; // which is never -0
}

double formula_value(const RuleSystem *system, const Formula *formula, const Datum *data) {
    return evaluate(&(Operands){system, .data = data}, formula);
}

Datum derived_datum(const RuleSystem *system, uint32_t attribute, const Datum *data) {
    const Formula *formula = attribute_at(system, attribute)->formula;
    return formula_reads_goal(system, formula)
               ? UNKNOWN_DATUM
               : datum_of(&(Operands){system, .data = data}, formula);
}

void case_derive(const RuleSystem *system, Datum *data) {
    LIST_FOR_EACH (const uint32_t, index, &system->derived_order)
        data[*index] = derived_datum(system, *index, data);
}

bool examples_derive(Examples *examples, const RuleSystem *system, uint32_t attribute) {
    if (!examples_widen(examples, system) || !examples_make_dense(examples, attribute))
        return false;
    const Formula *formula = attribute_at(system, attribute)->formula;
    const bool is_unknown = formula_reads_goal(system, formula);
    for (Operands at = {system, .examples = examples}; at.row < examples->count; at.row++)
        examples_set(examples, at.row, attribute,
                     is_unknown ? UNKNOWN_DATUM : datum_of(&at, formula));
    return true;
}

bool examples_derive_all(Examples *examples, const RuleSystem *system) {
    LIST_FOR_EACH (const uint32_t, index, &system->derived_order)
        if (!examples_derive(examples, system, *index))
            return false;
    return true;
}

static bool formula_reads(const Formula *formula, uint32_t attribute) {
    if (!formula || formula->kind == FORMULA_ATTRIBUTE)
        return formula && formula->attribute == attribute;
    return formula_reads(formula->left, attribute) || formula_reads(formula->right, attribute);
}

uint32_t formula_compared_values(const RuleSystem *system, const Formula *formula) {
    return formula->kind == FORMULA_COMPARE && formula->left->kind == FORMULA_ATTRIBUTE
               ? attribute_at(system, formula->left->attribute)->leaf_count
               : 0;
}

bool formula_reads_goal(const RuleSystem *system, const Formula *formula) {
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        if (formula_reads(formula, *goal))
            return true;
    return false;
}

bool formula_operands(const Formula *formula, Pool *pool, IndexList *operands) {
    if (!formula)
        return true;
    if (formula->kind == FORMULA_ATTRIBUTE) {
        LIST_FOR_EACH (const uint32_t, listed, operands)
            if (*listed == formula->attribute)
                return true;
        return LIST_PUSH(pool, operands, formula->attribute);
    }
    return formula_operands(formula->left, pool, operands) &&
           formula_operands(formula->right, pool, operands);
}

static void mark_operands(const Formula *formula, bool *marked) {
    if (!formula)
        return;
    if (formula->kind == FORMULA_ATTRIBUTE)
        marked[formula->attribute] = true;
    mark_operands(formula->left, marked);
    mark_operands(formula->right, marked);
}

void formulas_mark_operands(const RuleSystem *system, bool *marked) {
    for (uint32_t i = system->derived_order.count; i--;)
        if (marked[system->derived_order.items[i]])
            mark_operands(attribute_at(system, system->derived_order.items[i])->formula, marked);
}

void formulas_mark_all(const RuleSystem *system, bool *marked) {
    LIST_FOR_EACH (const uint32_t, index, &system->derived_order)
        marked[*index] = true;
    formulas_mark_operands(system, marked);
}

static double joint_direction(double a, double b) {
    return a == 0 ? b : b == 0 || a == b ? a : NAN;
}

// Of a constant, or of its negation; else NaN.
static double constant_sign(const Formula *formula) {
    assert(formula);
    if (formula->kind == FORMULA_NEGATE)
        return -constant_sign(formula->left);
    return formula->kind == FORMULA_CONSTANT ? 1 : NAN;
}

double formula_direction(const Formula *formula, const int8_t *moves) {
    if (!formula->left)
        return formula->kind == FORMULA_ATTRIBUTE ? moves[formula->attribute] : 0;
    const double a = formula_direction(formula->left, moves);
    const double b = formula->right ? formula_direction(formula->right, moves) : 0;
    if (a == 0 && b == 0)
        return 0;
    const Operator op = formula->comparison;
    switch (formula->kind) {
    case FORMULA_NEGATE: return -a;
    case FORMULA_MIN:
    case FORMULA_MAX:
    case FORMULA_ADD: return joint_direction(a, b);
    case FORMULA_SUBTRACT: return joint_direction(a, -b);
    case FORMULA_MULTIPLY:
        return a == 0 ? b * constant_sign(formula->left) : a * constant_sign(formula->right);
    case FORMULA_DIVIDE: return a * constant_sign(formula->right);
    case FORMULA_COMPARE:
        return op <= OP_NOT_EQUAL ? NAN : joint_direction(a, -b) * (op >= OP_GREATER ? 1 : -1);
    default: return NAN;
    }
}

// Bounds on the size of a value that is not 0; NaN once a step may leave the normal doubles.
typedef struct Magnitude {
    double least, most;
    double unit; // it is a multiple of a power of two that is no smaller
} Magnitude;

static Magnitude between(double least, double most) {
    return (Magnitude){least, most, least * (DBL_EPSILON / 2)};
}

static Magnitude magnitude_of(const Formula *formula) {
    if (formula->kind == FORMULA_ATTRIBUTE)
        return between(MIN_OPERAND, MAX_OPERAND);
    if (formula->kind == FORMULA_CONSTANT) {
        const double size = formula->constant == 0 ? 1 : fabs(formula->constant);
        return between(size, size);
    }
    const Magnitude a = magnitude_of(formula->left);
    const Magnitude b = formula->right ? magnitude_of(formula->right) : a;
    Magnitude result = {fmin(a.least, b.least), fmax(a.most, b.most), fmin(a.unit, b.unit)};
    if (formula->kind == FORMULA_MULTIPLY)
        result = between(a.least * b.least, a.most * b.most);
    else if (formula->kind == FORMULA_DIVIDE)
        result = between(a.least / b.most, a.most / b.least);
    else if (formula_is_arithmetic(formula))
        result = (Magnitude){result.unit, a.most + b.most, result.unit};
    const bool fits = result.least >= DBL_MIN && result.most <= DBL_MAX;
    return fits && !isnan(a.most) && !isnan(b.most) ? result : between(NAN, NAN);
}

bool formula_stays_in_range(const Formula *formula) {
    return !isnan(magnitude_of(formula).most);
}

const char *formula_symbol(const Formula *formula) {
    static const char *const symbols[] = {NULL, NULL, "-", "abs", "min", "max", "+", "-", "*", "/"};
    return formula->kind == FORMULA_COMPARE ? operator_text(formula->comparison)
                                            : symbols[formula->kind];
}

static int precedence(const Formula *formula) {
    switch (formula->kind) {
    case FORMULA_COMPARE: return 0;
    case FORMULA_ADD:
    case FORMULA_SUBTRACT: return 1;
    case FORMULA_MULTIPLY:
    case FORMULA_DIVIDE: return 2;
    case FORMULA_NEGATE: return 3;
    default: return 4;
    }
}

// Rounding makes a + (b + c) differ from a + b + c, and `--` starts a comment in SQL.
bool formula_needs_parentheses(const Formula *formula, const Formula *operand) {
    if (formula_is_function(formula))
        return false;
    const bool is_last = operand == formula->right || formula->kind == FORMULA_NEGATE;
    return precedence(operand) < precedence(formula) + is_last;
}
