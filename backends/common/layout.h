// A plan laid out for the targets that carry an engine of their own, C and CLIPS: conditions
// numbered attribute by attribute, and which parts of that engine the system needs.
#pragma once

#include "runtime/plan.h"
#include "support/text.h"

// Neighbouring cells, from `low` to `high` inclusive. Cells count from 1 here; 0 is "unknown".
typedef struct Span {
    uint32_t low, high;
} Span;

typedef struct Check {
    Condition condition;
    LIST(Span) spans; // where it holds, ascending; none if it cannot
    bool definite;
} Check;

typedef struct AttributeLayout {
    uint32_t first_check, end_check; // first `= group` for each group, then the plan's other tests
    uint32_t group_count;
    bool is_input;     // taken as given: no goal, nor a derived attribute that is not used
    bool is_output;    // one of Plan.outputs
    bool is_narrowed;  // a rule narrows it, or the case may, by giving a group
    bool is_concluded; // by any rule or axiom
} AttributeLayout;

typedef struct Layout {
    Pool pool; // for the back end too
    Plan plan;
    const RuleSystem *system;
    AttributeLayout *attributes;
    IndexList computed; // the derived attributes that are inputs, each after its operands
    LIST(Check) checks;
    uint32_t *check_of_test;
    // One goal, decided by evidence alone from the case as given: nothing chains.
    bool is_classifier;
    bool has_numbers, has_dates;
} Layout;

// False when memory ran out. Call layout_free either way.
bool layout_build(Layout *layout, const RuleSystem *system);
// The same with checks for these conditions too; see plan_build_asking.
bool layout_build_asking(Layout *layout, const RuleSystem *system, const Condition *asked,
                         uint32_t asked_count);
void layout_free(Layout *layout);

// Whether it has a place in the case that a user hands over.
static inline bool layout_is_supplied(const Layout *layout, uint32_t attribute) {
    return layout->attributes[attribute].is_input &&
           !attribute_at(layout->system, attribute)->formula;
}

static inline uint32_t layout_premise(const Layout *layout, uint32_t rule, uint32_t position) {
    return layout->check_of_test[layout->plan.rules[rule].premise[position]];
}

static inline uint32_t layout_conclusion(const Layout *layout, uint32_t rule, uint32_t position) {
    return layout->check_of_test[layout->plan.rules[rule].conclusions[position]];
}

// Whether the check holds on an attribute that the case gives as this named value, leaf or group.
bool check_accepts(const Check *check, const Value *value);
