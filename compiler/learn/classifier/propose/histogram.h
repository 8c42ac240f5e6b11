// Importance samples of the rows, and histograms of them. The sums are whole numbers, so a
// histogram is the same however it was reached.
#pragma once

#include "compiler/learn/classifier/data/dataset.h"
#include "compiler/learn/classifier/kernels/cuts.h"

typedef struct Histogram {
    const RowSample *sample;
    const IndexList *features; // only their slots are kept right
    Sums total;
    Sums *slots;    // for each bin of each feature
    uint64_t *rows; // the sampled ones that it holds, unless it is empty
    bool empty;
} Histogram;

// Working memory for filling histograms, on one thread.
typedef struct Filler {
    const Dataset *data;
    uint64_t *changes;
    uint32_t *rows;
} Filler;

// A lack of memory shows in the pool.
void sample_start(RowSample *sample, Pool *pool, const Dataset *data);
void histogram_start(Histogram *histogram, Pool *pool, const Dataset *data);
void filler_start(Filler *filler, Pool *pool, const Dataset *data);

// See draw_sample. `total` is the sum of the spreads. The sample is no finer than it takes to tell
// apart merits that differ by a part of `resolution` nats.
void sample_rows(const Dataset *data, RowSample *sample, const float *values, const float *spreads,
                 double total, double resolution, uint32_t salt);

// Needed first, and whenever the sample or the features have changed.
void histogram_reset(Histogram *histogram, const RowSample *sample, const IndexList *features);
// Makes it that of the sampled rows among `rows`: afresh, or by the rows that come and go if those
// are fewer.
void histogram_fill(Histogram *histogram, const Filler *filler, const uint64_t *rows);
// Of two histograms with no row in common. The sum can be read, but not filled further.
void histogram_add(Histogram *sum, const Dataset *data, const Histogram *a, const Histogram *b);
