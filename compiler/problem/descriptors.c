#include "compiler/problem/descriptors.h"

#include "runtime/plan.h"

#include <assert.h>
#include <float.h>

// Exact rules multiply with each cut, so a number of many values is cut at its quartiles only.
enum { FEW_LEVELS = 12, RANGES = 4, MOST_SAMPLED = 100000 };

// Whether a number differs from its neighbours, and if `as_floats` still does in single precision.
static bool stands_apart(double cut, const NumberList *observed, bool as_floats) {
    const uint32_t below = numbers_below(observed, cut);
    if (below == 0 || below == observed->count)
        return false;
    const double low = observed->items[below - 1], high = observed->items[below];
    return as_floats
               ? fmax(-low, high) < FLT_MAX && (float)low < (float)cut && (float)cut < (float)high
               : cut < high;
}

// The number with the fewest decimals in the middle half of the gap, or NaN.
static double roundest_cut(const NumberList *observed, bool as_floats) {
    enum { EXACT_POWERS = 22 }; // of ten, in a double
    static const int nudges[] = {0, 5, -5, 1, -1};
    double low = observed->items[0], high = observed->items[observed->count - 1];
    // An infinity is held as the largest double. Halfway to that is no number to read, nor a float.
    if (high == DBL_MAX && low > -DBL_MAX)
        high = fmin(DBL_MAX, low + 2 * fmax(1, fabs(low)));
    else if (low == -DBL_MAX && high < DBL_MAX)
        low = fmax(-DBL_MAX, high - 2 * fmax(1, fabs(high)));
    const double middle = low / 2 + high / 2, reach = high / 4 - low / 4;
    double whole = 1, fraction = 1; // the last digit is worth whole / fraction
    for (int power = 0; power < EXACT_POWERS && whole < 4 * reach; power++)
        whole *= 10;
    for (int decimals = 0; decimals <= EXACT_POWERS;) {
        for (size_t i = 0; i < COUNT_OF(nudges); i++) {
            const double cut =
                (round(middle * fraction / whole) + nudges[i]) * whole / fraction + 0.0;
            if (fabs(cut - middle) <= reach && stands_apart(cut, observed, as_floats))
                return cut;
        }
        if (whole > 1) {
            whole /= 10;
        } else {
            fraction *= 10;
            decimals++;
        }
    }
    return NAN;
}

double shortest_cut(const Attribute *attribute, const NumberList *observed) {
    const double low = observed->items[0], high = observed->items[observed->count - 1];
    const double middle = low / 2 + high / 2;
    assert(low < high);
    if (attribute->is_date)
        return fmax(low, floor(middle));
    double cut = roundest_cut(observed, true);
    if (isnan(cut))
        cut = roundest_cut(observed, false);
    return !isnan(cut) ? cut : stands_apart(middle, observed, false) ? middle : low;
}

// `levels` are the distinct values. A cut follows the level at which each quartile falls, or
// every level if they are few.
static bool cut_at_quantiles(Pool *pool, Attribute *attribute, const NumberList *levels,
                             const uint32_t *counts, uint32_t total) {
    uint64_t below = 0, passed = 0;
    for (uint32_t i = 0; total && i + 1 < levels->count; i++) {
        below += counts[i];
        const uint64_t reached = below * RANGES / total;
        const bool last_level_holds_a_quartile = i + 2 == levels->count && reached < RANGES - 1;
        if ((levels->count <= FEW_LEVELS || reached > passed || last_level_holds_a_quartile) &&
            !LIST_PUSH(pool, &attribute->cuts,
                       shortest_cut(attribute, &(NumberList){levels->items + i, 2, 2})))
            return false;
        passed = reached;
    }
    return true;
}

static bool cut_column(RuleSystem *system, Attribute *attribute, const NumberList *column) {
    Pool scratch = {0};
    NumberList levels = {0};
    const uint32_t stride = column->count / MOST_SAMPLED + 1;
    for (uint32_t row = 0; row < column->count; row += stride)
        if (!isnan(column->items[row]))
            (void)LIST_PUSH(&scratch, &levels, column->items[row]);
    const uint32_t total = levels.count;
    numbers_sort_distinct(&levels);
    uint32_t *counts = POOL_NEW(&scratch, uint32_t, levels.count);
    for (uint32_t row = 0; !scratch.failed && row < column->count; row += stride)
        if (!isnan(column->items[row]))
            counts[numbers_below(&levels, column->items[row])]++;
    const bool ok =
        !scratch.failed && cut_at_quantiles(&system->pool, attribute, &levels, counts, total);
    pool_free(&scratch);
    return ok;
}

bool descriptors_choose_cuts(RuleSystem *system, const Examples *examples) {
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        Attribute *attribute = &system->attributes.items[i];
        if (attribute_lacks_cuts(attribute) &&
            !cut_column(system, attribute, &examples->columns.items[i].numbers))
            return false;
    }
    return true;
}

static void list_for_attribute(const Attribute *attribute, uint32_t index, bool negation,
                               Pool *pool, ConditionList *list) {
    const bool ordered = attribute->kind == ATTRIBUTE_ORDERED && attribute->leaf_count;
    for (uint32_t value = 0; value < attribute->values.count; value++)
        (void)LIST_PUSH(pool, list, (Condition){index, OP_EQUAL, .value = value});
    for (uint32_t value = attribute->leaf_count - 1; ordered && value-- > 1;)
        (void)LIST_PUSH(pool, list, (Condition){index, OP_GREATER_EQUAL, .value = value});
    for (uint32_t value = 1; ordered && value + 1 < attribute->leaf_count; value++)
        (void)LIST_PUSH(pool, list, (Condition){index, OP_LESS_EQUAL, .value = value});
    const bool negated = negation && !ordered && attribute->leaf_count > 2;
    for (uint32_t value = 0; negated && value < attribute->leaf_count; value++)
        (void)LIST_PUSH(pool, list, (Condition){index, OP_NOT_EQUAL, .value = value});
    for (uint32_t cut = attribute->cuts.count; cut--;)
        (void)LIST_PUSH(pool, list,
                        (Condition){index, OP_GREATER, .number = attribute->cuts.items[cut]});
    LIST_FOR_EACH (const double, cut, &attribute->cuts)
        (void)LIST_PUSH(pool, list, (Condition){index, OP_LESS_EQUAL, .number = *cut});
}

bool descriptors_list(const RuleSystem *system, bool negation, Pool *pool, ConditionList *list) {
    for (uint32_t i = 0; i < system->attributes.count; i++)
        list_for_attribute(attribute_at(system, i), i, negation, pool, list);
    return !pool->failed;
}
