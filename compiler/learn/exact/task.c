// Setting a problem up for the search.
#include "compiler/learn/exact/task.h"

#include "compiler/problem/cover.h"
#include "runtime/condition.h"
#include "support/limits.h"

#include <limits.h>

// The first of the covered examples that contradicts an exact rule, or NO_INDEX.
static uint32_t find_counter_example(const Problem *problem, const Rule *rule,
                                     const uint64_t *cover) {
    BITS_FOR_EACH (row, cover, bits_words(problem->examples.count)) {
        bool refuted = rule->conclusion_count == 0;
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            refuted |= condition_is_refuted(
                &problem->system, &rule->conclusions[i],
                examples_datum(&problem->examples, row, rule->conclusions[i].attribute));
        if (refuted)
            return row;
    }
    return NO_INDEX;
}

static bool leads_back(const RuleSystem *system, const Rule *rule) {
    for (uint32_t i = 0; i < rule->premise_count; i++)
        for (uint32_t j = 0; j < rule->conclusion_count; j++)
            if (system_is_goal(system, rule->premise[i].attribute) &&
                !system_allows(system, rule->premise[i].attribute, rule->conclusions[j].attribute))
                return true;
    return false;
}

// An expert's rule stays in the system whatever the examples say, but nothing is left to one that
// they contradict. Returns a bitset of the rules, or NULL when memory ran out.
static const uint64_t *find_trusted_rules(ExactTask *task) {
    const Problem *problem = task->problem;
    const size_t words = bits_words(problem->examples.count);
    uint64_t *trusted = POOL_NEW(&task->pool, uint64_t, bits_words(problem->system.rules.count));
    uint64_t *cover = POOL_NEW(&task->pool, uint64_t, words);
    if (task->pool.failed)
        return NULL;
    for (uint32_t i = 0; i < problem->system.rules.count; i++) {
        const Rule *rule = &problem->system.rules.items[i];
        // Coverage takes just enough rules to go forwards, so a chain that leads back from a goal
        // may lack a link.
        const bool is_set_aside = problem->options.coverage && leads_back(&problem->system, rule);
        task->misses_chains |= is_set_aside || rule->reveals_goal;
        if (!rule_chains(rule) || is_set_aside)
            continue;
        if (!rule_is_axiom(rule) &&
            !cover_premise(problem, rule->premise, rule->premise_count, cover, words))
            return NULL;
        const uint32_t row =
            rule_is_axiom(rule) ? NO_INDEX : find_counter_example(problem, rule, cover);
        if (row == NO_INDEX) {
            bits_add(trusted, i);
        } else if (task->refuted_rules++ < MAX_ERRORS_SHOWN) {
            const Location example = examples_location(&problem->examples, row);
            report_warning(task->diagnostics, rule->where,
                           "rule '%s' is kept, but the example at %s:%u contradicts it", rule->name,
                           example.file, example.line);
        }
    }
    return trusted;
}

static bool find_allowed_conclusions(ExactTask *task) {
    const RuleSystem *system = &task->problem->system;
    const Lexicon *lexicon = &task->lexicon;
    task->targets = POOL_NEW(&task->pool, uint64_t, lexicon->words);
    task->allowed = POOL_NEW(&task->pool, const uint64_t *, system->attributes.count);
    if (task->pool.failed)
        return false;
    for (uint32_t i = 0; i < lexicon->count; i++)
        if (!system->goals.count || system_is_goal(system, lexicon->descriptors[i].attribute))
            bits_add(task->targets, i);
    for (uint32_t attribute = 0; attribute < system->attributes.count; attribute++) {
        uint64_t *allowed =
            system->goals.count ? POOL_NEW(&task->pool, uint64_t, lexicon->words) : task->targets;
        if (!allowed)
            return false;
        if (system->goals.count)
            BITS_FOR_EACH (target, task->targets, lexicon->words)
                if (system_allows(system, attribute, lexicon->descriptors[target].attribute))
                    bits_add(allowed, target);
        task->allowed[attribute] = allowed;
    }
    return true;
}

static bool find_class_needs(ExactTask *task) {
    const Incidence *incidence = &task->incidence;
    const double share = task->problem->options.class_share;
    if (share == 0 && task->problem->system.goals.count == 0)
        return true;
    task->class_needs = POOL_NEW(&task->pool, uint32_t, task->lexicon.count);
    if (!task->class_needs)
        return false;
    BITS_FOR_EACH (target, task->targets, incidence->words)
        task->class_needs[target] = class_share_floor(share, incidence_support(incidence, target));
    return true;
}

static bool require_table_fits(const ExactTask *task) {
    const uint64_t descriptors = task->lexicon.count, rows = task->problem->examples.count;
    // Baskets take far less room than the table, and it is held three times over.
    if (task->problem->options.baskets && descriptors * rows / CHAR_BIT > MAX_DENSE_CELLS)
        return report_error(task->diagnostics, NOWHERE,
                            "%u items in %u baskets are too many for the exact learner; raise "
                            "--min-support, which leaves out the rarer ones, or find what goes "
                            "together with --min-confidence",
                            task->lexicon.count, task->problem->examples.count);
    return descriptors * (descriptors > rows ? descriptors : rows) / CHAR_BIT <= MAX_SEARCH_BYTES ||
           report_error(task->diagnostics, NOWHERE,
                        "%u descriptors are too many for the exact learner; raise --min-support, "
                        "or leave out columns of many values with --ignore",
                        task->lexicon.count);
}

bool task_start(ExactTask *task, const Problem *problem, Diagnostics *diagnostics) {
    const Options *options = &problem->options;
    *task = (ExactTask){.problem = problem,
                        .diagnostics = diagnostics,
                        .kernel = kernel_resolve(options->kernel),
                        .threads = options_threads(options)};
    if (!lexicon_build(&task->lexicon, problem, options->min_support ? options->min_support : 1,
                       !options->min_support && !options->max_premise, &task->pool, diagnostics) ||
        !require_table_fits(task))
        return false;
    const uint64_t *trusted = find_trusted_rules(task);
    return (trusted && incidence_build(&task->incidence, problem, &task->lexicon, &task->pool) &&
            theory_build(&task->theory, &problem->system, &task->lexicon, trusted) &&
            find_allowed_conclusions(task) && find_class_needs(task)) ||
           report_out_of_memory(diagnostics);
}

void task_free(ExactTask *task) {
    theory_free(&task->theory);
    pool_free(&task->pool);
}
