#include "compiler/problem/monotone.h"

#include "compiler/problem/lookup.h"
#include "runtime/flag.h"
#include "runtime/formula.h"

#include <string.h>

typedef struct Resolver {
    Monotone *monotone;
    const RuleSystem *system;
    const Options *options;
    Pool *pool;
    Diagnostics *diagnostics;
} Resolver;

static const char *stated_text(const Resolver *resolver, const char *name) {
    const char *text = resolver->options
                           ? option_text(resolver->options, option_named(name), resolver->pool)
                           : NULL;
    return text ? text : system_setting(resolver->system, name);
}

// Of several goals, the first that has the value.
static bool find_positive(const Resolver *resolver, const char *name) {
    const RuleSystem *system = resolver->system;
    if (!system->goals.count)
        return report_error(resolver->diagnostics, NOWHERE,
                            "--positive, --increasing and --decreasing need a goal");
    LIST_FOR_EACH (const uint32_t, index, &system->goals) {
        const Attribute *goal = attribute_at(system, *index);
        const uint32_t leaf =
            name ? lookup_value(goal, name, strlen(name), resolver->pool) : flag_true_value(goal);
        if (leaf < goal->leaf_count) {
            resolver->monotone->goal = *index;
            resolver->monotone->positive = leaf;
            return true;
        }
    }
    if (resolver->pool->failed)
        return report_out_of_memory(resolver->diagnostics);
    return name ? report_no_class(system, &system->goals, "positive", name, resolver->diagnostics)
                : report_error(resolver->diagnostics, NOWHERE,
                               "--increasing and --decreasing need to know which class of '%s' "
                               "gets more or less likely; name it with --positive",
                               attribute_at(system, system->goals.items[0])->name);
}

static bool set_direction(const Resolver *resolver, uint32_t index, const char *option, int sign) {
    const Attribute *attribute = attribute_at(resolver->system, index);
    const Attribute *goal = attribute_at(resolver->system, resolver->monotone->goal);
    const bool is_ordered =
        attribute->kind == ATTRIBUTE_NUMBER || attribute->kind == ATTRIBUTE_ORDERED;
    if (goal->leaf_count != 2)
        return report_error(resolver->diagnostics, goal->where,
                            "--%s needs a goal of two classes, and '%s' has %u", option, goal->name,
                            goal->leaf_count);
    if (attribute == goal)
        return report_error(resolver->diagnostics, NOWHERE, "--%s cannot name the goal '%s'",
                            option, goal->name);
    if (!is_ordered && flag_true_value(attribute) == NO_INDEX)
        return report_error(
            resolver->diagnostics, attribute->where,
            "--%s needs a number, a date, a boolean or ordered values, and '%s' has "
            "labels; declare their order in a description",
            option, attribute->name);
    const int8_t direction = (int8_t)(is_ordered || flag_true_value(attribute) ? sign : -sign);
    if (resolver->monotone->directions[index] == -direction)
        return report_error(resolver->diagnostics, NOWHERE,
                            "'%s' cannot be both increasing and decreasing", attribute->name);
    resolver->monotone->directions[index] = direction;
    return true;
}

// A name may itself hold a comma, so an item runs to the first comma that ends a name.
static bool read_directions(const Resolver *resolver, const char *option, int sign) {
    const char *list = stated_text(resolver, option);
    while (list && *(list += strspn(list, ", "))) {
        const size_t shortest = strcspn(list, ",");
        size_t length = shortest;
        uint32_t index;
        while ((index = lookup_attribute(resolver->system, list, length, resolver->pool)) ==
                   NO_INDEX &&
               list[length])
            length += 1 + strcspn(list + length + 1, ",");
        const char *name = pool_string(resolver->pool, list, shortest);
        if (resolver->pool->failed)
            return report_out_of_memory(resolver->diagnostics);
        if (index == NO_INDEX)
            return report_no_attribute(resolver->system, option, name, resolver->diagnostics);
        if (!set_direction(resolver, index, option, sign))
            return false;
        list += length;
    }
    return true;
}

// A promise about an operand is one about what is computed from it too.
static bool direct_derived(const Resolver *resolver) {
    int8_t *directions = resolver->monotone->directions;
    LIST_FOR_EACH (const uint32_t, index, &resolver->system->derived_order) {
        const Attribute *derived = attribute_at(resolver->system, *index);
        const double direction = formula_direction(derived->formula, directions);
        if (isnan(direction) || direction * directions[*index] < 0)
            return report_error(resolver->diagnostics, derived->where,
                                "--increasing and --decreasing cannot be kept, since the "
                                "attributes that they name can move '%s' either way",
                                derived->name);
        if (direction != 0)
            directions[*index] = (int8_t)direction;
    }
    return true;
}

bool monotone_resolve(Monotone *monotone, const RuleSystem *system, const Options *options,
                      Pool *pool, Diagnostics *diagnostics) {
    const Resolver resolver = {monotone, system, options, pool, diagnostics};
    *monotone = (Monotone){NO_INDEX, NO_INDEX, POOL_NEW(pool, int8_t, system->attributes.count)};
    if (!monotone->directions)
        return report_out_of_memory(diagnostics);
    const char *positive = stated_text(&resolver, "positive");
    if (!positive && !stated_text(&resolver, "increasing") && !stated_text(&resolver, "decreasing"))
        return true;
    return find_positive(&resolver, positive) && read_directions(&resolver, "increasing", 1) &&
           read_directions(&resolver, "decreasing", -1) && direct_derived(&resolver);
}
