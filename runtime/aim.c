#include "runtime/aim.h"

#include "runtime/formula.h"

// Bounds the recursion and the work where many formulas build on each other.
enum { MOST_STEPS = 1000 };

typedef struct Aim {
    const RuleSystem *system;
    Datum *data;
    Random *random;
    uint32_t steps;
} Aim;

static bool toss(const Aim *aim) {
    return random_below(aim->random, 2);
}

static void give(const Aim *aim, uint32_t index, double value) {
    const Attribute *attribute = attribute_at(aim->system, index);
    // Years of four digits.
    static const double first_day = -719162, last_day = 2932896;
    if (!isfinite(value) || system_is_goal(aim->system, index))
        aim->data[index] = UNKNOWN_DATUM;
    else if (attribute->kind == ATTRIBUTE_NUMBER)
        aim->data[index] =
            (Datum){.number = attribute->is_date ? fmin(fmax(round(value), first_day), last_day)
                                                 : value + 0.0};
    else if (value >= 0 && value < attribute->leaf_count)
        aim->data[index] = (Datum){.value = (uint32_t)value};
}

static void fill_operands(Aim *aim, const Formula *formula) {
    if (!formula || ++aim->steps > MOST_STEPS)
        return;
    fill_operands(aim, formula->left);
    fill_operands(aim, formula->right);
    if (formula->kind != FORMULA_ATTRIBUTE)
        return;
    const Attribute *operand = attribute_at(aim->system, formula->attribute);
    if (operand->formula) {
        fill_operands(aim, operand->formula);
        aim->data[formula->attribute] = derived_datum(aim->system, formula->attribute, aim->data);
    } else if (isnan(formula_value(aim->system, formula, aim->data))) {
        give(aim, formula->attribute, operand->kind == ATTRIBUTE_NUMBER);
    }
}

// What one side should be, for the operation to give `wanted` with the other side as it is.
static double solve(const Aim *aim, const Formula *formula, bool for_left, double other,
                    double wanted) {
    switch (formula->kind) {
    case FORMULA_NEGATE: return -wanted;
    case FORMULA_ABS: return toss(aim) ? wanted : -wanted;
    case FORMULA_ADD: return wanted - other;
    case FORMULA_SUBTRACT: return for_left ? wanted + other : other - wanted;
    case FORMULA_MULTIPLY: return other == 0 ? 1 : wanted / other;
    case FORMULA_DIVIDE: return for_left ? wanted * other : wanted == 0 ? 1 : other / wanted;
    case FORMULA_COMPARE: {
        double step = (double)random_below(aim->random, 3) - 1;
        while (comparison_holds(formula->comparison, for_left ? step : 0, for_left ? 0 : step) !=
               (wanted != 0))
            step = step < 1 ? step + 1 : -1;
        return other + step;
    }
    default: return wanted;
    }
}

// `wanted` is NaN for unknown.
static void steer(Aim *aim, const Formula *formula, double wanted) {
    for (uint32_t step = 0; step < MOST_STEPS && formula->kind != FORMULA_CONSTANT; step++) {
        if (formula->kind == FORMULA_ATTRIBUTE) {
            const uint32_t operand = formula->attribute;
            formula = attribute_at(aim->system, operand)->formula;
            if (formula)
                continue;
            give(aim, operand, wanted);
            return;
        }
        const Formula *left = formula->left, *right = formula->right;
        const bool for_left = !right || right->kind == FORMULA_CONSTANT ||
                              (left->kind != FORMULA_CONSTANT && toss(aim));
        const double other =
            right ? formula_value(aim->system, for_left ? right : left, aim->data) : 0;
        if (!isnan(wanted))
            wanted = solve(aim, formula, for_left, isnan(other) ? 1 : other, wanted);
        else if (formula->kind == FORMULA_DIVIDE && !for_left && toss(aim))
            wanted = 0;
        formula = for_left ? left : right;
    }
}

void aim_derived(const RuleSystem *system, uint32_t attribute, Datum wanted, Datum *data,
                 Random *random) {
    Aim aim = {system, data, random, 0};
    const Formula *formula = attribute_at(system, attribute)->formula;
    if (datum_is_known(wanted))
        fill_operands(&aim, formula);
    steer(&aim, formula,
          !datum_is_known(wanted)            ? NAN
          : formula->kind == FORMULA_COMPARE ? (double)wanted.value
                                             : wanted.number);
}
