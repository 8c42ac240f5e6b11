// Vectors of floats, for *.simd.c files. Sums run in LANES interleaved parts whatever the width of
// the kernel's vectors, so that every kernel rounds alike.
#pragma once

#include "support/vector.h"

#include <math.h>

enum { LANES = 16, WIDTH = 2 * VECTOR_WORDS, PARTS = LANES / WIDTH };

typedef float Floats __attribute__((vector_size(sizeof(Vector))));
typedef int32_t Ints __attribute__((vector_size(sizeof(Vector))));
typedef uint32_t Unsigneds __attribute__((vector_size(sizeof(Vector))));

static inline Floats floats_load(const void *items) {
    Floats floats;
    memcpy(&floats, items, sizeof floats);
    return floats;
}

static inline Floats floats_choose(Ints where, Floats yes, Floats no) {
    return (Floats)((where & (Ints)yes) | (~where & (Ints)no));
}

static inline void floats_store(void *items, Floats floats) {
    memcpy(items, &floats, sizeof floats);
}

// `b` where `a` is NaN.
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

static inline double lanes_total(const Floats parts[PARTS]) {
    float lanes[LANES];
    memcpy(lanes, parts, sizeof lanes);
    for (int half = LANES / 2; half; half /= 2)
        for (int lane = 0; lane < half; lane++)
            lanes[lane] += lanes[lane + half];
    return lanes[0];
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

// A bit for each lane of a comparison.
static inline uint32_t lanes_mask(Ints where) {
#if defined(KERNEL_IS_AVX512)
    return _mm512_movepi32_mask((__m512i)where);
#elif defined(KERNEL_IS_AVX2)
    return (uint32_t)_mm256_movemask_ps((__m256)where);
#else
    return (uint32_t)((where[0] & 1) | (where[1] & 2) | (where[2] & 4) | (where[3] & 8));
#endif
}

// Stores the lanes in `mask` side by side. It may write a whole vector.
static inline void lanes_pack(void *out, Ints lanes, uint32_t mask) {
#if defined(KERNEL_IS_AVX512)
    _mm512_storeu_si512(out, _mm512_maskz_compress_epi32((__mmask16)mask, (__m512i)lanes));
#elif defined(KERNEL_IS_AVX2)
    const uint64_t chosen = _pdep_u64(mask, 0x0101010101010101U) * 0xFF;
    const __m128i order = _mm_cvtsi64_si128((long long)_pext_u64(0x0706050403020100U, chosen));
    _mm256_storeu_si256(out,
                        _mm256_permutevar8x32_epi32((__m256i)lanes, _mm256_cvtepu8_epi32(order)));
#else
    for (uint32_t lane = 0, count = 0; lane < WIDTH; count += mask >> lane++ & 1)
        memcpy((int32_t *)out + count, (int32_t *)&lanes + lane, sizeof(int32_t));
#endif
}

// `factor` in the lanes whose bit is set in `mask`, and 1 in the others.
static inline Floats floats_where(uint32_t mask, float factor) {
#if defined(KERNEL_IS_AVX512)
    return _mm512_mask_mov_ps(_mm512_set1_ps(1), (__mmask16)mask, _mm512_set1_ps(factor));
#else
    Unsigneds bits;
    for (int lane = 0; lane < WIDTH; lane++)
        bits[lane] = 1U << lane;
    return floats_choose((bits & mask) != 0, (Floats){0} + factor, (Floats){0} + 1);
#endif
}
