#include "compiler/check/operands.h"

#include "runtime/aim.h"
#include "runtime/formula.h"

#include <float.h>

enum { WORK_PER_ATTRIBUTE = 30 };

static const ValueRange empty = {INFINITY, -INFINITY}, everything = {-DBL_MAX, DBL_MAX};

static ValueRange hull(ValueRange a, ValueRange b) {
    return (ValueRange){fmin(a.low, b.low), fmax(a.high, b.high)};
}

static ValueRange cell_interval(const Box *box, uint32_t attribute, uint32_t cell) {
    const NumberList *points = &box->logic->plan->attributes[attribute].points;
    if (attribute_at(box->logic->system, attribute)->kind != ATTRIBUTE_NUMBER)
        return (ValueRange){cell, cell};
    const uint32_t above = cell / 2;
    if (cell % 2)
        return (ValueRange){points->items[above], points->items[above]};
    return (ValueRange){above ? nextafter(points->items[above - 1], INFINITY) : -DBL_MAX,
                        above < points->count ? nextafter(points->items[above], -INFINITY)
                                              : DBL_MAX};
}

// What the box leaves of the attribute's values within the bounds.
static ValueRange box_interval(Box *box, uint32_t attribute, ValueRange bounds) {
    const Choices *choices = &box->choices[attribute];
    ValueRange found = empty;
    BITS_FOR_EACH (cell, choices->bits, choices->words) {
        if (cell == choices->unknown)
            break;
        const ValueRange own = cell_interval(box, attribute, cell);
        const ValueRange both = {fmax(own.low, bounds.low), fmin(own.high, bounds.high)};
        found = both.low <= both.high ? hull(found, both) : found;
        box->work++;
    }
    return found;
}

static double flushed(double number) {
    return fabs(number) < MIN_OPERAND ? 0 : number;
}

static ValueRange corners(double a, double b, double c, double d) {
    return (ValueRange){fmax(fmin(fmin(a, b), fmin(c, d)), -DBL_MAX),
                        fmin(fmax(fmax(a, b), fmax(c, d)), DBL_MAX)};
}

static ValueRange quotient_interval(ValueRange a, ValueRange b) {
    const double low = b.low == 0 ? DBL_MIN : b.low, high = b.high == 0 ? -DBL_MIN : b.high;
    if (low > high)
        return empty;
    return low < 0 && high > 0 ? everything
                               : corners(a.low / low, a.low / high, a.high / low, a.high / high);
}

static ValueRange truth_interval(Operator op, ValueRange a, ValueRange b) {
    const bool possible[] = {a.low < b.high, a.low <= b.high && b.low <= a.high, a.high > b.low};
    ValueRange truth = empty;
    for (int order = -1; order <= 1; order++) {
        const double holds = comparison_holds(op, order, 0);
        truth = possible[order + 1] ? hull(truth, (ValueRange){holds, holds}) : truth;
    }
    return truth;
}

// Rounding keeps order, so the ends need no margin.
static ValueRange formula_interval(const Formula *formula, const ValueRange *intervals) {
    if (formula->kind == FORMULA_CONSTANT)
        return (ValueRange){formula->constant, formula->constant};
    const ValueRange a =
        formula->left ? formula_interval(formula->left, intervals) : intervals[formula->attribute];
    const ValueRange b = formula->right ? formula_interval(formula->right, intervals) : a;
    if (a.low > a.high || b.low > b.high)
        return empty;
    switch (formula->kind) {
    case FORMULA_NEGATE: return (ValueRange){-a.high, -a.low};
    case FORMULA_ABS: return (ValueRange){fmax(0, fmax(a.low, -a.high)), fmax(-a.low, a.high)};
    case FORMULA_MIN: return (ValueRange){fmin(a.low, b.low), fmin(a.high, b.high)};
    case FORMULA_MAX: return (ValueRange){fmax(a.low, b.low), fmax(a.high, b.high)};
    case FORMULA_ADD: return corners(a.low + b.low, a.high + b.high, NAN, NAN);
    case FORMULA_SUBTRACT: return corners(a.low - b.high, a.high - b.low, NAN, NAN);
    case FORMULA_MULTIPLY:
        return corners(a.low * b.low, a.low * b.high, a.high * b.low, a.high * b.high);
    case FORMULA_DIVIDE: return quotient_interval(a, b);
    case FORMULA_COMPARE: return truth_interval(formula->comparison, a, b);
    default:
        return formula->is_bounded ? (ValueRange){flushed(fmax(a.low, -MAX_OPERAND)),
                                                  flushed(fmin(a.high, MAX_OPERAND))}
                                   : a;
    }
}

bool formulas_rule_out(Box *box, ValueRange *intervals) {
    const RuleSystem *system = box->logic->system;
    for (uint32_t a = 0; a < system->attributes.count; a++)
        intervals[a] = box_interval(box, a, everything);
    LIST_FOR_EACH (const uint32_t, index, &system->derived_order) {
        const Choices *choices = &box->choices[*index];
        const Formula *formula = attribute_at(system, *index)->formula;
        intervals[*index] = box_interval(box, *index, formula_interval(formula, intervals));
        if (intervals[*index].low > intervals[*index].high &&
            !bits_has(choices->bits, choices->unknown))
            return true;
    }
    return false;
}

static bool lies_in_box(const Box *box, uint32_t attribute, Datum datum) {
    const Choices *choices = &box->choices[attribute];
    if (!datum_is_known(datum))
        return bits_has(choices->bits, choices->unknown);
    const bool is_number = attribute_at(box->logic->system, attribute)->kind == ATTRIBUTE_NUMBER;
    return bits_has(
        choices->bits,
        is_number ? plan_cell_of_number(&box->logic->plan->attributes[attribute], datum.number)
                  : datum.value);
}

// A round number if `roughly`, and else one at any distance from an end of its cell.
static Datum random_choice(const Box *box, uint32_t attribute, Random *random, bool roughly) {
    const Choices *choices = &box->choices[attribute];
    const Attribute *declared = attribute_at(box->logic->system, attribute);
    uint32_t choice =
        bits_next(choices->bits, choices->words, random_below(random, choices->unknown + 1));
    if (choice == NO_INDEX)
        choice = bits_next(choices->bits, choices->words, 0);
    const Datum round = box_datum(box, attribute, choice);
    if (roughly || !datum_is_known(round) || declared->kind != ATTRIBUTE_NUMBER)
        return round;
    const ValueRange cell = cell_interval(box, attribute, choice);
    const bool upward = cell.high == DBL_MAX || (cell.low > -DBL_MAX && random_below(random, 2));
    const double end = upward ? cell.low : cell.high;
    const double step = ldexp(1, (int)random_below(random, 24) - 12);
    const double number = (end == -DBL_MAX ? 0 : end) + (upward ? step : -step);
    const Datum moved = {.number = declared->is_date ? rint(number) : number};
    return isfinite(number) && lies_in_box(box, attribute, moved) ? moved : round;
}

bool operands_fit(Box *box, Datum *data, Random *random, bool roughly) {
    const RuleSystem *system = box->logic->system;
    box->work += (uint64_t)WORK_PER_ATTRIBUTE * system->attributes.count;
    case_derive(system, data);
    uint32_t stray = NO_INDEX, strays = 0;
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (!lies_in_box(box, a, data[a]) && !random_below(random, ++strays))
            stray = a;
    if (stray == NO_INDEX)
        return true;
    const Datum wanted = random_choice(box, stray, random, roughly);
    if (attribute_at(system, stray)->formula)
        aim_derived(system, stray, wanted, data, random);
    else
        data[stray] = wanted;
    return false;
}
