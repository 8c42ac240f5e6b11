// One vector of 64-bit words, for *.simd.c files. The operators & | ^ ~ + work on it.
#pragma once

#include "support/kernel.h"

#include <stdint.h>
#include <string.h>

#if defined(KERNEL_IS_AVX512)
#include <immintrin.h>
enum { VECTOR_WORDS = 8 };
#elif defined(KERNEL_IS_AVX2)
#include <immintrin.h>
enum { VECTOR_WORDS = 4 };
#else
enum { VECTOR_WORDS = 2 };
#endif

typedef uint64_t Vector __attribute__((vector_size(VECTOR_WORDS * sizeof(uint64_t))));

static inline Vector vector_load(const uint64_t *words) {
    Vector vector;
    memcpy(&vector, words, sizeof vector);
    return vector;
}

static inline void vector_store(uint64_t *words, Vector vector) {
    memcpy(words, &vector, sizeof vector);
}

static inline bool vector_any(Vector vector) {
#if defined(KERNEL_IS_AVX512)
    return _mm512_test_epi64_mask((__m512i)vector, (__m512i)vector) != 0;
#elif defined(KERNEL_IS_AVX2)
    return !_mm256_testz_si256((__m256i)vector, (__m256i)vector);
#else
    return (vector[0] | vector[1]) != 0;
#endif
}

// A bit for each word that is not zero.
static inline uint32_t vector_nonzero_words(Vector vector) {
#if defined(KERNEL_IS_AVX512)
    return _mm512_test_epi64_mask((__m512i)vector, (__m512i)vector);
#elif defined(KERNEL_IS_AVX2)
    return (uint32_t)_mm256_movemask_pd((__m256d)(vector == 0)) ^ 0xFU;
#else
    return (uint32_t)(vector[0] != 0) | (uint32_t)(vector[1] != 0) << 1;
#endif
}

// `word` in the lanes whose bit is set in `lanes`, and 0 in the others.
static inline Vector vector_of_lanes(uint64_t word, uint8_t lanes) {
#if defined(KERNEL_IS_AVX512)
    return (Vector)_mm512_maskz_mov_epi64(lanes, _mm512_set1_epi64((long long)word));
#elif defined(KERNEL_IS_AVX2)
    return (Vector)((lanes & (Vector){1, 2, 4, 8}) != 0) & word;
#else
    return -(Vector){lanes & 1U, lanes >> 1 & 1U} & word;
#endif
}

// The bits of `word` that lie under `mask`, packed into the lowest places.
static inline uint64_t word_extract(uint64_t word, uint64_t mask) {
#if defined(KERNEL_IS_AVX512) || defined(KERNEL_IS_AVX2)
    return _pext_u64(word, mask);
#else
    uint64_t packed = 0;
    for (unsigned place = 0; mask; place++, mask &= mask - 1)
        packed |= (word >> __builtin_ctzll(mask) & 1) << place;
    return packed;
#endif
}

// The number of set bits in each word.
static inline Vector vector_popcounts(Vector vector) {
#if defined(KERNEL_IS_AVX512)
    return (Vector)_mm512_popcnt_epi64((__m512i)vector);
#elif defined(KERNEL_IS_AVX2)
    const __m256i nibble = _mm256_set1_epi8(0x0F);
    const __m256i counts =
        _mm256_broadcastsi128_si256(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));
    const __m256i low = _mm256_shuffle_epi8(counts, (__m256i)vector & nibble);
    const __m256i high = _mm256_shuffle_epi8(counts, (__m256i)(vector >> 4) & nibble);
    return (Vector)_mm256_sad_epu8(_mm256_add_epi8(low, high), _mm256_setzero_si256());
#else
    vector -= vector >> 1 & 0x5555555555555555U;
    vector = (vector & 0x3333333333333333U) + (vector >> 2 & 0x3333333333333333U);
    vector = (vector + (vector >> 4)) & 0x0F0F0F0F0F0F0F0FU;
    vector += vector >> 8;
    vector += vector >> 16;
    return (vector + (vector >> 32)) & 0x7FU;
#endif
}

static inline uint64_t vector_sum(Vector vector) {
#if defined(KERNEL_IS_AVX512)
    return (uint64_t)_mm512_reduce_add_epi64((__m512i)vector);
#else
    uint64_t sum = 0;
    for (int i = 0; i < VECTOR_WORDS; i++)
        sum += vector[i];
    return sum;
#endif
}

// A bit for each of 64 items that lies from `first` to `first + span`.
static inline uint64_t word_of_range(const uint16_t *items, uint16_t first, uint16_t span) {
    uint64_t word = 0;
#if defined(KERNEL_IS_AVX512)
    for (int half = 0; half < 64; half += 32) {
        const __m512i above =
            _mm512_sub_epi16(_mm512_loadu_si512(items + half), _mm512_set1_epi16((short)first));
        word |= (uint64_t)_mm512_cmple_epu16_mask(above, _mm512_set1_epi16((short)span)) << half;
    }
#elif defined(KERNEL_IS_AVX2)
    typedef uint16_t Shorts __attribute__((vector_size(sizeof(Vector))));
    for (int half = 0; half < 64; half += 32) {
        const Shorts low = (Shorts)_mm256_loadu_si256((const void *)(items + half)) - first;
        const Shorts high = (Shorts)_mm256_loadu_si256((const void *)(items + half + 16)) - first;
        const __m256i bytes = _mm256_packs_epi16((__m256i)(low <= span), (__m256i)(high <= span));
        word |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_permute4x64_epi64(bytes, 0xD8))
                << half;
    }
#else
    uint8_t inside[64];
    for (int i = 0; i < 64; i++)
        inside[i] = (uint16_t)(items[i] - first) <= span ? 0x80 : 0;
    for (int i = 0; i < 64; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, inside + i, sizeof bytes);
        // The product gathers the top bit of each byte in the top byte.
        bytes = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? __builtin_bswap64(bytes) : bytes;
        word |= bytes * UINT64_C(0x0002040810204081) >> 56 << i;
    }
#endif
    return word;
}
