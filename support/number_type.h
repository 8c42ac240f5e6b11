// The types in which a target may take numbers, and how a double falls among their values.
#pragma once

#include <stdbool.h>

// The least value of a whole type stands for unknown, so it is none of its numbers.
typedef enum NumberType { NUMBER_DOUBLE, NUMBER_FLOAT, NUMBER_INT32, NUMBER_INT16 } NumberType;

static inline bool number_type_is_whole(NumberType type) {
    return type == NUMBER_INT32 || type == NUMBER_INT16;
}

// Its greatest finite number.
double number_type_limit(NumberType type);
// Its greatest number that is not above this one. A whole type that has none gives its unknown.
double number_type_floor(NumberType type, double number);
// What a cast gives; for a whole type the nearest of its numbers.
double number_type_nearest(NumberType type, double number);
bool number_type_has(NumberType type, double number);
