// Choosing the limits that the user left open. Every attempt is a whole search: one that goes over
// budget is thrown away, so the result is always complete within the limits that it states.
#include "compiler/learn/exact/task.h"

#include "support/limits.h"

// With no limit given the aim is a system that a person can still browse, in about a second, or
// with --coverage one that reaches the examples. With one limit given, the other is imposed only to
// keep off a runaway.
static const Budget BROWSABLE = {300000000, 100000, 2500};
static const Budget COVERING = {3000000000, 2000000, 500000};
static const Budget GENEROUS = {20000000000, 2000000, 500000};

enum {
    FIRST_PREMISE_LIMIT = 3,
    PAIRING_WORK = 1000, // for each block of a column: a tall table needs it just to make pairs
    CANDIDATES_PER_RULE = 10, // of --max-rules, since minimising drops most
};

typedef struct Chooser {
    const ExactTask *task;
    Budget budget;
    SearchLimits best;
    CandidateSet *rules; // within `best`, if anything fitted
    bool fitted, out_of_memory;
} Chooser;

SearchStatus learn_complete(const ExactTask *task, const SearchRequest *request,
                            const Budget *budget, CandidateSet *rules) {
    CandidateSet candidates = {0};
    SearchStatus status = search_premises(task, request, budget, &candidates);
    if (status == SEARCH_DONE)
        status = minimise(task, &candidates, budget, rules);
    pool_free(&candidates.pool);
    return status;
}

static bool fits(Chooser *chooser, uint32_t min_support, uint32_t max_premise) {
    const ExactTask *task = chooser->task;
    const SearchLimits limits = {min_support, max_premise};
    CandidateSet rules = {0};
    if (chooser->out_of_memory)
        return false;
    const SearchStatus status =
        task->problem->options.coverage
            ? cover_examples(task, limits, &chooser->budget, &rules)
            : learn_complete(task, &(SearchRequest){.limits = limits}, &chooser->budget, &rules);
    chooser->out_of_memory = status == SEARCH_NO_MEMORY;
    if (status != SEARCH_DONE) {
        pool_free(&rules.pool);
        return false;
    }
    pool_free(&chooser->rules->pool);
    *chooser->rules = rules;
    chooser->best = limits;
    return chooser->fitted = true;
}

// From the top down, since a search that fits is quick and one that does not costs the whole
// budget. True if that gave rules, or reached the floor.
static bool lower_support(Chooser *chooser, uint32_t floor, uint32_t max_premise) {
    uint32_t support = chooser->task->problem->examples.count + 1;
    do {
        support = round_number_below(support);
        support = support > floor ? support : floor;
        if (!fits(chooser, support, max_premise))
            return chooser->fitted && chooser->rules->items.count > 1;
    } while (support > floor);
    return true;
}

static void raise_premise(Chooser *chooser, uint32_t min_support, uint32_t max_premise) {
    while (fits(chooser, min_support, max_premise++))
        if (!chooser->rules->went_deep) {
            chooser->best.max_premise = NO_LIMIT;
            return;
        }
}

static void choose_limits(Chooser *chooser) {
    const Options *options = &chooser->task->problem->options;
    const uint32_t floor = chooser->task->lexicon.min_support;
    // Coverage goes by growing premises anyway, and keeps the rules few by itself.
    const bool grows = options->coverage && !options->max_premise;
    if (!grows && (fits(chooser, floor, options->max_premise ? options->max_premise : NO_LIMIT) ||
                   (options->min_support && options->max_premise)))
        return;
    if (options->min_support || grows) {
        raise_premise(chooser, floor, 1);
    } else if (options->max_premise) {
        lower_support(chooser, floor, options->max_premise);
    } else {
        uint32_t max_premise = FIRST_PREMISE_LIMIT;
        while (!lower_support(chooser, floor, max_premise) && max_premise > 1)
            max_premise--;
        if (chooser->fitted && max_premise == FIRST_PREMISE_LIMIT)
            raise_premise(chooser, chooser->best.min_support, max_premise + 1);
    }
}

static Budget budget_for(const ExactTask *task) {
    const Options *options = &task->problem->options;
    const int given = (options->min_support > 0) + (options->max_premise > 0);
    Budget budget = given ? GENEROUS : options->coverage ? COVERING : BROWSABLE;
    budget.work +=
        PAIRING_WORK * (uint64_t)task->lexicon.count * task->incidence.row_words / BLOCK_WORDS;
    if (given == 2 || __builtin_mul_overflow(budget.work, options->effort, &budget.work))
        budget.work = UINT64_MAX;
    if (given == 2 || options->max_rules)
        budget.rules = options->max_rules ? options->max_rules : MAX_RULES;
    const uint64_t wanted = given == 2 ? UINT32_MAX
                                       : (uint64_t)budget.candidates * options->effort +
                                             (uint64_t)options->max_rules * CANDIDATES_PER_RULE;
    const uint64_t held = MAX_SEARCH_BYTES / candidate_size(task->lexicon.words);
    budget.candidates = (uint32_t)(wanted < held ? wanted : held);
    return budget;
}

bool learn_within_budget(const ExactTask *task, SearchLimits *limits, CandidateSet *rules) {
    Chooser chooser = {task, budget_for(task), .rules = rules};
    choose_limits(&chooser);
    report_progress(task->diagnostics, "searching", 1);
    *limits = chooser.best;
    if (chooser.out_of_memory)
        return report_out_of_memory(task->diagnostics);
    return chooser.fitted ||
           report_error(task->diagnostics, NOWHERE,
                        "these limits allow too many rules (the most is %u, from %u premises); "
                        "raise --min-support or lower --max-premise",
                        chooser.budget.rules, chooser.budget.candidates);
}
