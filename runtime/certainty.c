#include "runtime/certainty.h"

#include <math.h>

uint32_t certainty_weight(double certainty) {
    if (certainty >= 1)
        return MAX_WEIGHT;
    return (uint32_t)fmax(1, round(-log2(1 - certainty) * WEIGHT_PER_HALVING));
}

double weight_certainty(uint64_t weight) {
    return 1 - exp2(-(double)weight / WEIGHT_PER_HALVING);
}
