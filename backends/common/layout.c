// Sets of cells become spans, so that generated tables grow with the rules and not with their
// number times the number of thresholds.
#include "backends/common/layout.h"

static Check check_of(Layout *layout, const Test *test) {
    Check check = {.condition = *test->condition, .definite = test->definite};
    if (check.condition.op == OP_UNKNOWN) {
        (void)LIST_PUSH(&layout->pool, &check.spans, (Span){0, 0});
        return check;
    }
    uint32_t first, end = 0;
    while ((first = cells_next(test->cells, end)) != NO_INDEX) {
        end = cells_next_absent(test->cells, first);
        (void)LIST_PUSH(&layout->pool, &check.spans, (Span){first + 1, end});
    }
    return check;
}

static void add_checks(Layout *layout, uint32_t index) {
    const Attribute *attribute = attribute_at(layout->system, index);
    AttributeLayout *place = &layout->attributes[index];
    place->first_check = layout->checks.count;
    for (uint32_t group = attribute->leaf_count; group < attribute->values.count; group++) {
        const Value *value = &attribute->values.items[group];
        Check check = {.condition = {.attribute = index, .op = OP_EQUAL, .value = group}};
        (void)LIST_PUSH(&layout->pool, &check.spans,
                        (Span){value->first_leaf + 1, value->last_leaf + 1});
        (void)LIST_PUSH(&layout->pool, &layout->checks, check);
        place->group_count++;
    }
    LIST_FOR_EACH (const uint32_t, number, &layout->plan.attributes[index].tests) {
        const Test *test = &layout->plan.tests.items[*number];
        const uint32_t value = test->condition->value;
        if (place->group_count && test->condition->op == OP_EQUAL &&
            value >= attribute->leaf_count) {
            layout->check_of_test[*number] = place->first_check + value - attribute->leaf_count;
        } else {
            layout->check_of_test[*number] = layout->checks.count;
            (void)LIST_PUSH(&layout->pool, &layout->checks, check_of(layout, test));
        }
    }
    place->end_check = layout->checks.count;
}

static bool is_classifier(const Layout *layout) {
    const Plan *plan = &layout->plan;
    if (plan->can_conflict || plan->decisions.count != 1 || plan->outputs.count != 1)
        return false;
    const uint32_t goal = plan->decisions.items[0];
    return !layout->attributes[goal].is_input && !plan->attributes[goal].readers.count;
}

bool layout_build(Layout *layout, const RuleSystem *system) {
    return layout_build_asking(layout, system, NULL, 0);
}

bool layout_build_asking(Layout *layout, const RuleSystem *system, const Condition *asked,
                         uint32_t asked_count) {
    *layout = (Layout){.system = system};
    if (!plan_build_asking(&layout->plan, system, asked, asked_count))
        return false;
    layout->attributes = POOL_NEW(&layout->pool, AttributeLayout, system->attributes.count);
    layout->check_of_test = POOL_NEW(&layout->pool, uint32_t, layout->plan.tests.count);
    if (layout->pool.failed)
        return false;
    for (uint32_t a = 0; a < system->attributes.count; a++) {
        const PlanAttribute *planned = &layout->plan.attributes[a];
        AttributeLayout *place = &layout->attributes[a];
        add_checks(layout, a);
        place->is_input =
            attribute_at(system, a)->formula ? planned->is_used : !system_is_goal(system, a);
        place->is_concluded = is_concluded(planned);
        place->is_output = place->is_concluded || system_is_goal(system, a);
        place->is_narrowed = planned->narrowed || (place->is_input && place->group_count);
        layout->has_numbers |= attribute_at(system, a)->kind == ATTRIBUTE_NUMBER;
        layout->has_dates |= attribute_at(system, a)->is_date;
    }
    LIST_FOR_EACH (const uint32_t, derived, &system->derived_order)
        if (layout->attributes[*derived].is_input)
            (void)LIST_PUSH(&layout->pool, &layout->computed, *derived);
    layout->is_classifier = is_classifier(layout);
    return !layout->pool.failed;
}

void layout_free(Layout *layout) {
    plan_free(&layout->plan);
    pool_free(&layout->pool);
}

bool check_accepts(const Check *check, const Value *value) {
    LIST_FOR_EACH (const Span, span, &check->spans)
        if (span->low <= value->first_leaf + 1 && value->last_leaf < span->high)
            return true;
    return false;
}
