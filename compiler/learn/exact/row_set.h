// A set of rows that stores only its non-empty blocks, for *.simd.c files. It shrinks as a premise
// grows, so deep nodes cost little however tall the table. Columns are plain bitsets.
#pragma once

#include "compiler/learn/exact/search.h"
#include "support/vector.h"

#define FOR_EACH_VECTOR(lane) for (size_t lane = 0; (lane) < BLOCK_WORDS; (lane) += VECTOR_WORDS)

// `out` becomes the rows of `rows` that are in the column, or out of it if `flip` is all ones.
// Returns their number; a caller that ignores it does not pay for it.
static inline uint32_t row_set_filter(RowSet *out, const RowSet *rows, const uint64_t *column,
                                      uint64_t flip) {
    const uint64_t *block = rows->blocks;
    const uint32_t *const offsets = rows->offsets, block_count = rows->block_count;
    uint64_t *const blocks_out = out->blocks;
    uint32_t *const offsets_out = out->offsets;
    size_t kept = 0;
    Vector counts = {0};
    for (uint32_t i = 0; i < block_count; i++, block += BLOCK_WORDS) {
        const uint32_t offset = offsets[i];
        Vector any = {0};
        FOR_EACH_VECTOR(lane) {
            const Vector both =
                vector_load(block + lane) & (vector_load(column + offset + lane) ^ flip);
            vector_store(blocks_out + kept * BLOCK_WORDS + lane, both);
            counts += vector_popcounts(both);
            any |= both;
        }
        offsets_out[kept] = offset;
        kept += vector_any(any);
    }
    out->block_count = (uint32_t)kept;
    return (uint32_t)vector_sum(counts);
}

static inline uint32_t row_set_count_in(const RowSet *rows, const uint64_t *column) {
    Vector counts = {0};
    for (size_t i = 0; i < rows->block_count; i++)
        FOR_EACH_VECTOR(lane) {
            counts += vector_popcounts(vector_load(rows->blocks + i * BLOCK_WORDS + lane) &
                                       vector_load(column + rows->offsets[i] + lane));
        }
    return (uint32_t)vector_sum(counts);
}

// Whether some row is in both columns and, unless that is NULL, out of `excluded`.
static inline bool row_set_meets(const RowSet *rows, const uint64_t *column, const uint64_t *other,
                                 const uint64_t *excluded) {
    for (size_t i = 0; i < rows->block_count; i++) {
        Vector any = {0};
        FOR_EACH_VECTOR(lane) {
            const size_t at = rows->offsets[i] + lane;
            const Vector all = vector_load(rows->blocks + i * BLOCK_WORDS + lane) &
                               vector_load(column + at) & vector_load(other + at);
            any |= excluded ? all & ~vector_load(excluded + at) : all;
        }
        if (vector_any(any))
            return true;
    }
    return false;
}

// A row that is out of the column, or NO_INDEX.
static inline uint32_t row_set_find_outside(const RowSet *rows, const uint64_t *column) {
    for (size_t i = 0; i < rows->block_count; i++) {
        const uint64_t *block = rows->blocks + i * BLOCK_WORDS;
        const uint32_t offset = rows->offsets[i];
        uint32_t mask = 0;
        FOR_EACH_VECTOR(lane) {
            mask |= vector_nonzero_words(vector_load(block + lane) &
                                         ~vector_load(column + offset + lane))
                    << lane;
        }
        if (mask) {
            const uint32_t word = (uint32_t)__builtin_ctz(mask);
            return (offset + word) * 64 +
                   (uint32_t)__builtin_ctzll(block[word] & ~column[offset + word]);
        }
    }
    return NO_INDEX;
}

// Writes the rows' numbers, and one more place, and returns how many. It is for a sparse set: only
// a word's second row costs a branch.
static inline uint32_t row_set_list(const RowSet *rows, uint32_t *restrict listed) {
    size_t count = 0;
    for (size_t i = 0; i < rows->block_count; i++)
        for (size_t word = 0; word < BLOCK_WORDS; word++) {
            uint64_t rest = rows->blocks[i * BLOCK_WORDS + word];
            do {
                listed[count] = bits_lowest(rest | UINT64_C(1) << 63, rows->offsets[i] + word);
                count += rest != 0;
                rest &= rest - 1;
            } while (rest);
        }
    return (uint32_t)count;
}
