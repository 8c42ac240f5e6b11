#include "compiler/learn/classifier/model/curvatures.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"

#include <string.h>

static bool is_sampled(const Dataset *data) {
    return data->row_count > WHOLE_HESSIAN_ROWS;
}

void curvatures_start(Curvatures *curvatures, Pool *pool, const Dataset *data) {
    float *of_rows = POOL_NEW(pool, float, padded_rows(data));
    *curvatures = (Curvatures){of_rows, .packed = of_rows, .words = data->words};
    if (!is_sampled(data))
        return;
    curvatures->rows = POOL_NEW(pool, uint64_t, block_words(data->row_count));
    curvatures->listed = POOL_NEW(pool, uint32_t, MOST_HESSIAN_ROWS + LIST_SLACK);
    curvatures->packed = POOL_NEW(pool, float, MOST_HESSIAN_ROWS);
}

void curvatures_take(Curvatures *curvatures, const Dataset *data, const float *probabilities,
                     const Labels *labels, double ridge) {
    const float *sizes = curvatures->of_rows;
    curvatures->total =
        RUN_KERNEL(data, measure_curvatures, curvatures->of_rows, probabilities, labels);
    if (!is_sampled(data))
        return;
    float grain = (float)fmax(HESSIAN_GRAIN * ridge, 1.1 * curvatures->total / MOST_HESSIAN_ROWS);
    while (RUN_KERNEL(data, draw_rows, curvatures->rows, sizes, grain, data->words) >
           MOST_HESSIAN_ROWS)
        grain *= 2;
    const uint32_t count =
        RUN_KERNEL(data, list_rows, curvatures->listed, curvatures->rows, data->words);
    for (uint32_t i = 0; i < count; i++) {
        const float size = sizes[curvatures->listed[i]];
        curvatures->packed[i] = size > grain ? size : grain;
    }
    curvatures->words = bits_words(count);
}

void curvatures_pack(const Curvatures *curvatures, const Dataset *data, const uint64_t *cover,
                     uint64_t *packed) {
    if (is_sampled(data))
        RUN_KERNEL(data, pack_rows, packed, cover, curvatures->rows, data->words);
    else
        memcpy(packed, cover, data->words * sizeof *packed);
}
