#include "runtime/certainty.h"

uint32_t certainty_weight(double certainty) {
    if (certainty >= 1)
        return MAX_WEIGHT;
    return (uint32_t)fmax(1, round(-log2(1 - certainty) * WEIGHT_PER_HALVING));
}

double weight_certainty(uint64_t weight) {
    return 1 - exp2(-(double)weight / WEIGHT_PER_HALVING);
}

int32_t factor_weight(double factor) {
    return (int32_t)round(log2(factor) * WEIGHT_PER_HALVING);
}

_Static_assert(MAX_WEIGHT == 1 << DOUBT_BITS, "each bit of a weight has its factor");

const double DOUBT_FACTORS[DOUBT_BITS] = {0.9998307889319291,
                                          0.9996616064962437,
                                          0.9993233275026507,
                                          0.9986471128909702,
                                          0.9972960560854701,
                                          0.9945994234836332,
                                          0.9892280131939755,
                                          0.9785720620877001,
                                          0.9576032806985737,
                                          0.9170040432046712,
                                          0.8408964152537145,
                                          0.7071067811865476,
                                          0.5,
                                          0.25,
                                          0.0625,
                                          0.00390625,
                                          1.52587890625e-05,
                                          2.3283064365386963e-10};

double weight_doubt(uint64_t weight) {
    if (weight >= MAX_WEIGHT)
        return 0;
    double doubt = 1;
    for (; weight; weight &= weight - 1)
        doubt *= DOUBT_FACTORS[__builtin_ctzll(weight)];
    return doubt;
}
