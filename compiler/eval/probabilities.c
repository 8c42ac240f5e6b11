// The figures that need probabilities: losses, calibration, and what follows from their order.
// Threads take a class each, so no sum depends on them.
#include "compiler/eval/predictions.h"

#include "runtime/flag.h"
#include "support/radix.h"

#include <stdlib.h>
#include <string.h>

enum { CALIBRATION_BINS = 10 };

static const double LEAST_PROBABILITY = 0.0001; // so that one sure mistake costs 9 nats at most
static const double ROC_STEP = 0.01; // along both axes together, between the points that are kept
static const double SLACK = 1e-12;   // so that 1 - 0.9 reaches the round probability 0.1
static const double THRESHOLDS[] = {0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01};

// A tested row that has a class and a weight.
typedef struct Scored {
    uint32_t actual;
    double weight;
    const double *probabilities;
} Scored;

typedef struct Scores {
    GoalFigures *figures;
    LIST(Scored) rows;
    Pool *pool; // of the figures; only the positive class's thread uses it
} Scores;

// Two classes that are equally common yield to the one that spells true, or else the later one.
static uint32_t rarer_of_two(const GoalFigures *figures, const Attribute *goal) {
    const uint32_t listed = attribute_listed_count(goal); // `any other` is no candidate
    uint32_t present = 0, rarer = NO_INDEX;
    for (uint32_t class = 0; class < listed; class += 1) {
        const ClassFigures *own = &figures->classes.items[class];
        if (own->examples == 0 && listed > 2)
            continue;
        const double least = present++ ? figures->classes.items[rarer].examples : INFINITY;
        if (own->examples < least ||
            (own->examples == least && flag_word_truth(own->name) != VALUE_FALSE))
            rarer = class;
    }
    return present == 2 ? rarer : NO_INDEX;
}

static void measure_losses(const Scores *scores) {
    GoalFigures *figures = scores->figures;
    const uint32_t count = figures->classes.count;
    double nats = 0, squares = 0, entropy = 0, impurity = 0;
    LIST_FOR_EACH (const Scored, row, &scores->rows) {
        double sum = 0, square = 0;
        for (uint32_t class = 0; class < count; class += 1) {
            const double probability = row->probabilities[class];
            const double error = probability - (class == row->actual);
            sum += probability > LEAST_PROBABILITY ? probability : LEAST_PROBABILITY;
            square += error * error;
        }
        nats += row->weight * log(sum / fmax(row->probabilities[row->actual], LEAST_PROBABILITY));
        squares += row->weight * square;
    }
    LIST_FOR_EACH (const ClassFigures, own, &figures->classes) {
        const double share = own->examples / figures->examples;
        entropy += share > 0 ? share * log(1 / share) : 0;
        impurity += share * (1 - share);
    }
    // The two errors of two classes are equal, and by custom count once.
    const double scale = count == 2 ? 0.5 : 1;
    figures->log_loss = nats / figures->examples;
    figures->brier = scale * squares / figures->examples;
    figures->baseline_log_loss = entropy;
    figures->baseline_brier = scale * impurity;
}

static void measure_calibration(const Scores *scores) {
    GoalFigures *figures = scores->figures;
    CalibrationBin bins[CALIBRATION_BINS] = {0};
    LIST_FOR_EACH (const Scored, row, &scores->rows) {
        uint32_t judged = figures->positive == NO_INDEX ? 0 : figures->positive;
        for (uint32_t class = 1; figures->positive == NO_INDEX && class < figures->classes.count;
             class += 1)
            judged = row->probabilities[class] > row->probabilities[judged] ? class : judged;
        const double probability = row->probabilities[judged];
        CalibrationBin *bin =
            &bins[(int)fmin((probability + SLACK) * CALIBRATION_BINS, CALIBRATION_BINS - 1)];
        bin->examples += row->weight;
        bin->predicted += row->weight * probability;
        bin->observed += judged == row->actual ? row->weight : 0;
    }
    for (int i = 0; i < CALIBRATION_BINS; i++)
        if (bins[i].examples > 0)
            (void)LIST_PUSH(scores->pool, &figures->calibration,
                            (CalibrationBin){(double)i / CALIBRATION_BINS,
                                             (i + 1.0) / CALIBRATION_BINS, bins[i].examples,
                                             bins[i].predicted / bins[i].examples,
                                             bins[i].observed / bins[i].examples});
}

// The weights of the rows of one class, and of the others.
typedef struct ClassWeights {
    double positives, negatives;
} ClassWeights;

static OperatingPoint operating_point(double threshold, ClassWeights flagged, ClassWeights all) {
    const double taken = flagged.positives + flagged.negatives,
                 total = all.positives + all.negatives;
    const double precision = ratio(flagged.positives, taken);
    return (OperatingPoint){threshold,
                            taken / total,
                            precision,
                            ratio(flagged.positives, all.positives),
                            ratio(precision, all.positives / total),
                            ratio(flagged.negatives, all.negatives)};
}

// Adds the points that are due once all rows of `probability` or more are flagged, and the next
// row has the probability `next`, or -1. Of round thresholds that flag alike, the highest stands.
static void add_points(const Scores *scores, double probability, double next, ClassWeights flagged,
                       ClassWeights all) {
    GoalFigures *figures = scores->figures;
    size_t round = 0;
    while (round < COUNT_OF(THRESHOLDS) && THRESHOLDS[round] > probability + SLACK)
        round++;
    if (round < COUNT_OF(THRESHOLDS) && THRESHOLDS[round] > next + SLACK)
        (void)LIST_PUSH(scores->pool, &figures->thresholds,
                        operating_point(THRESHOLDS[round], flagged, all));
    const OperatingPoint point = operating_point(probability, flagged, all);
    const OperatingPoint last =
        figures->roc.count ? figures->roc.items[figures->roc.count - 1] : (OperatingPoint){0};
    const double step =
        point.recall + point.false_positive_rate - (last.recall + last.false_positive_rate);
    if (step >= ROC_STEP || (next < 0 && step > 0))
        (void)LIST_PUSH(scores->pool, &figures->roc, point);
}

// Doubles that are not negative have the order of their bits, so these keys put the likeliest
// first.
static uint64_t descending_key(double probability) {
    uint64_t bits;
    probability += 0.0; // -0 becomes 0
    memcpy(&bits, &probability, sizeof bits);
    return ~bits;
}

static double key_probability(uint64_t key) {
    double probability;
    key = ~key;
    memcpy(&probability, &key, sizeof probability);
    return probability;
}

// The AUC is the share of pairs, a row of the class and another, that are in the right order.
static void sweep(const Scores *scores, uint32_t class, const SortItem *order) {
    GoalFigures *figures = scores->figures;
    const uint32_t count = scores->rows.count;
    ClassFigures *own = &figures->classes.items[class];
    const ClassWeights all = {own->examples, figures->examples - own->examples};
    ClassWeights flagged = {0};
    double pairs = 0;
    for (uint32_t i = 0; i < count;) {
        const uint64_t key = order[i].key;
        ClassWeights tied = {0};
        for (; i < count && order[i].key == key; i++) {
            const Scored *row = &scores->rows.items[order[i].index];
            if (row->actual == class)
                tied.positives += row->weight;
            else
                tied.negatives += row->weight;
        }
        pairs += tied.negatives * (flagged.positives + tied.positives / 2);
        flagged =
            (ClassWeights){flagged.positives + tied.positives, flagged.negatives + tied.negatives};
        if (class == figures->positive)
            add_points(scores, key_probability(key), i < count ? key_probability(order[i].key) : -1,
                       flagged, all);
    }
    own->auc = ratio(pairs, flagged.positives * flagged.negatives);
}

static bool rank_class(const Scores *scores, uint32_t class) {
    const uint32_t count = scores->rows.count;
    if (scores->figures->classes.items[class].examples == 0 && class != scores->figures->positive)
        return true;
    SortItem *order = calloc(count, sizeof *order);
    for (uint32_t i = 0; order && i < count; i++)
        order[i] = (SortItem){descending_key(scores->rows.items[i].probabilities[class]), i};
    const bool sorted = order && radix_sort(order, count);
    if (sorted)
        sweep(scores, class, order);
    free(order);
    return sorted;
}

static bool measure_ranking(const Scores *scores, const Options *options) {
    GoalFigures *figures = scores->figures;
    bool ok = true;
#pragma omp parallel for schedule(dynamic) num_threads(options_threads(options)) reduction(&& : ok)
    for (uint32_t class = 0; class < figures->classes.count; class += 1)
        ok = rank_class(scores, class) && ok;
    double sum = 0, present = 0;
    LIST_FOR_EACH (const ClassFigures, own, &figures->classes) {
        sum += isnan(own->auc) ? 0 : own->auc;
        present += !isnan(own->auc);
    }
    figures->auc = ratio(sum, present);
    return ok;
}

bool measure_probabilities(GoalFigures *figures, const TestedRows *tested,
                           const Predictions *predictions, Pool *pool) {
    const Examples *examples = &tested->problem->examples;
    figures->has_probabilities = predictions->probabilities && figures->examples > 0;
    if (!figures->has_probabilities) {
        figures->auc = figures->log_loss = figures->brier = NAN;
        figures->baseline_log_loss = figures->baseline_brier = NAN;
        figures->positive = NO_INDEX;
        return true;
    }
    if (figures->positive == NO_INDEX)
        figures->positive =
            rarer_of_two(figures, attribute_at(&tested->problem->system, figures->goal));
    Pool scratch = {0};
    Scores scores = {figures, .pool = pool};
    scores.rows.items = POOL_NEW(&scratch, Scored, figures->rows);
    bool ok = scores.rows.items;
    for (uint32_t row = tested->first; ok && row < examples->count; row++) {
        const Scored scored = {actual_class(tested->problem, predictions, row),
                               examples_weight(examples, row),
                               predictions->probabilities + (size_t)row * predictions->class_count};
        if (scored.actual < predictions->class_count && scored.weight > 0)
            scores.rows.items[scores.rows.count++] = scored;
    }
    if (ok) {
        measure_losses(&scores);
        measure_calibration(&scores);
        ok = measure_ranking(&scores, &tested->problem->options);
    }
    pool_free(&scratch);
    return ok && !pool->failed;
}
