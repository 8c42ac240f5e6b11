#include "compiler/learn/classifier/model/objective.h"

#include "compiler/learn/classifier/data/numeric.h"

bool is_taught(const Dataset *data) {
    return (double)data->whole_rows * data->logit_count <= size_of(data)->taught_scores;
}

static double price_unit(const Dataset *data) {
    return data->choice * steady_power(data->mass / data->logit_count / 1000, PRICE_GROWTH) *
           sqrt(fmax(1, data->mass / MANY_ROWS));
}

Objective objective_on_labels(const Dataset *data) {
    const SizeSetting *size = size_of(data);
    const double unit = price_unit(data);
    const bool taught = is_taught(data);
    return (Objective){.targets = data->labels,
                       .price = fmax(size->least_price, unit * size->price),
                       .noise_price =
                           unit * fmax(size->noise_price, taught ? size->taught_price : 0),
                       .ridge = size->ridge,
                       .noise_ridge = size->noise_ridge * (taught ? TAUGHT_RIDGE : 1)};
}

Objective strict_objective(const Dataset *data) {
    Objective strict = objective_on_labels(data);
    strict.price = fmax(STRICT_PRICE * data->choice, strict.price + strict.noise_price);
    strict.noise_price = 0;
    return strict;
}

Objective objective_of_definition(const Dataset *data) {
    const double scale = fmin(1, data->mass / data->classes.count / COVER_RIDGE_ROWS);
    return (Objective){.targets = data->labels,
                       .price = objective_on_labels(data).price * scale,
                       .ridge = COVER_RIDGE * scale,
                       .definition = true,
                       .lone_prior = data->logit_count > 1};
}

Objective objective_of_student(const Dataset *data, const float *targets) {
    const double price = (data->task->options->points ? SCORECARD_PRICE : 1) *
                         size_of(data)->student_price *
                         steady_power(fmax(data->mass, STUDENT_ROWS) / 1000, STUDENT_GROWTH);
    return (Objective){.targets = targets, .price = price, .ridge = STUDENT_RIDGE};
}

Objective objective_of_list(const Dataset *data, const float *targets) {
    if (targets)
        return (Objective){.targets = targets,
                           .price = LIST_STUDENT_PRICE * objective_of_student(data, targets).price};
    const SizeSetting *size = size_of(data);
    const double unit = price_unit(data);
    return (Objective){.targets = data->labels,
                       .price = fmax(size->least_price, LIST_PRICE * unit * size->price),
                       .noise_price = LIST_NOISE_PRICE * unit * size->noise_price};
}

double price_at(const Objective *objective, const Dataset *data, double loss, double cost,
                double null) {
    const double described = loss + NOISE_LENGTH * cost * data->choice;
    const double noise = steady_power(clamp(described / null, 1e-9, 1), NOISE_POWER);
    return objective->price + objective->noise_price * noise;
}
