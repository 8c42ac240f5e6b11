#include "support/number_type.h"

#include <float.h>
#include <math.h>
#include <stdint.h>

double number_type_limit(NumberType type) {
    static const double limits[] = {[NUMBER_DOUBLE] = DBL_MAX,
                                    [NUMBER_FLOAT] = FLT_MAX,
                                    [NUMBER_INT32] = INT32_MAX,
                                    [NUMBER_INT16] = INT16_MAX};
    return limits[type];
}

double number_type_floor(NumberType type, double number) {
    const double limit = number_type_limit(type), nearest = number_type_nearest(type, number);
    if (number_type_is_whole(type))
        return fmax(-limit - 1, fmin(limit, floor(number)));
    return nearest > number ? nextafterf((float)nearest, -INFINITY) : nearest;
}

double number_type_nearest(NumberType type, double number) {
    const double limit = number_type_limit(type);
    if (number_type_is_whole(type))
        return fmax(-limit, fmin(limit, rint(number)));
    return type == NUMBER_FLOAT ? (float)number : number;
}

bool number_type_has(NumberType type, double number) {
    return number_type_nearest(type, number) == number;
}
