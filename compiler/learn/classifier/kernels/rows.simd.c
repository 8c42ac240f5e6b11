#include "compiler/learn/classifier/kernels/rows.h"

#include "compiler/learn/classifier/kernels/lanes.h"

void KERNEL_NAME(select_levels)(uint64_t *rows, const uint16_t *levels, uint32_t first,
                                uint32_t last, size_t words) {
    for (size_t word = 0; word < words; word++)
        rows[word] |= word_of_range(levels + word * 64, (uint16_t)first, (uint16_t)(last - first));
}

void KERNEL_NAME(narrow_cover)(uint64_t *restrict cover, uint64_t *restrict near,
                               uint64_t *restrict misses, const uint64_t *holds, size_t words) {
    for (size_t word = 0; word < words; word++) {
        near[word] = (near[word] & holds[word]) | (cover[word] & ~holds[word]);
        cover[word] &= holds[word];
        misses[word] = ~holds[word];
    }
}

int64_t KERNEL_NAME(replace_rows)(uint64_t *restrict held, uint64_t *restrict changes,
                                  const uint64_t *rows, const uint64_t *sampled, size_t words) {
    int64_t saved = 0;
    for (size_t word = 0; word < words; word++) {
        const uint64_t wanted = rows[word] & sampled[word];
        changes[word] = held[word] ^ wanted;
        held[word] = wanted;
        saved += __builtin_popcountll(wanted) - __builtin_popcountll(changes[word]);
    }
    return saved;
}

static inline uint32_t list_word(uint32_t *list, uint64_t word, uint32_t first) {
    const uint32_t count = (uint32_t)__builtin_popcountll(word);
#if defined(KERNEL_IS_AVX512)
    const Vector ascending =
        (Vector){0, 1, 2, 3, 4, 5, 6, 7} * 0x0808080808080808U + 0x0706050403020100U;
    __m512i places = _mm512_maskz_compress_epi8(word, (__m512i)ascending);
    for (uint32_t done = 0; done < count; done += WIDTH) {
        _mm512_storeu_si512(
            list + done,
            (__m512i)((Unsigneds)_mm512_cvtepu8_epi32(_mm512_castsi512_si128(places)) + first));
        places = _mm512_alignr_epi32(places, places, 4);
    }
#else
    for (; word; word &= word - 1)
        *list++ = first + (uint32_t)__builtin_ctzll(word);
#endif
    return count;
}

// Most words are empty, so those of a stretch are found first, without a branch.
uint32_t KERNEL_NAME(list_rows)(uint32_t *list, const uint64_t *rows, size_t words) {
    uint32_t count = 0;
    for (size_t first = 0; first < words; first += 64) {
        uint64_t occupied = 0;
        for (size_t i = 0; i < 64 && first + i < words; i += VECTOR_WORDS)
            occupied |= (uint64_t)vector_nonzero_words(vector_load(rows + first + i)) << i;
        for (; occupied; occupied &= occupied - 1) {
            const uint32_t word = (uint32_t)first + (uint32_t)__builtin_ctzll(occupied);
            count += list_word(list + count, rows[word], word * 64);
        }
    }
    return count;
}

// From 0 to 1, for the rows from `first` on.
static inline Floats chances(size_t first, uint32_t salt) {
    Unsigneds hash = (lane_numbers() + ((uint32_t)first + salt)) * 0x9E3779B1U;
    hash = (hash ^ hash >> 15) * 0x85EBCA6BU;
    return __builtin_convertvector((Ints)(hash >> 8), Floats) * 0x1p-24F;
}

uint32_t KERNEL_NAME(draw_rows)(uint64_t *rows, const float *sizes, float grain, size_t words) {
    uint32_t count = 0;
    for (size_t word = 0; word < words; word++) {
        uint64_t drawn = 0;
        EACH_PART (part) {
            const size_t at = word * 64 + part * WIDTH;
            drawn |= lanes_mask(floats_load(sizes + at) > chances(at, 1) * grain) << part * WIDTH;
        }
        count += (uint32_t)__builtin_popcountll(rows[word] = drawn);
    }
    return count;
}

void KERNEL_NAME(pack_rows)(uint64_t *packed, const uint64_t *rows, const uint64_t *kept,
                            size_t words) {
    uint64_t pending = 0;
    size_t count = 0;
    for (size_t word = 0; word < words; word++) {
        const uint64_t bits = word_extract(rows[word], kept[word]);
        const size_t used = count % 64, added = (size_t)__builtin_popcountll(kept[word]);
        packed[count / 64] = pending |= bits << used;
        pending = used + added >= 64 ? bits >> 1 >> (63 - used) : pending;
        count += added;
    }
    packed[count / 64] = pending;
}

void KERNEL_NAME(draw_sample)(const RowSample *sample, const float *values, const float *spreads,
                              float grain, uint32_t salt, size_t words) {
    const RowSample own = *sample;
    const float per_half_unit = (float)(0.5 / own.unit);
    for (size_t word = 0; word < words; word++) {
        uint64_t drawn = 0;
        EACH_PART (part) {
            const size_t at = word * 64 + part * WIDTH;
            const Floats value = floats_load(values + at);
            const Floats spread = spreads ? floats_load(spreads + at) : floats_abs(value);
            const Floats size = floats_max(spread, floats_of(grain)) * per_half_unit;
            const Floats lean =
                value / floats_max(floats_max(spread, floats_abs(value)), floats_of(1e-20F));
            floats_store(own.pros + at,
                         (Floats) __builtin_convertvector(size * (1 + lean) + 0.5F, Ints));
            floats_store(own.cons + at,
                         (Floats) __builtin_convertvector(size * (1 - lean) + 0.5F, Ints));
            drawn |= lanes_mask(spread > chances(at, salt) * grain) << part * WIDTH;
        }
        own.rows[word] = drawn;
    }
}
