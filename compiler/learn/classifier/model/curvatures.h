// The rows' curvatures when a Hessian was taken. On a tall table the Hessian is that of a sample,
// drawn with chances that go by curvature: it only guides the steps, and the ridge on its diagonal
// is many times the sample's grain, so the error is a small share in every direction.
#pragma once

#include "compiler/learn/classifier/data/dataset.h"

enum { HESSIAN_WORDS = MOST_HESSIAN_ROWS / 64 + 1 };

typedef struct Curvatures {
    float *of_rows;
    double total;
    uint64_t *rows; // the sample
    uint32_t *listed;
    float *packed; // the curvature that each of its rows stands for
    size_t words;  // of a bitset of those
} Curvatures;

// A lack of memory shows in the pool.
void curvatures_start(Curvatures *curvatures, Pool *pool, const Dataset *data);
void curvatures_take(Curvatures *curvatures, const Dataset *data, const float *probabilities,
                     const Labels *labels, double ridge);
// A cover as a bitset of the sample's rows. `packed` has HESSIAN_WORDS.
void curvatures_pack(const Curvatures *curvatures, const Dataset *data, const uint64_t *cover,
                     uint64_t *packed);
