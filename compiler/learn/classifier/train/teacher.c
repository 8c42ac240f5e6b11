// Gradient boosting of small trees with random cuts. One booster is fitted without each fold of the
// rows; they stop together when the loss on those folds stops falling, and are averaged.
#include "compiler/learn/classifier/train/teacher.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"
#include "support/radix.h"
#include "support/random.h"

#include <string.h>

enum { FOLDS = 4, REMEMBERED = 64, CENTRING_PASSES = 6 };

typedef struct Leaf {
    uint64_t *rows;
    Derivatives sums, part; // all its rows, and those that meet `split`
    Predicate split;
    double gain;
} Leaf;

typedef struct Booster {
    const Dataset *data;
    Random random;
    Softmax softmax;
    float *scores, *probabilities; // for each logit and row
    float *masses, *held_masses;
    float *residuals, *curvatures;
    CoverCache cache;
    Leaf leaves[TEACHER_LEAVES];
    Predicate used[REMEMBERED]; // the latest splits
    uint32_t split_count;
    double held_loss;
} Booster;

// Adds a weight to a logit's score in the rows of each cover.
static void add_scores(Booster *booster, uint32_t logit, const uint64_t *const *covers,
                       const double *weights, uint32_t count) {
    const Dataset *data = booster->data;
    float *scores = booster->scores + logit * padded_rows(data);
    RUN_KERNEL(data, add_weights, scores, scores, covers, weights, count, data->words);
    softmax_store(&booster->softmax, data, logit, scores);
}

static void shift_scores(Booster *booster, uint32_t logit, double shift) {
    add_scores(booster, logit, (const uint64_t *[]){booster->data->all_rows}, &shift, 1);
}

static void booster_start(Booster *booster, Pool *pool, const Dataset *data, const uint8_t *fold_of,
                          uint32_t fold) {
    const size_t rows = padded_rows(data);
    *booster = (Booster){data,
                         {fold},
                         .scores = POOL_NEW(pool, float, rows * data->logit_count),
                         .probabilities = POOL_NEW(pool, float, rows * data->logit_count),
                         .masses = POOL_NEW(pool, float, rows),
                         .held_masses = POOL_NEW(pool, float, rows),
                         .residuals = POOL_NEW(pool, float, rows),
                         .curvatures = POOL_NEW(pool, float, rows)};
    cache_start(&booster->cache, pool, data);
    softmax_start(&booster->softmax, pool, data);
    for (uint32_t i = 0; i < TEACHER_LEAVES; i++)
        booster->leaves[i].rows = POOL_NEW(pool, uint64_t, data->words);
    for (uint32_t row = 0; !pool->failed && row < data->row_count; row++)
        (fold_of[row] == fold ? booster->held_masses : booster->masses)[row] = data->masses[row];
    if (!pool->failed && data->evidence)
        memcpy(booster->scores, data->evidence, rows * data->logit_count * sizeof(float));
    for (uint32_t logit = 0; !pool->failed && logit < data->logit_count; logit++)
        shift_scores(booster, logit, base_score(data, logit));
}

// Splits at the value of a random row, so cuts follow the data.
static Predicate random_cut(Booster *booster) {
    const Dataset *data = booster->data;
    const uint32_t index = random_below(&booster->random, data->features.count);
    const Feature *feature = &data->features.items[index];
    const uint32_t draw = random_below(&booster->random, 2 * data->row_count);
    const uint32_t level = feature->levels[draw / 2];
    if (level == UNKNOWN_LEVEL || feature->kind != FEATURE_SCALE)
        return predicate_of(index, level == UNKNOWN_LEVEL ? IS_UNKNOWN : IS_IN, level);
    return draw % 2 ? predicate_of(index, IS_AT_MOST, level)
                    : predicate_of(index, IS_ABOVE, level - 1);
}

// Some cuts are variations on those that served before, which finds sharp thresholds.
static Predicate propose_cut(Booster *booster) {
    if (random_unit(&booster->random) * (booster->split_count + WARMUP) >=
        RECALL * booster->split_count)
        return random_cut(booster);
    Predicate cut =
        booster->used[random_below(&booster->random, smaller(booster->split_count, REMEMBERED))];
    const uint32_t levels = booster->data->features.items[cut.feature].level_count;
    const double shift = random_unit(&booster->random) * 2 - 1;
    if (is_bound(&cut))
        *cut.levels = (uint16_t)clamp(
            *cut.levels + 0.5 + shift * fabs(shift) * (JITTER * levels + 1), 1, levels - 1);
    return cut;
}

static double leaf_weight(Derivatives sums) {
    return sums.gradient / (sums.curvature + TEACHER_RIDGE);
}

static Derivatives remainder_of(Derivatives whole, Derivatives part) {
    return (Derivatives){whole.gradient - part.gradient, whole.curvature - part.curvature};
}

static void find_split(Booster *booster, Leaf *leaf, double least) {
    const Dataset *data = booster->data;
    const uint32_t tries =
        (uint32_t)clamp(data->features.count * CUTS_PER_FEATURE, FEWEST_CUTS, MOST_CUTS);
    leaf->gain = 0;
    for (uint32_t i = 0; i < tries; i++) {
        const Predicate cut = propose_cut(booster);
        const Derivatives part =
            RUN_KERNEL(data, sum_derivatives, booster->residuals, booster->curvatures, leaf->rows,
                       cached_cover(&booster->cache, &cut), data->words);
        const Derivatives rest = remainder_of(leaf->sums, part);
        const double gain = (part.gradient * leaf_weight(part) + rest.gradient * leaf_weight(rest) -
                             leaf->sums.gradient * leaf_weight(leaf->sums)) /
                            2;
        if (gain > least && gain > leaf->gain)
            *leaf = (Leaf){leaf->rows, leaf->sums, part, cut, gain};
    }
}

// Best leaf first. Only the first split is free, so that weak signal is modelled additively.
static uint32_t grow_tree(Booster *booster) {
    const Dataset *data = booster->data;
    Leaf *leaves = booster->leaves;
    memcpy(leaves->rows, data->all_rows, data->words * sizeof *leaves->rows);
    leaves->sums = RUN_KERNEL(data, sum_derivatives, booster->residuals, booster->curvatures,
                              leaves->rows, leaves->rows, data->words);
    find_split(booster, leaves, 0);
    for (uint32_t count = 1;; count++) {
        Leaf *parent = leaves, *child = leaves + count;
        for (Leaf *leaf = leaves; leaf < child; leaf++)
            parent = leaf->gain > parent->gain ? leaf : parent;
        if (parent->gain == 0 || count == TEACHER_LEAVES)
            return count;
        booster->used[booster->split_count++ % REMEMBERED] = parent->split;
        predicate_cover(data, &parent->split, child->rows);
        bits_and(child->rows, parent->rows, data->words);
        bits_subtract(parent->rows, child->rows, data->words);
        child->sums = parent->part;
        parent->sums = remainder_of(parent->sums, parent->part);
        if (count + 1 < TEACHER_LEAVES) {
            find_split(booster, parent, INTERACTION_PRICE);
            find_split(booster, child, INTERACTION_PRICE);
        }
    }
}

// Fills the logit's probabilities and residuals, and returns the loss of the rows with these
// masses.
static double predict(Booster *booster, uint32_t logit, const Labels *labels) {
    const Dataset *data = booster->data;
    float *probabilities = booster->probabilities + logit * padded_rows(data);
    memcpy(probabilities, logit_row(data, booster->scores, logit),
           padded_rows(data) * sizeof(float));
    softmax_margins(&booster->softmax, data, logit, probabilities);
    return RUN_KERNEL(data, apply_logistic, probabilities, booster->residuals, booster->curvatures,
                      labels)
        .total;
}

// The evidence that was given may have priors already, so the scores are shifted until each class
// is expected as often as it occurs.
static void centre_scores(Booster *booster) {
    const Dataset *data = booster->data;
    for (uint32_t i = 0; i < CENTRING_PASSES * data->logit_count; i++) {
        const uint32_t logit = i % data->logit_count;
        predict(booster, logit,
                &(Labels){logit_row(data, data->labels, logit), data->masses, data->words});
        const double own = data->classes.items[favoured_class(data, logit, 1)].mass + 0.5;
        const double rest = data->mass + 1 - own;
        const double lack = sum_over(data, booster->residuals, data->all_rows);
        shift_scores(booster, logit,
                     steady_log(own / rest * fmax(0.5, rest + lack) / fmax(0.5, own - lack)));
    }
}

static void add_tree(Booster *booster, uint32_t logit, double rate) {
    const Dataset *data = booster->data;
    const Labels labels = {logit_row(data, data->labels, logit), booster->masses, data->words};
    predict(booster, logit, &labels);
    RUN_KERNEL(data, measure_curvatures, booster->curvatures,
               logit_row(data, booster->probabilities, logit), &labels);
    const uint32_t count = grow_tree(booster);
    const uint64_t *covers[TEACHER_LEAVES];
    double weights[TEACHER_LEAVES];
    for (uint32_t i = 0; i < count; i++) {
        covers[i] = booster->leaves[i].rows;
        weights[i] =
            rate * clamp(leaf_weight(booster->leaves[i].sums), -HEAVIEST_LEAF, HEAVIEST_LEAF);
    }
    add_scores(booster, logit, covers, weights, count);
}

static void boost(Booster *booster, double rate) {
    const Dataset *data = booster->data;
    for (uint32_t i = 0; i < STAGE_TREES * data->logit_count; i++)
        add_tree(booster, i % data->logit_count, rate);
    booster->held_loss = 0;
    for (uint32_t logit = 0; logit < data->logit_count; logit++)
        booster->held_loss += predict(
            booster, logit,
            &(Labels){logit_row(data, data->labels, logit), booster->held_masses, data->words});
}

// Each class is dealt evenly, and copies of a row stay together.
static uint8_t *deal_folds(const Dataset *data, Pool *pool) {
    const uint64_t *prints = dataset_fingerprints(data, pool);
    SortItem *order = POOL_NEW(pool, SortItem, data->row_count);
    uint8_t *fold_of = POOL_NEW(pool, uint8_t, data->row_count);
    for (uint32_t row = 0; !pool->failed && row < data->row_count; row++)
        order[row] = (SortItem){(uint64_t)data->classes_of[row] << 32 | prints[row] >> 32, row};
    if (pool->failed || !radix_sort(order, data->row_count))
        return NULL;
    for (uint32_t i = 1; i < data->row_count; i++)
        fold_of[order[i].index] =
            (uint8_t)((fold_of[order[i - 1].index] + (uint32_t)(order[i].key != order[i - 1].key)) %
                      FOLDS);
    return fold_of;
}

bool teacher_fit(Teacher *teacher, Dataset *data) {
    Pool *pool = &data->pool;
    const size_t count = padded_rows(data) * data->logit_count;
    *teacher = (Teacher){POOL_NEW(pool, float, count), INFINITY};
    const uint8_t *fold_of = deal_folds(data, pool);
    Booster boosters[FOLDS];
    for (uint32_t fold = 0; fold_of && fold < FOLDS; fold++)
        booster_start(&boosters[fold], pool, data, fold_of, fold);
    if (!fold_of || pool->failed)
        return false;
    for (uint32_t fold = 0; data->evidence && fold < FOLDS; fold++)
        centre_scores(&boosters[fold]);
    const uint32_t patience = size_of(data)->teacher_patience;
    const double rate =
        fmin(0.5, TEACHER_RATE * steady_power(data->row_count / 500.0, RATE_GROWTH));
    for (uint32_t stage = 0, best = 0;
         stage < STAGES_PER_PATIENCE * patience && stage <= best + patience; stage++) {
        if (!may_go_on(data->watch, pool))
            return false;
#pragma omp parallel for num_threads(smaller(dataset_threads(data, 5 * data->logit_count), FOLDS))
        for (uint32_t fold = 0; fold < FOLDS; fold++)
            boost(&boosters[fold], rate);
        double loss = 0;
        for (uint32_t fold = 0; fold < FOLDS; fold++)
            loss += boosters[fold].held_loss * logit_share(data);
        // Where the classes nearly separate, more trees widen the margin though the loss barely
        // moves.
        const double explained = fmax(0, 1 - loss / null_loss(data));
        if (loss > teacher->loss * (1 + STOP_SLACK * explained * explained * explained))
            continue;
        best = loss < teacher->loss * STAGE_PROGRESS ? stage : best;
        teacher->loss = fmin(loss, teacher->loss);
        for (uint32_t fold = 0; fold < FOLDS; fold++)
            for (size_t i = 0; i < count; i++)
                teacher->targets[i] =
                    (fold ? teacher->targets[i] : 0) + boosters[fold].probabilities[i] / FOLDS;
    }
    return true;
}
