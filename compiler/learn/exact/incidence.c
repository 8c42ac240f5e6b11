#include "compiler/learn/exact/incidence.h"

#include "compiler/problem/theory.h"
#include "support/bits.h"
#include "support/radix.h"
#include "support/random.h"

#include <string.h>

static void describe_examples(const Problem *problem, const Lexicon *lexicon, uint64_t *described) {
    // A stretch at a time, so that its rows stay in the cache while every column passes.
    enum { STRETCH_WORDS = 16 };
    const Examples *examples = &problem->examples;
    const size_t words = lexicon->words, row_words = bits_words(examples->count);
#pragma omp parallel for num_threads(threads_for_cells(problem))
    for (size_t first = 0; first < row_words; first += STRETCH_WORDS) {
        const size_t end = row_words - first < STRETCH_WORDS ? row_words : first + STRETCH_WORDS;
        for (uint32_t index = 0; index < examples->columns.count; index++) {
            const IndexList *levels = lexicon->by_level[index];
            const uint64_t *known = lexicon->known[index];
            const Attribute *attribute = attribute_at(&problem->system, index);
            const Column *column = &examples->columns.items[index];
            for (size_t word = first; levels && known && word < end; word++)
                for (uint64_t rest = known[word]; rest; rest &= rest - 1) {
                    const uint32_t row = bits_lowest(rest, word);
                    const IndexList held = levels[example_level(attribute, column, row)];
                    for (uint32_t i = 0; i < held.count; i++)
                        bits_add(described + row * words, held.items[i]);
                }
        }
    }
}

// An item has one descriptor, which says that it is present.
static void describe_baskets(const Examples *examples, const Lexicon *lexicon,
                             uint64_t *described) {
    for (uint32_t i = 0; i < lexicon->count; i++) {
        const Column *column = &examples->columns.items[lexicon->descriptors[i].attribute];
        LIST_FOR_EACH (const uint32_t, row, &column->present)
            bits_add(described + (size_t)*row * lexicon->words, i);
    }
}

// Sorted by their rarest descriptors, then by a hash of the rest, which brings equal rows together.
static uint64_t sorting_key(const uint64_t *row, size_t words) {
    enum { HASH_BITS = 16 };
    return (__builtin_bswap64(row[0]) >> HASH_BITS << HASH_BITS) |
           bits_hash(row, words) >> (64 - HASH_BITS);
}

// Leaves one entry for each run of equal rows, with the number of repeats as its key. Weighing
// rows slows the search, so this is done only if it removes a third of them.
static uint32_t merge_equal_rows(SortItem *order, uint32_t count, const uint64_t *described,
                                 size_t words) {
    uint32_t distinct = 0;
    for (uint32_t i = count; i--;) {
        order[i].key =
            i && order[i].key == order[i - 1].key &&
            memcmp(described + order[i].index * words, described + order[i - 1].index * words,
                   words * sizeof *described) == 0;
        distinct += !order[i].key;
    }
    const bool worth_it = distinct <= count - count / 3;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        if (worth_it && order[i].key)
            order[kept - 1].key++;
        else
            order[kept++] = (SortItem){.index = order[i].index};
    return kept;
}

static bool fill(Incidence *incidence, const Lexicon *lexicon, const SortItem *order,
                 const uint64_t *described, Pool *pool) {
    const size_t words = incidence->words, row_words = block_words(incidence->row_count);
    for (uint32_t row = 0; row < incidence->row_count; row++)
        while (order[row].key >> incidence->plane_count)
            incidence->plane_count++;
    incidence->row_words = row_words;
    incidence->rows = POOL_NEW(pool, uint64_t, incidence->row_count * words + BLOCK_WORDS);
    incidence->columns = POOL_NEW(pool, uint64_t, lexicon->count * row_words);
    incidence->planes = POOL_NEW(pool, uint64_t, incidence->plane_count * row_words);
    if (pool->failed)
        return false;
        // No two threads write to one cache line of a column.
#pragma omp parallel for schedule(static, 64 * BLOCK_WORDS) num_threads(incidence->threads)
    for (uint32_t row = 0; row < incidence->row_count; row++) {
        const uint64_t *descriptors = described + order[row].index * words;
        for (size_t word = 0; word < words; word++) {
            incidence->rows[row * words + word] = descriptors[word];
            for (uint64_t rest = descriptors[word]; rest; rest &= rest - 1)
                bits_add(incidence->columns + bits_lowest(rest, word) * row_words, row);
        }
        BITS_FOR_EACH (plane, &order[row].key, 1)
            bits_add(incidence->planes + plane * row_words, row);
    }
    return true;
}

bool incidence_build(Incidence *incidence, const Problem *problem, const Lexicon *lexicon,
                     Pool *pool) {
    const uint32_t count = problem->examples.count;
    const size_t words = lexicon->words;
    *incidence = (Incidence){.words = words, .threads = threads_for_cells(problem)};
    Pool scratch = {0};
    uint64_t *described = POOL_NEW(&scratch, uint64_t, count * words);
    SortItem *order = POOL_NEW(&scratch, SortItem, count);
    bool ok = described && order;
    if (ok) {
        describe_examples(problem, lexicon, described);
        describe_baskets(&problem->examples, lexicon, described);
    }
    ok = ok && theory_describe_examples(problem, lexicon, &described, &scratch);
    for (uint32_t row = 0; ok && row < count; row++)
        order[row] = (SortItem){sorting_key(described + row * words, words), row};
    ok = ok && radix_sort(order, count);
    if (ok)
        incidence->row_count = merge_equal_rows(order, count, described, words);
    ok = ok && fill(incidence, lexicon, order, described, pool);
    pool_free(&scratch);
    return ok;
}

// How many examples the row stands for.
static uint32_t row_weight(const Incidence *incidence, uint32_t row) {
    uint32_t examples = 1;
    for (uint32_t plane = 0; plane < incidence->plane_count; plane++)
        examples += (uint32_t)bits_has(incidence->planes + plane * incidence->row_words, row)
                    << plane;
    return examples;
}

bool incidence_hold_out(Incidence *part, const Incidence *whole, const Lexicon *lexicon,
                        uint32_t fold, uint32_t folds, Pool *pool) {
    *part = (Incidence){.words = whole->words, .threads = whole->threads};
    SortItem *order = POOL_NEW(pool, SortItem, whole->row_count);
    Random random = {1};
    for (uint32_t row = 0; order && row < whole->row_count; row++) {
        uint64_t kept = 0;
        for (uint32_t left = row_weight(whole, row); left; left--)
            kept += random_below(&random, folds) != fold;
        if (kept)
            order[part->row_count++] = (SortItem){kept - 1, row};
    }
    return order && fill(part, lexicon, order, whole->rows, pool);
}

uint32_t incidence_support(const Incidence *incidence, uint32_t descriptor) {
    uint32_t examples = 0;
    BITS_FOR_EACH (row, incidence_column(incidence, descriptor), incidence->row_words)
        examples += row_weight(incidence, row);
    return examples;
}

void incidence_cover(const Incidence *incidence, const uint64_t *descriptors, uint64_t *cover) {
    memset(cover, 0, incidence->row_words * sizeof *cover);
    bits_add_range(cover, 0, incidence->row_count);
    BITS_FOR_EACH (descriptor, descriptors, incidence->words)
        bits_and(cover, incidence_column(incidence, descriptor), incidence->row_words);
}
