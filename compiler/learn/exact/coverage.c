// The paper's example coverage. Premises grow one descriptor at a time; a rule is taken only if it
// concludes on an example that still lacks rules, and the next search looks only where one does.
#include "compiler/learn/exact/task.h"

typedef struct Coverage {
    const ExactTask *task;
    Pool pool;
    // These three are by conclusion.
    uint64_t **coverable; // the rows on which some rule could conclude it
    uint64_t **uncovered; // those of them that still lack rules
    uint32_t **counts;    // the rules taken for each row
    uint64_t *cover;
} Coverage;

// A rule can conclude on a row only if the row's whole description would make one. Without this
// test, two examples described alike would keep the search going to its limit.
static bool is_coverable(Coverage *coverage, uint32_t row, uint32_t target, uint64_t *description) {
    const ExactTask *task = coverage->task;
    const Incidence *incidence = &task->incidence;
    memcpy(description, incidence_row(incidence, row), incidence->words * sizeof *description);
    BITS_FOR_EACH (descriptor, description, incidence->words)
        if (!bits_has(task->allowed[task->lexicon.descriptors[descriptor].attribute], target))
            bits_remove(description, descriptor);
    incidence_cover(incidence, description, coverage->cover);
    return bits_within(coverage->cover, incidence_column(incidence, target), incidence->row_words);
}

static bool coverage_start(Coverage *coverage) {
    // Testing every row against every other is only an economy, so tall tables go without.
    enum { MOST_ROWS_TESTED = 20000 };
    const ExactTask *task = coverage->task;
    const Incidence *incidence = &task->incidence;
    const uint32_t count = task->lexicon.count;
    Pool *pool = &coverage->pool;
    coverage->uncovered = POOL_NEW(pool, uint64_t *, count);
    coverage->counts = POOL_NEW(pool, uint32_t *, count);
    coverage->coverable = POOL_NEW(pool, uint64_t *, count);
    coverage->cover = POOL_NEW(pool, uint64_t, incidence->row_words);
    uint64_t *description = POOL_NEW(pool, uint64_t, incidence->words);
    BITS_FOR_EACH (target, task->targets, incidence->words) {
        if (pool->failed)
            return false;
        coverage->uncovered[target] = POOL_NEW(pool, uint64_t, incidence->row_words);
        coverage->counts[target] = POOL_NEW(pool, uint32_t, incidence->row_count);
        coverage->coverable[target] = POOL_NEW(pool, uint64_t, incidence->row_words);
        if (pool->failed)
            return false;
        BITS_FOR_EACH (row, incidence_column(incidence, target), incidence->row_words)
            if (incidence->row_count > MOST_ROWS_TESTED ||
                is_coverable(coverage, row, target, description))
                bits_add(coverage->coverable[target], row);
    }
    return !pool->failed;
}

static void forget_rules(Coverage *coverage) {
    const Incidence *incidence = &coverage->task->incidence;
    BITS_FOR_EACH (target, coverage->task->targets, incidence->words) {
        memcpy(coverage->uncovered[target], coverage->coverable[target],
               incidence->row_words * sizeof(uint64_t));
        memset(coverage->counts[target], 0, incidence->row_count * sizeof(uint32_t));
    }
}

// A rule counts for what it concludes and for what the background makes of that.
static bool take_if_needed(Coverage *coverage, const Candidate *rule, const uint64_t *reach) {
    const ExactTask *task = coverage->task;
    const Incidence *incidence = &task->incidence;
    incidence_cover(incidence, PREMISE(rule), coverage->cover);
    bool needed = false;
    BITS_FOR_EACH (target, reach, incidence->words)
        needed |= bits_meet(coverage->cover, coverage->uncovered[target], incidence->row_words);
    if (needed)
        BITS_FOR_EACH (target, reach, incidence->words)
            BITS_FOR_EACH (row, coverage->cover, incidence->row_words)
                if (++coverage->counts[target][row] == task->problem->options.coverage)
                    bits_remove(coverage->uncovered[target], row);
    return needed;
}

// Keeps, shortest and widest first, the rules that some example needs.
static bool take_rules(Coverage *coverage, CandidateSet *rules) {
    const ExactTask *task = coverage->task;
    const size_t words = task->lexicon.words;
    const uint32_t count = rules->items.count;
    Pool scratch = {0};
    SortItem *order = POOL_NEW(&scratch, SortItem, count);
    Candidate **offered = pool_copy(&scratch, rules->items.items, count, sizeof(Candidate *));
    uint64_t *reach = POOL_NEW(&scratch, uint64_t, words);
    TheoryWorkspace *workspace = theory_workspace(&task->theory, &scratch);
    const bool ok = !scratch.failed && order_rules(task, rules, false, order);
    forget_rules(coverage);
    rules->items.count = 0;
    for (uint32_t i = 0; ok && i < count; i++) {
        Candidate *rule = offered[order[i].index];
        memcpy(reach, CONCLUSIONS(rule, words), words * sizeof *reach);
        theory_close(&task->theory, workspace, reach, CLOSURE(rule, words));
        bits_and(reach, task->targets, words);
        if (take_if_needed(coverage, rule, reach))
            rules->items.items[rules->items.count++] = rule;
    }
    pool_free(&scratch);
    return ok;
}

SearchStatus cover_examples(const ExactTask *task, SearchLimits limits, const Budget *budget,
                            CandidateSet *rules) {
    Coverage coverage = {.task = task};
    CandidateSet candidates = {0};
    const Budget before_choosing = {budget->work, budget->candidates, UINT32_MAX};
    SearchStatus status = coverage_start(&coverage) ? SEARCH_DONE : SEARCH_NO_MEMORY;
    if (status == SEARCH_DONE)
        forget_rules(&coverage);
    candidates.went_deep = true;
    for (uint32_t length = 1;
         status == SEARCH_DONE && candidates.went_deep && length <= limits.max_premise; length++) {
        const SearchRequest request = {{limits.min_support, length},
                                       length > 1 ? length : 0,
                                       .uncovered = (const uint64_t *const *)coverage.uncovered};
        status = search_premises(task, &request, budget, &candidates);
        pool_free(&rules->pool);
        *rules = (CandidateSet){0};
        if (status == SEARCH_DONE)
            status = minimise(task, &candidates, &before_choosing, rules);
        candidates.work = rules->work;
        if (status == SEARCH_DONE && !take_rules(&coverage, rules))
            status = SEARCH_NO_MEMORY;
    }
    pool_free(&candidates.pool);
    pool_free(&coverage.pool);
    return status == SEARCH_DONE && rules->items.count > budget->rules ? SEARCH_OVER_BUDGET
                                                                       : status;
}
