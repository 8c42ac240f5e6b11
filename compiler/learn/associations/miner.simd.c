// Eclat: a set's count is that of the rows common to two of its subsets. Where much is still to be
// counted, the rows outside a set are first squeezed out of the bitsets.
#include "compiler/learn/associations/miner.h"

#include "support/vector.h"

enum { WORK_PER_PAIR = 4, WORTH_SQUEEZING = 32, WORTH_SQUEEZING_DEEP = 6 };

static uint32_t count_common(const uint64_t *a, const uint64_t *b, size_t words) {
    Vector counts = {0};
    for (size_t i = 0; i < words; i += VECTOR_WORDS)
        counts += vector_popcounts(vector_load(a + i) & vector_load(b + i));
    return (uint32_t)vector_sum(counts);
}

static void intersect(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t words) {
    for (size_t i = 0; i < words; i += VECTOR_WORDS)
        vector_store(out + i, vector_load(a + i) & vector_load(b + i));
}

// Packs the bits of `column` that lie under `mask`. It may write one word past the last of them.
static void squeeze(uint64_t *out, const uint64_t *column, const uint64_t *mask, size_t words) {
    uint64_t pending = 0;
    for (size_t i = 0, used = 0; i < words; i++) {
        const uint64_t packed = word_extract(column[i], mask[i]);
        const size_t end = used + (size_t)__builtin_popcountll(mask[i]);
        *out = pending |= packed << used;
        pending = end < 64 ? pending : packed >> 1 >> (63 - used);
        out += end / 64;
        used = end % 64;
    }
    *out = pending;
}

// The rows of the child's sets, whose siblings in `rows` are in Miner.listed.
static RowBits rows_of_child(Miner *miner, const ItemsetNode *child, RowBits rows,
                             const uint64_t *own, uint32_t own_count, uint32_t size) {
    const bool goes_deep = size + 1 < miner->request->max_size;
    const bool squeezes = 2 * block_words(own_count) <= rows.words &&
                          child->count >= (goes_deep ? WORTH_SQUEEZING_DEEP : WORTH_SQUEEZING);
    const size_t words = squeezes ? block_words(own_count) : rows.words;
    uint64_t *columns =
        miner_reserve(miner, &miner->buffers[size], (child->count * words + 1) * sizeof *columns);
    for (uint32_t i = 0; columns && i < child->count; i++) {
        const uint64_t *sibling = rows.columns + miner->listed[i] * rows.words;
        uint64_t *column = columns + i * words;
        if (squeezes) {
            memset(column + words - BLOCK_WORDS, 0, BLOCK_WORDS * sizeof *column);
            squeeze(column, sibling, own, rows.words);
        } else {
            intersect(column, sibling, own, words);
        }
    }
    miner->cost.work += child->count * (squeezes ? rows.words : rows.words / BLOCK_WORDS);
    return (RowBits){columns, words};
}

void KERNEL_NAME(extend_by_bits)(Miner *miner, ItemsetNode *node, RowBits rows, uint32_t size,
                                 uint32_t first, uint32_t end) {
    const Items *items = miner->transactions->items;
    const Itemset *sets = node->sets;
    const uint32_t min_count = miner->request->min_count;
    const uint32_t lowest =
        size + 1 == miner->request->max_size ? itemsets_place(node, miner->first_final) : 0;
    for (uint32_t i = first; i < end && sets[i].item < items->premise_count; i++) {
        const Item *item = item_at(items, sets[i].item);
        const uint64_t *own = rows.columns + i * rows.words;
        const uint32_t start = i < lowest ? lowest : i + 1;
        uint32_t count = 0;
        for (uint32_t j = start; j < node->count; j++) {
            if (item_is_related(item, sets[j].item))
                continue;
            const uint32_t common = count_common(own, rows.columns + j * rows.words, rows.words);
            miner->found[count] = (Itemset){sets[j].item, common};
            miner->listed[count] = j;
            count += common >= min_count;
        }
        miner->cost.work += (node->count - start) * (rows.words / BLOCK_WORDS + WORK_PER_PAIR);
        ItemsetNode *child = &node->children[i];
        if (miner_keep(miner, child, count, size + 1)) {
            const RowBits inner = rows_of_child(miner, child, rows, own, sets[i].count, size + 1);
            if (inner.columns)
                KERNEL_NAME(extend_by_bits)(miner, child, inner, size + 1, 0, child->count);
        }
        if (miner->shared->stopped)
            return;
    }
}
