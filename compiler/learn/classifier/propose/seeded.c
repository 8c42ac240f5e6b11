// The exhaustive proposer. Only predicates that hold on one row are combined, which leaves one for
// each named attribute.
#include "compiler/learn/classifier/propose/propose.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"
#include "support/random.h"

#include <string.h>

typedef struct Seeding {
    uint32_t rows[2 * CONJUNCTION_ROWS]; // the wanted ones, then the unwanted
    uint16_t levels[2 * CONJUNCTION_ROWS];
    ConjunctionSearch search;
    Conjunct *conjuncts;
    struct {
        uint32_t feature, level;
        Relation relation;
        double merit;
    } listed[MOST_CONJUNCTS];
} Seeding;

enum { DRAW_GROUP = 16 };

static float gain_on(float side, float gain) {
    return (side * gain + fabsf(gain)) / 2;
}

// Systematic sampling of the rows whose gain has one sign. Returns the gain that each stands for.
static double draw_side(const Proposer *proposer, float side, Random *random, uint32_t *rows) {
    const uint32_t groups = (uint32_t)(padded_rows(proposer->data) / DRAW_GROUP);
    double *sums = proposer->sums, total = 0;
    for (uint32_t group = 0; group < groups; group++) {
        const float *gains = proposer->gains + (size_t)group * DRAW_GROUP;
        float four[4];
#pragma omp simd
        for (size_t i = 0; i < 4; i++)
            four[i] = (gain_on(side, gains[i]) + gain_on(side, gains[i + 4])) +
                      (gain_on(side, gains[i + 8]) + gain_on(side, gains[i + 12]));
        total += sums[group] = (four[0] + four[2]) + (four[1] + four[3]);
    }
    const double step = total / CONJUNCTION_ROWS;
    double left = step * (0.001 + 0.998 * random_unit(random));
    memset(rows, 0, CONJUNCTION_ROWS * sizeof *rows);
    for (uint32_t group = 0, drawn = 0; group < groups; group++) {
        if (left >= sums[group]) {
            left -= sums[group];
            continue;
        }
        for (uint32_t row = group * DRAW_GROUP; row < (group + 1) * DRAW_GROUP; row++)
            for (left -= gain_on(side, proposer->gains[row]); left < 0 && drawn < CONJUNCTION_ROWS;
                 left += step)
                rows[drawn++] = row;
    }
    return step;
}

// Keeps the best conjuncts, in order: a good conjunction found early prunes the search.
static void list_conjunct(const Dataset *data, Seeding *seeding, uint32_t feature,
                          Relation relation, uint32_t level) {
    uint64_t rows[2 * BLOCK_WORDS] = {0};
    RUN_KERNEL(data, select_levels, rows, seeding->levels,
               relation == IS_AT_MOST ? 1 : level + (relation == IS_ABOVE),
               relation == IS_ABOVE ? MAX_LEVELS : level, COUNT_OF(rows));
    const uint32_t unwanted = bits_count(rows + BLOCK_WORDS, BLOCK_WORDS);
    const double merit = (double)bits_count(rows, BLOCK_WORDS) - unwanted;
    uint32_t *count = &seeding->search.count;
    if (unwanted == CONJUNCTION_ROWS ||
        (*count == MOST_CONJUNCTS && merit <= seeding->listed[*count - 1].merit))
        return;
    uint32_t place = *count < MOST_CONJUNCTS ? (*count)++ : *count - 1;
    for (; place && seeding->listed[place - 1].merit < merit; place--) {
        seeding->listed[place] = seeding->listed[place - 1];
        seeding->conjuncts[place] = seeding->conjuncts[place - 1];
    }
    seeding->listed[place].feature = feature;
    seeding->listed[place].level = level;
    seeding->listed[place].relation = relation;
    seeding->listed[place].merit = merit;
    memcpy(&seeding->conjuncts[place], rows, sizeof rows);
}

static void list_feature(const Dataset *data, Seeding *seeding, uint32_t index, uint32_t seed,
                         int sign) {
    const Feature *feature = &data->features.items[index];
    const uint32_t bin = feature->bins[seed];
    for (uint32_t i = 0; i < COUNT_OF(seeding->rows); i++)
        seeding->levels[i] = feature->levels[seeding->rows[i]];
    if (bin == UNKNOWN_LEVEL) {
        if (feature->tests_unknown)
            list_conjunct(data, seeding, index, IS_UNKNOWN, bin);
    } else if (feature->kind != FEATURE_SCALE) {
        if (feature->values[bin] != NO_INDEX)
            list_conjunct(data, seeding, index, IS_IN, bin);
    } else {
        for (uint32_t reach = 1; reach < feature->bin_count; reach *= 3) {
            if (reach < bin && bound_is_monotone(feature, IS_ABOVE, sign))
                list_conjunct(data, seeding, index, IS_ABOVE, feature->ends[bin - reach]);
            if (bin + reach < feature->bin_count && bound_is_monotone(feature, IS_AT_MOST, sign))
                list_conjunct(data, seeding, index, IS_AT_MOST, feature->ends[bin + reach - 1]);
        }
    }
}

uint32_t seed_premise(Proposer *proposer, const Revision *revision, Premise *premise) {
    const Dataset *data = proposer->data;
    Random random = {revision->salt};
    Seeding seeding;
    seeding.conjuncts = proposer->conjuncts;
    ConjunctionSearch *search = &seeding.search;
    *search = (ConjunctionSearch){
        .conjuncts = proposer->conjuncts,
        .longest = smaller(longest_premise(data), MAX_CONJUNCTS),
        .price = revision->price,
        .steps_left = (int64_t)clamp(data->row_count * (double)data->features.count / 2,
                                     FEWEST_STEPS, MOST_STEPS),
        .merit = -INFINITY};
    search->reward = draw_side(proposer, 1, &random, seeding.rows);
    search->penalty = draw_side(proposer, -1, &random, seeding.rows + CONJUNCTION_ROWS);
    if (search->reward == 0)
        return NO_INDEX;
    const uint32_t seed = seeding.rows[random_below(&random, CONJUNCTION_ROWS)];
    LIST_FOR_EACH (const uint32_t, feature, proposer->features)
        list_feature(data, &seeding, *feature, seed, revision->sign);
    // Bounds are many and alike, and revision places them better.
    if (search->count > 2 * proposer->features->count)
        search->steps_left = FEWEST_STEPS;
    RUN_KERNEL(data, search_conjunctions, search);
    premise->count = 0;
    for (uint32_t i = 0; i < search->length; i++) {
        const Predicate predicate = predicate_of(seeding.listed[search->best[i]].feature,
                                                 seeding.listed[search->best[i]].relation,
                                                 seeding.listed[search->best[i]].level);
        premise_add(premise, &predicate);
    }
    return premise->count ? seed : NO_INDEX;
}
