#include "compiler/learn/classifier/solver.h"

#include "compiler/learn/classifier/numeric.h"

#include <assert.h>
#include <string.h>

enum { NEWTON_STEPS = 12, MOST_HALVINGS = 4 };
#define LONGEST_STEP 4.0 // in any weight
#define PRIOR_RIDGE 1e-3 // keeps the Hessian invertible when a class is never or always chosen

static void fit_start(Fit *fit, Pool *pool, const Dataset *data) {
    fit->inverse = POOL_NEW(pool, double, MAX_VOTES *MAX_VOTES);
    fit->curvatures = POOL_NEW(pool, float, padded_rows(data));
    fit->probabilities = POOL_NEW(pool, float, padded_rows(data));
    fit->residuals = POOL_NEW(pool, float, padded_rows(data));
}

void solver_start(Solver *solver, Pool *pool, const Dataset *data) {
    solver->data = data;
    solver->offsets = POOL_NEW(pool, float, padded_rows(data));
    solver->spare_inverse = POOL_NEW(pool, double, MAX_VOTES *MAX_VOTES);
    fit_start(&solver->fit, pool, data);
    fit_start(&solver->saved, pool, data);
}

// The penalty is pseudo-Huber, a ridge on weak evidence that lets strong evidence be strong, up to
// a wall where a certainty would run out of digits.
static double ridge_of(const Solver *solver, const Premise *premise) {
    return solver->ridge * (premise->count + RIDGE_BASE);
}

static double excess_weight(double weight) {
    return fmax(0, fabs(weight) - HEAVIEST);
}

static double huber_root(const Solver *solver, double weight) {
    const double scale = solver->weight_scale;
    return sqrt(1 + weight * weight / (scale * scale));
}

static double penalty(const Solver *solver, const Vote *vote, double weight) {
    const double wall = excess_weight(weight) * excess_weight(weight) / 2;
    if (!vote->sign)
        return wall + PRIOR_RIDGE * weight * weight / 2;
    return wall + solver->price * vote->cost +
           ridge_of(solver, &vote->premise) * weight * weight / (huber_root(solver, weight) + 1);
}

// The penalty's slope over the weight, the wall aside.
static double stiffness(const Solver *solver, const Premise *premise, double weight) {
    return premise->count ? ridge_of(solver, premise) / huber_root(solver, weight) : PRIOR_RIDGE;
}

static void sum_votes(const Solver *solver, const float *values, const uint64_t *rows,
                      double *sums) {
    const uint64_t *covers[MAX_VOTES];
    for (uint32_t i = 0; i < solver->fit.count; i++)
        covers[i] = solver->fit.votes[i]->cover;
    KERNEL_PICK(solver->data->kernel, sum_covers)
    (sums, values, rows, covers, solver->fit.count, solver->data->words);
}

static void add_votes(const Solver *solver, const float *offsets, float *scores) {
    const Fit *fit = &solver->fit;
    const uint64_t *covers[MAX_VOTES];
    for (uint32_t i = 0; i < fit->count; i++)
        covers[i] = fit->votes[i]->cover;
    KERNEL_PICK(solver->data->kernel, add_weights)
    (scores, offsets, covers, fit->weights, fit->count, solver->data->words);
}

static void measure_objective(Solver *solver) {
    Fit *fit = &solver->fit;
    add_votes(solver, solver->offsets, fit->probabilities);
    fit->loss = KERNEL_PICK(solver->data->kernel, apply_logistic)(
        fit->probabilities, fit->residuals, fit->curvatures, &solver->labels);
    fit->objective = fit->loss.total;
    for (uint32_t i = 0; i < fit->count; i++)
        fit->objective += penalty(solver, fit->votes[i], fit->weights[i]);
}

static void measure_gradient(Solver *solver) {
    Fit *fit = &solver->fit;
    sum_votes(solver, fit->residuals, solver->data->all_rows, fit->gradient);
    for (uint32_t i = 0; i < fit->count; i++)
        fit->gradient[i] -=
            stiffness(solver, &fit->votes[i]->premise, fit->weights[i]) * fit->weights[i] +
            copysign(excess_weight(fit->weights[i]), fit->weights[i]);
}

void solver_evaluate(Solver *solver) {
    measure_objective(solver);
    measure_gradient(solver);
}

static void add_scaled(const Solver *solver, double *out, const double *in, double factor,
                       const double *vector, uint32_t count) {
    KERNEL_PICK(solver->data->kernel, add_scaled)(out, in, factor, vector, count);
}

// Sets `product` to the inverse times the vector, and returns their inner product.
static double multiply(const Solver *solver, const double *vector, double *product) {
    const uint32_t count = solver->fit.count;
    memset(product, 0, count * sizeof *product);
    for (uint32_t i = 0; i < count; i++)
        add_scaled(solver, product, product, vector[i], solver->fit.inverse + i * count, count);
    double inner = 0;
    for (uint32_t i = 0; i < count; i++)
        inner += vector[i] * product[i];
    return inner;
}

static void project(const Solver *solver, const uint64_t *cover, double stiff, Partial *partial) {
    const Dataset *data = solver->data;
    const Fit *fit = &solver->fit;
    double shared[MAX_VOTES];
    sum_votes(solver, fit->curvatures, cover, shared);
    const Derivatives own = KERNEL_PICK(data->kernel, sum_derivatives)(
        fit->residuals, fit->curvatures, cover, cover, data->words);
    // The floor is the rounding error of the sums.
    partial->curvature = stiff + fmax(own.curvature - multiply(solver, shared, partial->overlap),
                                      1e-5 * own.curvature);
    partial->gradient = own.gradient;
    for (uint32_t i = 0; i < fit->count; i++)
        partial->gradient -= partial->overlap[i] * fit->gradient[i];
}

void solver_project(const Solver *solver, const uint64_t *cover, const Premise *premise,
                    Partial *partial) {
    project(solver, cover, stiffness(solver, premise, 0), partial);
}

static void swap_inverse(Solver *solver) {
    double *const next = solver->spare_inverse;
    solver->spare_inverse = solver->fit.inverse;
    solver->fit.inverse = next;
}

// The inverse with one more row and column.
static void border(Solver *solver, const Partial *partial) {
    Fit *fit = &solver->fit;
    const uint32_t count = fit->count++;
    double *last = solver->spare_inverse + count * (count + 1);
    for (uint32_t i = 0; i < count; i++) {
        double *row = solver->spare_inverse + i * (count + 1);
        const double factor = partial->overlap[i] / partial->curvature;
        add_scaled(solver, row, fit->inverse + i * count, factor, partial->overlap, count);
        row[count] = last[i] = -factor;
    }
    last[count] = 1 / partial->curvature;
    swap_inverse(solver);
}

void solver_refresh(Solver *solver) {
    Fit *fit = &solver->fit;
    fit->curvature = KERNEL_PICK(solver->data->kernel, measure_curvatures)(
        fit->curvatures, fit->probabilities, &solver->labels);
    fit->loss.drift = 0;
    const uint32_t count = fit->count;
    Partial partial;
    for (fit->count = 0; fit->count < count; border(solver, &partial)) {
        const Vote *vote = fit->votes[fit->count];
        const double weight = fit->weights[fit->count];
        project(solver, vote->cover,
                stiffness(solver, &vote->premise, weight) + (excess_weight(weight) > 0), &partial);
    }
}

// Moves the weights along a direction, none past zero.
static void shift_weights(Fit *fit, double length, const double *direction) {
    for (uint32_t i = 0; i < fit->count; i++) {
        fit->weights[i] += length * direction[i];
        if (fit->weights[i] * fit->votes[i]->sign < 0)
            fit->weights[i] = 0;
    }
}

void solver_insert(Solver *solver, Vote *vote, const Partial *partial, double weight,
                   bool compensate) {
    Fit *fit = &solver->fit;
    assert(fit->count < MAX_VOTES && weight * vote->sign >= 0);
    if (compensate)
        shift_weights(fit, -weight, partial->overlap);
    fit->votes[fit->count] = vote;
    fit->weights[fit->count] = weight;
    border(solver, partial);
}

void solver_remove(Solver *solver, uint32_t index, bool compensate) {
    Fit *fit = &solver->fit;
    const uint32_t count = fit->count, after = count - index - 1;
    const double *pivot = fit->inverse + index * count;
    if (compensate)
        shift_weights(fit, -fit->weights[index] / pivot[index], pivot);
    for (uint32_t i = 0; i < count; i++) {
        if (i == index)
            continue;
        const double *old = fit->inverse + i * count, factor = -pivot[i] / pivot[index];
        double *row = solver->spare_inverse + (i - (i > index)) * (count - 1);
        add_scaled(solver, row, old, factor, pivot, index);
        add_scaled(solver, row + index, old + index + 1, factor, pivot + index + 1, after);
    }
    swap_inverse(solver);
    memmove(fit->votes + index, fit->votes + index + 1, after * sizeof *fit->votes);
    memmove(fit->weights + index, fit->weights + index + 1, after * sizeof *fit->weights);
    memmove(fit->gradient + index, fit->gradient + index + 1, after * sizeof *fit->gradient);
    fit->count--;
}

void solver_freeze(Solver *solver, uint32_t index, double weight) {
    Fit *fit = &solver->fit;
    KERNEL_PICK(solver->data->kernel, add_weights)
    (solver->offsets, solver->offsets, (const uint64_t *[]){fit->votes[index]->cover}, &weight, 1,
     solver->data->words);
    fit->weights[index] -= weight;
    solver_remove(solver, index, true);
    solver->has_hessian = false;
}

double solver_removal_gain(const Solver *solver, uint32_t index) {
    const Fit *fit = &solver->fit;
    const double weight = fit->weights[index];
    return solver->price * fit->votes[index]->cost -
           weight * weight / (2 * fit->inverse[index * fit->count + index]);
}

// The vote whose weight a step would take to zero first, with `length` cut short to that point.
static uint32_t first_to_vanish(const Fit *fit, const double *step, double *length) {
    uint32_t first = NO_INDEX;
    for (uint32_t i = 0; i < fit->count; i++)
        if ((fit->weights[i] + *length * step[i]) * fit->votes[i]->sign < 0) {
            *length = -fit->weights[i] / step[i];
            first = i;
        }
    return first;
}

// Backtracks until the objective falls. False if it does not.
static bool take_step(Solver *solver, const double *step) {
    Fit *fit = &solver->fit;
    double length = 1, start[MAX_VOTES];
    for (uint32_t i = 0; i < fit->count; i++)
        length = fmin(length, LONGEST_STEP / (fabs(step[i]) + 1e-9));
    const double objective = fit->objective;
    const uint32_t vanishing = first_to_vanish(fit, step, &length);
    memcpy(start, fit->weights, fit->count * sizeof *start);
    for (int tries = 0; tries < MOST_HALVINGS; tries++, length /= 3) {
        shift_weights(fit, length, step);
        measure_objective(solver);
        const bool vanished = !tries && vanishing != NO_INDEX;
        const double refund = vanished ? penalty(solver, fit->votes[vanishing], 0) : 0;
        if (fit->objective - refund < objective) {
            if (vanished)
                solver_remove(solver, vanishing, false);
            fit->objective -= refund;
            measure_gradient(solver);
            return true;
        }
        memcpy(fit->weights, start, fit->count * sizeof *start);
    }
    measure_objective(solver);
    return false;
}

bool solver_descend(Solver *solver, double goal, double tolerance) {
    Fit *fit = &solver->fit;
    double step[MAX_VOTES];
    for (uint32_t steps = 0; steps < NEWTON_STEPS && fit->objective >= goal; steps++) {
        if (fit->loss.drift > MOST_DRIFT * fit->curvature)
            solver_refresh(solver);
        const double gain = multiply(solver, fit->gradient, step) / 2;
        const uint32_t count = fit->count;
        if (gain < tolerance || (isfinite(goal) && fit->objective - HOPE * gain > goal) ||
            !take_step(solver, step))
            break;
        steps -= fit->count < count;
    }
    return fit->objective < goal;
}

void solver_attach(Solver *solver, const Model *model, uint32_t index) {
    const Dataset *data = solver->data;
    Logit *logit = &model->logits[index];
    Fit *fit = &solver->fit;
    solver->has_hessian = false;
    solver->logit = logit;
    solver->index = index;
    solver->labels =
        (Labels){logit_row(data, model->objective.targets, index), data->masses, data->words};
    solver->price = logit_price(model, logit);
    solver->weight_scale = model->objective.definition ? 1 : size_of(data)->weight_scale;
    solver->ridge = logit_ridge(model, logit);
    fit->count = 0;
    add_votes(solver, logit_row(data, data->evidence, index), solver->offsets);
    softmax_margins(&model->softmax, data, index, solver->offsets);
    for (; fit->count < logit->votes.count; fit->count++) {
        fit->votes[fit->count] = logit->votes.items[fit->count];
        fit->weights[fit->count] = logit->weights.items[fit->count];
    }
    measure_objective(solver);
}

void solver_load(Solver *solver, const Model *model, uint32_t index) {
    const Logit *logit = &model->logits[index];
    const Fit *fit = &solver->fit;
    const bool same = solver->has_hessian && solver->logit == logit &&
                      fit->count == logit->votes.count && fit->count &&
                      !memcmp(fit->votes, logit->votes.items, fit->count * sizeof *fit->votes);
    solver_attach(solver, model, index);
    measure_gradient(solver);
    if (!same)
        solver_refresh(solver);
    solver->has_hessian = true;
}

void solver_store(Solver *solver, float *scores) {
    Logit *logit = solver->logit;
    logit->votes.count = logit->weights.count = 0;
    for (uint32_t i = 0; i < solver->fit.count; i++)
        logit_append(logit, solver->fit.votes[i], solver->fit.weights[i]);
    logit->loss = solver->fit.loss.total;
    if (solver->data->logit_count > 1)
        add_votes(solver, logit_row(solver->data, solver->data->evidence, solver->index), scores);
}

static void swap_rows(Solver *solver) {
    Fit *a = &solver->fit, *b = &solver->saved;
    float *const probabilities = a->probabilities, *const residuals = a->residuals;
    a->probabilities = b->probabilities;
    a->residuals = b->residuals;
    b->probabilities = probabilities;
    b->residuals = residuals;
}

static void copy_fit(const Dataset *data, Fit *copy, const Fit *fit) {
    const size_t count = copy->count = fit->count;
    memcpy(copy->votes, fit->votes, count * sizeof *fit->votes);
    memcpy(copy->weights, fit->weights, count * sizeof *fit->weights);
    memcpy(copy->gradient, fit->gradient, count * sizeof *fit->gradient);
    memcpy(copy->inverse, fit->inverse, count * count * sizeof *fit->inverse);
    memcpy(copy->curvatures, fit->curvatures, padded_rows(data) * sizeof *fit->curvatures);
    copy->curvature = fit->curvature;
    copy->loss = fit->loss;
    copy->objective = fit->objective;
}

// A trial evaluates before it reads the rows' arrays, so those are swapped instead of copied.
void solver_begin(Solver *solver) {
    copy_fit(solver->data, &solver->saved, &solver->fit);
    swap_rows(solver);
}

static bool fit_has(const Fit *fit, const Vote *vote) {
    for (uint32_t i = 0; i < fit->count; i++)
        if (fit->votes[i] == vote)
            return true;
    return false;
}

void solver_end(Solver *solver, bool keep, Vote *newcomer) {
    if (!keep) {
        copy_fit(solver->data, &solver->fit, &solver->saved);
        swap_rows(solver);
    }
    if (newcomer && !fit_has(&solver->fit, newcomer))
        vote_release(solver->logit, newcomer);
}
