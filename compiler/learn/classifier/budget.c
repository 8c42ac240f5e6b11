#include "compiler/learn/classifier/budget.h"

#include "compiler/learn/classifier/train.h"

enum {
    LONGEST = 80,          // conditions; more are no plain definition
    PER_CLASS = 5,         // conditions
    EVIDENT = 10,          // conditions; a definition so short is taken without training first
    LEAST_COMPRESSION = 4, // the nats in the labels over those in the definition
    LEAST_ROWS = 3,
    LEAST_PROGRESS = 24,
    AMPLE_ROWS = 500, // with more, a definition that growth found is seldom improved on
    TINY_ROWS = 32,   // so few can prove no definition, and were most likely written from one
};

typedef struct Fit {
    double cost;
    uint32_t errors;
} Fit;

// Any number of classes may each have one rule.
static double longest_cost(const Dataset *data) {
    return fmax(LONGEST, PER_CLASS * data->classes.count);
}

static Fit measure_fit(const Model *model) {
    const Dataset *data = model->data;
    Fit fit = {0};
    LIST_FOR_EACH (const Vote, vote, &model->votes)
        fit.cost += premise_cost(&vote->premise);
    if (fit.cost > 5 * longest_cost(data))
        return (Fit){INFINITY, 0};
    for (uint32_t k = 0; k < data->classes.count; k++)
        for (uint32_t row = data->classes.items[k].first; row < data->classes.items[k].end; row++)
            fit.errors += !model_wins(model, k, row, 0);
    return fit;
}

// The cost of a definition that takes as many nats as the list of labels.
static double cost_of_labels(const Dataset *data) {
    double entropy = 0;
    LIST_FOR_EACH (const Class, class, &data->classes)
        entropy += class_rows(class) * steady_log((double)data->row_count / class_rows(class));
    return entropy / dataset_choice(data);
}

// Being right on every row is worth a few more conditions.
static double cost_to_match(const Model *model, Fit fit) {
    if (model->is_definition)
        return fit.cost - 0.05;
    return fit.errors ? 1.5 * fit.cost + 4 : fit.cost + 0.5;
}

// Whether there are rows enough for every combination of values, which leaves nothing to predict.
static bool is_truth_table(const Dataset *data) {
    double combinations = 1;
    LIST_FOR_EACH (const Feature, feature, &data->features)
        combinations *= is_measurement(feature) ? INFINITY : (double)feature->bin_count - FIRST_BIN;
    return combinations <= data->row_count;
}

static bool has_measurements(const Dataset *data) {
    LIST_FOR_EACH (const Feature, feature, &data->features)
        if (is_measurement(feature))
            return true;
    return false;
}

static Effort tiny_effort(const Model *model, Fit fit) {
    const Dataset *data = model->data;
    Effort effort = {cost_to_match(model, fit), TINY_ROWS, .least_rows = 1};
    if (is_truth_table(data))
        effort.budget = model->is_definition ? effort.budget : TINY_ROWS;
    else if (!fit.errors && has_measurements(data)) // several thresholds predict better than one
        effort.budget = fmin(effort.budget, cost_of_labels(data) / LEAST_COMPRESSION);
    else
        effort.budget = fmin(effort.budget, fmax(4.5, cost_of_labels(data)));
    return effort;
}

Effort evident_effort(const Model *model) {
    // Measurements are too seldom free of noise to repay a look in advance.
    LIST_FOR_EACH (const Feature, feature, &model->data->features)
        if (feature->numbers)
            return (Effort){0};
    const bool convincing = cost_of_labels(model->data) / LEAST_COMPRESSION >= 4 * EVIDENT;
    return (Effort){convincing ? EVIDENT : 0, 3, .least_rows = LEAST_ROWS};
}

Effort growth_effort(const Model *model) {
    const Dataset *data = model->data;
    const Fit fit = measure_fit(model);
    if (data->row_count <= TINY_ROWS)
        return tiny_effort(model, fit);
    // A model with room for many conditions has had its chance to fit.
    if (isinf(fit.cost) || fit.errors * fmax(25, fit.cost) > data->row_count ||
        (fit.errors && fit.cost > 2 * LONGEST))
        return (Effort){0};
    // Chance may shorten the rules of a few classes, but hardly those of dozens.
    const bool many_classes = longest_cost(data) > LONGEST;
    const double compression = many_classes ? 1.5 : LEAST_COMPRESSION;
    const double convincing = fmin(longest_cost(data), cost_of_labels(data) / compression);
    return (Effort){fmin(cost_to_match(model, fit), convincing), LEAST_PROGRESS,
                    .least_rows = LEAST_ROWS, .whole_first = many_classes};
}

Effort seeded_effort(const Model *model) {
    const Dataset *data = model->data;
    if (model->is_definition && data->row_count > AMPLE_ROWS)
        return (Effort){0};
    const Fit fit = measure_fit(model);
    const bool tiny = data->row_count <= TINY_ROWS;
    const bool poor = fit.errors * UINT64_C(10) > data->row_count;
    const double convincing = cost_of_labels(data) * (is_truth_table(data) ? 3 : 1);
    Effort effort = {fmin(LONGEST, convincing), UINT32_MAX, .least_rows = LEAST_ROWS};
    if (tiny)
        effort = tiny_effort(model, fit);
    else if (!poor)
        effort.budget = fmin(effort.budget, cost_to_match(model, fit));
    // The search takes a small part of the time of training, or more if that has found little.
    const double cells = (double)data->row_count * data->features.count;
    const double allowance = poor || tiny ? 60000 + 6 * cells : 40000 + 1.5 * cells;
    effort.is_seeded = true;
    effort.seeded = (SeededSearch){.no_measurements = !poor && !tiny,
                                   .allowance = (int64_t)fmin(allowance, 3e7)};
    return effort;
}
