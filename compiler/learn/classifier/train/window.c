#include "compiler/learn/classifier/train/window.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/random.h"

bool window_may_help(const Dataset *data) {
    const Options *options = data->task->options;
    return data->tall && options->min_support <= 1 && options->class_share == 0;
}

bool window_start(Window *window, const Dataset *whole) {
    *window = (Window){.whole = whole};
    window->chances = POOL_NEW(&window->pool, float, whole->row_count);
    window->doubts = POOL_NEW(&window->pool, float, whole->row_count);
    window->odds = POOL_NEW(&window->pool, float, whole->row_count);
    const float quota = (float)fmax(LEAST_QUOTA, PILOT_ROWS / whole->classes.count);
    for (uint32_t row = 0; !window->pool.failed && row < whole->row_count; row++) {
        const float chance = quota / (float)whole->classes.items[whole->classes_of[row]].rows;
        window->chances[row] = (float)clamp(chance, LEAST_CHANCE, 1);
    }
    return !window->pool.failed;
}

// Each row's draw is always the same, so a row that has joined stays.
static bool has_row(const Window *window, uint32_t row) {
    return random_unit(&(Random){row}) < window->chances[row];
}

bool window_open(const Window *window, Dataset *part) {
    Pool pool = {0};
    uint32_t *rows = POOL_NEW(&pool, uint32_t, window->whole->row_count), count = 0;
    for (uint32_t row = 0; rows && row < window->whole->row_count; row++) {
        rows[count] = row;
        count += has_row(window, row);
    }
    *part = (Dataset){0};
    const bool ok = rows && dataset_select(part, window->whole, rows, count, window->chances);
    pool_free(&pool);
    return ok;
}

// One class at a time, since a softmax of all would be the largest thing in memory.
static void measure_doubts(Window *window, const Model *model) {
    const Dataset *data = window->whole;
    float *restrict rivals = window->doubts, *restrict own = window->odds;
    const uint32_t rows = data->row_count, *classes = data->classes_of;
    // Of two classes, the first has a score of 0.
    const bool paired = data->logit_count == 1;
    for (size_t row = 0; row < rows; row++) {
        own[row] = (float)(paired && !classes[row]);
        rivals[row] = (float)(paired && classes[row]);
    }
    for (uint32_t logit = 0; logit < data->logit_count; logit++) {
        const uint32_t class = favoured_class(data, logit, 1);
        float *odds = model_scores(model, logit);
        RUN_KERNEL(data, exponentiate, odds, data->words);
        for (size_t row = 0; row < rows; row++) {
            const float mine = (float)(classes[row] == class) * odds[row];
            own[row] += mine;
            rivals[row] += odds[row] - mine;
        }
    }
    // A light row counts as a whole one, since it places a threshold as well as any.
    for (size_t row = 0; row < rows; row++)
        rivals[row] *= (data->masses[row] > 1 ? data->masses[row] : 1) / (rivals[row] + own[row]);
}

void window_judge(Window *window, const Model *model) {
    const Dataset *data = window->whole;
    measure_doubts(window, model);
    double doubt = 0, missed = 0;
    for (uint32_t row = 0; row < data->row_count; row++) {
        doubt += window->doubts[row];
        if (window->doubts[row] > (float)TOLERATED_DOUBT * window->chances[row] &&
            !has_row(window, row))
            missed += window->doubts[row];
    }
    window->doubt = doubt;
    window->missed = missed;
}

bool window_widen(Window *window) {
    const Dataset *data = window->whole;
    double rows = 0;
    const float per_grain = 1 / (float)clamp(window->doubt / (WINDOW_GROWTH * data->row_count),
                                             FINEST_DOUBT, COARSEST_DOUBT);
    for (uint32_t row = 0; row < data->row_count; row++) {
        const float wanted = window->doubts[row] * per_grain, chance = wanted < 1 ? wanted : 1;
        rows += window->chances[row] =
            chance > window->chances[row] ? chance : window->chances[row];
    }
    return rows <= WIDEST_WINDOW * data->row_count;
}
