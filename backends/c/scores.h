// Where the rules of a classifier stand in its masks, and the tables that add up their weights.
#pragma once

#include "backends/c/model.h"

typedef struct Packing {
    uint32_t *bits;      // of each rule; NO_INDEX for one with no premise
    uint32_t byte_count; // of a mask: a whole number of words
    uint32_t word_bytes, rules_per_byte;
    uint32_t table_count, score_count; // the bytes that hold rules, and the scores in their tables
    IndexList *rules; // for each leaf of the goal, those with a premise that support it
    uint64_t *priors; // for each leaf, the weight of those with none
} Packing;

// False when memory ran out.
bool packing_build(Packing *packing, CModel *model);
void c_fill_scores(CModel *model, const Packing *packing);
