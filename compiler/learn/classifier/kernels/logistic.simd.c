#include "compiler/learn/classifier/kernels/logistic.h"

#include "compiler/learn/classifier/kernels/lanes.h"
#include "support/steady.h"

// Below this share of a total, the rest of it is rounding error.
#define LEAST_SHARE 1e-13

enum { STRIP_ROWS = 512 };
enum { BATCH = PARTS == 4 ? 4 : 1 }; // as many sums as the registers hold

static inline __attribute__((always_inline)) void sum_batch(double *totals, const float *values,
                                                            const uint64_t *rows,
                                                            const uint64_t *const *covers,
                                                            uint32_t count, size_t words) {
    Floats sums[BATCH][PARTS];
    EACH_OF (i, count)
        EACH_PART (part)
            sums[i][part] = floats_of(0);
    for (size_t word = 0; word < words; word++, values += 64)
        EACH_PART (part) {
            Floats own = floats_load(values + part * WIDTH);
            if (rows)
                own = floats_add_where(floats_of(0), rows + word, part, own);
            EACH_OF (i, count)
                sums[i][part] = floats_add_where(sums[i][part], covers[i] + word, part, own);
        }
    EACH_OF (i, count)
        totals[i] = lanes_total(sums[i]);
}

void KERNEL_NAME(sum_covers)(double *sums, const float *values, const uint64_t *rows,
                             const uint64_t *const *covers, uint32_t count, size_t words) {
    uint32_t done = 0;
    for (; done + BATCH <= count; done += BATCH)
        sum_batch(sums + done, values, rows, covers + done, BATCH, words);
    for (; done < count; done++)
        sum_batch(sums + done, values, rows, covers + done, 1, words);
}

Derivatives KERNEL_NAME(sum_derivatives)(const float *residuals, const float *curvatures,
                                         const uint64_t *rows, const uint64_t *others,
                                         size_t words) {
    Floats first[PARTS] = {0}, second[PARTS] = {0};
    for (size_t word = 0; word < words; word++) {
        const uint64_t both = rows[word] & others[word];
        EACH_PART (part) {
            const size_t at = word * 64 + part * WIDTH;
            first[part] = floats_add_where(first[part], &both, part, floats_load(residuals + at));
            second[part] =
                floats_add_where(second[part], &both, part, floats_load(curvatures + at));
        }
    }
    return (Derivatives){lanes_total(first), lanes_total(second)};
}

static inline __attribute__((always_inline)) void add_batch(float *scores, const float *offsets,
                                                            const uint64_t *const *covers,
                                                            const double *weights, uint32_t count,
                                                            size_t first, size_t words) {
    Floats sums[BATCH][PARTS];
    EACH_OF (word, words)
        EACH_PART (part)
            sums[word][part] =
                offsets ? floats_load(offsets + (first + word) * 64 + part * WIDTH) : floats_of(0);
    for (uint32_t i = 0; i < count; i++) {
        const Floats weight = floats_of((float)weights[i]);
        EACH_OF (word, words)
            EACH_PART (part)
                sums[word][part] =
                    floats_add_where(sums[word][part], covers[i] + first + word, part, weight);
    }
    EACH_OF (word, words)
        EACH_PART (part)
            floats_store(scores + (first + word) * 64 + part * WIDTH, sums[word][part]);
}

void KERNEL_NAME(add_weights)(float *scores, const float *offsets, const uint64_t *const *covers,
                              const double *weights, uint32_t count, size_t words) {
    size_t done = 0;
    for (; done + BATCH <= words; done += BATCH)
        add_batch(scores, offsets, covers, weights, count, done, BATCH);
    for (; done < words; done++)
        add_batch(scores, offsets, covers, weights, count, done, 1);
}

// In stages over a strip of rows: one long chain of operations would leave the processor waiting.
Loss KERNEL_NAME(apply_logistic)(float *margins, float *residuals, const float *curvatures,
                                 const Labels *labels) {
    const Labels own = *labels;
    Floats losses[PARTS] = {0}, drifts[PARTS] = {0};
    for (size_t first = 0; first < own.words * 64; first += STRIP_ROWS) {
        const size_t rows =
            own.words * 64 - first < STRIP_ROWS ? own.words * 64 - first : STRIP_ROWS;
        Floats odds[STRIP_ROWS / WIDTH], logs[STRIP_ROWS / WIDTH];
        for (size_t i = 0; i < rows / WIDTH; i++)
            odds[i] = floats_exp(-floats_abs(floats_load(margins + first + i * WIDTH)));
        for (size_t i = 0; i < rows / WIDTH; i++)
            logs[i] = floats_log(1 + odds[i]);
        for (size_t word = 0; word < rows / 64; word++)
            EACH_PART (part) {
                const size_t i = word * PARTS + part, at = first + i * WIDTH;
                const Floats margin = floats_load(margins + at),
                             mass = floats_load(own.masses + at);
                const Floats target = floats_load(own.targets + at);
                const Floats likelier = 1 / (1 + odds[i]), rarer = odds[i] * likelier;
                const Floats probability = floats_choose(margin > 0, likelier, rarer);
                losses[part] +=
                    mass * (logs[i] + (floats_max(margin, floats_of(0)) - target * margin));
                drifts[part] += floats_abs(mass * likelier * rarer - floats_load(curvatures + at));
                floats_store(margins + at, probability);
                floats_store(residuals + at, mass * (target - probability));
            }
    }
    return (Loss){lanes_total(losses), lanes_total(drifts)};
}

double KERNEL_NAME(measure_residuals)(float *residuals, const float *probabilities,
                                      const Labels *labels) {
    const Labels own = *labels;
    Floats sums[PARTS] = {0};
    for (size_t word = 0; word < own.words; word++)
        EACH_PART (part) {
            const size_t at = word * 64 + part * WIDTH;
            const Floats residual =
                floats_load(own.masses + at) *
                (floats_load(own.targets + at) - floats_load(probabilities + at));
            floats_store(residuals + at, residual);
            sums[part] += floats_max(residual, floats_of(0));
        }
    return lanes_total(sums);
}

double KERNEL_NAME(apply_masses)(float *values, const float *masses, size_t words) {
    Floats sums[PARTS] = {0};
    for (size_t word = 0; word < words; word++)
        EACH_PART (part) {
            const size_t at = word * 64 + part * WIDTH;
            const Floats value = floats_load(values + at) * floats_load(masses + at);
            floats_store(values + at, value);
            sums[part] += floats_abs(value);
        }
    return lanes_total(sums);
}

double KERNEL_NAME(measure_curvatures)(float *curvatures, const float *probabilities,
                                       const Labels *labels) {
    const Labels own = *labels;
    Floats sums[PARTS] = {0};
    for (size_t word = 0; word < own.words; word++)
        EACH_PART (part) {
            const size_t at = word * 64 + part * WIDTH;
            const Floats p = floats_load(probabilities + at);
            const Floats curvature = floats_load(own.masses + at) * p * (1 - p);
            floats_store(curvatures + at, curvature);
            sums[part] += curvature;
        }
    return lanes_total(sums);
}

double KERNEL_NAME(measure_spreads)(float *spreads, const float *probabilities,
                                    const Labels *labels) {
    const Labels own = *labels;
    Floats sums[PARTS] = {0};
    for (size_t word = 0; word < own.words; word++)
        EACH_PART (part) {
            const size_t at = word * 64 + part * WIDTH;
            const Floats p = floats_load(probabilities + at), t = floats_load(own.targets + at);
            const Floats spread = floats_load(own.masses + at) * (t * (1 - p) + (1 - t) * p);
            floats_store(spreads + at, spread);
            sums[part] += spread;
        }
    return lanes_total(sums);
}

double KERNEL_NAME(measure_gains)(float *gains, const float *probabilities, const Labels *labels,
                                  const uint64_t *cover, double weight) {
    const Labels own = *labels;
    const Floats raised = floats_of((float)steady_exp(weight));
    const Floats lowered = floats_of((float)steady_exp(-weight));
    Floats sums[PARTS] = {0};
    for (size_t word = 0; word < own.words; word++)
        EACH_PART (part) {
            const size_t at = word * 64 + part * WIDTH;
            const Floats p = floats_load(probabilities + at);
            const Floats side = floats_add_where(floats_of(-1), cover + word, part, floats_of(2));
            const Floats shift = floats_log((1 - p) + p * floats_choose(side > 0, lowered, raised));
            const Floats gain = floats_load(own.masses + at) *
                                (floats_load(own.targets + at) * (float)weight + side * shift);
            floats_store(gains + at, gain);
            sums[part] += floats_abs(gain);
        }
    return lanes_total(sums);
}

void KERNEL_NAME(exponentiate)(float *scores, size_t words) {
    for (float *at = scores; at < scores + words * 64; at += WIDTH)
        floats_store(at, floats_exp(floats_load(at)));
}

void KERNEL_NAME(store_odds)(float *restrict odds, double *restrict totals, const float *scores,
                             size_t words) {
    for (size_t first = 0; first < words * 64; first += 64) {
        float fresh[64];
        EACH_PART (part)
            floats_store(fresh + part * WIDTH,
                         floats_exp(floats_load(scores + first + part * WIDTH)));
        for (size_t i = 0; i < 64; i++) {
            totals[first + i] += (double)fresh[i] - odds[first + i];
            odds[first + i] = fresh[i];
        }
    }
}

void KERNEL_NAME(subtract_rivals)(float *scores, const float *odds, const double *totals,
                                  size_t words) {
    for (size_t first = 0; first < words * 64; first += 64) {
        float rivals[64];
        for (size_t i = 0; i < 64; i++)
            rivals[i] =
                (float)(fabs(totals[first + i] - odds[first + i]) + LEAST_SHARE * odds[first + i]);
        EACH_PART (part) {
            float *at = scores + first + part * WIDTH;
            floats_store(at, floats_load(at) - floats_log(floats_load(rivals + part * WIDTH)));
        }
    }
}

void KERNEL_NAME(add_scaled)(double *out, const double *in, double factor, const double *vector,
                             uint32_t count) {
#pragma omp simd
    for (uint32_t i = 0; i < count; i++)
        out[i] = in[i] + factor * vector[i];
}
