// Finding what the rows of a cover share, for *.simd.c files. A row that lacks one descriptor lacks
// many, and does so for the neighbouring premises too. So the latest counter-examples are cached:
// those that a premise covers give an upper bound, and only what is left is tested on all its rows.
// The cache saves time, and changes no result.
#pragma once

#include "compiler/learn/exact/row_set.h"

// The hot functions take `span`, see Searcher, and are inlined into one copy for each common size.
#define SIZED static inline __attribute__((always_inline))

// Returns whether anything is in both.
SIZED bool intersect(uint64_t *out, const uint64_t *a, const uint64_t *b, size_t span) {
    if (span <= SHORT_SPAN) {
        uint64_t any = 0;
        for (size_t word = 0; word < span; word++)
            any |= out[word] = a[word] & b[word];
        return any;
    }
    Vector any = {0};
    for (size_t at = 0; at < span; at += VECTOR_WORDS) {
        const Vector both = vector_load(a + at) & vector_load(b + at);
        vector_store(out + at, both);
        any |= both;
    }
    return vector_any(any);
}

// The slots whose rows the node in hand covers, and that have the descriptor.
static inline uint64_t cached_with(const Searcher *searcher, uint32_t descriptor) {
    return searcher->cache.covered & searcher->cache.columns[descriptor];
}

// Whether those are all the `row_count` rows that there are, so that the bound is exact.
static inline bool caches_all(const Searcher *searcher, uint32_t descriptor, uint32_t row_count) {
    return (uint32_t)__builtin_popcountll(cached_with(searcher, descriptor)) == row_count;
}

// The row is one that the node in hand covers. It takes the next slot, if possible of a row that
// the node does not cover.
SIZED const uint64_t *cache_row(Searcher *searcher, uint32_t row, size_t span) {
    const Incidence *incidence = &searcher->task->incidence;
    const size_t words = span <= SHORT_SPAN ? span : incidence->words;
    RowCache *cache = &searcher->cache;
    const uint64_t all = (UINT64_C(1) << CACHED_ROWS) - 1;
    const uint64_t spare = all & ~cache->covered ? all & ~cache->covered : all;
    const uint64_t later = spare & ~UINT64_C(1) << cache->newest;
    cache->newest = (uint32_t)__builtin_ctzll(later ? later : spare);
    const uint64_t slot = UINT64_C(1) << cache->newest;
    cache->covered |= slot;
    uint64_t *held = cache->rows + cache->newest * span;
    for (size_t word = 0; word < words; word++) {
        const uint64_t changed = held[word] ^ incidence->rows[row * words + word];
        if (span > BLOCK_WORDS && !changed)
            continue;
        held[word] ^= changed;
        uint64_t *column = cache->columns + word * 64;
        for (size_t bit = 0; bit < 64; bit += VECTOR_WORDS)
            vector_store(column + bit, vector_load(column + bit) ^
                                           vector_of_lanes(slot, (uint8_t)(changed >> bit)));
    }
    return held;
}

// Tests these descriptors on the trial premise's rows, and removes from `searcher->closure` all
// that a counter-example lacks.
SIZED void test_closure(Searcher *searcher, const uint64_t *descriptors, size_t span) {
    const Incidence *incidence = &searcher->task->incidence;
    uint64_t *closure = searcher->closure;
    for (size_t word = 0; word < span; word++)
        for (uint64_t untested = descriptors[word] & closure[word]; untested;
             untested &= untested - 1, untested &= closure[word]) {
            const uint32_t descriptor = bits_lowest(untested, word);
            const uint32_t row =
                row_set_find_outside(&searcher->trial, incidence_column(incidence, descriptor));
            if (row != NO_INDEX)
                intersect(closure, closure, cache_row(searcher, row, span), span);
        }
}

// This and the next are bound_closure for a short span, and for a long one.
SIZED bool bound_by_columns(Searcher *searcher, uint64_t slots, const uint64_t *open,
                            const uint64_t *bound, size_t span) {
    uint64_t left = 0;
    for (size_t word = 0; word < span; word++) {
        const uint64_t *column = searcher->cache.columns + word * 64;
        uint64_t lacked = 0;
        for (size_t bit = 0; bit < 64; bit += VECTOR_WORDS)
            lacked |= (uint64_t)vector_nonzero_words(~vector_load(column + bit) & slots) << bit;
        searcher->closure[word] = bound[word] & ~lacked;
        left |= searcher->closure[word] & open[word];
    }
    return left;
}

// Takes a batch of rows at a time, padded with the full one, so that no branch depends on their
// number.
SIZED bool bound_by_rows(Searcher *searcher, uint64_t slots, const uint64_t *open,
                         const uint64_t *bound, size_t span) {
    enum { BATCH = 10 };
    const uint64_t *const cached = searcher->cache.rows;
    uint64_t *const closure = searcher->closure;
    do {
        const uint64_t *rows[BATCH];
#pragma GCC unroll 10
        for (size_t i = 0; i < BATCH; i++, slots &= slots - 1)
            rows[i] = cached + (size_t)__builtin_ctzll(slots | UINT64_C(1) << CACHED_ROWS) * span;
        Vector left = {0};
        for (size_t at = 0; at < span; at += VECTOR_WORDS) {
            Vector common = vector_load(bound + at);
#pragma GCC unroll 10
            for (size_t i = 0; i < BATCH; i++)
                common &= vector_load(rows[i] + at);
            vector_store(closure + at, common);
            left |= common & vector_load(open + at);
        }
        if (!vector_any(left))
            return false;
        bound = closure;
    } while (slots);
    return true;
}

// Sets `searcher->closure` to the part of `bound` that an extension's cached rows share. False, and
// it may then stop short, if that has nothing `open`.
SIZED bool bound_closure(Searcher *searcher, uint32_t descriptor, const uint64_t *open,
                         const uint64_t *bound, size_t span) {
    const uint64_t slots = cached_with(searcher, descriptor);
    return span <= SHORT_SPAN ? bound_by_columns(searcher, slots, open, bound, span)
                              : bound_by_rows(searcher, slots, open, bound, span);
}
