#include "compiler/learn/pac/sieve.h"

#include "compiler/problem/descriptors.h"
#include "runtime/condition.h"

#include <string.h>

enum {
    BLOCK_BITS = 64 * BLOCK_WORDS,
    BATCH_BYTES = 4 << 20,
    MAX_BATCH_BLOCKS = 32,
    // A short batch stays in the cache, but a long one visits the live clauses less often.
    SHORT_BATCH = 4 * BLOCK_BITS,
    CELL_PADDING = 32, // one cache line
    SLICE_RANKS = 1 << 16,
    // Threads pay from so many live clauses. In the first batch most die at a glance.
    PARALLEL_CLAUSES = 1 << 15,
    PARALLEL_FIRST_CLAUSES = 1 << 22,
};

static void size_batch(Sieve *sieve) {
    const uint32_t room = (uint32_t)sieve->cover_stride * 64;
    const bool few_clauses = !sieve->examples || lattice_survivors(sieve->lattice) < SHORT_BATCH;
    sieve->capacity = few_clauses && SHORT_BATCH < room ? SHORT_BATCH : room;
    sieve->cell_stride = sieve->capacity + CELL_PADDING;
}

bool sieve_start(Sieve *sieve, Lattice *lattice, Kernel kernel, uint32_t threads) {
    const size_t axes = lattice->vocabulary->axes.count;
    const size_t descriptors = lattice->vocabulary->descriptors.count;
    const size_t block_bytes = (axes * sizeof(uint16_t) + descriptors / 8 + 1) * BLOCK_BITS;
    const size_t fitting = BATCH_BYTES / block_bytes + 1;
    // An odd number of cache lines between rows spreads them over the cache.
    const size_t blocks = (fitting < MAX_BATCH_BLOCKS ? fitting : MAX_BATCH_BLOCKS) | 1;
    *sieve = (Sieve){.lattice = lattice,
                     .kernel = kernel_resolve(kernel),
                     .threads = threads,
                     .cover_stride = blocks * BLOCK_WORDS};
    size_batch(sieve);
    Pool *pool = &lattice->pool;
    sieve->cells = POOL_NEW(pool, uint16_t, axes * (blocks * BLOCK_BITS + CELL_PADDING));
    sieve->covers = POOL_NEW(pool, uint64_t, descriptors * sieve->cover_stride);
    sieve->heads = POOL_NEW(pool, uint64_t, descriptors + BLOCK_WORDS);
    sieve->fatal = POOL_NEW(pool, uint64_t, sieve->cover_stride);
    return !pool->failed;
}

void sieve_mark(Sieve *sieve, uint32_t descriptor) {
    bits_add(sieve->covers + descriptor * sieve->cover_stride, sieve->count);
}

// The cell of anything but a leaf.
static uint32_t place(Sieve *sieve, const PartAxis *axis, Datum datum) {
    const Vocabulary *vocabulary = sieve->lattice->vocabulary;
    const Attribute *attribute = attribute_at(vocabulary->system, axis->attribute);
    if (!datum_is_known(datum))
        return UNKNOWN_CELL;
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return numbers_below(&attribute->cuts, datum.number);
    // A group spans several cells.
    for (uint32_t d = axis->first_descriptor; d < axis->end_descriptor; d++)
        if (condition_holds(vocabulary->system, &vocabulary->descriptors.items[d].condition, datum))
            sieve_mark(sieve, d);
    return UNKNOWN_CELL;
}

void sieve_add(Sieve *sieve, const Datum *row) {
    const Vocabulary *vocabulary = sieve->lattice->vocabulary;
    uint16_t *cell = sieve->cells + sieve->count;
    const size_t stride = sieve->cell_stride;
    const PartAxis *axis = vocabulary->axes.items;
    for (uint32_t left = vocabulary->axes.count; left; left--, axis++, cell += stride) {
        const Datum *datum = &row[axis->attribute];
        *cell =
            (uint16_t)(datum->value < axis->leaf_count ? datum->value : place(sieve, axis, *datum));
    }
    sieve->count++;
}

static void fill_covers(Sieve *sieve) {
    const Vocabulary *vocabulary = sieve->lattice->vocabulary;
    const size_t words = bits_words(sieve->count);
    uint16_t *cells = sieve->cells;
    LIST_FOR_EACH (const PartAxis, axis, &vocabulary->axes) {
        for (size_t spare = sieve->count; spare < 64 * words; spare++)
            cells[spare] = UNKNOWN_CELL;
        for (uint32_t d = axis->first_descriptor; d < axis->end_descriptor; d++) {
            uint64_t *cover = sieve->covers + d * sieve->cover_stride;
            KERNEL_PICK(sieve->kernel, sieve_cover)
            (&vocabulary->descriptors.items[d], cells, words, cover);
            sieve->heads[d] = cover[0];
        }
        cells += sieve->cell_stride;
    }
}

static void sift_level(const Sieve *sieve, uint32_t cost) {
    Level *level = &sieve->lattice->levels[cost];
    const uint32_t size = level->size;
    const bool large =
        level->alive_count > (sieve->examples ? PARALLEL_CLAUSES : PARALLEL_FIRST_CLAUSES);
    uint32_t dead = 0;
#pragma omp parallel for schedule(dynamic) reduction(+ : dead) num_threads(sieve->threads) if (large)
    for (uint32_t first = 0; first < size; first += SLICE_RANKS) {
        const uint32_t end = size - first < SLICE_RANKS ? size : first + SLICE_RANKS;
        dead += KERNEL_PICK(sieve->kernel, sieve_slice)(sieve, cost, first, end);
    }
    level->alive_count -= dead;
}

void sieve_flush(Sieve *sieve) {
    if (!sieve->count)
        return;
    fill_covers(sieve);
    for (uint32_t cost = 1; cost <= sieve->lattice->k; cost++)
        sift_level(sieve, cost);
    sieve->witnesses += bits_count(sieve->fatal, sieve->cover_stride);
    sieve->examples += sieve->count;
    const size_t bytes = bits_words(sieve->count) * sizeof(uint64_t);
    memset(sieve->fatal, 0, bytes);
    for (uint32_t d = 0; d < sieve->lattice->vocabulary->descriptors.count; d++)
        memset(sieve->covers + d * sieve->cover_stride, 0, bytes);
    sieve->count = 0;
    size_batch(sieve);
}
