#include "runtime/plan.h"

#include "runtime/agenda.h"
#include "runtime/condition.h"
#include "runtime/dependency.h"
#include "runtime/formula.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

void plan_free(Plan *plan) {
    pool_free(&plan->pool);
    *plan = (Plan){0};
}

uint32_t plan_cell_of_number(const PlanAttribute *attribute, double number) {
    const double *points = attribute->points.items;
    uint32_t below = 0, span = attribute->points.count;
    if (span == 0)
        return 0;
    // Halving with no branch on the data, which would be unpredictable.
    for (; span > 1; span -= span / 2)
        below += points[below + span / 2] <= number ? span / 2 : 0;
    return 2 * below + (points[below] <= number) + (points[below] < number);
}

// Finds the test for a condition, or makes it. `key` is working space.
static uint32_t intern_test(Plan *plan, NameIndex *known, IndexList *key,
                            const Condition *condition) {
    Pool *pool = &plan->pool;
    const bool has_set = operator_has_set(condition->op);
    const bool has_operand = condition->op != OP_UNKNOWN;
    const bool is_number =
        attribute_at(plan->system, condition->attribute)->kind == ATTRIBUTE_NUMBER;
    const size_t operand_bytes = has_set        ? condition->value * sizeof(uint32_t)
                                 : !has_operand ? 0
                                 : is_number    ? sizeof(double)
                                                : sizeof(uint32_t);
    const void *operand = has_set     ? (const void *)condition->set
                          : is_number ? (const void *)&condition->number
                                      : (const void *)&condition->value;
    const size_t words = 2 + operand_bytes / sizeof(uint32_t), bytes = words * sizeof(uint32_t);
    if (!LIST_RESERVE(pool, key, words) || !key->items)
        return NO_INDEX;
    key->items[0] = condition->attribute;
    key->items[1] = condition->op;
    memcpy(key->items + 2, operand, operand_bytes);
    uint32_t test = name_index_find(known, key->items, bytes);
    if (test != NO_INDEX)
        return test;

    test = plan->tests.count;
    PlanAttribute *attribute = &plan->attributes[condition->attribute];
    const void *kept = pool_copy(pool, key->items, bytes, 1);
    const Test made = {condition, NO_CELLS, condition_is_definite(plan->system, condition)};
    const bool ok =
        kept && name_index_add(known, pool, kept, bytes, test) &&
        LIST_PUSH(pool, &plan->tests, made) && LIST_PUSH(pool, &attribute->tests, test) &&
        (!is_number || !has_operand || LIST_PUSH(pool, &attribute->points, condition->number));
    return ok ? test : NO_INDEX;
}

static bool note_once(Pool *pool, IndexList *rules, uint32_t rule) {
    return (rules->count && rules->items[rules->count - 1] == rule) || LIST_PUSH(pool, rules, rule);
}

static bool lower_conditions(Plan *plan, const Condition *asked, uint32_t asked_count) {
    Pool *pool = &plan->pool;
    NameIndex known = {0};
    IndexList key = {0};
    for (uint32_t r = 0; r < plan->system->rules.count; r++) {
        const Rule *rule = &plan->system->rules.items[r];
        const uint32_t count = rule->premise_count + rule->conclusion_count;
        uint32_t *tests = POOL_NEW(pool, uint32_t, count);
        if (!tests)
            return false;
        plan->rules[r] = (PlanRule){tests, tests + rule->premise_count};
        plan->can_conflict |= rule_chains(rule);
        for (uint32_t i = 0; i < count; i++) {
            const bool in_premise = i < rule->premise_count;
            const Condition *condition =
                in_premise ? &rule->premise[i] : &rule->conclusions[i - rule->premise_count];
            PlanAttribute *attribute = &plan->attributes[condition->attribute];
            tests[i] = intern_test(plan, &known, &key, condition);
            if (in_premise) {
                note_once(pool, &attribute->readers, r);
            } else if (!rule_chains(rule)) {
                assert(rule->conclusion_count == 1 &&
                       condition_is_definite(plan->system, condition));
                note_once(pool, &attribute->evidence, r);
            } else {
                attribute->has_exact_rules = true;
                attribute->narrowed |= !condition_is_definite(plan->system, condition);
            }
        }
    }
    for (uint32_t i = 0; i < asked_count; i++)
        plan->asked[i] = intern_test(plan, &known, &key, &asked[i]);
    return !pool->failed;
}

static int compare_numbers(const void *left, const void *right) {
    const double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

void numbers_sort_distinct(NumberList *numbers) {
    if (numbers->count == 0)
        return;
    qsort(numbers->items, numbers->count, sizeof *numbers->items, compare_numbers);
    uint32_t kept = 1;
    for (uint32_t i = 1; i < numbers->count; i++)
        if (numbers->items[i] != numbers->items[kept - 1])
            numbers->items[kept++] = numbers->items[i];
    numbers->count = kept;
}

// Of a comparison; for `!=`, those where it does not hold.
static Cells compared_cells(const Attribute *declared, const PlanAttribute *attribute,
                            const Condition *condition) {
    uint32_t first, end;
    if (declared->kind == ATTRIBUTE_NUMBER) {
        first = plan_cell_of_number(attribute, condition->number);
        assert(first % 2); // the operand is a point
        end = first + 1;
    } else {
        first = declared->values.items[condition->value].first_leaf;
        end = declared->values.items[condition->value].last_leaf + 1;
    }
    switch (condition->op) {
    case OP_LESS: return cells_run(0, first);
    case OP_LESS_EQUAL: return cells_run(0, end);
    case OP_GREATER: return cells_run(end, attribute->cell_count);
    case OP_GREATER_EQUAL: return cells_run(first, attribute->cell_count);
    default: return cells_run(first, end);
    }
}

void plan_condition_cells(const Attribute *declared, const PlanAttribute *attribute,
                          const Condition *condition, uint64_t *cells) {
    if (condition->op == OP_IN) {
        for (uint32_t i = 0; i < condition->value; i++) {
            const Value *value = &declared->values.items[condition->set[i]];
            bits_add_range(cells, value->first_leaf, value->last_leaf + 1);
        }
    } else if (condition->op == OP_NOT_IN) {
        for (uint32_t leaf = 0; leaf < declared->leaf_count; leaf++)
            if (!condition_lists_leaf(declared, condition, leaf))
                bits_add(cells, leaf);
    } else if (condition->op == OP_NOT_EQUAL) {
        const Cells equal = compared_cells(declared, attribute, condition);
        bits_add_range(cells, 0, equal.first);
        bits_add_range(cells, (size_t)equal.last + 1, attribute->cell_count);
    } else if (condition->op != OP_UNKNOWN) {
        bits_or_cells(cells, compared_cells(declared, attribute, condition));
    }
}

static bool fill_cells(Plan *plan, uint32_t index) {
    const Attribute *declared = attribute_at(plan->system, index);
    PlanAttribute *attribute = &plan->attributes[index];
    numbers_sort_distinct(&attribute->points);
    attribute->cell_count =
        declared->kind == ATTRIBUTE_NUMBER ? 2 * attribute->points.count + 1 : declared->leaf_count;
    attribute->cell_words = (uint32_t)bits_words(attribute->cell_count);
    LIST_FOR_EACH (const uint32_t, at, &attribute->tests) {
        Test *test = &plan->tests.items[*at];
        const Operator op = test->condition->op;
        if (op == OP_NOT_EQUAL || operator_has_set(op)) {
            uint64_t *bits = POOL_NEW(&plan->pool, uint64_t, attribute->cell_words);
            if (!bits)
                return false;
            plan_condition_cells(declared, attribute, test->condition, bits);
            test->cells = cells_of_bits(bits, attribute->cell_words);
        } else if (op != OP_UNKNOWN) {
            test->cells = compared_cells(declared, attribute, test->condition);
        }
    }
    return true;
}

// Masks cost a word for each 64 rules and attribute read, again after each step of a chain.
static bool is_sparse(const Plan *plan, Pool *scratch) {
    double read = 0, steps = 1;
    for (uint32_t i = 0; i < plan->system->attributes.count; i++) {
        const PlanAttribute *attribute = &plan->attributes[i];
        read += attribute->readers.count > 0;
        steps += attribute->readers.count && is_concluded(attribute);
    }
    // Few chains are as deep as they could be.
    return agenda_cost(plan, scratch) <
           read * (double)bits_words(plan->system->rules.count) * sqrt(steps);
}

static bool mark_used(Plan *plan, Pool *scratch) {
    const uint32_t count = plan->system->attributes.count;
    bool *used = POOL_NEW(scratch, bool, count);
    if (!used)
        return false;
    for (uint32_t i = 0; i < count; i++)
        used[i] = plan->attributes[i].tests.count;
    formulas_mark_operands(plan->system, used);
    for (uint32_t i = 0; i < count; i++)
        plan->attributes[i].is_used = used[i];
    return true;
}

static bool list_outputs(Plan *plan, Pool *scratch) {
    const RuleSystem *system = plan->system;
    bool *is_goal = POOL_NEW(scratch, bool, system->attributes.count);
    if (!is_goal)
        return false;
    LIST_FOR_EACH (const uint32_t, goal, &system->goals) {
        is_goal[*goal] = true;
        (void)LIST_PUSH(&plan->pool, &plan->outputs, *goal);
    }
    for (uint32_t i = 0; i < system->attributes.count; i++)
        if (is_concluded(&plan->attributes[i]) && !is_goal[i])
            (void)LIST_PUSH(&plan->pool, &plan->outputs, i);
    return !plan->pool.failed;
}

static void decide_after_needs(Plan *plan, DependencyWalk *walk, const IndexList *roots) {
    uint32_t attribute;
    LIST_FOR_EACH (const uint32_t, root, roots) {
        walk_enter(walk, *root);
        for (WalkEvent event; (event = walk_next(walk, &attribute)) != WALK_DONE;)
            if (event == WALK_LEFT && plan->attributes[attribute].evidence.count)
                (void)LIST_PUSH(&plan->pool, &plan->decisions, attribute);
    }
}

// The order is that of `structure`, and outside it each attribute comes after those that its rules
// read. Neither the order of the rules nor that of their conditions changes it.
static bool order_decisions(Plan *plan, Pool *scratch) {
    DependencyWalk walk;
    if (!walk_open(&walk, plan, (LinkChoice){.backward = true, .skips_structure = true}, scratch))
        return false;
    decide_after_needs(plan, &walk, &plan->system->structure);
    decide_after_needs(plan, &walk, &plan->outputs);
    return !plan->pool.failed;
}

bool plan_build(Plan *plan, const RuleSystem *system) {
    return plan_build_asking(plan, system, NULL, 0);
}

bool plan_build_asking(Plan *plan, const RuleSystem *system, const Condition *asked,
                       uint32_t asked_count) {
    *plan = (Plan){.system = system};
    Pool *pool = &plan->pool;
    plan->attributes = POOL_NEW(pool, PlanAttribute, system->attributes.count);
    plan->rules = POOL_NEW(pool, PlanRule, system->rules.count);
    plan->asked = POOL_NEW(pool, uint32_t, asked_count);
    if (pool->failed || !lower_conditions(plan, asked, asked_count))
        return false;
    for (uint32_t i = 0; i < system->attributes.count; i++)
        if (!fill_cells(plan, i))
            return false;
    Pool scratch = {0};
    plan->is_sparse = is_sparse(plan, &scratch);
    const bool ok = !scratch.failed && mark_used(plan, &scratch) && list_outputs(plan, &scratch) &&
                    order_decisions(plan, &scratch);
    pool_free(&scratch);
    return ok;
}
