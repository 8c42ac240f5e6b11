// Which descriptors are frequent in a cover, counted row by row, for *.simd.c files. A few rows
// that are scattered over many blocks are quicker to read than each descriptor's column.
#pragma once

#include "compiler/learn/exact/row_set.h"

enum { COUNT_DIGITS = 8, MOST_COUNTED = 1 << COUNT_DIGITS };

// Counts in binary, with a vector for each digit. The counts start where `enough` rows overflow
// them.
static inline void count_listed_rows(Searcher *searcher, uint32_t count, uint32_t enough) {
    const Incidence *incidence = &searcher->task->incidence;
    for (size_t at = 0; at < incidence->words; at += VECTOR_WORDS) {
        Vector counts[COUNT_DIGITS], overflow = {0};
        for (uint32_t digit = 0; digit < COUNT_DIGITS; digit++)
            counts[digit] = (Vector){0} - (-enough >> digit & 1);
        for (uint32_t i = 0; i < count; i++) {
            Vector carry = vector_load(incidence_row(incidence, searcher->listed[i]) + at);
            for (uint32_t digit = 0; digit < COUNT_DIGITS; digit++) {
                const Vector old = counts[digit];
                counts[digit] = old ^ carry;
                carry &= old;
            }
            overflow |= carry;
        }
        vector_store(searcher->frequent + at, overflow);
    }
}

// False if that would save little on reading so many columns. Otherwise no descriptor outside
// `searcher->frequent` has the support to join the node's premise.
static inline bool find_frequent(Searcher *searcher, const PremiseNode *node, uint32_t columns) {
    const Incidence *incidence = &searcher->task->incidence;
    const size_t blocks = block_words(incidence->words * 64) / BLOCK_WORDS;
    const uint64_t work = node->rows * (WORK_PER_LOOP + COUNT_DIGITS / 2 * blocks);
    // A row stands for at most 2^plane_count examples.
    const uint32_t too_few = (searcher->request->limits.min_support - 1) >> incidence->plane_count;
    if (2 * work > (uint64_t)columns * node->cover.block_count || too_few >= MOST_COUNTED)
        return false;
    count_listed_rows(searcher, row_set_list(&node->cover, searcher->listed), too_few + 1);
    searcher->cost.work += work + node->cover.block_count * WORK_PER_LOOP;
    return true;
}

// The node's first extension from `at` on whose descriptor is frequent, or else their count.
static inline uint32_t next_frequent(const Searcher *searcher, const PremiseNode *node,
                                     uint32_t at) {
    while (at < node->extension_count) {
        const uint32_t descriptor = node->extensions[at].descriptor;
        const uint32_t next =
            bits_next(searcher->frequent, searcher->task->incidence.words, descriptor);
        if (next == descriptor)
            break;
        // Descriptors ascend, so the one sought is at most this far on, and seldom much nearer.
        const uint32_t left = node->extension_count - at;
        at += next - descriptor < left ? next - descriptor : left;
        while (node->extensions[at - 1].descriptor >= next)
            at--;
    }
    return at;
}
