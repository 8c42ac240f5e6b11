// The inner loops of the sieve.
#include "compiler/learn/pac/sieve.h"

#include "support/vector.h"

void KERNEL_NAME(sieve_cover)(const Descriptor *descriptor, const uint16_t *cells, size_t words,
                              uint64_t *cover) {
    const uint16_t first = descriptor->first, span = descriptor->last - first;
    const bool outside = descriptor->outside;
    for (size_t w = 0; w < words; w++, cells += 64) {
        const uint64_t inside = word_of_range(cells, first, span);
        cover[w] |= outside ? ~inside & word_of_range(cells, 0, UNKNOWN_CELL - 1) : inside;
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

static void gather_covers(const Sieve *sieve, const Monomial *term, Covers *covers) {
    covers->count = 0;
    for (uint32_t i = 0; i < term->count; i++) {
        const Part *part = &sieve->lattice->vocabulary->parts.items[term->parts[i]];
        for (uint32_t j = 0; j < part->cost; j++)
            covers->of[covers->count++] =
                sieve->covers + part->descriptors[j] * sieve->cover_stride;
    }
}

// Whether the covers share an example of the batch; the first is a witness.
static inline bool finds_witness(const Sieve *sieve, const Covers *covers) {
    const size_t words = bits_words(sieve->count);
    for (size_t w = 0; w < words; w += VECTOR_WORDS) {
        Vector common = ~(Vector){0};
        for (uint32_t i = 0; i < covers->count; i++)
            common &= vector_load(covers->of[i] + w);
        if (!vector_any(common))
            continue;
        uint64_t lanes[VECTOR_WORDS];
        vector_store(lanes, common);
        const uint32_t example = bits_next(lanes, VECTOR_WORDS, 0);
        add_witnesses(sieve, w + example / 64, UINT64_C(1) << example % 64);
        return true;
    }
    return false;
}

// A bit for each of up to 64 heads: whether it meets the stem.
static inline uint64_t heads_meeting(uint64_t stem, const uint64_t *heads, uint32_t count,
                                     Vector *witnesses) {
    static const uint64_t lane_bits[BLOCK_WORDS] = {1, 2, 4, 8, 16, 32, 64, 128};
    const uint64_t wanted = count < 64 ? (UINT64_C(1) << count) - 1 : UINT64_MAX;
    Vector bits = vector_load(lane_bits), meeting = {0};
    for (uint32_t i = 0; i < count; i += VECTOR_WORDS, bits <<= VECTOR_WORDS) {
        const Vector common = vector_load(heads + i) & stem & (Vector)((bits & wanted) != 0);
        *witnesses |= common & -common;
        meeting |= bits & (Vector)(common != 0);
    }
    return vector_sum(meeting);
}

// The work on one range of ranks.
typedef struct Slice {
    const Sieve *sieve;
    uint32_t cost, dead;
    uint64_t *alive;
    TermRun run;
    Vector witnesses; // among the first 64 examples
} Slice;

// The very first 64 examples kill most clauses, so they are tried on a word of clauses at once.
static void sift_heads(Slice *slice, const Covers *covers, uint32_t first, uint32_t end) {
    uint64_t stem = UINT64_MAX;
    for (uint32_t i = 0; i < covers->count; i++)
        stem &= covers->of[i][0];
    while (first < end) {
        const uint32_t room = 64 - first % 64, count = end - first < room ? end - first : room;
        const uint64_t falsified = heads_meeting(
            stem, slice->sieve->heads + (first - slice->run.first), count, &slice->witnesses);
        slice->alive[first / 64] &= ~(falsified << first % 64);
        slice->dead += (uint32_t)__builtin_popcountll(falsified);
        first += count;
    }
}

// The ranks from `first` to `end` lie in the slice's run.
static void sift_run(Slice *slice, uint32_t first, uint32_t end) {
    const Sieve *sieve = slice->sieve;
    const TermRun *run = &slice->run;
    const bool has_tail = run->stem.cost < slice->cost;
    Covers covers;
    gather_covers(sieve, &run->stem, &covers);
    if (has_tail && !sieve->examples)
        sift_heads(slice, &covers, first, end);
    if (bits_next(slice->alive, bits_words(end), first) >= end)
        return;
    const uint32_t tail = covers.count;
    covers.count += has_tail;
    Frontier frontier;
    lattice_frontier(sieve->lattice, run, slice->cost, end, &frontier);
    for (uint32_t rank = first; (rank = frontier_next(&frontier, rank)) != NO_INDEX; rank++) {
        if (has_tail)
            covers.of[tail] = sieve->covers + (rank - run->first) * sieve->cover_stride;
        if (finds_witness(sieve, &covers)) {
            bits_remove(slice->alive, rank);
            slice->dead++;
        }
    }
}

uint32_t KERNEL_NAME(sieve_slice)(const Sieve *sieve, uint32_t cost, uint32_t first, uint32_t end) {
    Slice slice = {.sieve = sieve, .cost = cost, .alive = sieve->lattice->levels[cost].alive};
    for (; (first = bits_next(slice.alive, bits_words(end), first)) < end; first = slice.run.end) {
        lattice_run(sieve->lattice, cost, first, &slice.run);
        sift_run(&slice, first, slice.run.end < end ? slice.run.end : end);
    }
    for (int lane = 0; lane < VECTOR_WORDS; lane++)
        add_witnesses(sieve, 0, slice.witnesses[lane]);
    return slice.dead;
}
