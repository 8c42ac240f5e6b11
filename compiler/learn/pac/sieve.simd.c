// The inner loops of the sieve.
#include "compiler/learn/pac/sieve.h"

#include "compiler/bitset/vector.h"

#include <endian.h>

// A bit for each of 64 cells: whether it lies in first..first + span.
static inline uint64_t cells_in_range(const uint16_t *cells, uint16_t first, uint16_t span) {
    uint64_t bits = 0;
#if defined(KERNEL_IS_AVX512)
    for (int i = 0; i < 64; i += 32) {
        const __m512i offsets =
            _mm512_sub_epi16(_mm512_loadu_si512(cells + i), _mm512_set1_epi16((short)first));
        bits |= (uint64_t)_mm512_cmple_epu16_mask(offsets, _mm512_set1_epi16((short)span)) << i;
    }
#else
    uint8_t inside[64];
    for (int i = 0; i < 64; i++)
        inside[i] = (uint16_t)(cells[i] - first) <= span ? 0x80 : 0;
#if defined(KERNEL_IS_AVX2)
    for (int i = 0; i < 64; i += 32)
        bits |= (uint64_t)(uint32_t)_mm256_movemask_epi8(_mm256_loadu_si256((void *)(inside + i)))
                << i;
#else
    for (int i = 0; i < 64; i += 8) {
        uint64_t bytes;
        memcpy(&bytes, inside + i, sizeof bytes);
        // The product gathers the top bit of each byte in the top byte.
        bits |= le64toh(bytes) * UINT64_C(0x0002040810204081) >> 56 << i;
    }
#endif
#endif
    return bits;
}

void KERNEL_NAME(sieve_cover)(const Descriptor *descriptor, const uint16_t *cells, size_t words,
                              uint64_t *cover) {
    const uint16_t first = descriptor->first, span = descriptor->last - first;
    const bool outside = descriptor->outside;
    for (size_t w = 0; w < words; w++, cells += 64) {
        const uint64_t inside = cells_in_range(cells, first, span);
        cover[w] |= outside ? ~inside & cells_in_range(cells, 0, UNKNOWN_CELL - 1) : inside;
    }
}

static void add_witnesses(const Sieve *sieve, size_t word, uint64_t examples) {
    if (examples & ~__atomic_load_n(&sieve->fatal[word], __ATOMIC_RELAXED))
        __atomic_fetch_or(&sieve->fatal[word], examples, __ATOMIC_RELAXED);
}

// The covers of a term's descriptors.
typedef struct Covers {
    const uint64_t *of[MAX_CLAUSE_LITERALS];
    uint32_t count;
} Covers;

static void gather_covers(const Sieve *sieve, const Term *term, Covers *covers) {
    covers->count = 0;
    for (uint32_t i = 0; i < term->count; i++) {
        const Part *part = &sieve->lattice->vocabulary->parts.items[term->parts[i]];
        for (uint32_t j = 0; j < part->cost; j++)
            covers->of[covers->count++] =
                sieve->covers + part->descriptors[j] * sieve->cover_stride;
    }
}

// Whether the term covers an example of the batch; the first is a witness.
static bool finds_witness(const Sieve *sieve, const Term *term) {
    Covers covers;
    gather_covers(sieve, term, &covers);
    const size_t words = bits_words(sieve->count);
    for (size_t w = 0; w < words; w += VECTOR_WORDS) {
        Vector common = ~(Vector){0};
        for (uint32_t i = 0; i < covers.count; i++)
            common &= vector_load(covers.of[i] + w);
        if (!vector_any(common))
            continue;
        size_t lane = 0;
        while (!common[lane])
            lane++;
        add_witnesses(sieve, w + lane, common[lane] & -common[lane]);
        return true;
    }
    return false;
}

// The very first 64 examples kill most clauses, so they are tried on a word of clauses at once.
// The ranks from `first` to `end` lie in one run, and are all alive.
static uint32_t sift_heads(const Sieve *sieve, const Run *run, uint64_t *alive, uint32_t first,
                           uint32_t end) {
    Covers covers;
    gather_covers(sieve, &run->stem, &covers);
    uint64_t stem = UINT64_MAX, witnesses = 0;
    for (uint32_t i = 0; i < covers.count; i++)
        stem &= covers.of[i][0];
    uint32_t dead = 0;
    while (first < end) {
        const uint64_t room = 64 - first % 64, count = end - first < room ? end - first : room;
        const uint64_t *heads = sieve->heads + (first - run->first);
        uint64_t falsified = 0;
        for (uint64_t i = 0; i < count; i++) {
            const uint64_t common = stem & heads[i];
            witnesses |= common & -common;
            falsified |= (uint64_t)(common != 0) << i;
        }
        alive[first / 64] &= ~(falsified << first % 64);
        dead += (uint32_t)__builtin_popcountll(falsified);
        first += (uint32_t)count;
    }
    add_witnesses(sieve, 0, witnesses);
    return dead;
}

static uint32_t sift_run(const Sieve *sieve, const Run *run, uint32_t cost, uint32_t first,
                         uint32_t end) {
    const Lattice *lattice = sieve->lattice;
    uint64_t *alive = lattice->levels[cost].alive;
    uint32_t dead = 0;
    // A clause cannot die while a shorter one within it lives.
    if (run->stem.cost < cost) {
        if (lattice_survives(lattice, &run->stem, NO_INDEX))
            return 0;
        if (!sieve->examples)
            dead = sift_heads(sieve, run, alive, first, end);
    }
    for (uint32_t rank = first; (rank = bits_next(alive, bits_words(end), rank)) < end; rank++) {
        Term term;
        lattice_term(lattice, run, cost, rank, &term);
        if (!lattice_has_shorter(lattice, &term) && finds_witness(sieve, &term)) {
            bits_remove(alive, rank);
            dead++;
        }
    }
    return dead;
}

uint32_t KERNEL_NAME(sieve_slice)(const Sieve *sieve, uint32_t cost, uint32_t first, uint32_t end) {
    const uint64_t *alive = sieve->lattice->levels[cost].alive;
    uint32_t dead = 0;
    Run run;
    for (; (first = bits_next(alive, bits_words(end), first)) < end; first = run.end) {
        lattice_run(sieve->lattice, cost, first, &run);
        dead += sift_run(sieve, &run, cost, first, run.end < end ? run.end : end);
    }
    return dead;
}
