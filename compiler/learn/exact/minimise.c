// Takes the candidates by the size of their closure. Closures of one size cannot lie within each
// other, so threads reduce them side by side; their rules are then settled for the larger ones.
#include "compiler/learn/exact/reduce.h"

#include "support/watch.h"

#include <omp.h>

enum { WORTH_THREADS = 256, CLASSES_AT_A_TIME = 8 };

// The fields of a sorting key, from the lowest. Closures that share a hash are reduced together,
// which costs time and changes nothing.
enum { RARITY_BITS = 16, LENGTH_BITS = 8, HASH_BITS = 16 };
enum { CLASS_SHIFT = RARITY_BITS + LENGTH_BITS, SIZE_SHIFT = CLASS_SHIFT + HASH_BITS };

typedef struct Minimiser {
    const ExactTask *task;
    Pool pool;
    Reducer **reducers; // one for each thread
    Shelf *settled;
    SortItem *order;
    Candidate *const *listed;
    Candidate **sorted;
    IndexList starts; // of each class of the size in hand, and its end
} Minimiser;

bool shelf_add(Shelf *shelf, Pool *pool, Candidate *rule, size_t words) {
    const uint32_t at = shelf->rules.count;
    if (!LIST_RESERVE(pool, &shelf->blocks, at / BLOCK_WORDS + 1))
        return false;
    SignatureBlock *block = &shelf->blocks.items[at / BLOCK_WORDS];
    if (at % BLOCK_WORDS == 0) {
        memset(block, 0xFF, sizeof *block);
        shelf->blocks.count = at / BLOCK_WORDS + 1;
    }
    const Signature signature = signature_of(PREMISE(rule), words);
    block->even[at % BLOCK_WORDS] = signature.even;
    block->odd[at % BLOCK_WORDS] = signature.odd;
    return LIST_PUSH(pool, &shelf->rules, rule);
}

static Reducer *make_reducer(Minimiser *minimiser) {
    const ExactTask *task = minimiser->task;
    // The padding keeps each thread's counters on cache lines of their own.
    Reducer *reducer = pool_alloc(&minimiser->pool, 2, sizeof(Reducer));
    if (!reducer)
        return NULL;
    *reducer = (Reducer){task, .settled = minimiser->settled};
    Pool *pool = &reducer->scratch;
    reducer->workspace = theory_workspace(&task->theory, pool);
    reducer->known = POOL_NEW(pool, uint64_t, task->lexicon.words);
    reducer->base = POOL_NEW(pool, uint64_t, task->lexicon.words);
    reducer->chosen = POOL_NEW(pool, uint64_t, task->lexicon.words);
    minimiser->pool.failed |= pool->failed;
    return reducer;
}

static uint64_t clamp_to_bits(uint32_t number, unsigned bits) {
    return number >> bits ? (1U << bits) - 1 : number;
}

// Within a closure the shortest premise comes first, and then the most general. A descriptor is
// more general than another of its attribute only if it comes later in the lexicon.
static uint64_t sorting_key(const ExactTask *task, const Candidate *candidate) {
    const size_t words = task->lexicon.words;
    const uint64_t *closure = CLOSURE(candidate, words);
    uint32_t rarity = 0;
    if (task->theory.attributes.count)
        BITS_FOR_EACH (descriptor, PREMISE(candidate), words)
            rarity += task->lexicon.count - descriptor;
    return (uint64_t)bits_count(closure, words) << SIZE_SHIFT |
           bits_hash(closure, words) >> (64 - HASH_BITS) << CLASS_SHIFT |
           clamp_to_bits(candidate->length, LENGTH_BITS) << RARITY_BITS |
           clamp_to_bits(rarity, RARITY_BITS);
}

static bool sort_candidates(Minimiser *minimiser, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        minimiser->order[i] = (SortItem){sorting_key(minimiser->task, minimiser->listed[i]), i};
    if (!radix_sort(minimiser->order, count))
        return false;
    for (uint32_t i = 0; i < count; i++)
        minimiser->sorted[i] = minimiser->listed[minimiser->order[i].index];
    return true;
}

// Lists the classes that have the size of the one at `first`, and returns where they end.
static uint32_t find_classes(Minimiser *minimiser, uint32_t first, uint32_t count) {
    const SortItem *order = minimiser->order;
    minimiser->starts.count = 0;
    uint32_t end = first;
    for (; end < count && order[end].key >> SIZE_SHIFT == order[first].key >> SIZE_SHIFT; end++)
        if (end == first || order[end].key >> CLASS_SHIFT != order[end - 1].key >> CLASS_SHIFT)
            (void)LIST_PUSH(&minimiser->pool, &minimiser->starts, end);
    (void)LIST_PUSH(&minimiser->pool, &minimiser->starts, end);
    return end;
}

static void reduce_classes(Minimiser *minimiser, uint32_t candidate_count, uint64_t work_left) {
    const ExactTask *task = minimiser->task;
    const uint32_t *starts = minimiser->starts.items, class_count = minimiser->starts.count - 1;
#pragma omp parallel for num_threads(task->threads)                                                \
    schedule(dynamic, CLASSES_AT_A_TIME) if (candidate_count > WORTH_THREADS)
    for (uint32_t i = 0; i < class_count; i++) {
        Reducer *reducer = minimiser->reducers[omp_get_thread_num()];
        // Sorting has scattered the candidates all over memory.
        const uint32_t ahead = i + 2 < class_count ? i + 2 : i;
        for (uint32_t j = starts[ahead]; j < starts[ahead + 1] && j < starts[ahead] + FETCHED_AHEAD;
             j++)
            __builtin_prefetch(minimiser->listed[minimiser->order[j].index]->sets);
        // One thread's share being over the budget means that the whole is.
        if (reducer->work <= work_left)
            KERNEL_PICK(task->kernel, reduce_class)
        (reducer, minimiser->sorted + starts[i], starts[i + 1] - starts[i]);
    }
}

static void settle_rules(Minimiser *minimiser, uint32_t first, uint32_t end, CandidateSet *rules) {
    const size_t words = minimiser->task->lexicon.words;
    for (uint32_t i = first; i < end; i++) {
        Candidate *rule = minimiser->sorted[i];
        if (rule && LIST_PUSH(&rules->pool, &rules->items, rule))
            BITS_FOR_EACH (conclusion, CONCLUSIONS(rule, words), words)
                shelf_add(&minimiser->settled[conclusion], &minimiser->pool, rule, words);
    }
}

static SearchStatus reduce_all(Minimiser *minimiser, uint32_t count, const Budget *budget,
                               CandidateSet *rules) {
    for (uint32_t first = 0, end; first < count; first = end) {
        end = find_classes(minimiser, first, count);
        if (!may_go_on(minimiser->task->diagnostics->watch, &minimiser->pool))
            return SEARCH_NO_MEMORY;
        reduce_classes(minimiser, end - first, budget->work - rules->work);
        for (uint32_t i = 0; i < minimiser->task->threads; i++) {
            Reducer *reducer = minimiser->reducers[i];
            rules->work += reducer->work;
            reducer->work = 0;
            if (reducer->scratch.failed || reducer->results.failed)
                return SEARCH_NO_MEMORY;
        }
        if (rules->work > budget->work)
            return SEARCH_OVER_BUDGET;
        settle_rules(minimiser, first, end, rules);
        if (rules->items.count > budget->rules)
            return SEARCH_OVER_BUDGET;
        report_progress(minimiser->task->diagnostics, "minimising", (double)end / count);
    }
    return minimiser->pool.failed || rules->pool.failed ? SEARCH_NO_MEMORY : SEARCH_DONE;
}

SearchStatus minimise(const ExactTask *task, const CandidateSet *candidates, const Budget *budget,
                      CandidateSet *rules) {
    const uint32_t count = candidates->items.count;
    Minimiser minimiser = {.task = task, .listed = candidates->items.items};
    Pool *pool = &minimiser.pool;
    minimiser.reducers = POOL_NEW(pool, Reducer *, task->threads);
    minimiser.settled = POOL_NEW(pool, Shelf, task->lexicon.count);
    minimiser.order = POOL_NEW(pool, SortItem, count);
    minimiser.sorted = POOL_NEW(pool, Candidate *, count);
    uint32_t made = 0;
    while (!pool->failed && made < task->threads &&
           (minimiser.reducers[made] = make_reducer(&minimiser)))
        made++;
    rules->work = candidates->work;
    rules->went_deep = candidates->went_deep;
    const SearchStatus status = pool->failed || !sort_candidates(&minimiser, count)
                                    ? SEARCH_NO_MEMORY
                                    : reduce_all(&minimiser, count, budget, rules);
    while (made--) {
        pool_adopt(&rules->pool, &minimiser.reducers[made]->results);
        pool_free(&minimiser.reducers[made]->scratch);
    }
    pool_free(pool);
    return status;
}
