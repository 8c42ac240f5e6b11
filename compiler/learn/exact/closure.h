// Finding what the rows of a cover share, for *.simd.c files: a sample of them gives an upper
// bound, and counter-examples make it exact.
#pragma once

#include "compiler/learn/exact/row_set.h"

// How many of a node's rows to sample: more rows leave fewer conclusions to test one by one.
enum { SAMPLED_PER_EXTENSION = 16, MOST_SAMPLED = 256, SAMPLED_ALONE = 8 };

// The hot functions take `words`, the size of a descriptor set, and are inlined into one copy for
// each common size.
#define SIZED static inline __attribute__((always_inline))

// Reduces `set` to the descriptors that all the rows have. A row that lacks one descriptor lacks
// many, so each counter-example removes all that it can.
SIZED void keep_common(const Incidence *incidence, const RowSet *rows, uint64_t *restrict set,
                       size_t words) {
    for (size_t word = 0; word < words; word++)
        for (uint64_t untested = set[word]; untested;
             untested &= untested - 1, untested &= set[word]) {
            const uint32_t descriptor = (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(untested);
            const uint32_t row =
                row_set_find_outside(rows, incidence_column(incidence, descriptor));
            if (row != NO_INDEX)
                bits_and(set, incidence->rows + row * words, words);
        }
}

// For each of eight descriptors, 8 * group and on, finds what the listed rows that have it share.
// Word w of the result for the descriptor in lane i goes to shared[8 * w + i].
SIZED void find_shared(const Incidence *incidence, const uint32_t *listed, uint32_t count,
                       uint32_t group, uint64_t *shared, size_t words) {
    enum { AT_ONCE = 3 };
    for (size_t first = 0; first < words; first += AT_ONCE) {
        const size_t width = words < AT_ONCE ? words : AT_ONCE;
        const size_t start = first + width > words ? words - width : first;
        Vector common[AT_ONCE][BLOCK_WORDS / VECTOR_WORDS];
        memset(common, 0xFF, sizeof common);
        for (uint32_t i = 0; i < count; i++) {
            const uint64_t *row = incidence->rows + listed[i] * words;
            const uint8_t has = bits_byte(row, group);
            for (size_t word = 0; word < width; word++)
                FOR_EACH_VECTOR(lane) {
                    Vector *lanes = &common[word][lane / VECTOR_WORDS];
                    *lanes = vector_and_where(*lanes, row[start + word], (uint8_t)(has >> lane));
                }
        }
        memcpy(shared + start * BLOCK_WORDS, common, width * sizeof *common);
    }
}

// Some rows of a node's cover, and the group of descriptors that `shared` was last found for.
typedef struct CoverSample {
    uint32_t rows[MOST_SAMPLED + POSITIONS_AT_ONCE];
    uint32_t count, group;
} CoverSample;

// Sets `closure` to what the sampled rows of an extension share, which rules out nearly all its
// conclusions. One pass over the sample serves eight extensions.
SIZED void bound_in_group(Searcher *searcher, const PremiseNode *node, uint32_t position,
                          CoverSample *sample, size_t words) {
    const uint32_t descriptor = node->extensions[position].descriptor;
    if (sample->group == NO_INDEX) {
        const uint32_t worthwhile = SAMPLED_PER_EXTENSION * (node->extension_count - position + 2);
        sample->count =
            row_set_sample(&node->cover, node->rows,
                           worthwhile < MOST_SAMPLED ? worthwhile : MOST_SAMPLED, sample->rows);
    }
    if (sample->group != descriptor / BLOCK_WORDS) {
        sample->group = descriptor / BLOCK_WORDS;
        find_shared(&searcher->task->incidence, sample->rows, sample->count, sample->group,
                    searcher->shared, words);
        searcher->work += sample->count * words / 2;
    }
    for (size_t word = 0; word < words; word++)
        searcher->closure[word] = searcher->shared[word * BLOCK_WORDS + descriptor % BLOCK_WORDS];
}

// As bound_in_group, for long sets of descriptors, where a row alone fills the vectors.
SIZED void bound_alone(Searcher *searcher, const RowSet *cover, const uint64_t *column,
                       size_t words) {
    const uint64_t *const all_rows = searcher->task->incidence.rows;
    const uint32_t rows = row_set_filter(&searcher->trial, cover, column, 0);
    uint32_t listed[SAMPLED_ALONE + POSITIONS_AT_ONCE];
    const uint32_t count = row_set_sample(&searcher->trial, rows, SAMPLED_ALONE, listed);
    for (size_t at = 0; at < words; at += VECTOR_WORDS) {
        Vector common = ~(Vector){0};
        for (uint32_t i = 0; i < count; i++)
            common &= vector_load(all_rows + listed[i] * words + at);
        vector_store(searcher->closure + at, common);
    }
    searcher->work += count * words / BLOCK_WORDS;
}

// True if the bound is the closure itself, since every row was sampled.
SIZED bool bound_closure(Searcher *searcher, const PremiseNode *node, uint32_t position,
                         CoverSample *sample, size_t words) {
    const Extension *extension = &node->extensions[position];
    if (words <= BLOCK_WORDS) {
        bound_in_group(searcher, node, position, sample, words);
        return sample->count == node->rows;
    }
    bound_alone(searcher, &node->cover,
                incidence_column(&searcher->task->incidence, extension->descriptor), words);
    return extension->rows <= SAMPLED_ALONE;
}
