#include "compiler/learn/classifier/propose/propose.h"

void proposer_start(Proposer *proposer, Pool *pool, const Dataset *data) {
    size_t most_levels = 0;
    LIST_FOR_EACH (const Feature, feature, &data->features)
        most_levels = feature->level_count > most_levels ? feature->level_count : most_levels;
    *proposer = (Proposer){.data = data,
                           .features = &data->all_features,
                           .gains = POOL_NEW(pool, float, padded_rows(data)),
                           .cover = POOL_NEW(pool, uint64_t, data->words),
                           .spare = POOL_NEW(pool, uint64_t, data->words),
                           .sums = POOL_NEW(pool, double, most_levels + padded_rows(data)),
                           .conjuncts = POOL_NEW(pool, Conjunct, MOST_CONJUNCTS + 1)};
    cache_start(&proposer->cache, pool, data);
    filler_start(&proposer->filler, pool, data);
    sample_start(&proposer->sample, pool, data);
    histogram_start(&proposer->covered, pool, data);
    histogram_start(&proposer->widened, pool, data);
    for (uint32_t i = 0; i < MAX_PREDICATES; i++) {
        proposer->misses[i] = POOL_NEW(pool, uint64_t, data->words);
        histogram_start(&proposer->missed[i], pool, data);
    }
}
