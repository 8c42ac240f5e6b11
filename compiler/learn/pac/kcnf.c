// Valiant's learner of k-CNF: the conjunction of all the clauses of at most k literals that no
// positive example falsifies. Only the strongest are written, since they imply the rest.
#include "compiler/learn/pac/pac.h"

#include "compiler/learn/pac/background.h"
#include "compiler/learn/pac/definition.h"
#include "compiler/learn/pac/guarantee.h"
#include "compiler/learn/pac/survey.h"
#include "support/number.h"

#include <assert.h>
#include <float.h>
#include <inttypes.h>

// Fixed, since a k that was chosen by looking at the examples would void the guarantee.
enum { DEFAULT_LITERALS = 2 };

typedef struct KcnfLearner {
    PacTask task;
    uint32_t k;
    NumberSurvey survey;
    Vocabulary vocabulary;
    Lattice lattice;
    Sieve sieve;
    Background background;
    MonomialList strongest;
    uint32_t implied; // of those, by the rules that were there
} KcnfLearner;

static bool add_example(void *context, const Datum *row, Location where) {
    (void)where;
    KcnfLearner *learner = context;
    background_mark(&learner->background, row, &learner->sieve);
    sieve_add(&learner->sieve, row);
    if (learner->sieve.count == learner->sieve.capacity)
        sieve_flush(&learner->sieve);
    return true;
}

static bool eliminate(KcnfLearner *learner) {
    PacTask *task = &learner->task;
    const Options *options = &task->problem->options;
    if (!vocabulary_build(&learner->vocabulary, task->system, task->describes, learner->k,
                          task->diagnostics) ||
        !lattice_build(&learner->lattice, &learner->vocabulary, learner->k, task->diagnostics))
        return false;
    if (!background_start(&learner->background, task, &learner->vocabulary) ||
        !sieve_start(&learner->sieve, &learner->lattice, options->kernel, options_threads(options)))
        return report_out_of_memory(task->diagnostics);
    if (!pac_task_visit(task, SIDE_POSITIVE, add_example, learner))
        return false;
    sieve_flush(&learner->sieve);
    if (!lattice_strongest(&learner->lattice, MAX_RULES, &learner->strongest))
        return report_out_of_memory(task->diagnostics);
    return learner->strongest.count <= MAX_RULES ||
           report_error(task->diagnostics, NOWHERE,
                        "more than %d clauses survive; bring more examples, or lower --max-premise",
                        MAX_RULES);
}

static bool forbid(KcnfLearner *learner, const Condition *conditions, uint32_t count) {
    if (!background_rejects(&learner->background, conditions, count))
        return definition_add(&learner->task, conditions, count, false);
    learner->implied++;
    return true;
}

static bool write_ranges(KcnfLearner *learner) {
    LIST_FOR_EACH (const NumberRange, range, &learner->survey.ranges) {
        const Condition outside[] = {
            {.attribute = range->attribute, .op = OP_LESS, .number = range->least},
            {.attribute = range->attribute, .op = OP_GREATER, .number = range->greatest}};
        // The background's cells do not part these numbers from their neighbours.
        for (size_t i = 0; i < COUNT_OF(outside); i++)
            if (outside[i].number != (i ? DBL_MAX : -DBL_MAX) && // nothing lies past infinity
                !definition_add(&learner->task, &outside[i], 1, false))
                return false;
    }
    return true;
}

static bool write_clauses(KcnfLearner *learner) {
    const Vocabulary *vocabulary = &learner->vocabulary;
    LIST_FOR_EACH (const Monomial, term, &learner->strongest) {
        Condition conditions[MAX_CLAUSE_LITERALS];
        uint32_t count = 0;
        for (uint32_t i = term->count; i-- > 0;) {
            const Part *part = &vocabulary->parts.items[term->parts[i]];
            assert(count + part->cost <= learner->k && learner->k <= MAX_CLAUSE_LITERALS);
            for (uint32_t j = 0; j < part->cost; j++)
                conditions[count++] = vocabulary->descriptors.items[part->descriptors[j]].condition;
        }
        if (!forbid(learner, conditions, count))
            return false;
    }
    return true;
}

static void summarise(const KcnfLearner *learner) {
    const PacTask *task = &learner->task;
    const uint64_t survivors = lattice_survivors(&learner->lattice);
    report_summary(task->diagnostics,
                   "Of %" PRIu64 " clauses of at most %u literal%s, %" PRIu64 " survive %" PRIu64
                   " positive example%s; the strongest %u imply the rest.",
                   learner->lattice.size, learner->k, plural(learner->k), survivors,
                   task->positives, plural(task->positives), learner->strongest.count);
    if (learner->implied)
        report_summary(task->diagnostics, "Left out %u that the axioms and given rules imply.",
                       learner->implied);
    if (learner->survey.ranges.count)
        report_summary(task->diagnostics,
                       "Numbers with no declared cuts were cut at their quantiles, and held to the "
                       "range of the examples.");
}

static bool conclude(KcnfLearner *learner) {
    PacTask *task = &learner->task;
    const double clauses = (double)learner->lattice.size, strongest = learner->strongest.count;
    Guarantee guarantee = {
        .complexity = {.class_nats = clauses * M_LN2,
                       .description_nats = count_nats(strongest) + log_choose(clauses, strongest),
                       .witnesses = (double)learner->sieve.witnesses,
                       .values = pac_task_inferred_values(task),
                       .thresholds = learner->survey.thresholds,
                       .attributes = task->system->attributes.count},
        .examples = task->positives,
        .target = pool_format(&task->pool, "a %u-CNF over these attributes%s", learner->k,
                              learner->survey.ranges.count ? " and cuts" : ""),
        .size = learner->lattice.size,
        .literals = learner->vocabulary.descriptors.count,
        .k = learner->k};
    if (!guarantee.target ||
        !system_state(task->system, "max-premise", number_text(learner->k).text))
        return report_out_of_memory(task->diagnostics);
    summarise(learner);
    return definition_finish(task, true, guarantee.target, &guarantee.refuted) &&
           guarantee_state(task, &guarantee);
}

bool learn_kcnf(const Problem *problem, RuleSystem *result, Diagnostics *diagnostics) {
    const uint32_t wanted = problem->options.max_premise;
    KcnfLearner learner = {.k = wanted ? wanted : DEFAULT_LITERALS};
    const bool ok = pac_task_start(&learner.task, problem, result, diagnostics) &&
                    survey_numbers(&learner.task, &learner.survey) && eliminate(&learner) &&
                    write_ranges(&learner) && write_clauses(&learner) && conclude(&learner);
    background_free(&learner.background);
    pool_free(&learner.lattice.pool);
    pool_free(&learner.vocabulary.pool);
    pac_task_free(&learner.task);
    return ok;
}
