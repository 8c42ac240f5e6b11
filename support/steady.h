// Arithmetic that gives the same bits on every machine, which libm's exp and log do not promise.
#pragma once

#include <math.h>

static inline double steady_exp(double x) {
    const int halvings = (int)(x * M_LOG2E + (x < 0 ? -0.5 : 0.5));
    const double rest = x - halvings * M_LN2;
    double sum = 1;
    for (int power = 11; power > 0; power--)
        sum = 1 + sum * (rest / power);
    return ldexp(sum, halvings);
}

// For x > 0.
static inline double steady_log(double x) {
    int exponent;
    const double fraction = frexp(x * M_SQRT2, &exponent) * M_SQRT2;
    const double ratio = (fraction - 1) / (fraction + 1);
    const double square = ratio * ratio;
    double sum = 0;
#pragma GCC unroll 8
    for (int power = 15; power > 0; power -= 2)
        sum = sum * square + 1.0 / power;
    return 2 * ratio * sum + (exponent - 1) * M_LN2;
}

static inline double steady_power(double base, double exponent) {
    return steady_exp(exponent * steady_log(base));
}
