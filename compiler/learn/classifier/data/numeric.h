// Small arithmetic that the classifier's files share.
#pragma once

#include "support/steady.h"

#include <stdint.h>

static inline double clamp(double x, double low, double high) {
    return x < low ? low : x > high ? high : x;
}

// Unlike fmax, it needs no call.
static inline double larger(double a, double b) {
    return a > b ? a : b;
}

static inline uint32_t smaller(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// An integer that sorts as the number does. Both zeros have the same.
static inline uint64_t sort_key(double number) {
    const union {
        double number;
        uint64_t bits;
    } same = {number + 0.0};
    return same.bits >> 63 ? ~same.bits : same.bits | UINT64_C(1) << 63;
}
