// A set of an attribute's cells; see plan.h. Most are one run of cells, whose ends settle a
// question at once and take no memory, however many thresholds a number has.
#pragma once

#include "support/bits.h"
#include "support/pool.h"

typedef struct Cells {
    uint32_t first, last; // NO_INDEX and 0 when it is empty
    const uint64_t *bits; // NULL if it has every cell between its ends
} Cells;

#define NO_CELLS ((Cells){.first = NO_INDEX})

// From `first` up to, not including, `end`.
static inline Cells cells_run(uint32_t first, uint32_t end) {
    return first < end ? (Cells){first, end - 1, NULL} : NO_CELLS;
}

// It borrows the bits, unless they are a run.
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

static inline bool cells_are_empty(Cells cells) {
    return cells.first > cells.last;
}

static inline bool cells_have(Cells cells, uint32_t cell) {
    return cell >= cells.first && cell <= cells.last && (!cells.bits || bits_has(cells.bits, cell));
}

static inline uint32_t cells_count(Cells cells) {
    if (cells.bits)
        return bits_count(cells.bits, cells.last / 64 + 1);
    return cells_are_empty(cells) ? 0 : cells.last - cells.first + 1;
}

// The members that fall in one word of a bitset.
static inline uint64_t cells_word(Cells cells, uint32_t word) {
    if (word < cells.first / 64 || word > cells.last / 64)
        return 0;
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
    if (cells_are_empty(both) || (!a.bits && !b.bits))
        return !cells_are_empty(both);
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

// These four are the operations of bits.h, between a bitset that spans the attribute and cells.
static inline bool bits_meet_cells(const uint64_t *bits, Cells cells) {
    for (uint32_t word = cells.first / 64; word <= cells.last / 64; word++)
        if (bits[word] & cells_word(cells, word))
            return true;
    return false;
}

static inline void bits_or_cells(uint64_t *bits, Cells cells) {
    for (uint32_t word = cells.first / 64; word <= cells.last / 64; word++)
        bits[word] |= cells_word(cells, word);
}

static inline bool bits_within_cells(const uint64_t *bits, Cells cells, uint32_t words) {
    for (uint32_t word = 0; word < words; word++)
        if (bits[word] & ~cells_word(cells, word))
            return false;
    return true;
}

static inline void bits_and_cells(uint64_t *bits, Cells cells, uint32_t words) {
    for (uint32_t word = 0; word < words; word++)
        bits[word] &= cells_word(cells, word);
}

// What two sets that meet share. `room` has `words` words, and may be the bits of `a`.
static inline Cells cells_common(Cells a, Cells b, uint64_t *room, uint32_t words) {
    if (!a.bits && !b.bits)
        return cells_overlap(a, b);
    for (uint32_t word = 0; word < words; word++)
        room[word] = cells_word(a, word) & cells_word(b, word);
    return cells_of_bits(room, words);
}

// The first member at or after `from`, or NO_INDEX.
static inline uint32_t cells_next(Cells cells, uint32_t from) {
    if (from > cells.last || from <= cells.first)
        return from > cells.last ? NO_INDEX : cells.first;
    return cells.bits ? bits_next(cells.bits, cells.last / 64 + 1, from) : from;
}

// The first cell at or after `from` that is not a member.
static inline uint32_t cells_next_absent(Cells cells, uint32_t from) {
    if (!cells.bits)
        return cells_have(cells, from) ? cells.last + 1 : from;
    uint32_t word = from / 64;
    uint64_t absent = ~cells_word(cells, word) & UINT64_MAX << from % 64;
    while (!absent)
        absent = ~cells_word(cells, ++word);
    return 64 * word + (uint32_t)__builtin_ctzll(absent);
}
