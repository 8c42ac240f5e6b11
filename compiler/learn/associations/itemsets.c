// While the rows of a set are sparse, the items that follow in them are counted by walking them.
// Once bitsets would be cheaper, the kernel takes over. Threads share the first items.
#include "compiler/learn/associations/miner.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum {
    WORK_PER_CELL = 2,
    WORK_PER_ROW = 10,
    FETCHED_AHEAD = 12,
    SHARED_EVERY = 1 << 18, // steps
};

// Of pairing `items` items on `rows` rows, given the work of walking the rows instead.
static bool bits_are_cheaper(double items, uint32_t rows, double walking) {
    const size_t blocks = block_words(rows) / BLOCK_WORDS;
    return (items / 2 + BLOCK_WORDS) * items * (double)(blocks + 2) < walking;
}

static bool lay_out_rows(Transactions *transactions, uint32_t *next, Pool *pool) {
    const Items *items = transactions->items;
    uint64_t total = 0;
    for (uint32_t row = 0; row < items->problem->examples.count; row++) {
        const uint32_t length = next[row];
        next[row] = (uint32_t)total;
        total += length + 1;
    }
    uint32_t *cells = total < UINT32_MAX ? POOL_NEW(pool, uint32_t, total) : NULL;
    transactions->places = POOL_NEW(pool, uint32_t *, items->list.count);
    if (!cells || !transactions->places)
        return false;
    transactions->cells = memset(cells, 0xFF, total * sizeof *cells);
    for (uint32_t item = 0; item < items->list.count; item++) {
        const IndexList rows = item_at(items, item)->rows;
        uint32_t *places = transactions->places[item] = POOL_NEW(pool, uint32_t, rows.count);
        if (!places)
            return false;
        for (uint32_t i = 0; i < rows.count; i++)
            places[i] = ++next[rows.items[i]];
        for (uint32_t i = 0; i < rows.count; i++)
            cells[places[i] - 1] = item;
    }
    return true;
}

bool transactions_build(Transactions *transactions, const Items *items, Pool *pool) {
    const uint32_t rows = items->problem->examples.count;
    *transactions = (Transactions){items, .words = block_words(rows)};
    double cells = 0;
    LIST_FOR_EACH (const Item, item, &items->list)
        cells += item->rows.count;
    if (bits_are_cheaper(items->list.count, rows, cells * (cells / rows + WORK_PER_ROW))) {
        transactions->columns = POOL_NEW(pool, uint64_t, items->list.count * transactions->words);
        for (uint32_t item = 0; transactions->columns && item < items->list.count; item++)
            LIST_FOR_EACH (const uint32_t, row, &item_at(items, item)->rows)
                bits_add(transactions->columns + item * transactions->words, *row);
        return transactions->columns;
    }
    uint32_t *lengths = POOL_NEW(pool, uint32_t, rows);
    for (uint32_t item = 0; lengths && item < items->list.count; item++)
        LIST_FOR_EACH (const uint32_t, row, &item_at(items, item)->rows)
            lengths[*row]++;
    return lengths && lay_out_rows(transactions, lengths, pool);
}

// The costs only grow, so whether they pass the budget does not depend on the threads.
static void share_cost(Miner *miner) {
    SharedCost *shared = miner->shared;
    const MiningCost own = miner->cost, budget = miner->request->budget;
    const uint64_t work = atomic_fetch_add(&shared->work, own.work) + own.work;
    const uint64_t bytes = atomic_fetch_add(&shared->bytes, own.bytes) + own.bytes;
    miner->cost = (MiningCost){0};
    if (work > budget.work || bytes > budget.bytes || !may_go_on(miner->watch, &miner->scratch) ||
        miner->results.failed)
        shared->stopped = true;
}

void *miner_buffer(Miner *miner, uint32_t size, size_t bytes) {
    enum { CACHE_LINE = 64 };
    Buffer *buffer = &miner->buffers[size];
    if (bytes > buffer->size) {
        const size_t lines = (bytes + bytes / 2) / CACHE_LINE + 1;
        *buffer = (Buffer){pool_alloc(&miner->scratch, lines, CACHE_LINE), lines * CACHE_LINE};
    }
    return buffer->bytes;
}

bool miner_keep(Miner *miner, ItemsetNode *node, uint32_t count, uint32_t size) {
    if (count) {
        const bool extends = count > 1 && size < miner->request->max_size &&
                             miner->found->item < miner->transactions->items->premise_count;
        node->sets = pool_copy(&miner->results, miner->found, count, sizeof(Itemset));
        node->children = extends ? POOL_NEW(&miner->results, ItemsetNode, count) : NULL;
        node->count = node->sets ? count : 0;
        miner->cost.bytes += count * (sizeof(Itemset) + (extends ? sizeof(ItemsetNode) : 0));
    }
    if (miner->cost.work > SHARED_EVERY)
        share_cost(miner);
    return node->sets && node->children && !miner->shared->stopped;
}

static bool may_join(const Miner *miner, uint32_t item, uint32_t size) {
    for (uint32_t i = 0; i + 1 < size; i++)
        if (item_is_related(item_at(miner->transactions->items, miner->path[i]), item))
            return false;
    return size < miner->request->max_size || item >= miner->first_final;
}

// Lists in Miner.found the frequent items in the rest of these rows, and returns their number.
static uint32_t count_following(Miner *miner, IndexList places, uint32_t size, uint64_t *walked) {
    const uint32_t *cells = miner->transactions->cells;
    uint32_t *counts = miner->counts, *listed = miner->listed, met = 0, count = 0;
    for (uint32_t i = 0; i < places.count; i++) {
        if (i + FETCHED_AHEAD < places.count)
            __builtin_prefetch(cells + places.items[i + FETCHED_AHEAD]);
        for (const uint32_t *cell = cells + places.items[i]; *cell != NO_INDEX; cell++) {
            listed[met] = *cell;
            met += !counts[*cell]++;
        }
    }
    for (const uint32_t *item = listed; item < listed + met; item++) {
        *walked += counts[*item];
        if (counts[*item] >= miner->request->min_count && may_join(miner, *item, size))
            miner->found[count++] = (Itemset){*item, counts[*item]};
        counts[*item] = 0;
    }
    qsort(miner->found, count, sizeof *miner->found, compare_indexes);
    return count;
}

static void turn_to_bits(Miner *miner, ItemsetNode *node, IndexList places, uint32_t size) {
    const size_t words = block_words(places.count);
    // The items that are not in the node all go to a spare first column.
    const size_t bytes = (node->count + 1) * words * sizeof(uint64_t);
    uint64_t *columns = miner_buffer(miner, size, bytes);
    if (!columns)
        return;
    memset(columns, 0, bytes);
    for (uint32_t i = 0; i < node->count; i++)
        miner->counts[node->sets[i].item] = i + 1;
    for (uint32_t row = 0; row < places.count; row++)
        for (const uint32_t *cell = miner->transactions->cells + places.items[row];
             *cell != NO_INDEX; cell++)
            bits_add(columns + miner->counts[*cell] * words, row);
    for (uint32_t i = 0; i < node->count; i++)
        miner->counts[node->sets[i].item] = 0;
    const RowBits rows = {columns + words, words};
    KERNEL_PICK(miner->kernel, extend_by_bits)(miner, node, rows, size, 0, node->count);
}

// The places of each set of the node, one list after another. NULL when memory ran out.
static uint32_t *deliver_places(Miner *miner, const ItemsetNode *node, IndexList places,
                                uint32_t size, uint64_t total) {
    const uint32_t *cells = miner->transactions->cells;
    uint32_t *delivered = miner_buffer(miner, size, (total + 1) * sizeof *delivered);
    if (!delivered)
        return NULL;
    for (uint32_t i = 0, next = 1; i < node->count; next += node->sets[i++].count)
        miner->counts[node->sets[i].item] = next;
    for (uint32_t row = 0; row < places.count; row++)
        for (uint32_t place = places.items[row]; cells[place] != NO_INDEX; place++) {
            uint32_t *next = &miner->counts[cells[place]];
            delivered[*next] = place + 1;
            *next += *next > 0;
        }
    for (uint32_t i = 0; i < node->count; i++)
        miner->counts[node->sets[i].item] = 0;
    return delivered + 1;
}

// Fills a node whose sets have `size` items, all but the last of them in Miner.path.
static void extend_by_walking(Miner *miner, ItemsetNode *node, IndexList places, uint32_t size) {
    uint64_t walked = 0, total = 0;
    const uint32_t count = count_following(miner, places, size, &walked);
    const uint64_t work = walked * WORK_PER_CELL + (uint64_t)places.count * WORK_PER_ROW;
    miner->cost.work += work;
    if (!miner_keep(miner, node, count, size))
        return;
    miner->cost.work += work;
    for (uint32_t i = 0; i < count; i++)
        total += node->sets[i].count;
    if (bits_are_cheaper(count, places.count, (double)total * (double)work / places.count)) {
        turn_to_bits(miner, node, places, size);
        return;
    }
    uint32_t *delivered = deliver_places(miner, node, places, size, total);
    for (uint32_t i = 0; delivered && i < count && !miner->shared->stopped; i++) {
        const Itemset set = node->sets[i];
        miner->path[size - 1] = set.item;
        if (set.item < miner->transactions->items->premise_count)
            extend_by_walking(miner, &node->children[i], (IndexList){delivered, set.count, 0},
                              size + 1);
        delivered += set.count;
    }
}

static void extend_item(Miner *miner, ItemsetNode *root, uint32_t item) {
    const Transactions *transactions = miner->transactions;
    const uint32_t count = root->sets[item].count;
    if (miner->shared->stopped || count < miner->request->min_count)
        return;
    miner->path[0] = item;
    const RowBits rows = {transactions->columns, transactions->words};
    if (rows.columns)
        KERNEL_PICK(miner->kernel, extend_by_bits)(miner, root, rows, 1, item, item + 1);
    else
        extend_by_walking(miner, &root->children[item],
                          (IndexList){transactions->places[item], count, 0}, 2);
    share_cost(miner);
}

bool itemsets_mine(ItemsetTree *tree, const Transactions *transactions,
                   const MiningRequest *request, Diagnostics *diagnostics) {
    const Items *items = transactions->items;
    const Options *options = &items->problem->options;
    const uint32_t count = items->list.count;
    tree->root = (ItemsetNode){POOL_NEW(&tree->pool, Itemset, count),
                               POOL_NEW(&tree->pool, ItemsetNode, count), count};
    if (tree->pool.failed)
        return false;
    uint32_t first_target = count;
    for (uint32_t item = count; item--;) {
        tree->root.sets[item] = (Itemset){item, item_at(items, item)->rows.count};
        first_target = item_at(items, item)->is_target ? item : first_target;
    }
    SharedCost shared = {0, 0, false};
#pragma omp parallel num_threads(options_threads(options))
    {
        Miner miner = {transactions,
                       request,
                       &shared,
                       diagnostics->watch,
                       kernel_resolve(options->kernel),
                       .first_final = first_target};
        miner.found = POOL_NEW(&miner.scratch, Itemset, count + 1);
        miner.counts = POOL_NEW(&miner.scratch, uint32_t, count);
        miner.listed = POOL_NEW(&miner.scratch, uint32_t, count + 1);
        share_cost(&miner);
#pragma omp for schedule(dynamic) nowait
        for (uint32_t item = request->stride / 2; item < items->premise_count;
             item += request->stride) {
            extend_item(&miner, &tree->root, item);
            if (omp_get_thread_num() == 0 && request->stride == 1)
                report_progress(diagnostics, "counting", (double)item / count);
        }
#pragma omp critical(charade_itemsets)
        {
            tree->pool.failed |= miner.scratch.failed;
            pool_adopt(&tree->pool, &miner.results);
        }
        pool_free(&miner.scratch);
    }
    return !shared.stopped && !tree->pool.failed;
}
