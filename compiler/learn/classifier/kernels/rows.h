// Kernels that make bitsets, lists and samples of rows. Arrays by row have `words` * 64 entries.
#pragma once

#include "support/kernel.h"

#include <stdint.h>

// An importance sample. Each row has a whole amount for covering it, and one against.
typedef struct RowSample {
    uint64_t *rows;
    uint32_t *pros, *cons;
    double unit; // of the amounts, in nats
} RowSample;

// Adds the rows whose level lies in a closed range.
KERNEL_DECLARE(void, select_levels,
               (uint64_t * rows, const uint16_t *levels, uint32_t first, uint32_t last,
                size_t words));
// Narrows `cover` by one more predicate, which `holds` on some rows and `misses` the others. `near`
// has the rows that fail just one predicate so far.
KERNEL_DECLARE(void, narrow_cover,
               (uint64_t * cover, uint64_t *near, uint64_t *misses, const uint64_t *holds,
                size_t words));
// Sets `held` to the rows that are in both sets, and `changes` to those that came or went. Returns
// by how many the first outnumber the second.
KERNEL_DECLARE(int64_t, replace_rows,
               (uint64_t * held, uint64_t *changes, const uint64_t *rows, const uint64_t *sampled,
                size_t words));
// Returns their number. The bitset has whole blocks, and the list has LIST_SLACK places to spare.
enum { LIST_SLACK = 16 };
KERNEL_DECLARE(uint32_t, list_rows, (uint32_t * list, const uint64_t *rows, size_t words));

// A row whose spread (if NULL, the size of its value) is under `grain` is raised to it or left
// out, which keeps its expectation.
KERNEL_DECLARE(void, draw_sample,
               (const RowSample *sample, const float *values, const float *spreads, float grain,
                uint32_t salt, size_t words));

// The rows of such a sample alone. Returns their number.
KERNEL_DECLARE(uint32_t, draw_rows,
               (uint64_t * rows, const float *sizes, float grain, size_t words));
// The bits of `rows` that lie under `kept`, one after another. It may clear one word more.
KERNEL_DECLARE(void, pack_rows,
               (uint64_t * packed, const uint64_t *rows, const uint64_t *kept, size_t words));
