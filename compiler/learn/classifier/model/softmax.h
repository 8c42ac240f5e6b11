// What the logits give each row. With one logit there is no rival, and these are NULL.
#pragma once

#include "compiler/learn/classifier/data/dataset.h"

typedef struct Softmax {
    float *odds;    // for each class and row, e^score
    double *totals; // for each row
} Softmax;

// A lack of memory shows in the pool.
void softmax_start(Softmax *softmax, Pool *pool, const Dataset *data);
// A logit's scores are its votes' weights and the existing evidence.
void softmax_store(Softmax *softmax, const Dataset *data, uint32_t logit, const float *scores);
// Turns scores into the log odds of the class against the rest.
void softmax_margins(const Softmax *softmax, const Dataset *data, uint32_t logit, float *scores);
// Clears the rounding errors that the totals gather.
void softmax_recount(Softmax *softmax, const Dataset *data);
// The log odds of a class in all rows: against the other, or up to a constant if there are more.
double base_score(const Dataset *data, uint32_t logit);
