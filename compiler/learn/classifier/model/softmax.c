#include "compiler/learn/classifier/model/softmax.h"

#include "support/steady.h"

#include <string.h>

void softmax_start(Softmax *softmax, Pool *pool, const Dataset *data) {
    *softmax = (Softmax){0};
    if (data->logit_count > 1)
        *softmax = (Softmax){POOL_NEW(pool, float, padded_rows(data) * data->logit_count),
                             POOL_NEW(pool, double, padded_rows(data))};
}

void softmax_store(Softmax *softmax, const Dataset *data, uint32_t logit, const float *scores) {
    if (softmax->odds)
        RUN_KERNEL(data, store_odds, softmax->odds + logit * padded_rows(data), softmax->totals,
                   scores, data->words);
}

void softmax_margins(const Softmax *softmax, const Dataset *data, uint32_t logit, float *scores) {
    if (softmax->odds)
        RUN_KERNEL(data, subtract_rivals, scores, logit_row(data, softmax->odds, logit),
                   softmax->totals, data->words);
}

void softmax_recount(Softmax *softmax, const Dataset *data) {
    const size_t rows = padded_rows(data);
    for (size_t first = 0; softmax->odds && first < rows; first += 64) {
        double totals[64] = {0};
        for (uint32_t logit = 0; logit < data->logit_count; logit++)
            for (size_t i = 0; i < 64; i++)
                totals[i] += softmax->odds[logit * rows + first + i];
        memcpy(softmax->totals + first, totals, sizeof totals);
    }
}

double base_score(const Dataset *data, uint32_t logit) {
    const Class *classes = data->classes.items;
    const uint32_t rival = data->logit_count > 1 ? commonest_class(data) : 0;
    return steady_log(classes[favoured_class(data, logit, 1)].mass / classes[rival].mass);
}
