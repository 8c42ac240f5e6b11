// Tries every cut of a scale at once. A vector of sums holds half as many bins as one of merits, so
// two go together, with their bins interleaved.
#include "compiler/learn/classifier/kernels/cuts.h"

#include "compiler/learn/classifier/kernels/lanes.h"

static inline Vector running_sums(Vector sums) {
#if defined(KERNEL_IS_AVX512)
    const __m512i zero = _mm512_setzero_si512();
    sums += (Vector)_mm512_alignr_epi64((__m512i)sums, zero, 7);
    sums += (Vector)_mm512_alignr_epi64((__m512i)sums, zero, 6);
    return sums + (Vector)_mm512_alignr_epi64((__m512i)sums, zero, 4);
#elif defined(KERNEL_IS_AVX2)
    sums += (Vector){0, sums[0], 0, sums[2]};
    return sums + (Vector){0, 0, sums[1], sums[1]};
#else
    return (Vector){sums[0], sums[0] + sums[1]};
#endif
}

static inline Ints low_halves(Vector first, Vector second) {
    return (Ints)((first & UINT32_MAX) | second << 32);
}

static inline Ints high_halves(Vector first, Vector second) {
    return (Ints)(first >> 32 | (second & ~(uint64_t)UINT32_MAX));
}

// As an integer that sorts the same way.
static inline Ints score_test(const ScoreTest *test, Ints pros, Ints cons) {
    const Floats gross = __builtin_convertvector(pros + cons, Floats);
    const Floats rest = __builtin_convertvector(test->parent - (pros + cons), Floats);
    const Floats excess =
        test->sign * (__builtin_convertvector(pros - cons, Floats) - test->lean * gross);
    const Floats share = test->parent ? rest * test->per_parent : floats_of(1);
    const Ints merit = (Ints)(excess * floats_abs(excess) / (gross * share + test->damping));
    return merit ^ (merit >> 31 & INT32_MAX);
}

// The place that goes with the greatest merit; of equals, the greatest place.
static inline uint32_t best_place(Ints merits, Ints places) {
    const Vector tops = (Vector)(merits ^ INT32_MIN);
    const Vector low = tops << 32 | ((Vector)places & UINT32_MAX);
    const Vector high = (tops & ~(uint64_t)UINT32_MAX) | (Vector)places >> 32;
#if defined(KERNEL_IS_AVX512)
    return (uint32_t)_mm512_reduce_max_epu64(_mm512_max_epu64((__m512i)low, (__m512i)high));
#else
    uint64_t best = 0;
    EACH_OF (lane, VECTOR_WORDS) {
        const uint64_t greater = low[lane] > high[lane] ? low[lane] : high[lane];
        best = greater > best ? greater : best;
    }
    return (uint32_t)best;
#endif
}

static inline __attribute__((always_inline)) void
find_cuts(Cuts *cuts, const Sums *bins, uint32_t count, Sums known, const ScoreTest *test) {
    Sums below[MOST_SCALE_BINS + WIDTH];
    Vector carry = {0}, first;
    for (uint32_t lane = 0; lane < VECTOR_WORDS; lane++)
        first[lane] = lane + 1;
    Ints numbers = low_halves(first, first + VECTOR_WORDS);
    const Ints none = (Ints){0} + INT32_MIN;
    // Of equal bounds the widest wins, so the places of lower bounds count down.
    Ints tops[2] = {none, none}, places[2] = {{0}, {0}};
    for (uint32_t bin = 1; bin + 1 < count; bin += WIDTH, numbers += WIDTH) {
        Vector halves[2];
        EACH_OF (half, 2) {
            const Vector own = running_sums(vector_load(bins + bin + half * VECTOR_WORDS));
            vector_store(below + bin + half * VECTOR_WORDS, halves[half] = own + carry);
            carry += own[VECTOR_WORDS - 1];
        }
        Ints usable = numbers < (int32_t)count - 1;
        const Ints pros = low_halves(halves[0], halves[1]) & usable;
        const Ints cons = high_halves(halves[0], halves[1]) & usable;
        Ints merits[2] = {pros - cons, cons - pros};
        if (test) {
            const Ints other_pros = (int32_t)(uint32_t)known - pros;
            const Ints other_cons = (int32_t)(known >> 32) - cons;
            usable = ((pros | cons) != 0) & ((other_pros | other_cons) != 0);
            merits[0] = score_test(test, pros, cons);
            merits[1] = score_test(test, other_pros, other_cons);
        }
        EACH_OF (side, 2) {
            const Ints better =
                usable & (side ? merits[side] > tops[side] : merits[side] >= tops[side]);
            tops[side] = ints_choose(better, merits[side], tops[side]);
            places[side] = ints_choose(better, side ? -numbers : numbers, places[side]);
        }
    }
    EACH_OF (side, 2) {
        const uint32_t place = best_place(tops[side], places[side]);
        cuts->bins[side] = side ? -place : place;
        cuts->sums[side] = !place ? 0
                           : side ? known - below[cuts->bins[side]]
                                  : below[cuts->bins[side]];
    }
}

void KERNEL_NAME(find_cuts)(Cuts *cuts, const Sums *bins, uint32_t count, Sums known,
                            const ScoreTest *test) {
    if (test)
        find_cuts(cuts, bins, count, known, test);
    else
        find_cuts(cuts, bins, count, known, NULL);
}
