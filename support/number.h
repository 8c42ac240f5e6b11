// Numbers and dates as text. These assume the "C" locale. A date is a count of days from
// 1970-01-01.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Returned by value, so that a call fits in an argument list: printf("%s", number_text(x).text).
typedef struct NumberText {
    char text[32];
} NumberText;

// The shortest decimal that reads back as the same double; it may have an exponent.
NumberText number_text(double number);
// YYYY-MM-DD, for a whole day.
NumberText date_text(double days);

static inline bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

// A finite decimal such as -1, .5 or 2e3 and nothing else: no spaces, hexadecimal, inf or nan.
// The text need not end in NUL.
bool number_parse(const char *text, size_t length, double *number);
// A real day, written YYYY-MM-DD.
bool date_parse(const char *text, size_t length, double *days);
