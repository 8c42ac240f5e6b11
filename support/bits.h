// Bitsets as plain arrays of 64-bit words.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bits_words(size_t bit_count) {
    return (bit_count + 63) / 64;
}

static inline bool bits_has(const uint64_t *bits, size_t bit) {
    return bits[bit / 64] >> bit % 64 & 1;
}

static inline void bits_add(uint64_t *bits, size_t bit) {
    bits[bit / 64] |= UINT64_C(1) << bit % 64;
}

static inline void bits_remove(uint64_t *bits, size_t bit) {
    bits[bit / 64] &= ~(UINT64_C(1) << bit % 64);
}

// Adds the bits from `first` up to, not including, `end`.
static inline void bits_add_range(uint64_t *bits, size_t first, size_t end) {
    while (first < end) {
        const size_t room = 64 - first % 64, taken = end - first < room ? end - first : room;
        bits[first / 64] |= UINT64_MAX >> (64 - taken) << first % 64;
        first += taken;
    }
}

static inline uint32_t bits_count(const uint64_t *bits, size_t words) {
    uint32_t count = 0;
    for (size_t i = 0; i < words; i++)
        count += (uint32_t)__builtin_popcountll(bits[i]);
    return count;
}

static inline bool bits_meet(const uint64_t *a, const uint64_t *b, size_t words) {
    for (size_t i = 0; i < words; i++)
        if (a[i] & b[i])
            return true;
    return false;
}

static inline bool bits_within(const uint64_t *part, const uint64_t *whole, size_t words) {
    for (size_t i = 0; i < words; i++)
        if (part[i] & ~whole[i])
            return false;
    return true;
}

static inline void bits_and(uint64_t *into, const uint64_t *other, size_t words) {
    for (size_t i = 0; i < words; i++)
        into[i] &= other[i];
}

static inline void bits_or(uint64_t *into, const uint64_t *other, size_t words) {
    for (size_t i = 0; i < words; i++)
        into[i] |= other[i];
}

static inline void bits_subtract(uint64_t *from, const uint64_t *other, size_t words) {
    for (size_t i = 0; i < words; i++)
        from[i] &= ~other[i];
}

// The high bits are the best mixed.
static inline uint64_t bits_hash(const uint64_t *bits, size_t words) {
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    uint64_t hash = 0;
    for (size_t i = 0; i < words; i++) {
        hash = (hash ^ bits[i]) * golden_ratio;
        hash ^= hash >> 32;
    }
    return hash * golden_ratio;
}

// The lowest member of `rest`, which is not empty, and is what is left of a bitset's word.
static inline uint32_t bits_lowest(uint64_t rest, size_t word) {
    return (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(rest);
}

// The first member at or after `from`, or UINT32_MAX.
static inline uint32_t bits_next(const uint64_t *bits, size_t words, size_t from) {
    size_t word = from / 64;
    if (word >= words)
        return UINT32_MAX;
    uint64_t rest = bits[word] & UINT64_MAX << from % 64;
    while (!rest) {
        if (++word == words)
            return UINT32_MAX;
        rest = bits[word];
    }
    return bits_lowest(rest, word);
}

#define BITS_FOR_EACH(bit, bits, words)                                                            \
    for (uint32_t bit = bits_next(bits, words, 0); (bit) != UINT32_MAX;                            \
         (bit) = bits_next(bits, words, (size_t)(bit) + 1))
