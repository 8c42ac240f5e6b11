// Arithmetic that gives the same bits on every machine, which libm's exp and log do not promise.
#pragma once

#include <math.h>
#include <stdint.h>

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
    double sum = 0;
    for (int power = 15; power > 0; power -= 2)
        sum = sum * ratio * ratio + 1.0 / power;
    return 2 * ratio * sum + (exponent - 1) * M_LN2;
}

static inline double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

static inline uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

typedef struct Keyed {
    double key;
    uint32_t item;
} Keyed;

// Ascending and stable. `spare` has room for `count` entries.
void sort_keyed(Keyed *entries, Keyed *spare, uint32_t count);
