#include "compiler/learn/classifier/kernels.h"

#include "compiler/learn/classifier/lanes.h"
#include "support/bits.h"

// These keep logarithms finite and floats normal.
#define LEAST_SHARE 1e-12F
#define LEAST_ODDS 1e-28F

enum { STRETCH = WIDTH < 8 ? WIDTH : 8 }; // words of at most 64 groups

static uint64_t select_word(const uint8_t *bins, const BinSet *set) {
#if defined(KERNEL_IS_AVX512)
    const __m512i table = _mm512_broadcast_i64x4(_mm256_loadu_si256((const void *)set));
    const __m512i bin = _mm512_loadu_si512(bins);
    const __m512i byte = _mm512_permutexvar_epi8(_mm512_srli_epi16(bin, 3), table);
    const __m512i bit =
        _mm512_permutexvar_epi8(bin, _mm512_set1_epi64((long long)0x8040201008040201U));
    return _mm512_test_epi8_mask(byte, bit);
#elif defined(KERNEL_IS_AVX2)
    const __m256i low = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)set->bits));
    const __m256i high =
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)(set->bits + 2)));
    const __m256i nibble = _mm256_set1_epi8(0x0F);
    uint64_t word = 0;
    for (int half = 0; half < 64; half += 32) {
        const __m256i bin = _mm256_loadu_si256((const void *)(bins + half));
        const __m256i place = _mm256_srli_epi16(bin, 3) & nibble;
        const __m256i byte = _mm256_blendv_epi8(_mm256_shuffle_epi8(low, place),
                                                _mm256_shuffle_epi8(high, place), bin);
        const __m256i bit =
            _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)0x8040201008040201U), bin & nibble);
        word |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8(byte & bit, bit))
                << half;
    }
    return word;
#else
    uint64_t word = 0;
    for (int row = 0; row < 64; row++)
        word |= (uint64_t)bits_has(set->bits, bins[row]) << row;
    return word;
#endif
}

void KERNEL_NAME(select_bins)(uint64_t *rows, const uint8_t *bins, const BinSet *set,
                              size_t words) {
    const BinSet own = *set; // which `rows` cannot overlap
    for (size_t word = 0; word < words; word++)
        rows[word] = select_word(bins + word * 64, &own);
}

// A bitset read a vector's worth of rows at a time.
static inline uint32_t group_at(const uint64_t *rows, size_t group) {
#if defined(KERNEL_IS_AVX512)
    uint16_t mask;
    memcpy(&mask, (const char *)rows + 2 * group, sizeof mask);
    return mask;
#else
    return (uint32_t)(rows[group * WIDTH / 64] >> group * WIDTH % 64) & ((1U << WIDTH) - 1);
#endif
}

// A bit for each group that has a row, in the STRETCH words at `rows`.
static inline uint64_t busy_groups(const uint64_t *rows) {
#if defined(KERNEL_IS_AVX512)
    const __m512i groups = _mm512_loadu_si512(rows);
    return _mm512_test_epi16_mask(groups, groups);
#elif defined(KERNEL_IS_AVX2)
    const uint64_t low =
        (uint32_t)_mm256_movemask_epi8(_mm256_cmpeq_epi8((__m256i)vector_load(rows), (__m256i){0}));
    const uint64_t high = (uint32_t)_mm256_movemask_epi8(
        _mm256_cmpeq_epi8((__m256i)vector_load(rows + 4), (__m256i){0}));
    return ~(low | high << 32);
#else
    uint64_t busy = 0;
    for (uint32_t group = 0; group < 64; group++)
        busy |= (uint64_t)(group_at(rows, group) != 0) << group;
    return busy;
#endif
}

#define FOR_EACH_BUSY_GROUP(group, rows, words)                                                    \
    for (size_t word = 0; word < (words); word += STRETCH)                                         \
        for (uint64_t busy = busy_groups((rows) + word), group;                                    \
             busy && ((group) = word * 64 / WIDTH + (size_t)__builtin_ctzll(busy), true);          \
             busy &= busy - 1)

// Rounding may leave a total short of the one odds that dominate it.
static inline Floats new_total(Floats total, Floats old, Floats new) {
    return floats_max(total - old, (Floats){0}) + new;
}

void KERNEL_NAME(scale_odds)(float *odds, float *totals, const uint64_t *rows, size_t words,
                             float factor) {
    FOR_EACH_BUSY_GROUP(group, rows, words) {
        const size_t row = group * WIDTH;
        const uint32_t mask = group_at(rows, group);
        const Floats old = floats_load(odds + row), total = floats_load(totals + row);
        const Floats new = old *floats_where(mask, factor);
        floats_store(odds + row, new);
        // The other lanes must not be rounded again: which they are depends on the kernel.
        floats_store(totals + row, floats_choose(new != old, new_total(total, old, new), total));
    }
}

void KERNEL_NAME(normalise_odds)(float *odds, float *totals, uint32_t classes, size_t rows) {
    memset(totals, 0, rows * sizeof *totals);
    for (const float *own = odds; own < odds + classes * rows; own += rows)
        for (size_t row = 0; row < rows; row += WIDTH)
            floats_store(totals + row, floats_load(totals + row) + floats_load(own + row));
    for (size_t row = 0; row < rows; row++)
        totals[row] = 1 / totals[row];
    for (float *own = odds; own < odds + classes * rows; own += rows)
        for (size_t row = 0; row < rows; row += WIDTH)
            floats_store(own + row, floats_max(floats_load(own + row) * floats_load(totals + row),
                                               (Floats){0} + LEAST_ODDS));
    for (size_t row = 0; row < rows; row++)
        totals[row] = 1;
}

void KERNEL_NAME(gather_shares)(Shares *out, const Standing *from, const uint64_t *rows) {
    const Standing standing = *from;
    const Shares lists = *out;
    const float *masses = standing.data->masses;
    const size_t words = standing.data->words;
    const uint32_t first = standing.class->first, own_rows = class_rows(standing.class);
    Unsigneds steps;
    for (uint32_t lane = 0; lane < WIDTH; lane++)
        steps[lane] = lane;
    size_t count = 0;
    FOR_EACH_BUSY_GROUP(group, rows, words) {
        const uint32_t mask = group_at(rows, group), row = (uint32_t)group * WIDTH;
        const Floats old = floats_load(standing.odds + row);
        const Floats new = old *floats_where(group_at(standing.withdrawn, group), standing.factor);
        const Floats share = new / new_total(floats_load(standing.totals + row), old, new);
        const Ints foreign = steps + (row - first) >= own_rows;
        lanes_pack(lists.rows + count, (Ints)(steps + row), mask);
        lanes_pack(lists.shares + count, (Ints)floats_max(share, (Floats){0} + LEAST_SHARE), mask);
        lanes_pack(lists.masses + count, (Ints)floats_load(masses + row) | (foreign & INT32_MIN),
                   mask);
        count += (size_t)__builtin_popcount(mask);
    }
    // Rows of no mass fill the last vector.
    memset(lists.shares + count, 0, LANES * sizeof(float));
    memset(lists.masses + count, 0, LANES * sizeof(float));
    out->count = (uint32_t)count;
}

Slope KERNEL_NAME(measure_slope)(const Shares *shares, float boost) {
    Floats rise[PARTS] = {0}, bend[PARTS] = {0};
    for (uint32_t first = 0; first < shares->count; first += LANES) {
        for (uint32_t part = 0; part < PARTS; part++) {
            const Floats share = floats_load(shares->shares + first + part * WIDTH);
            const Floats mass = floats_load(shares->masses + first + part * WIDTH);
            const Floats scale = 1 / (1 - share + share * boost);
            const Floats own = share * boost * scale, others = (1 - share) * scale;
            rise[part] += mass * floats_choose(mass > 0, others, own);
            bend[part] += floats_abs(mass) * own * others;
        }
    }
    return (Slope){lanes_total(rise), lanes_total(bend)};
}

double KERNEL_NAME(measure_gains)(const Shares *shares, float boost, float *gains) {
    Floats sum[PARTS] = {0};
    for (uint32_t first = 0, count = shares->count; first < count; first += LANES) {
        for (uint32_t part = 0; part < PARTS; part++) {
            const Floats share = floats_load(shares->shares + first + part * WIDTH);
            const Floats mass = floats_load(shares->masses + first + part * WIDTH);
            const Floats total = 1 - share + share * boost;
            const Floats shrink = floats_choose(mass > 0, total * (1 / boost), total);
            const Floats gain = -floats_abs(mass) * floats_log(shrink);
            floats_store(gains + first + part * WIDTH, gain);
            sum[part] += gain;
        }
    }
    return lanes_total(sum);
}

double KERNEL_NAME(measure_residuals)(const Shares *shares, float *residuals) {
    Floats sum[PARTS] = {0};
    for (uint32_t first = 0, count = shares->count; first < count; first += LANES) {
        for (uint32_t part = 0; part < PARTS; part++) {
            const Floats share = floats_load(shares->shares + first + part * WIDTH);
            const Floats mass = floats_load(shares->masses + first + part * WIDTH);
            const Floats residual = mass * floats_choose(mass > 0, 1 - share, share);
            floats_store(residuals + first + part * WIDTH, residual);
            sum[part] += floats_abs(residual);
        }
    }
    return lanes_total(sum);
}

// A number in [0, 1) for each row. Neighbouring rows get far-apart ones, which spreads a sample.
static inline Floats dither(Unsigneds rows, uint32_t salt) {
    return __builtin_convertvector((Ints)((rows * 0x9E3779B9U + salt) >> 8), Floats) * 0x1p-24F;
}

void KERNEL_NAME(sift_rows)(Sample *out, const Shares *shares, const float *values,
                            const Sieve *given) {
    const Sieve sieve = *given;
    const Sample lists = *out;
    const uint32_t *all_rows = shares->rows;
    uint32_t count = 0;
    for (uint32_t first = 0, end = shares->count; first < end; first += WIDTH) {
        const Unsigneds rows = (Unsigneds)floats_load(all_rows + first);
        const Floats value = floats_load(values + first), size = floats_abs(value);
        const Ints drawn = size > dither(rows, sieve.salt) * sieve.grain;
        const Floats raised = floats_max(size, (Floats){0} + sieve.grain);
        const Ints amount = __builtin_convertvector(raised * (1 / sieve.unit) + 0.5F, Ints) & drawn;
        const Ints against = value < 0;
        const uint32_t present = (1U << (end - first < WIDTH ? end - first : WIDTH)) - 1;
        const uint32_t mask = sieve.keep_all ? present : lanes_mask(drawn) & present;
        lanes_pack(lists.rows + count, (Ints)rows, mask);
        lanes_pack(lists.amounts + count, (amount ^ against) - against, mask);
        count += (uint32_t)__builtin_popcount(mask);
    }
    out->count = count;
}
