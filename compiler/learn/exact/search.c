// Shares the first-level branches of the search among threads. Each branch keeps its own list, and
// the lists are joined in order, so the result does not depend on who ran what.
#include "compiler/learn/exact/search.h"

#include "support/watch.h"

#include <omp.h>
#include <time.h>

static RowSet make_row_set(Searcher *searcher) {
    const size_t words = searcher->task->incidence.row_words;
    return (RowSet){.blocks = POOL_NEW(&searcher->scratch, uint64_t, words),
                    .offsets = POOL_NEW(&searcher->scratch, uint32_t, words / BLOCK_WORDS)};
}

bool searcher_make_node(Searcher *searcher, uint32_t length) {
    const Lexicon *lexicon = &searcher->task->lexicon;
    Pool *pool = &searcher->scratch;
    PremiseNode *node = &searcher->path[length];
    node->cover = make_row_set(searcher);
    node->extensions = POOL_NEW(pool, Extension, lexicon->count);
    node->open = POOL_NEW(pool, uint64_t, ((size_t)lexicon->count + 1) * searcher->span);
    node->critical = POOL_NEW(pool, RowSet, length);
    for (uint32_t i = 0; node->critical && i < length; i++)
        node->critical[i] = make_row_set(searcher);
    return !pool->failed;
}

bool searcher_settle(Searcher *searcher) {
    return cost_share(searcher->shared, &searcher->cost,
                      may_go_on(searcher->task->diagnostics->watch, &searcher->scratch) &&
                          !searcher->results.failed);
}

static bool searcher_start(Searcher *searcher) {
    const Lexicon *lexicon = &searcher->task->lexicon;
    Pool *pool = &searcher->scratch;
    searcher->path = POOL_NEW(pool, PremiseNode, lexicon->count + 1);
    searcher->trial = make_row_set(searcher);
    searcher->part = make_row_set(searcher);
    const size_t span = searcher->span =
        lexicon->words <= SHORT_SPAN ? lexicon->words : block_words(lexicon->count);
    searcher->hits = POOL_NEW(pool, uint64_t, span);
    searcher->closure = POOL_NEW(pool, uint64_t, span);
    searcher->pending = POOL_NEW(pool, uint64_t, span);
    searcher->frequent = POOL_NEW(pool, uint64_t, span + BLOCK_WORDS);
    searcher->listed = POOL_NEW(pool, uint32_t, searcher->task->incidence.row_count + 1);
    searcher->cache.columns = POOL_NEW(pool, uint64_t, span * 64);
    searcher->cache.rows = POOL_NEW(pool, uint64_t, (CACHED_ROWS + 1) * span);
    if (searcher->cache.rows)
        bits_add_range(searcher->cache.rows + CACHED_ROWS * span, 0, lexicon->count);
    return searcher_settle(searcher);
}

// Hands what a searcher found to the set's pool, and frees the rest.
static void searcher_finish(Searcher *searcher, CandidateSet *found) {
    searcher_settle(searcher);
#pragma omp critical(charade_candidates)
    {
        found->went_deep |= searcher->went_deep;
        found->pool.failed |= searcher->scratch.failed;
        pool_adopt(&found->pool, &searcher->results);
    }
    pool_free(&searcher->scratch);
}

// Whether there may be a millisecond of work, which starting a thread would take a share of.
static bool is_worth_threads(const ExactTask *task, const PremiseNode *root, uint32_t max_premise) {
    // Few premises are free beyond this length, and a millisecond visits about so many rows.
    enum { USUAL_DEPTH = 4, ROWS_PER_MILLISECOND = 2000000 };
    const double breadth = root->extension_count;
    const double nodes = max_premise == 1 ? 0 : pow(breadth / 2, fmin(max_premise, USUAL_DEPTH));
    return nodes * (double)task->incidence.row_count > ROWS_PER_MILLISECOND;
}

// Only the caller's thread can hear of a stop, so it listens on while others finish their branches.
static void wait_for_others(Searcher *searcher, atomic_uint *finished) {
    const struct timespec pause = {.tv_nsec = 100000};
    const unsigned threads = (unsigned)omp_get_num_threads();
    ++*finished;
    while (searcher->task->diagnostics->watch && omp_get_thread_num() == 0 && *finished < threads &&
           searcher_settle(searcher))
        nanosleep(&pause, NULL);
}

static void search_branches(const Searcher *first, Candidate **lists, CandidateSet *found) {
    const ExactTask *task = first->task;
    const PremiseNode *root = first->path;
    const uint32_t skipped = first->request->skipped;
    const bool threaded = is_worth_threads(task, root, first->request->limits.max_premise);
    atomic_uint finished = 0;
#pragma omp parallel num_threads(task->threads) if (threaded)
    {
        Searcher searcher = {task, first->request, first->shared, .root = root};
        searcher_start(&searcher);
#pragma omp for schedule(dynamic) nowait
        for (uint32_t i = skipped / 2; i < root->extension_count; i += skipped + 1) {
            searcher.last = &lists[i];
            if (searcher_settle(&searcher))
                KERNEL_PICK(task->kernel, search_branch)(&searcher, i);
            if (omp_get_thread_num() == 0)
                report_progress(task->diagnostics, "searching", (double)i / root->extension_count);
        }
        wait_for_others(&searcher, &finished);
        searcher_finish(&searcher, found);
    }
}

SearchStatus search_premises(const ExactTask *task, const SearchRequest *request,
                             const Budget *budget, CandidateSet *candidates) {
    SharedCost cost = {
        {budget->work, budget->candidates}, candidates->work, candidates->items.count, false};
    Searcher first = {task, request, .shared = &cost};
    const uint32_t list_count = task->lexicon.count + 1;
    Candidate **lists = POOL_NEW(&candidates->pool, Candidate *, list_count);
    candidates->went_deep = false;
    if (lists && searcher_start(&first) && searcher_make_node(&first, 0)) {
        first.last = &lists[0];
        KERNEL_PICK(task->kernel, search_root)(&first);
        if (searcher_settle(&first))
            search_branches(&first, lists + 1, candidates);
    }
    searcher_finish(&first, candidates);
    candidates->work = cost.work;
    if (!lists || candidates->pool.failed)
        return SEARCH_NO_MEMORY;
    if (cost.stopped)
        return SEARCH_OVER_BUDGET;
    for (uint32_t i = 0; i < list_count; i++)
        for (Candidate *candidate = lists[i], *next; candidate; candidate = next) {
            next = candidate->next;
            candidate->serial = candidates->items.count;
            if (!LIST_PUSH(&candidates->pool, &candidates->items, candidate))
                return SEARCH_NO_MEMORY;
        }
    return SEARCH_DONE;
}
