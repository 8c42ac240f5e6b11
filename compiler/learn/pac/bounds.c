#include "compiler/learn/pac/bounds.h"

#include <float.h>
#include <math.h>
#include <stdbool.h>

// The arguments share delta. The class takes nearly all, so that it stays as good as when used
// alone; the others' names are long enough not to feel their small shares.
static const double MINOR_SHARE = 0.01;

// Stirling's series, which from 20 on is as exact as a double. Not lgamma, which sets a global.
long double log_factorial(long double n) {
    long double product = 1;
    while (n < 20)
        product *= ++n;
    const long double r = 1 / (n * n);
    return (n + 0.5L) * logl(n) - n + logl(2 * acosl(-1)) / 2 - logl(product) +
           (1 / 12.0L - r * (1 / 360.0L - r * (1 / 1260.0L - r * (1 / 1680.0L - r / 1188)))) / n;
}

double log_choose(double n, double k) {
    return (double)(log_factorial(n) - log_factorial(k) - log_factorial((long double)n - k));
}

// The weights 1 / ((n + 1)(n + 2)) add up to 1.
double count_nats(double count) {
    return log((count + 1) * (count + 2));
}

// Names cells of the table: how many, then which, in no order and maybe more than once.
static double cells_nats(const Complexity *complexity, double cells, double examples) {
    if (cells == 0)
        return -log1p(-MINOR_SHARE);
    return count_nats(cells - 1) - log(MINOR_SHARE) +
           log_choose(examples * complexity->attributes + cells - 1, cells);
}

double error_bound(const Complexity *complexity, Argument argument, double examples, double delta) {
    const double cells =
        complexity->thresholds + (argument == BY_WITNESSES ? 0 : complexity->values);
    const double named = cells + (argument == BY_WITNESSES ? complexity->witnesses : 0);
    if (named >= examples)
        return 1;
    double nats = cells_nats(complexity, cells, examples) - log(delta);
    if (argument == BY_CLASS)
        nats += complexity->class_nats - log1p(-2 * MINOR_SHARE);
    else if (argument == BY_DESCRIPTION)
        nats += complexity->description_nats - log(MINOR_SHARE);
    else
        nats += count_nats(complexity->witnesses) + log_choose(examples, complexity->witnesses) -
                log(MINOR_SHARE);
    // Solves (1 - error)^(the examples that the name does not use) = e^-nats.
    return -expm1(-nats / (examples - named));
}

Argument best_argument(const Complexity *complexity, double examples, double delta) {
    Argument best = BY_CLASS;
    for (Argument argument = BY_DESCRIPTION; argument < ARGUMENT_COUNT; argument++)
        if (error_bound(complexity, argument, examples, delta) <
            error_bound(complexity, best, examples, delta))
            best = argument;
    return best;
}

// The least whole number above `low` that is enough, given that every larger one is too.
static double least_enough(bool (*enough)(const void *question, double count), const void *question,
                           double low) {
    double high = low + 1;
    while (!enough(question, high)) {
        low = high;
        high *= 2;
        if (isinf(high))
            return high;
    }
    for (;;) {
        const double middle = floor(low + (high - low) / 2);
        if (middle <= low || middle >= high)
            return high;
        if (enough(question, middle))
            high = middle;
        else
            low = middle;
    }
}

typedef struct BoundTarget {
    const Complexity *complexity;
    Argument argument;
    double epsilon, delta;
} BoundTarget;

static bool meets_target(const void *question, double examples) {
    const BoundTarget *target = question;
    return error_bound(target->complexity, target->argument, examples, target->delta) <=
           target->epsilon;
}

double examples_needed(const Complexity *complexity, Argument argument, double epsilon,
                       double delta) {
    return least_enough(meets_target, &(BoundTarget){complexity, argument, epsilon, delta}, 0);
}

double occam_examples(double clauses, double epsilon, double delta) {
    return ceil((clauses * M_LN2 - log(delta)) / epsilon);
}

typedef struct Trials {
    double h, successes;
} Trials;

// Sums the binomial tail from its largest term, which is its last since the mean lies above it.
static bool rarely_fall_short(const void *question, double count) {
    const Trials *trials = question;
    const double p = 1 / trials->h;
    double k = trials->successes - 1, sum = 0;
    double term = exp(log_choose(count, k) + k * log(p) + (count - k) * log1p(-p));
    while (term > sum * DBL_EPSILON) {
        sum += term;
        term *= k / (count - k + 1) * (1 - p) / p;
        k--;
    }
    return sum < p;
}

double valiant_trials(double h, double successes) {
    // With a mean of S - 1 or less, they fall short at least half the time.
    return least_enough(rarely_fall_short, &(Trials){h, successes}, floor((successes - 1) * h));
}

double valiant_trials_bound(double h, double successes) {
    return ceil(2 * h * (successes + log(h)));
}
