// A rule system lowered to finite sets: the form that the engine and the code generators share.
//
// Each attribute's range is split into cells that no condition tells apart within. With named
// values a cell is a leaf. A number with the points p[0] < p[1] < ... (every operand that a rule
// has on it) has cell 2i + 1 for p[i] itself, and cell 2i for the gap just below p[i].
#pragma once

#include "runtime/cells.h"
#include "runtime/system.h"

// One distinct condition.
typedef struct Test {
    const Condition *condition;
    Cells cells;   // where it holds; none for `is unknown`
    bool definite; // see condition_is_definite; it then has just one cell
} Test;

typedef struct PlanAttribute {
    uint32_t cell_count, cell_words;
    NumberList points;
    IndexList tests;      // those on this attribute, in premises or conclusions
    IndexList readers;    // the rules with a premise on it, ascending
    IndexList evidence;   // the evidence or list rules that conclude on it, ascending
    bool is_used;         // it has a test, or is an operand of a derived attribute that is used
    bool has_exact_rules; // an axiom or exact rule concludes on it
    bool narrowed;        // ... and one of those conclusions is not definite
} PlanAttribute;

// Indexes into Plan.tests, parallel to the rule's conditions.
typedef struct PlanRule {
    const uint32_t *premise, *conclusions;
} PlanRule;

typedef struct Plan {
    Pool pool;
    const RuleSystem *system; // must outlive the plan, unchanged
    PlanAttribute *attributes;
    PlanRule *rules;
    LIST(Test) tests;
    uint32_t *asked;     // the tests of plan_build_asking's conditions
    IndexList outputs;   // the goals, then every other attribute that something concludes on
    IndexList decisions; // the attributes with evidence, in the order in which they are decided
    bool can_conflict;   // there is an axiom or an exact rule
    bool is_sparse; // so few rules concern one case that an agenda finds them sooner than masks
} Plan;

// False when memory ran out. Call plan_free either way.
bool plan_build(Plan *plan, const RuleSystem *system);
// Also makes a test of each of these conditions, which must outlive the plan. No rule reads it.
bool plan_build_asking(Plan *plan, const RuleSystem *system, const Condition *asked,
                       uint32_t asked_count);
void plan_free(Plan *plan);

uint32_t plan_cell_of_number(const PlanAttribute *attribute, double number);
// Adds the cells where a condition holds. A number's operand must be among the points.
void plan_condition_cells(const Attribute *declared, const PlanAttribute *attribute,
                          const Condition *condition, uint64_t *cells);

void numbers_sort_distinct(NumberList *numbers);

static inline bool is_concluded(const PlanAttribute *attribute) {
    return attribute->has_exact_rules || attribute->evidence.count;
}

static inline Cells value_cells(const Value *value) {
    return (Cells){value->first_leaf, value->last_leaf, NULL};
}
