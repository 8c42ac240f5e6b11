// Threads take a strip of examples each, which stays in the cache while every condition passes.
#include "compiler/problem/cover.h"

#include "compiler/problem/row_filter.h"
#include "runtime/certainty.h"
#include "runtime/condition.h"
#include "runtime/plan.h"
#include "support/bits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum {
    STRIP_WORDS = 32,
    STRIP_ROWS = STRIP_WORDS * 64,
    THREADED_TESTS = 1 << 23, // fewer take less time than starting threads
};

typedef struct Sweep {
    const Problem *problem;
    Kernel kernel;
    Pool pool;
    LIST(RowFilter) filters;
} Sweep;

// What a condition says below its operand, at it and above it settles what it says of any number.
static void lower_on_number(const RuleSystem *system, const Condition *condition,
                            RowFilter *filter) {
    filter->inverted = condition->op == OP_UNKNOWN;
    if (filter->inverted)
        return;
    const double point = condition->number;
    const bool at = condition_holds(system, condition, (Datum){.number = point});
    if (!condition_holds(system, condition, (Datum){.number = -INFINITY}))
        filter->low = at ? point : nextafter(point, INFINITY);
    if (!condition_holds(system, condition, (Datum){.number = INFINITY}))
        filter->high = at ? point : nextafter(point, -INFINITY);
    if (!at && filter->low <= point && point <= filter->high)
        filter->hole = point;
}

static void lower_on_values(const RuleSystem *system, const Condition *condition, RowFilter *filter,
                            Pool *pool) {
    const Attribute *attribute = attribute_at(system, condition->attribute);
    filter->unknown = attribute->values.count < LAST_BIT ? LAST_BIT : attribute->values.count;
    uint64_t *accepted = POOL_NEW(pool, uint64_t, bits_words((size_t)filter->unknown + 1));
    if (!accepted)
        return;
    plan_condition_cells(attribute, &(PlanAttribute){.cell_count = attribute->leaf_count},
                         condition, accepted);
    for (uint32_t group = attribute->leaf_count; group < attribute->values.count; group++)
        if (condition_holds(system, condition, (Datum){.value = group}))
            bits_add(accepted, group);
    if (condition->op == OP_UNKNOWN)
        bits_add(accepted, filter->unknown);
    filter->accepted = accepted;
}

static void add_filters(Sweep *sweep, const Condition *conditions, uint32_t count) {
    const Problem *problem = sweep->problem;
    for (uint32_t i = 0; i < count; i++) {
        RowFilter filter = {&problem->examples.columns.items[conditions[i].attribute],
                            .low = -INFINITY, .high = INFINITY, .hole = NAN};
        if (filter.column->is_number)
            lower_on_number(&problem->system, &conditions[i], &filter);
        else
            lower_on_values(&problem->system, &conditions[i], &filter, &sweep->pool);
        (void)LIST_PUSH(&sweep->pool, &sweep->filters, filter);
    }
}

static uint32_t count_threads(const Sweep *sweep) {
    const uint64_t tests = (uint64_t)sweep->problem->examples.count * sweep->filters.count;
    return tests > THREADED_TESTS ? options_threads(&sweep->problem->options) : 1;
}

static uint32_t strip_end(const Sweep *sweep, uint32_t first) {
    const uint32_t count = sweep->problem->examples.count;
    return count - first < STRIP_ROWS ? count : first + STRIP_ROWS;
}

static void narrow(const Sweep *sweep, const RowFilter *filters, uint32_t count, uint32_t first,
                   uint64_t *rows) {
    for (uint32_t i = 0; i < count; i++)
        KERNEL_PICK(sweep->kernel, filter_rows)(&filters[i], first, strip_end(sweep, first), rows);
}

bool cover_premise(const Problem *problem, const Condition *premise, uint32_t count,
                   uint64_t *cover, size_t words) {
    const size_t used = bits_words(problem->examples.count);
    assert(words >= used);
    Sweep sweep = {problem, .kernel = kernel_resolve(problem->options.kernel)};
    add_filters(&sweep, premise, count);
    const bool ready = !sweep.pool.failed;
    const uint32_t end = ready ? problem->examples.count : 0;
#pragma omp parallel for num_threads(count_threads(&sweep))
    for (uint32_t first = 0; first < end; first += STRIP_ROWS) {
        uint64_t *rows = cover + first / 64;
        const uint32_t row_count = strip_end(&sweep, first) - first;
        memset(rows, 0, bits_words(row_count) * sizeof *rows);
        bits_add_range(rows, 0, row_count);
        narrow(&sweep, sweep.filters.items, count, first, rows);
    }
    memset(cover + used, 0, (words - used) * sizeof *cover);
    pool_free(&sweep.pool);
    return ready;
}

static bool is_listed_for(const Rule *rule, uint32_t goal) {
    return rule->kind == RULE_LIST && rule->conclusions->attribute == goal;
}

// The filters are `goal is unknown`, the premises of the problem's own list, and then each rule's
// premise and conclusion.
static void count_strip(const Sweep *sweep, uint32_t first, Rule *rules, uint32_t count) {
    const RowFilter *filter = sweep->filters.items;
    uint64_t labelled[STRIP_WORDS] = {0}, rows[STRIP_WORDS];
    bits_add_range(labelled, 0, strip_end(sweep, first) - first);
    memcpy(rows, labelled, sizeof rows);
    narrow(sweep, filter++, 1, first, rows);
    bits_subtract(labelled, rows, STRIP_WORDS);
    LIST_FOR_EACH (const Rule, earlier, &sweep->problem->system.rules)
        if (is_listed_for(earlier, rules->conclusions->attribute)) {
            memcpy(rows, labelled, sizeof rows);
            narrow(sweep, filter, earlier->premise_count, first, rows);
            filter += earlier->premise_count;
            bits_subtract(labelled, rows, STRIP_WORDS);
        }
    for (Rule *rule = rules; rule < rules + count; rule++) {
        memcpy(rows, labelled, sizeof rows);
        narrow(sweep, filter, rule->premise_count, first, rows);
        filter += rule->premise_count;
        if (rule->kind == RULE_LIST)
            bits_subtract(labelled, rows, STRIP_WORDS);
#pragma omp atomic
        rule->covers += bits_count(rows, STRIP_WORDS);
        narrow(sweep, filter++, 1, first, rows);
#pragma omp atomic
        rule->correct += bits_count(rows, STRIP_WORDS);
    }
}

bool count_covers(const Problem *problem, Rule *rules, uint32_t count) {
    if (!count)
        return true;
    const Condition unlabelled = {.attribute = rules->conclusions->attribute, .op = OP_UNKNOWN};
    Sweep sweep = {problem, .kernel = kernel_resolve(problem->options.kernel)};
    add_filters(&sweep, &unlabelled, 1);
    LIST_FOR_EACH (const Rule, earlier, &problem->system.rules)
        if (is_listed_for(earlier, unlabelled.attribute))
            add_filters(&sweep, earlier->premise, earlier->premise_count);
    for (Rule *rule = rules; rule < rules + count; rule++) {
        assert(rule->conclusion_count == 1 && rule->conclusions->attribute == unlabelled.attribute);
        add_filters(&sweep, rule->premise, rule->premise_count);
        add_filters(&sweep, rule->conclusions, 1);
        rule->covers = rule->correct = 0;
    }
    const bool ready = !sweep.pool.failed;
    const uint32_t end = ready ? problem->examples.count : 0;
#pragma omp parallel for num_threads(count_threads(&sweep))
    for (uint32_t first = 0; first < end; first += STRIP_ROWS)
        count_strip(&sweep, first, rules, count);
    pool_free(&sweep.pool);
    return ready;
}

bool cover_can_answer(const RuleSystem *system) {
    LIST_FOR_EACH (const Rule, rule, &system->rules) {
        if (rule_chains(rule) || !system_is_goal(system, rule->conclusions->attribute) ||
            !attribute_has_probabilities(attribute_at(system, rule->conclusions->attribute)))
            return false;
        for (uint32_t i = 0; i < rule->premise_count; i++)
            if (system_is_goal(system, rule->premise[i].attribute))
                return false;
    }
    return true;
}

// The rules on one goal: a list's in their order, and evidence by its leaf.
typedef struct GoalRules {
    Sweep sweep;
    const Attribute *goal;
    LIST(const Rule *) rules;
} GoalRules;

static void follow_list(const GoalRules *on_goal, uint32_t first, uint32_t *answers) {
    const RowFilter *filter = on_goal->sweep.filters.items;
    uint64_t open[STRIP_WORDS] = {0}, rows[STRIP_WORDS];
    bits_add_range(open, 0, strip_end(&on_goal->sweep, first) - first);
    LIST_FOR_EACH (const Rule *const, rule, &on_goal->rules) {
        memcpy(rows, open, sizeof rows);
        narrow(&on_goal->sweep, filter, (*rule)->premise_count, first, rows);
        filter += (*rule)->premise_count;
        bits_subtract(open, rows, STRIP_WORDS);
        BITS_FOR_EACH (row, rows, STRIP_WORDS)
            answers[row] = (*rule)->conclusions->value;
    }
}

static void weigh_evidence(const GoalRules *on_goal, uint32_t first, uint32_t *answers) {
    const RowFilter *filter = on_goal->sweep.filters.items;
    const uint32_t count = strip_end(&on_goal->sweep, first) - first;
    uint64_t all[STRIP_WORDS] = {0}, rows[STRIP_WORDS];
    int64_t totals[STRIP_ROWS] = {0}, best[STRIP_ROWS] = {0};
    bits_add_range(all, 0, count);
    for (uint32_t leaf = 0, next = 0; leaf < on_goal->goal->leaf_count; leaf++) {
        int64_t prior = factor_weight(on_goal->goal->values.items[leaf].cost);
        for (;
             next < on_goal->rules.count && on_goal->rules.items[next]->conclusions->value == leaf;
             next++) {
            const Rule *rule = on_goal->rules.items[next];
            if (!rule->premise_count) {
                prior += rule->weight;
                continue;
            }
            memcpy(rows, all, sizeof rows);
            narrow(&on_goal->sweep, filter, rule->premise_count, first, rows);
            filter += rule->premise_count;
            for (uint32_t word = 0; word < STRIP_WORDS; word++)
                for (uint64_t rest = rows[word]; rest; rest &= rest - 1)
                    totals[bits_lowest(rest, word)] += rule->weight;
        }
        for (uint32_t row = 0; row < count; row++) {
            const bool leads = (leaf == 0) | (totals[row] + prior > best[row]);
            answers[row] = leads ? leaf : answers[row];
            best[row] = leads ? totals[row] + prior : best[row];
            totals[row] = 0;
        }
    }
}

static int compare_by_leaf(const void *left, const void *right) {
    return compare_indexes(&(*(const Rule *const *)left)->conclusions->value,
                           &(*(const Rule *const *)right)->conclusions->value);
}

bool cover_answers(const Problem *problem, uint32_t goal, uint32_t *answers) {
    assert(cover_can_answer(&problem->system));
    GoalRules on_goal = {{problem, .kernel = kernel_resolve(problem->options.kernel)},
                         .goal = attribute_at(&problem->system, goal)};
    Sweep *sweep = &on_goal.sweep;
    LIST_FOR_EACH (const Rule, rule, &problem->system.rules)
        if (rule->conclusions->attribute == goal)
            (void)LIST_PUSH(&sweep->pool, &on_goal.rules, rule);
    if (on_goal.rules.count && !on_goal.goal->is_list)
        qsort(on_goal.rules.items, on_goal.rules.count, sizeof *on_goal.rules.items,
              compare_by_leaf);
    LIST_FOR_EACH (const Rule *const, rule, &on_goal.rules)
        add_filters(sweep, (*rule)->premise, (*rule)->premise_count);
    for (uint32_t row = 0; row < problem->examples.count; row++)
        answers[row] = on_goal.goal->leaf_count;
    const bool ready = !sweep->pool.failed;
    const uint32_t end = ready && on_goal.rules.count ? problem->examples.count : 0;
#pragma omp parallel for num_threads(count_threads(sweep))
    for (uint32_t first = 0; first < end; first += STRIP_ROWS)
        (on_goal.goal->is_list ? follow_list : weigh_evidence)(&on_goal, first, answers + first);
    pool_free(&sweep->pool);
    return ready;
}
