// A set of an attribute's cells. Most are one run of cells, and their ends then settle a question
// at once, however many thresholds a number has.
#pragma once

#include "support/bits.h"
#include "support/pool.h"

typedef struct Cells {
    uint32_t first, last; // NO_INDEX and 0 when it is empty
    const uint64_t *bits; // NULL if it has every cell between its ends
} Cells;

static inline Cells cells_of_bits(const uint64_t *bits, uint32_t words) {
    Cells cells = {bits_next(bits, words, 0), 0, NULL};
    if (cells.first == NO_INDEX)
        return cells;
    while (!bits[words - 1])
        words--;
    cells.last = 64 * words - 1 - (uint32_t)__builtin_clzll(bits[words - 1]);
    if (bits_count(bits + cells.first / 64, words - cells.first / 64) <= cells.last - cells.first)
        cells.bits = bits;
    return cells;
}

// The members that fall in one word of a bitset; the word lies within the ends.
static inline uint64_t cells_word(Cells cells, uint32_t word) {
    if (cells.bits)
        return cells.bits[word];
    return (word == cells.first / 64 ? UINT64_MAX << cells.first % 64 : UINT64_MAX) &
           (word == cells.last / 64 ? UINT64_MAX >> (63 - cells.last % 64) : UINT64_MAX);
}

// The ends of what two sets may share, as a run.
static inline Cells cells_overlap(Cells a, Cells b) {
    return (Cells){a.first > b.first ? a.first : b.first, a.last < b.last ? a.last : b.last, NULL};
}

static inline bool cells_meet(Cells a, Cells b) {
    const Cells both = cells_overlap(a, b);
    if (both.first > both.last || (!a.bits && !b.bits))
        return both.first <= both.last;
    for (uint32_t word = both.first / 64; word <= both.last / 64; word++)
        if (cells_word(a, word) & cells_word(b, word))
            return true;
    return false;
}

// `part` is not empty.
static inline bool cells_within(Cells part, Cells whole) {
    if (part.first < whole.first || part.last > whole.last)
        return false;
    for (uint32_t word = part.first / 64; whole.bits && word <= part.last / 64; word++)
        if (cells_word(part, word) & ~whole.bits[word])
            return false;
    return true;
}

// What two sets that meet share. `room` has `words` words, and may be the bits of `a`.
static inline Cells cells_common(Cells a, Cells b, uint64_t *room, uint32_t words) {
    const Cells both = cells_overlap(a, b);
    if (!a.bits && !b.bits)
        return both;
    for (uint32_t word = 0; word < words; word++)
        room[word] = word < both.first / 64 || word > both.last / 64
                         ? 0
                         : cells_word(a, word) & cells_word(b, word);
    return cells_of_bits(room, words);
}

// The first member at or after `from`, or NO_INDEX.
static inline uint32_t cells_next(Cells cells, uint32_t from) {
    if (from > cells.last || from <= cells.first)
        return from > cells.last ? NO_INDEX : cells.first;
    return cells.bits ? bits_next(cells.bits, cells.last / 64 + 1, from) : from;
}
