// Vectors of floats, for *.simd.c files. Rows go 64 at a time, a word of a bitset, and a sum has a
// lane for each of the 64 whatever the width of the vectors, so that every kernel rounds alike.
#pragma once

#include "support/vector.h"

#include <math.h>

enum { WIDTH = 2 * VECTOR_WORDS, PARTS = 64 / WIDTH };

typedef float Floats __attribute__((vector_size(sizeof(Vector))));
typedef int32_t Ints __attribute__((vector_size(sizeof(Vector))));
typedef uint32_t Unsigneds __attribute__((vector_size(sizeof(Vector))));

#define EACH_OF(i, count) _Pragma("GCC unroll 16") for (size_t i = 0; (i) < (count); (i)++)
#define EACH_PART(part) EACH_OF (part, PARTS)

static inline Floats floats_load(const void *items) {
    Floats floats;
    memcpy(&floats, items, sizeof floats);
    return floats;
}

static inline void floats_store(void *items, Floats floats) {
    memcpy(items, &floats, sizeof floats);
}

static inline Floats floats_of(float value) {
    return (Floats){0} + value;
}

static inline Ints ints_choose(Ints where, Ints yes, Ints no) {
    return (where & yes) | (~where & no);
}

static inline Floats floats_choose(Ints where, Floats yes, Floats no) {
    return (Floats)ints_choose(where, (Ints)yes, (Ints)no);
}

static inline Floats floats_max(Floats a, Floats b) {
#if defined(KERNEL_IS_AVX512)
    return _mm512_max_ps(a, b);
#elif defined(KERNEL_IS_AVX2)
    return _mm256_max_ps(a, b);
#else
    return floats_choose(a > b, a, b);
#endif
}

static inline Floats floats_abs(Floats floats) {
    return (Floats)((Ints)floats & INT32_MAX);
}

static inline Unsigneds lane_numbers(void) {
    Unsigneds numbers;
    for (uint32_t lane = 0; lane < WIDTH; lane++)
        numbers[lane] = lane;
    return numbers;
}

// Adds in the lanes whose rows are in one part of a word. Testing a broadcast half of the word is
// twice as fast as moving its bits to a mask register.
static inline Floats floats_add_where(Floats sum, const uint64_t *word, size_t part,
                                      Floats addend) {
    const Unsigneds bits = ((Unsigneds){0} + 1) << lane_numbers() << (part * WIDTH % 32);
    const size_t place = part * WIDTH / 32 ^ (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    uint32_t half;
    memcpy(&half, (const char *)word + place * sizeof half, sizeof half);
#if defined(KERNEL_IS_AVX512)
    const __mmask16 lanes = _mm512_test_epi32_mask((__m512i)bits, _mm512_set1_epi32((int)half));
    return _mm512_mask_add_ps(sum, lanes, sum, addend);
#else
    return sum + (Floats)((Ints)addend & ((bits & half) == bits));
#endif
}

static inline double lanes_total(Floats parts[PARTS]) {
#pragma GCC unroll 4
    for (int half = PARTS / 2; half; half /= 2)
#pragma GCC unroll 8
        for (int part = 0; part < half; part++)
            parts[part] += parts[part + half];
    typedef float Four __attribute__((vector_size(4 * sizeof(float))));
    Four fours[4] = {0};
    memcpy(fours, parts, sizeof(Floats));
    const Four four = (fours[0] + fours[2]) + (fours[1] + fours[3]);
    return (four[0] + four[2]) + (four[1] + four[3]);
}

// For positive normal numbers.
static inline Floats floats_log(Floats x) {
    const int32_t root_of_half = 0x3F3504F3;
    const Ints exponent = ((Ints)x - root_of_half) >> 23;
    const Floats fraction = (Floats)((Ints)x - exponent * (1 << 23));
    const Floats ratio = (fraction - 1) / (fraction + 1), square = ratio * ratio;
    return ratio * (2 + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7)))) +
           __builtin_convertvector(exponent, Floats) * (float)M_LN2;
}

// From -40 to 40 it is true to six digits, and beyond it is flat: no product leaves the normal
// range.
static inline Floats floats_exp(Floats x) {
    const float rounder = 0x1.8p23F;
    x = -floats_max(-floats_max(x, floats_of(-40)), floats_of(-40));
    const Floats shifted = x * (float)M_LOG2E + rounder;
    const Floats r = x - (shifted - rounder) * (float)M_LN2;
    const Floats series =
        1 + r * (1 + r * (0.5F + r * (1.0F / 6 + r * (1.0F / 24 + r * (1.0F / 120)))));
    return (Floats)((Unsigneds)series + ((Unsigneds)shifted << 23));
}

// A bit for each lane of a comparison.
static inline uint64_t lanes_mask(Ints where) {
#if defined(KERNEL_IS_AVX512)
    return _mm512_movepi32_mask((__m512i)where);
#elif defined(KERNEL_IS_AVX2)
    return (uint32_t)_mm256_movemask_ps((__m256)where);
#else
    return (uint32_t)((where[0] & 1) | (where[1] & 2) | (where[2] & 4) | (where[3] & 8));
#endif
}
