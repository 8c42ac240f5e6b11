#include "compiler/learn/pac/sieve.h"

#include "runtime/condition.h"

#include <string.h>

enum {
    BLOCK_BITS = 64 * BLOCK_WORDS,
    BATCH_BYTES = 4 << 20,
    MAX_BATCH_BLOCKS = 32,
    SLICE_RANKS = 1 << 16,
    // Threads pay from so many live clauses. In the first batch most die at a glance.
    PARALLEL_CLAUSES = 1 << 15,
    PARALLEL_FIRST_CLAUSES = 1 << 22,
};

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
                     .capacity = (uint32_t)(blocks * BLOCK_BITS),
                     .cell_stride = blocks * BLOCK_BITS + 64 / sizeof(uint16_t),
                     .cover_stride = blocks * BLOCK_WORDS};
    Pool *pool = &lattice->pool;
    sieve->cells = POOL_NEW(pool, uint16_t, axes * sieve->cell_stride);
    sieve->covers = POOL_NEW(pool, uint64_t, descriptors * sieve->cover_stride);
    sieve->heads = POOL_NEW(pool, uint64_t, descriptors);
    sieve->fatal = POOL_NEW(pool, uint64_t, sieve->cover_stride);
    return !pool->failed;
}

void sieve_mark(Sieve *sieve, uint32_t descriptor) {
    bits_add(sieve->covers + descriptor * sieve->cover_stride, sieve->count);
}

// The cell of anything but a leaf.
static uint32_t place(Sieve *sieve, const Axis *axis, Datum datum) {
    const Vocabulary *vocabulary = sieve->lattice->vocabulary;
    const Attribute *attribute = attribute_at(vocabulary->system, axis->attribute);
    if (!datum_is_known(datum))
        return UNKNOWN_CELL;
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return cell_of_number(attribute, datum.number);
    // A group spans several cells.
    for (uint32_t d = axis->first_descriptor; d < axis->end_descriptor; d++)
        if (condition_holds(vocabulary->system, &vocabulary->descriptors.items[d].condition, datum))
            sieve_mark(sieve, d);
    return UNKNOWN_CELL;
}

void sieve_add(Sieve *sieve, const Datum *row) {
    const Vocabulary *vocabulary = sieve->lattice->vocabulary;
    uint16_t *cell = sieve->cells + sieve->count;
    LIST_FOR_EACH (const Axis, axis, &vocabulary->axes) {
        const Datum *datum = &row[axis->attribute];
        const bool is_leaf =
            datum->value < attribute_at(vocabulary->system, axis->attribute)->leaf_count;
        *cell = (uint16_t)(is_leaf ? datum->value : place(sieve, axis, *datum));
        cell += sieve->cell_stride;
    }
    sieve->count++;
}

static void fill_covers(Sieve *sieve) {
    const Vocabulary *vocabulary = sieve->lattice->vocabulary;
    const size_t words = bits_words(sieve->count);
    uint16_t *cells = sieve->cells;
    LIST_FOR_EACH (const Axis, axis, &vocabulary->axes) {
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
    sieve->count = 0;
    const size_t bytes = sieve->cover_stride * sizeof(uint64_t);
    memset(sieve->fatal, 0, bytes);
    memset(sieve->covers, 0, sieve->lattice->vocabulary->descriptors.count * bytes);
}
