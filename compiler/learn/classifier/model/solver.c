#include "compiler/learn/classifier/model/solver.h"

#include "compiler/learn/classifier/data/numeric.h"

#include <assert.h>
#include <omp.h>
#include <string.h>

enum { NEWTON_STEPS = 12, MOST_HALVINGS = 4 };
#define LONGEST_STEP 4.0 // in any weight
#define PRIOR_RIDGE 1e-3 // keeps the Hessian invertible when a class is never or always chosen

// Rows are evaluated a block at a time, which the cache holds through all the passes. The blocks
// are summed in order, so threads change nothing.
enum { BLOCK_SIZE = 64 }; // in words
// Evaluations are many, and on a busy machine each meeting of threads may cost as much as this many
// passes over a word. The loss takes about as long as the passes for so many votes.
enum { THREADED_PASSES = 100000, LOSS_PASSES = 20 };

typedef struct Block {
    Loss loss;
    double gradient[MAX_VOTES];
} Block;

static size_t block_count(const Dataset *data) {
    return (data->words + BLOCK_SIZE - 1) / BLOCK_SIZE;
}

static void fit_start(Fit *fit, Pool *pool, const Dataset *data) {
    fit->inverse = POOL_NEW(pool, double, MAX_VOTES *MAX_VOTES);
    fit->packed =
        POOL_NEW(pool, uint64_t, MAX_VOTES * smaller((uint32_t)data->words, HESSIAN_WORDS));
    fit->probabilities = POOL_NEW(pool, float, padded_rows(data));
    fit->residuals = POOL_NEW(pool, float, padded_rows(data));
}

void solver_start(Solver *solver, Pool *pool, const Dataset *data, uint32_t threads) {
    solver->data = data;
    solver->threads = threads;
    solver->blocks = POOL_NEW(pool, Block, block_count(data));
    curvatures_start(&solver->curvatures[0], pool, data);
    curvatures_start(&solver->curvatures[1], pool, data);
    solver->fit.curvatures = solver->curvatures;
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

static void evaluate_block(const Solver *solver, size_t index) {
    const Dataset *data = solver->data;
    const Fit *fit = &solver->fit;
    const size_t first = index * BLOCK_SIZE, row = first * 64;
    const size_t words = smaller((uint32_t)(data->words - first), BLOCK_SIZE);
    Block *block = &solver->blocks[index];
    const uint64_t *covers[MAX_VOTES];
    for (uint32_t i = 0; i < fit->count; i++)
        covers[i] = fit->votes[i]->cover + first;
    RUN_KERNEL(data, add_weights, fit->probabilities + row, solver->offsets + row, covers,
               fit->weights, fit->count, words);
    block->loss =
        RUN_KERNEL(data, apply_logistic, fit->probabilities + row, fit->residuals + row,
                   fit->curvatures->of_rows + row,
                   &(Labels){solver->labels.targets + row, solver->labels.masses + row, words});
    RUN_KERNEL(data, sum_covers, block->gradient, fit->residuals + row, NULL, covers, fit->count,
               words);
}

static void evaluate(Solver *solver) {
    Fit *fit = &solver->fit;
    const size_t count = block_count(solver->data);
    if (solver->data->words * (fit->count + LOSS_PASSES) >= THREADED_PASSES && !omp_in_parallel()) {
#pragma omp parallel for num_threads(solver->threads)
        for (size_t index = 0; index < count; index++)
            evaluate_block(solver, index);
    } else {
        for (size_t index = 0; index < count; index++)
            evaluate_block(solver, index);
    }
    fit->loss = (Loss){0};
    memset(fit->gradient, 0, fit->count * sizeof *fit->gradient);
    for (const Block *block = solver->blocks; block < solver->blocks + count; block++) {
        fit->loss.total += block->loss.total;
        fit->loss.drift += block->loss.drift;
        for (uint32_t i = 0; i < fit->count; i++)
            fit->gradient[i] += block->gradient[i];
    }
    fit->objective = fit->loss.total;
    for (uint32_t i = 0; i < fit->count; i++) {
        const double weight = fit->weights[i];
        fit->objective += penalty(solver, fit->votes[i], weight);
        fit->gradient[i] -= stiffness(solver, &fit->votes[i]->premise, weight) * weight +
                            copysign(excess_weight(weight), weight);
    }
}

static void add_scaled(const Solver *solver, double *out, const double *in, double factor,
                       const double *vector, uint32_t count) {
    RUN_KERNEL(solver->data, add_scaled, out, in, factor, vector, count);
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

// All of a Partial but its gradient.
static void regress(const Solver *solver, const uint64_t *cover, double stiff, Partial *partial) {
    const Dataset *data = solver->data;
    const Fit *fit = &solver->fit;
    const size_t words = fit->curvatures->words;
    const uint64_t *covers[MAX_VOTES + 1];
    double shared[MAX_VOTES + 1];
    curvatures_pack(fit->curvatures, data, cover, partial->packed);
    for (uint32_t i = 0; i < fit->count; i++)
        covers[i] = fit->packed + i * words;
    covers[fit->count] = partial->packed;
    RUN_KERNEL(data, sum_covers, shared, fit->curvatures->packed, partial->packed, covers,
               fit->count + 1, words);
    const double own = shared[fit->count];
    // The floor is the rounding error of the sums.
    partial->curvature = stiff + fmax(own - multiply(solver, shared, partial->overlap), 1e-5 * own);
}

void solver_project(const Solver *solver, const uint64_t *cover, const Premise *premise,
                    Partial *partial) {
    const Fit *fit = &solver->fit;
    regress(solver, cover, stiffness(solver, premise, 0), partial);
    partial->gradient = sum_over(solver->data, fit->residuals, cover);
    for (uint32_t i = 0; i < fit->count; i++)
        partial->gradient -= partial->overlap[i] * fit->gradient[i];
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
    const size_t words = fit->curvatures->words;
    memcpy(fit->packed + count * words, partial->packed, words * sizeof *fit->packed);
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

static void refresh_hessian(Solver *solver) {
    Fit *fit = &solver->fit;
    fit->curvatures = &solver->curvatures[solver->saved.curvatures == solver->curvatures];
    curvatures_take(fit->curvatures, solver->data, fit->probabilities, &solver->labels,
                    solver->ridge);
    fit->loss.drift = 0;
    const uint32_t count = fit->count;
    Partial partial;
    for (fit->count = 0; fit->count < count; border(solver, &partial)) {
        const Vote *vote = fit->votes[fit->count];
        const double weight = fit->weights[fit->count];
        regress(solver, vote->cover,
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
    const size_t words = fit->curvatures->words;
    memmove(fit->packed + index * words, fit->packed + (index + 1) * words,
            after * words * sizeof *fit->packed);
    fit->count--;
}

void solver_freeze(Solver *solver, uint32_t index, double weight) {
    Fit *fit = &solver->fit;
    RUN_KERNEL(solver->data, add_weights, solver->offsets, solver->offsets,
               (const uint64_t *[]){fit->votes[index]->cover}, &weight, 1, solver->data->words);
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

static bool is_among(const Vote *vote, Vote *const *votes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (votes[i] == vote)
            return true;
    return false;
}

uint32_t solver_weakest(const Solver *solver, uint32_t count, double least, Vote *const *tried,
                        uint32_t tried_count) {
    uint32_t weakest = NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        const Vote *vote = solver->fit.votes[i];
        if (vote->sign && solver_removal_gain(solver, i) > least &&
            !is_among(vote, tried, tried_count)) {
            least = solver_removal_gain(solver, i);
            weakest = i;
        }
    }
    return weakest;
}

double solver_addition_gain(const Solver *solver, const Partial *partial, int sign, double cost) {
    const double slope = fmax(0, sign * partial->gradient), bend = partial->curvature;
    // Exact for a rare class, and as Newton's estimate for a small weight.
    return (bend + slope) * steady_log(1 + slope / bend) - slope - solver->price * cost;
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
        evaluate(solver);
        const bool vanished = !tries && vanishing != NO_INDEX;
        const double refund = vanished ? penalty(solver, fit->votes[vanishing], 0) : 0;
        if (fit->objective - refund < objective) {
            if (vanished)
                solver_remove(solver, vanishing, false);
            fit->objective -= refund;
            return true;
        }
        memcpy(fit->weights, start, fit->count * sizeof *start);
    }
    evaluate(solver);
    return false;
}

// Takes steps until the objective is below `goal` or cannot get there, or a step gains under
// `tolerance`.
static void descend(Solver *solver, double goal, double tolerance) {
    Fit *fit = &solver->fit;
    double step[MAX_VOTES];
    for (uint32_t steps = 0; steps < NEWTON_STEPS && fit->objective >= goal; steps++) {
        if (fit->loss.drift > MOST_DRIFT * fit->curvatures->total)
            refresh_hessian(solver);
        const double gain = multiply(solver, fit->gradient, step) / 2;
        const uint32_t count = fit->count;
        if (gain < tolerance || (isfinite(goal) && fit->objective - HOPE * gain > goal) ||
            !take_step(solver, step))
            break;
        steps -= fit->count < count;
    }
}

void solver_settle(Solver *solver) {
    descend(solver, -INFINITY, SETTLED * solver->price);
}

void solver_refit(Solver *solver) {
    evaluate(solver);
    solver_settle(solver);
}

bool solver_reaches(Solver *solver, double goal) {
    evaluate(solver);
    descend(solver, goal, 0);
    return solver->fit.objective < goal;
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
    RUN_KERNEL(data, add_weights, solver->offsets, logit_row(data, data->evidence, index), NULL,
               NULL, 0, data->words);
    softmax_margins(&model->softmax, data, index, solver->offsets);
    for (; fit->count < logit->votes.count; fit->count++) {
        fit->votes[fit->count] = logit->votes.items[fit->count];
        fit->weights[fit->count] = logit->weights.items[fit->count];
    }
    evaluate(solver);
}

void solver_load(Solver *solver, const Model *model, uint32_t index) {
    const Logit *logit = &model->logits[index];
    const Fit *fit = &solver->fit;
    const bool same = solver->has_hessian && solver->logit == logit &&
                      fit->count == logit->votes.count && fit->count &&
                      !memcmp(fit->votes, logit->votes.items, fit->count * sizeof *fit->votes);
    solver_attach(solver, model, index);
    if (!same)
        refresh_hessian(solver);
    solver->has_hessian = true;
}

void solver_store(Solver *solver, Model *model) {
    Logit *logit = solver->logit;
    logit->votes.count = logit->weights.count = 0;
    for (uint32_t i = 0; i < solver->fit.count; i++)
        logit_append(logit, solver->fit.votes[i], solver->fit.weights[i]);
    logit->loss = solver->fit.loss.total;
    model_rescore(model, solver->index);
}

static void swap_rows(Solver *solver) {
    Fit *a = &solver->fit, *b = &solver->saved;
    float *const probabilities = a->probabilities, *const residuals = a->residuals;
    a->probabilities = b->probabilities;
    a->residuals = b->residuals;
    b->probabilities = probabilities;
    b->residuals = residuals;
}

static void copy_fit(Fit *copy, const Fit *fit) {
    const size_t count = copy->count = fit->count;
    memcpy(copy->votes, fit->votes, count * sizeof *fit->votes);
    memcpy(copy->weights, fit->weights, count * sizeof *fit->weights);
    memcpy(copy->gradient, fit->gradient, count * sizeof *fit->gradient);
    memcpy(copy->inverse, fit->inverse, count * count * sizeof *fit->inverse);
    memcpy(copy->packed, fit->packed, count * fit->curvatures->words * sizeof *fit->packed);
    copy->curvatures = fit->curvatures;
    copy->loss = fit->loss;
    copy->objective = fit->objective;
}

// A trial evaluates before it reads the rows' arrays, so those are swapped instead of copied.
void solver_begin(Solver *solver) {
    copy_fit(&solver->saved, &solver->fit);
    swap_rows(solver);
}

void solver_end(Solver *solver, bool keep, Vote *newcomer) {
    if (!keep) {
        copy_fit(&solver->fit, &solver->saved);
        swap_rows(solver);
    }
    if (newcomer && !is_among(newcomer, solver->fit.votes, solver->fit.count))
        vote_release(solver->logit, newcomer);
}
