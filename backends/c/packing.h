// Where the rules stand in the masks, and the two ways to answer from those that fired.
#pragma once

#include "backends/c/model.h"

typedef struct Packing {
    const Attribute *goal;
    const CAttribute *named; // the goal
    uint32_t *bits;          // of each rule; NO_INDEX for a prior
    uint32_t byte_count;     // of a mask: a whole number of words
    uint32_t word_bytes, rules_per_byte;
    uint32_t table_count, score_count; // the bytes that hold rules, and the scores in their tables
    IndexList
        *rules; // for each leaf of the goal, those that support it but priors; then each `never`
    uint64_t *priors; // for each leaf, the weight of its priors
} Packing;

// False when memory ran out.
bool packing_build(Packing *packing, CModel *model);

static inline uint32_t bytes_for(const Packing *packing, const IndexList *rules) {
    return (rules->count + packing->rules_per_byte - 1) / packing->rules_per_byte;
}

// A value's rules are dealt round its bytes, which keeps their tables equally small.
static inline uint32_t rules_in_byte(const Packing *packing, const IndexList *rules,
                                     uint32_t byte) {
    const uint32_t bytes = bytes_for(packing, rules);
    return (rules->count - byte + bytes - 1) / bytes;
}

// Each fills "@deciding@": the first for evidence, the second for exact rules.
void c_fill_scores(CModel *model, const Packing *packing);
void c_fill_conclusions(CModel *model, const Packing *packing);
