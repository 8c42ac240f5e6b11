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
    COPIED_AT_ONCE = 16,    // cells; a source and a copy have so many to spare
    SHARED_EVERY = 1 << 18, // steps
};

// The rest of a row, with its end mark, as a range of cells.
typedef struct Suffix {
    uint32_t first, end;
} Suffix;

// The rows of a set, cut to the items that follow it, and copied together. Its cells are walked in
// one loop, since the end of each short row would be a mispredicted branch.
typedef struct Projection {
    const uint32_t *cells;
    uint32_t cell_count, row_count;
} Projection;

// Of pairing `items` items on `rows` rows, given the work of walking the rows instead.
static bool bits_are_cheaper(double items, uint32_t rows, double walking) {
    const size_t blocks = block_words(rows) / BLOCK_WORDS;
    return (items / 2 + BLOCK_WORDS) * items * (double)(blocks + 2) < walking;
}

// `ends` starts as the length of each row.
static bool lay_out_rows(Transactions *transactions, Pool *pool) {
    const Items *items = transactions->items;
    const uint32_t row_count = items->problem->examples.count;
    uint32_t *next = transactions->ends;
    uint64_t total = 0;
    for (uint32_t row = 0; row < row_count; row++) {
        const uint32_t length = next[row];
        next[row] = (uint32_t)total;
        total += length + 1;
    }
    total += COPIED_AT_ONCE;
    uint32_t *cells = transactions->cells =
        total < UINT32_MAX ? POOL_NEW(pool, uint32_t, total) : NULL;
    transactions->places = POOL_NEW(pool, uint32_t *, items->list.count);
    if (!cells || !transactions->places)
        return false;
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
    for (uint32_t row = 0; row < row_count; row++)
        cells[next[row]++] = items->list.count;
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
    uint32_t *lengths = transactions->ends = POOL_NEW(pool, uint32_t, rows);
    for (uint32_t item = 0; lengths && item < items->list.count; item++)
        LIST_FOR_EACH (const uint32_t, row, &item_at(items, item)->rows)
            lengths[*row]++;
    return lengths && lay_out_rows(transactions, pool);
}

static void share_cost(Miner *miner) {
    cost_share(miner->shared, &miner->cost,
               may_go_on(miner->watch, &miner->scratch) && !miner->results.failed);
}

void *miner_reserve(Miner *miner, Buffer *buffer, size_t bytes) {
    enum { CACHE_LINE = 64 };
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
        miner->cost.size += count * (sizeof(Itemset) + (extends ? sizeof(ItemsetNode) : 0));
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

// It has no cells if memory ran out.
static Projection project(Miner *miner, const uint32_t *source, const Suffix *suffixes,
                          uint32_t count, uint32_t size) {
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += suffixes[i].end - suffixes[i].first;
    uint32_t *cells = miner_reserve(miner, &miner->projections[size],
                                    ((size_t)total + COPIED_AT_ONCE) * sizeof *cells);
    if (!cells)
        return (Projection){0};
    uint32_t *copy = cells;
    for (uint32_t i = 0; i < count; i++) {
        if (i + FETCHED_AHEAD < count)
            __builtin_prefetch(source + suffixes[i + FETCHED_AHEAD].first);
        const uint32_t length = suffixes[i].end - suffixes[i].first;
        for (uint32_t at = 0; at < length; at += COPIED_AT_ONCE)
            memcpy(copy + at, source + suffixes[i].first + at, COPIED_AT_ONCE * sizeof *copy);
        copy += length;
    }
    return (Projection){cells, total, count};
}

// Lists in Miner.found the frequent items of the projection, and returns their number.
static uint32_t count_following(Miner *miner, Projection rows, uint32_t size) {
    const uint32_t end_mark = miner->transactions->items->list.count;
    uint32_t *counts = miner->counts, *listed = miner->listed, met = 0, count = 0;
    for (uint32_t i = 0; i < rows.cell_count; i++) {
        const uint32_t item = rows.cells[i];
        listed[met] = item;
        met += !counts[item]++;
    }
    counts[end_mark] = 0;
    for (const uint32_t *item = listed; item < listed + met; item++) {
        if (counts[*item] >= miner->request->min_count && may_join(miner, *item, size))
            miner->found[count++] = (Itemset){*item, counts[*item]};
        counts[*item] = 0;
    }
    qsort(miner->found, count, sizeof *miner->found, compare_indexes);
    return count;
}

static void turn_to_bits(Miner *miner, ItemsetNode *node, Projection rows, uint32_t size) {
    const uint32_t end_mark = miner->transactions->items->list.count;
    const size_t words = block_words(rows.row_count);
    // The items that are not in the node all go to a spare first column.
    const size_t bytes = (node->count + 1) * words * sizeof(uint64_t);
    uint64_t *columns = miner_reserve(miner, &miner->buffers[size], bytes);
    if (!columns)
        return;
    memset(columns, 0, bytes);
    for (uint32_t i = 0; i < node->count; i++)
        miner->counts[node->sets[i].item] = i + 1;
    for (uint32_t i = 0, row = 0; i < rows.cell_count; row += rows.cells[i++] == end_mark)
        bits_add(columns + miner->counts[rows.cells[i]] * words, row);
    for (uint32_t i = 0; i < node->count; i++)
        miner->counts[node->sets[i].item] = 0;
    const RowBits bits = {columns + words, words};
    KERNEL_PICK(miner->kernel, extend_by_bits)(miner, node, bits, size, 0, node->count);
}

// The suffixes of each set of the node, one list after another. NULL when memory ran out.
static const Suffix *deliver_suffixes(Miner *miner, const ItemsetNode *node, Projection rows,
                                      uint32_t size, uint64_t total) {
    const uint32_t end_mark = miner->transactions->items->list.count;
    // The items that are not in the node all go to a spare first place.
    Suffix *delivered =
        miner_reserve(miner, &miner->buffers[size], (total + 1) * sizeof *delivered);
    if (!delivered)
        return NULL;
    for (uint32_t i = 0, next = 1; i < node->count; next += node->sets[i++].count)
        miner->counts[node->sets[i].item] = next;
    for (uint32_t after = rows.cell_count, end = after; after; after--) {
        const uint32_t item = rows.cells[after - 1], next = miner->counts[item];
        end = item == end_mark ? after : end;
        delivered[next] = (Suffix){after, end};
        miner->counts[item] = next + (next > 0);
    }
    for (uint32_t i = 0; i < node->count; i++)
        miner->counts[node->sets[i].item] = 0;
    return delivered + 1;
}

// Fills a node whose sets have `size` items, all but the last of them in Miner.path.
static void extend_by_walking(Miner *miner, ItemsetNode *node, Projection rows, uint32_t size) {
    const uint32_t count = count_following(miner, rows, size);
    const uint64_t work = (uint64_t)(rows.cell_count - rows.row_count) * WORK_PER_CELL +
                          (uint64_t)rows.row_count * WORK_PER_ROW;
    miner->cost.work += work;
    if (!miner_keep(miner, node, count, size))
        return;
    miner->cost.work += work;
    uint64_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += node->sets[i].count;
    if (bits_are_cheaper(count, rows.row_count, (double)total * (double)work / rows.row_count)) {
        turn_to_bits(miner, node, rows, size);
        return;
    }
    const Suffix *suffixes = deliver_suffixes(miner, node, rows, size, total);
    for (uint32_t i = 0; suffixes && i < count && !miner->shared->stopped; i++) {
        const Itemset set = node->sets[i];
        miner->path[size - 1] = set.item;
        if (set.item < miner->transactions->items->premise_count)
            extend_by_walking(miner, &node->children[i],
                              project(miner, rows.cells, suffixes, set.count, size + 1), size + 1);
        suffixes += set.count;
    }
}

static Projection project_item(Miner *miner, uint32_t item) {
    const Transactions *transactions = miner->transactions;
    const IndexList rows = item_at(transactions->items, item)->rows;
    Suffix *suffixes = miner_reserve(miner, &miner->buffers[1], rows.count * sizeof *suffixes);
    if (!suffixes)
        return (Projection){0};
    for (uint32_t i = 0; i < rows.count; i++)
        suffixes[i] = (Suffix){transactions->places[item][i], transactions->ends[rows.items[i]]};
    return project(miner, transactions->cells, suffixes, rows.count, 2);
}

static void extend_item(Miner *miner, ItemsetNode *root, uint32_t item) {
    const Transactions *transactions = miner->transactions;
    if (miner->shared->stopped || root->sets[item].count < miner->request->min_count)
        return;
    miner->path[0] = item;
    const RowBits rows = {transactions->columns, transactions->words};
    if (rows.columns)
        KERNEL_PICK(miner->kernel, extend_by_bits)(miner, root, rows, 1, item, item + 1);
    else
        extend_by_walking(miner, &root->children[item], project_item(miner, item), 2);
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
    SharedCost shared = {.budget = request->budget};
#pragma omp parallel num_threads(options_threads(options))
    {
        Miner miner = {transactions,
                       request,
                       &shared,
                       diagnostics->watch,
                       kernel_resolve(options->kernel),
                       .first_final = first_target};
        miner.found = POOL_NEW(&miner.scratch, Itemset, count + 1);
        miner.counts = POOL_NEW(&miner.scratch, uint32_t, count + 1);
        miner.listed = POOL_NEW(&miner.scratch, uint32_t, count + 2);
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
