#include "compiler/problem/descriptors.h"

#include "runtime/plan.h"
#include "support/number.h"

#include <assert.h>
#include <float.h>
#include <stdio.h>
#include <stdlib.h>

// Exact rules multiply with each cut, so a number of many values is cut at its quartiles only.
enum { FEW_LEVELS = 12, RANGES = 4, MOST_SAMPLED = 100000 };

double shortest_cut(const Attribute *attribute, double low, double high) {
    assert(low < high);
    const double middle = low / 2 + high / 2;
    if (attribute->is_date)
        return fmax(low, floor(middle));
    if (low <= 0 && high > 0)
        return 0;
    for (int digits = 1; digits < DBL_DECIMAL_DIG; digits++) {
        // If any number of this length lies in the range, one of these two roundings does.
        const double nearby[] = {middle, low};
        for (size_t i = 0; i < COUNT_OF(nearby); i++) {
            char text[32];
            snprintf(text, sizeof text, "%.*e", digits - 1, nearby[i]);
            const double cut = strtod(text, NULL);
            if (low <= cut && cut < high)
                return cut;
        }
    }
    return low;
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
                       shortest_cut(attribute, levels->items[i], levels->items[i + 1])))
            return false;
        passed = reached;
    }
    return true;
}

static bool choose_cuts(RuleSystem *system, Attribute *attribute, const NumberList *column) {
    Pool scratch = {0};
    PlanAttribute scale = {0};
    const uint32_t stride = column->count / MOST_SAMPLED + 1;
    for (uint32_t row = 0; row < column->count; row += stride)
        if (!isnan(column->items[row]))
            (void)LIST_PUSH(&scratch, &scale.points, column->items[row]);
    const uint32_t total = scale.points.count;
    numbers_sort_distinct(&scale.points);
    uint32_t *counts = POOL_NEW(&scratch, uint32_t, scale.points.count);
    for (uint32_t row = 0; !scratch.failed && row < column->count; row += stride)
        if (!isnan(column->items[row]))
            counts[plan_cell_of_number(&scale, column->items[row]) / 2]++;
    const bool ok =
        !scratch.failed && cut_at_quantiles(&system->pool, attribute, &scale.points, counts, total);
    pool_free(&scratch);
    return ok;
}

bool descriptors_choose_cuts(RuleSystem *system, const Examples *examples) {
    for (uint32_t i = 0; i < system->attributes.count; i++) {
        Attribute *attribute = &system->attributes.items[i];
        if (attribute_lacks_cuts(attribute) &&
            !choose_cuts(system, attribute, &examples->columns.items[i].numbers))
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
