// The exact learner from end to end, and its result as rules, settings and claims.
#include "compiler/learn/exact/exact.h"

#include "compiler/learn/exact/task.h"
#include "support/number.h"

#include <assert.h>

// Writes the descriptors of a set in declared order, and returns how many.
static uint32_t list_conditions(const Lexicon *lexicon, const uint64_t *set, uint32_t *descriptors,
                                Condition *conditions) {
    uint32_t count = 0;
    BITS_FOR_EACH (descriptor, set, lexicon->words)
        descriptors[count++] = descriptor;
    lexicon_conditions(lexicon, descriptors, count, conditions);
    return count;
}

static bool add_rules(const ExactTask *task, CandidateSet *rules, RuleSystem *system) {
    const Lexicon *lexicon = &task->lexicon;
    const uint32_t count = rules->items.count;
    SortItem *order = POOL_NEW(&rules->pool, SortItem, count);
    uint32_t *descriptors = POOL_NEW(&rules->pool, uint32_t, lexicon->count);
    Condition *conditions = POOL_NEW(&rules->pool, Condition, lexicon->count);
    if (rules->pool.failed ||
        !LIST_RESERVE(&system->pool, &system->rules, (size_t)system->rules.count + count))
        return false;
    bool ok = order_rules(task, rules, task->problem->system.goals.count, order);
    for (uint32_t i = 0; ok && i < count; i++) {
        const Candidate *found = rules->items.items[order[i].index];
        if (i + FETCHED_AHEAD < count)
            __builtin_prefetch(rules->items.items[order[i + FETCHED_AHEAD].index]->sets);
        Rule rule = {.kind = RULE_EXACT,
                     .premise = conditions,
                     .conclusions = conditions + found->length,
                     .covers = found->covers,
                     .correct = UNCOUNTED};
        rule.premise_count = list_conditions(lexicon, PREMISE(found), descriptors, conditions);
        assert(rule.premise_count == found->length);
        rule.conclusion_count = list_conditions(lexicon, CONCLUSIONS(found, lexicon->words),
                                                descriptors, conditions + found->length);
        ok = system_add_rule(system, &rule);
    }
    return ok;
}

static bool state_result(const ExactTask *task, SearchLimits limits, RuleSystem *system) {
    const uint32_t kept = count_kept_rules(task->problem);
    system->claims = (task->refuted_rules ? 0U : CLAIM_SOUND) |
                     (task->problem->options.coverage ? 0U : CLAIM_COMPLETE) |
                     (kept || task->misses_chains ? 0U : CLAIM_MINIMAL) |
                     (system->goals.count && !kept ? CLAIM_ACYCLIC : 0U);
    return state_limits(limits, system);
}

// An unknown goal is no evidence for a rule, so such an example stops every rule that covers it.
static void warn_of_unlabelled(const ExactTask *task) {
    const Problem *problem = task->problem;
    LIST_FOR_EACH (const uint32_t, goal, &problem->system.goals) {
        uint32_t count = 0, first = 0;
        for (uint32_t row = 0; row < problem->examples.count; row++)
            if (!datum_is_known(examples_datum(&problem->examples, row, *goal)))
                first = count++ ? first : row;
        if (count)
            report_warning(task->diagnostics, examples_location(&problem->examples, first),
                           "'%s' is unknown in %u example%s, starting here; an exact rule cannot "
                           "conclude on it from a premise that covers one",
                           attribute_at(&problem->system, *goal)->name, count, plural(count));
    }
}

static void summarise(const ExactTask *task, SearchLimits limits, uint32_t learned) {
    const Problem *problem = task->problem;
    const Options *options = &problem->options;
    warn_of_unlabelled(task);
    report_summary(task->diagnostics,
                   "Learned %u exact rule%s from %u example%s and %u descriptor%s.", learned,
                   plural(learned), problem->examples.count, plural(problem->examples.count),
                   task->lexicon.count, plural(task->lexicon.count));
    bool has_cuts = false;
    LIST_FOR_EACH (const Attribute, attribute, &problem->system.attributes)
        has_cuts |= attribute->cuts.count > 0 && attribute->inferred;
    if (has_cuts)
        report_summary(task->diagnostics,
                       "Numbers are compared only at the cuts that the result declares.");
    summarise_kept_rules(problem, task->diagnostics);
    report_summary(task->diagnostics, "%s within these limits: min-support %u, max-premise %s.",
                   options->coverage ? "Stopped at the coverage asked for, so not complete,"
                                     : "Complete",
                   limits.min_support,
                   limits.max_premise == NO_LIMIT ? "none" : number_text(limits.max_premise).text);
    if ((!options->min_support && limits.min_support > 1) ||
        (!options->max_premise && limits.max_premise != NO_LIMIT))
        report_summary(task->diagnostics,
                       "The limits were chosen to keep the system and the search small; "
                       "--min-support and --max-premise set others.");
}

// With a goal, the summary speaks of the examples that the rules classify instead.
static bool summarise_trust(const ExactTask *task, SearchLimits limits, const CandidateSet *rules) {
    enum { FEWEST_EXAMPLES = 6 };
    const Problem *problem = task->problem;
    if (problem->system.goals.count || problem->options.quiet)
        return true;
    double share = NAN;
    if (rules->items.count && problem->examples.count >= FEWEST_EXAMPLES &&
        !estimate_refuted(task, limits, rules->work, &share))
        return report_out_of_memory(task->diagnostics);
    if (share < 0.01)
        report_summary(task->diagnostics,
                       "A fifth more examples would refute under 1%% of these rules.");
    else if (!isnan(share))
        report_summary(task->diagnostics,
                       "A fifth more examples would refute about %.0f%% of these rules.",
                       100 * share);
    report_summary(
        task->diagnostics,
        problem->options.baskets
            ? "Exact rules allow no exception. For items that often go together, give "
              "--min-confidence 0.5."
            : "For rules that allow exceptions and beat chance, give --min-confidence 0.9.");
    return true;
}

bool learn_exact(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics) {
    if (problem->options.coverage && problem->system.goals.count == 0)
        return report_error(diagnostics, NOWHERE, "--coverage needs a goal or a structure");
    ExactTask task;
    SearchLimits limits;
    CandidateSet rules = {0};
    bool ok = task_start(&task, problem, diagnostics) &&
              learn_within_budget(&task, &limits, &rules) &&
              ((add_rules(&task, &rules, result) && state_result(&task, limits, result)) ||
               report_out_of_memory(diagnostics));
    if (ok)
        summarise(&task, limits, rules.items.count);
    ok = ok && summarise_trust(&task, limits, &rules);
    pool_free(&rules.pool);
    task_free(&task);
    return ok;
}
