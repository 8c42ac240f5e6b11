// The leaves of a decision tree never conflict. They are cut back to keep out of what the axioms
// and the kept rules forbid, and then widened while they stay apart.
#include "compiler/learn/consistent/consistent.h"

#include "compiler/learn/consistent/region.h"
#include "compiler/problem/cover.h"
#include "runtime/condition.h"
#include "support/bits.h"

#include <stdlib.h>

// One of the examples that a rule was made for keeps the order of equals.
typedef struct LearnedRule {
    Rule rule;
    uint32_t example;
} LearnedRule;

typedef LIST(LearnedRule) LearnedRuleList;

static bool may_read(const GoalTask *task, uint32_t attribute) {
    return system_allows(task->system, attribute, task->goal);
}

// The leaves of the goal that fail one of the conditions on it; NULL if there is no such condition.
static const uint64_t *leaves_failing(const GoalTask *task, const Condition *conditions,
                                      uint32_t count) {
    ConstraintList constraints = {0};
    for (uint32_t i = 0; i < count; i++)
        if (conditions[i].attribute == task->goal && conditions[i].op != OP_UNKNOWN)
            constraints = constraints_and_condition(task, &constraints, &conditions[i]);
    return constraints.count && !task->pool->failed
               ? constraint_opposite(task, *constraints.items).leaves
               : NULL;
}

// A barrier for each way in which a case can contradict the conclusion.
static void bar_contradictions(const GoalTask *task, Barrier barrier, const Condition *conclusion,
                               BarrierList *barriers) {
    const ConstraintList stated = constraints_and_condition(task, &(ConstraintList){0}, conclusion);
    LIST_FOR_EACH (const Constraint, constraint, &stated) {
        Constraint against = constraint_opposite(task, *constraint);
        against.given = !system_is_goal(task->system, against.attribute);
        (void)LIST_PUSH(
            task->pool, barriers,
            (Barrier){constraints_and(task, &barrier.constraints, against), barrier.allowed});
    }
}

// What a rule says of a later goal is heeded when that goal's turn comes.
static void add_barriers(const GoalTask *task, const Rule *rule, BarrierList *barriers) {
    Barrier barrier = {0};
    for (const Condition *each = rule->premise; each < rule->premise + rule->premise_count; each++)
        if (each->attribute != task->goal) {
            if (!may_read(task, each->attribute) && system_is_goal(task->system, each->attribute))
                return;
            barrier.constraints = constraints_and_condition(task, &barrier.constraints, each);
        }
    const uint64_t *unread = leaves_failing(task, rule->premise, rule->premise_count);
    if (unread && !rule->conclusion_count)
        (void)LIST_PUSH(task->pool, barriers, (Barrier){barrier.constraints, unread});
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const Condition *conclusion = &rule->conclusions[i];
        if (conclusion->attribute == task->goal) {
            ConstraintList kept = constraints_and_condition(task, &(ConstraintList){0}, conclusion);
            uint64_t *allowed;
            constraint_of_leaves(task, task->goal, &allowed);
            if (task->pool->failed)
                return;
            const size_t words = bits_words(attribute_at(task->system, task->goal)->leaf_count);
            bits_or(allowed, kept.items->leaves, words);
            if (unread)
                bits_or(allowed, unread, words);
            (void)LIST_PUSH(task->pool, barriers, (Barrier){barrier.constraints, allowed});
        } else if (unread && may_read(task, conclusion->attribute)) {
            bar_contradictions(task, (Barrier){barrier.constraints, unread}, conclusion, barriers);
        }
    }
}

// Replaces a region by parts that each fail one of the barrier's constraints. Examples that are in
// none of them get no rule.
static void cut_back(const GoalTask *task, Region region, const Barrier *barrier,
                     RegionList *parts) {
    LIST_FOR_EACH (const Constraint, constraint, &barrier->constraints) {
        if (constraint->kind == CONSTRAINT_UNKNOWN || !may_read(task, constraint->attribute))
            continue;
        const Constraint escapes[] = {constraint_opposite(task, *constraint),
                                      {constraint->attribute, .kind = CONSTRAINT_UNKNOWN}};
        for (const Constraint *escape = escapes; escape < escapes + COUNT_OF(escapes); escape++) {
            if (task->pool->failed || !constraints_exclude(task, escape, constraint))
                continue;
            Region part = {constraints_and(task, &region.constraints, *escape),
                           .value = region.value};
            IndexList rest = {0};
            LIST_FOR_EACH (const uint32_t, row, &region.rows) {
                IndexList *rows = constraint_holds(task, escape, *row) ? &part.rows : &rest;
                (void)LIST_PUSH(task->pool, rows, *row);
            }
            region.rows = rest;
            if (part.rows.count)
                (void)LIST_PUSH(task->pool, parts, part);
        }
    }
}

static RegionList keep_out(const GoalTask *task, const RegionList *regions,
                           const Barrier *barrier) {
    RegionList parts = {0};
    LIST_FOR_EACH (const Region, region, regions)
        if (barrier_bars(task, barrier, region->value) &&
            !constraints_are_disjoint(task, &region->constraints, &barrier->constraints))
            cut_back(task, *region, barrier, &parts);
        else
            (void)LIST_PUSH(task->pool, &parts, *region);
    return parts;
}

// An example that is in no region must not be covered by another value's rule.
static void bar_example(const GoalTask *task, uint32_t row, BarrierList *barriers) {
    const Condition conclusion = {task->goal, OP_EQUAL, .value = goal_value(task, row)};
    const ConstraintList allowed =
        constraints_and_condition(task, &(ConstraintList){0}, &conclusion);
    Barrier barrier = {.allowed = allowed.count ? allowed.items->leaves : NULL};
    LIST_FOR_EACH (const uint32_t, input, &task->inputs) {
        const Datum datum = examples_datum(&task->problem->examples, row, *input);
        const Condition same = {*input, datum_is_known(datum) ? OP_EQUAL : OP_UNKNOWN, datum.value,
                                .number = datum.number};
        const ConstraintList constraints =
            constraints_and_condition(task, &(ConstraintList){0}, &same);
        LIST_FOR_EACH (Constraint, constraint, &constraints) {
            constraint->given = true;
            (void)LIST_PUSH(task->pool, &barrier.constraints, *constraint);
        }
    }
    (void)LIST_PUSH(task->pool, barriers, barrier);
}

static void bar_lost_examples(const GoalTask *task, const RegionList *regions,
                              BarrierList *barriers) {
    bool *placed = POOL_NEW(task->pool, bool, task->problem->examples.count);
    if (!placed)
        return;
    LIST_FOR_EACH (const Region, region, regions)
        LIST_FOR_EACH (const uint32_t, row, &region->rows)
            placed[*row] = true;
    LIST_FOR_EACH (const uint32_t, row, &task->rows)
        if (!placed[*row])
            bar_example(task, *row, barriers);
}

static Rule rule_of(const GoalTask *task, Region *region, uint64_t *cover) {
    ConditionList premise = {0};
    if (region->constraints.count)
        qsort(region->constraints.items, region->constraints.count, sizeof(Constraint),
              compare_constraints);
    LIST_FOR_EACH (const Constraint, constraint, &region->constraints)
        constraint_conditions(task, constraint, &premise);
    const Condition conclusion = {task->goal, OP_EQUAL, .value = region->value};
    const size_t words = bits_words(task->problem->examples.count);
    task->pool->failed |= !cover_premise(task->problem, premise.items, premise.count, cover, words);
    return (Rule){.kind = RULE_EXACT,
                  .premise = premise.items,
                  .premise_count = premise.count,
                  .conclusions = pool_copy(task->pool, &conclusion, 1, sizeof conclusion),
                  .conclusion_count = 1,
                  .covers = bits_count(cover, words),
                  .correct = UNCOUNTED};
}

static bool is_within_limits(const GoalTask *task, const Rule *rule, uint32_t class_size) {
    const Options *options = &task->problem->options;
    bool anchored = !rule->premise_count;
    for (uint32_t i = 0; i < rule->premise_count; i++)
        anchored |= !attribute_at(task->system, rule->premise[i].attribute)->modifier;
    return anchored && rule->covers >= options->min_support &&
           rule->covers >= class_share_floor(options->class_share, class_size) &&
           (!options->max_premise || rule->premise_count <= options->max_premise);
}

// The examples on which an axiom or a kept rule already gives the goal its value.
static uint64_t *settled_examples(const GoalTask *task, uint64_t *cover) {
    const size_t words = bits_words(task->problem->examples.count);
    uint64_t *settled = POOL_NEW(task->pool, uint64_t, words);
    LIST_FOR_EACH (const Rule, rule, &task->system->rules)
        for (uint32_t i = 0; settled && rule_chains(rule) && i < rule->conclusion_count; i++) {
            bool leads = rule->conclusions[i].attribute == task->goal &&
                         condition_is_definite(task->system, &rule->conclusions[i]);
            for (uint32_t j = 0; j < rule->premise_count; j++)
                leads &= may_read(task, rule->premise[j].attribute);
            if (!leads)
                continue;
            task->pool->failed |=
                !cover_premise(task->problem, rule->premise, rule->premise_count, cover, words);
            bits_or(settled, cover, words);
        }
    return settled;
}

static void list_rules(const GoalTask *task, const RegionList *regions, LearnedRuleList *rules) {
    const size_t words = bits_words(task->problem->examples.count);
    uint64_t *cover = POOL_NEW(task->pool, uint64_t, words);
    uint32_t *sizes =
        POOL_NEW(task->pool, uint32_t, attribute_at(task->system, task->goal)->values.count);
    const uint64_t *settled = cover ? settled_examples(task, cover) : NULL;
    if (task->pool->failed || !settled)
        return;
    LIST_FOR_EACH (const uint32_t, row, &task->rows)
        sizes[goal_value(task, *row)]++;
    LIST_FOR_EACH (Region, region, regions) {
        if (!may_go_on(task->watch, task->pool))
            return;
        const Rule rule = rule_of(task, region, cover);
        if (is_within_limits(task, &rule, sizes[region->value]) &&
            !bits_within(cover, settled, words))
            (void)LIST_PUSH(task->pool, rules, (LearnedRule){rule, *region->rows.items});
    }
}

static void learn_goal(GoalTask task, LearnedRuleList *rules) {
    for (uint32_t i = 0; i < task.system->attributes.count; i++)
        if (may_read(&task, i))
            (void)LIST_PUSH(task.pool, &task.inputs, i);
    for (uint32_t row = 0; row < task.problem->examples.count; row++)
        if (goal_value(&task, row) != NO_INDEX)
            (void)LIST_PUSH(task.pool, &task.rows, row);
    BarrierList barriers = {0};
    LIST_FOR_EACH (const Rule, rule, &task.system->rules)
        if (rule_chains(rule))
            add_barriers(&task, rule, &barriers);
    RegionList regions = grow_tree(&task);
    for (uint32_t i = 0; may_go_on(task.watch, task.pool) && i < barriers.count; i++)
        regions = keep_out(&task, &regions, &barriers.items[i]);
    bar_lost_examples(&task, &regions, &barriers);
    widen_regions(&task, &regions, &barriers);
    list_rules(&task, &regions, rules);
}

static int compare_covers(const void *left, const void *right) {
    const LearnedRule *a = left, *b = right;
    if (a->rule.covers != b->rule.covers)
        return compare_indexes(&b->rule.covers, &a->rule.covers);
    return a->example != b->example
               ? compare_indexes(&a->example, &b->example)
               : compare_indexes(&a->rule.conclusions->attribute, &b->rule.conclusions->attribute);
}

static int compare_conclusions(const void *left, const void *right) {
    const Condition *a = ((const LearnedRule *)left)->rule.conclusions;
    const Condition *b = ((const LearnedRule *)right)->rule.conclusions;
    if (a->attribute != b->attribute)
        return compare_indexes(&a->attribute, &b->attribute);
    return a->value != b->value ? compare_indexes(&a->value, &b->value)
                                : compare_covers(left, right);
}

static bool add_rules(const Options *options, LearnedRuleList *rules, RuleSystem *result) {
    if (!rules->count)
        return true;
    qsort(rules->items, rules->count, sizeof(LearnedRule), compare_covers);
    if (options->max_rules && rules->count > options->max_rules)
        rules->count = options->max_rules;
    qsort(rules->items, rules->count, sizeof(LearnedRule), compare_conclusions);
    LIST_FOR_EACH (const LearnedRule, learned, rules)
        if (!system_add_rule(result, &learned->rule))
            return false;
    return true;
}

static const bool *find_concluded(const RuleSystem *system, Pool *pool) {
    bool *concluded = POOL_NEW(pool, bool, system->attributes.count);
    if (!concluded)
        return NULL;
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        concluded[*goal] = true;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            concluded[rule->conclusions[i].attribute] = true;
    return concluded;
}

static bool require_fit(const Problem *problem, Diagnostics *diagnostics) {
    const RuleSystem *system = &problem->system;
    if (!system->goals.count)
        return report_error(diagnostics, NOWHERE, "--consistent needs a goal or a structure");
    if (problem->options.coverage)
        return report_error(diagnostics, NOWHERE, "--coverage cannot be used with --consistent");
    LIST_FOR_EACH (const uint32_t, goal, &system->goals)
        if (attribute_at(system, *goal)->kind == ATTRIBUTE_NUMBER)
            return report_error(diagnostics, attribute_at(system, *goal)->where,
                                "--consistent needs goals with named values, and '%s' is a number",
                                attribute_at(system, *goal)->name);
    return true;
}

bool learn_consistent(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics) {
    if (!require_fit(problem, diagnostics))
        return false;
    Pool pool = {0};
    LearnedRuleList rules = {0};
    GoalTask task = {problem, &problem->system, &pool, diagnostics->watch,
                     .concluded = find_concluded(&problem->system, &pool)};
    for (uint32_t i = 0; !pool.failed && i < problem->system.goals.count; i++) {
        task.goal = problem->system.goals.items[i];
        learn_goal(task, &rules);
    }
    const bool ok = !pool.failed && add_rules(&problem->options, &rules, result);
    pool_free(&pool);
    if (!ok)
        return report_out_of_memory(diagnostics);
    result->claims =
        CLAIM_CONSISTENT | (count_kept_rules(problem) ? 0U : CLAIM_SOUND | CLAIM_ACYCLIC);
    report_summary(diagnostics, "Learned %u consistent exact rule%s from %u example%s.",
                   rules.count, plural(rules.count), problem->examples.count,
                   plural(problem->examples.count));
    summarise_kept_rules(problem, diagnostics);
    return true;
}
