// Valiant's learner of monotone DNF. For each positive example that no term covers yet, it lowers
// each attribute in turn as far as the oracle still says yes, which leaves a prime implicant.
//
// No question comes twice. A case that got a yes lies above the term that it led to, so no later
// example leads to it; and a case at or below one that got a no is not put at all.
#include "compiler/learn/pac/pac.h"

#include "compiler/learn/pac/definition.h"
#include "compiler/learn/pac/guarantee.h"
#include "compiler/learn/pac/ladder.h"
#include "compiler/learn/pac/oracle.h"
#include "runtime/condition.h"

#include <assert.h>
#include <inttypes.h>

typedef struct DnfLearner {
    PacTask task;
    Oracle oracle;
    Ladders ladders;
    Datum *floors, *probe;
    LIST(const Datum *) refused; // the cases that got a no
    IndexList raised;            // scratch: the attributes that the probe has off their floors
    ConditionList term;
    bool confirmed;   // the oracle has said yes to the current example, or to less
    uint64_t skipped; // positive examples whose known values do not make them so
    uint32_t conditions, thresholds;
} DnfLearner;

static bool concludes_the_goal(const PacTask *task, const Rule *rule) {
    for (uint32_t i = 0; rule_chains(rule) && i < rule->conclusion_count; i++) {
        const Condition *conclusion = &rule->conclusions[i];
        if (conclusion->attribute == task->goal && conclusion->op == OP_EQUAL &&
            conclusion->value == task->value)
            return true;
    }
    return false;
}

// By a term, or by a rule that the expert wrote.
static bool is_covered(const PacTask *task, const Datum *row) {
    LIST_FOR_EACH (const Rule, rule, &task->system->rules)
        if (concludes_the_goal(task, rule) && rule_premise_holds(task->system, rule, row))
            return true;
    return false;
}

static bool was_refused(DnfLearner *learner) {
    const RuleSystem *system = learner->task.system;
    IndexList *raised = &learner->raised;
    raised->count = 0;
    for (uint32_t a = 0; a < system->attributes.count; a++)
        if (datum_is_known(learner->probe[a]) &&
            learner->probe[a].value != learner->floors[a].value)
            raised->items[raised->count++] = a;
    LIST_FOR_EACH (const Datum *, refused, &learner->refused) {
        const uint32_t *a = raised->items, *end = a + raised->count;
        while (a < end &&
               ladder_is_below(attribute_at(system, *a), learner->probe[*a], (*refused)[*a]))
            a++;
        if (a == end)
            return true;
    }
    return false;
}

static bool ask(DnfLearner *learner, bool *yes) {
    PacTask *task = &learner->task;
    *yes = false;
    if (was_refused(learner))
        return true;
    if (!oracle_ask(&learner->oracle, learner->probe, yes))
        return false;
    learner->confirmed |= *yes;
    if (*yes)
        return true;
    const Datum *copy =
        pool_copy(&task->pool, learner->probe, task->system->attributes.count, sizeof *copy);
    return (copy && LIST_PUSH(&task->pool, &learner->refused, copy)) ||
           report_out_of_memory(task->diagnostics);
}

// Finds the lowest rung that still gets a yes, and adds its condition to the term. Most attributes
// are not needed at all, so the floor comes first; then bisection.
static bool lower(DnfLearner *learner, uint32_t attribute) {
    Datum *datum = &learner->probe[attribute];
    if (!ladder_raise(&learner->ladders, attribute, *datum))
        return report_out_of_memory(learner->task.diagnostics);
    const Rung *rungs = learner->ladders.rungs.items;
    uint32_t low = 0, high = learner->ladders.rungs.count; // counted from the floor, which is 0
    while (low < high) {
        const uint32_t middle = low ? (low + high) / 2 : 0;
        *datum = middle ? rungs[middle - 1].datum : learner->floors[attribute];
        bool yes;
        if (!ask(learner, &yes))
            return false;
        if (yes)
            high = middle;
        else
            low = middle + 1;
    }
    *datum = high ? rungs[high - 1].datum : learner->floors[attribute];
    assert(learner->term.count <= attribute); // a condition for each attribute at most
    if (high)
        learner->term.items[learner->term.count++] = rungs[high - 1].condition;
    return true;
}

// Puts each attribute on the highest rung that the example reaches. False when memory ran out.
static bool place(DnfLearner *learner, const Datum *row, bool *whole, bool *at_top) {
    const PacTask *task = &learner->task;
    *whole = *at_top = true;
    for (uint32_t a = 0; a < task->system->attributes.count; a++) {
        learner->probe[a] = learner->floors[a];
        if (!task->describes[a])
            continue;
        if (!ladder_raise(&learner->ladders, a, row[a]))
            return false;
        const uint32_t height = learner->ladders.rungs.count;
        if (height)
            learner->probe[a] = learner->ladders.rungs.items[height - 1].datum;
        *whole &= datum_is_known(row[a]);
        *at_top &= height > 0;
    }
    return true;
}

static bool add_term(DnfLearner *learner, Location where) {
    const RuleSystem *system = learner->task.system;
    const uint32_t most = learner->task.problem->options.max_premise;
    if (most && learner->term.count > most)
        return report_error(learner->task.diagnostics, where,
                            "this example needs a term of %u conditions, over --max-premise %u",
                            learner->term.count, most);
    learner->conditions += learner->term.count;
    LIST_FOR_EACH (const Condition, condition, &learner->term)
        learner->thresholds += condition->op == OP_GREATER_EQUAL &&
                               attribute_at(system, condition->attribute)->kind == ATTRIBUTE_NUMBER;
    return definition_add(&learner->task, learner->term.items, learner->term.count, true);
}

// A kept answer is never asked for again, so a mistaken one can be corrected only in its file.
static bool report_refusal(const DnfLearner *learner, Location where) {
    const char *path = learner->oracle.answers.path;
    return report_error(learner->task.diagnostics, where,
                        "the oracle says no to this positive example, or to a case above it: "
                        "either they disagree, or the target is not monotone%s%s",
                        path ? "; if that answer was a mistake, change its 'no' to 'yes' in " : "",
                        path ? path : "");
}

static bool add_example(void *context, const Datum *row, Location where) {
    DnfLearner *learner = context;
    PacTask *task = &learner->task;
    if (is_covered(task, row))
        return true;
    bool whole, at_top, yes = true;
    if (!place(learner, row, &whole, &at_top))
        return report_out_of_memory(task->diagnostics);
    learner->confirmed = false;
    learner->term.count = 0;
    // What made the example positive may be among its unknowns.
    if (!whole && !ask(learner, &yes))
        return false;
    if (!yes) {
        learner->skipped++;
        return true;
    }
    for (uint32_t a = 0; a < task->system->attributes.count; a++)
        if (!lower(learner, a))
            return false;
    // An oracle that only ever says no may mean something else. An attribute that was on its floor
    // took no question, which leaves one to spare for this.
    if (!learner->confirmed && !at_top && !ask(learner, &yes))
        return false;
    return yes ? add_term(learner, where) : report_refusal(learner, where);
}

// With no goal every example is positive, and the rules need something to conclude.
static bool declare_goal(DnfLearner *learner) {
    PacTask *task = &learner->task;
    RuleSystem *system = task->system;
    const RuleOracle *rules = &learner->oracle.rules;
    const bool named = rules->engine && rules->verdict != NO_INDEX;
    const char *name =
        named ? attribute_at(&rules->problem.system, rules->verdict)->name : "positive";
    if (system_find_attribute(system, name) != NO_INDEX)
        return report_error(
            task->diagnostics, NOWHERE,
            "the examples have an attribute '%s'; if it marks the positive ones, give it as --goal",
            name);
    const uint32_t goal = system_add_attribute(system, name, ATTRIBUTE_BOOLEAN);
    if (goal == NO_INDEX || !LIST_PUSH(&system->pool, &system->goals, goal))
        return report_out_of_memory(task->diagnostics);
    task->goal = goal;
    task->value = VALUE_TRUE;
    return true;
}

static bool prepare(DnfLearner *learner) {
    PacTask *task = &learner->task;
    if (!oracle_open(&learner->oracle, task) || (task->goal == NO_INDEX && !declare_goal(learner)))
        return false;
    const uint32_t count = task->system->attributes.count;
    learner->floors = POOL_NEW(&task->pool, Datum, count);
    learner->probe = POOL_NEW(&task->pool, Datum, count);
    if (!LIST_RESERVE(&task->pool, &learner->raised, count) ||
        !LIST_RESERVE(&task->pool, &learner->term, count) || task->pool.failed)
        return report_out_of_memory(task->diagnostics);
    for (uint32_t a = 0; a < count; a++)
        learner->floors[a] =
            task->describes[a] ? ladder_floor(attribute_at(task->system, a)) : UNKNOWN_DATUM;
    return ladders_start(&learner->ladders, task);
}

// The terms as a string of conditions, with a mark after each term and another at the end. Any
// order of the terms names the same result.
static double description_nats(const DnfLearner *learner, uint32_t terms) {
    const PacTask *task = &learner->task;
    double symbols = 2.0 + learner->thresholds;
    for (uint32_t a = 0; a < task->system->attributes.count; a++) {
        const Attribute *attribute = attribute_at(task->system, a);
        if (task->describes[a])
            symbols += fmax(1, attribute->values.count + attribute->cuts.count -
                                   (double)datum_is_known(learner->floors[a]));
    }
    return (learner->conditions + terms + 1.0) * log(symbols) - (double)log_factorial(terms);
}

static bool conclude(DnfLearner *learner) {
    PacTask *task = &learner->task;
    const uint32_t terms = task->system->rules.count - task->first_rule;
    const Oracle *oracle = &learner->oracle;
    report_summary(task->diagnostics,
                   "Found %u term%s from %" PRIu64 " positive example%s, with %" PRIu64
                   " oracle call%s.",
                   terms, plural(terms), task->positives, plural(task->positives), oracle->calls,
                   plural(oracle->calls));
    if (oracle->recalled)
        report_summary(task->diagnostics, "Took %" PRIu64 " answer%s from %s.", oracle->recalled,
                       plural(oracle->recalled), oracle->answers.path);
    if (learner->skipped)
        report_warning(task->diagnostics, NOWHERE,
                       "left out %" PRIu64 " positive example%s whose known values do not satisfy "
                       "the oracle; the guarantee does not extend to such cases",
                       learner->skipped, plural(learner->skipped));
    Guarantee guarantee = {.complexity = {.class_nats = INFINITY,
                                          .description_nats = description_nats(learner, terms),
                                          .witnesses = terms,
                                          .values = pac_task_inferred_values(task),
                                          .thresholds = learner->thresholds,
                                          .attributes = task->system->attributes.count},
                           .examples = task->positives - learner->skipped,
                           .target = "a monotone DNF that the oracle knows",
                           .size = terms};
    return definition_finish(task, false, guarantee.target, &guarantee.refuted) &&
           guarantee_state(task, &guarantee);
}

bool learn_dnf(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics) {
    DnfLearner learner = {0};
    const bool ok =
        pac_task_start(&learner.task, problem, result, diagnostics) && prepare(&learner) &&
        pac_task_visit(&learner.task, SIDE_POSITIVE, add_example, &learner) && conclude(&learner);
    oracle_close(&learner.oracle);
    pac_task_free(&learner.task);
    return ok;
}
