#include "support/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { SECONDS_PER_DAY = 86400, MAX_NUMBER_BYTES = 1100 };

NumberText number_text(double number) {
    NumberText result;
    // %g drops trailing zeros, so DBL_DIG digits also cover every shorter spelling.
    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(result.text, sizeof result.text, "%.*g", digits, number);
        if (strtod(result.text, NULL) == number)
            break;
    }
    return result;
}

NumberText date_text(double days) {
    const time_t seconds = (time_t)fmax(-1e7, fmin(floor(days), 1e7)) * SECONDS_PER_DAY;
    struct tm day;
    gmtime_r(&seconds, &day);
    NumberText result;
    snprintf(result.text, sizeof result.text, "%04d-%02d-%02d", day.tm_year + 1900,
             (uint8_t)(day.tm_mon + 1), (uint8_t)day.tm_mday);
    return result;
}

static bool is_digit(char letter) {
    return letter >= '0' && letter <= '9';
}

static const char *read_digits(const char *at, const char *end, uint64_t *value) {
    for (; at < end && is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

static bool parse_by_libc(const char *text, size_t length, double *number) {
    char copy[MAX_NUMBER_BYTES], *end;
    if (length >= sizeof copy)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    *number = strtod(copy, &end) + 0.0;
    return end == copy + length && isfinite(*number);
}

bool number_parse(const char *text, size_t length, double *number) {
    static const double powers_of_ten[DBL_DIG + 1] = {1,   1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                      1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *const end = text + length;
    const char *const start = text + (length && (*text == '-' || *text == '+'));
    uint64_t mantissa = 0;
    const char *const point = read_digits(start, end, &mantissa);
    const char *const at =
        point < end && *point == '.' ? read_digits(point + 1, end, &mantissa) : point;
    const ptrdiff_t decimals = at == point ? 0 : at - point - 1, digits = point - start + decimals;
    if (digits == 0 || (at < end && *at != 'e' && *at != 'E'))
        return false;
    if (at < end || digits > DBL_DIG)
        return parse_by_libc(text, length, number);
    // Both operands are exact, so the one division rounds correctly.
    const double magnitude = (double)mantissa / powers_of_ten[decimals];
    *number = *text == '-' ? 0.0 - magnitude : magnitude;
    return true;
}

bool date_parse(const char *text, size_t length, double *days) {
    uint64_t year = 0, month = 0, day = 0;
    if (length != sizeof "YYYY-MM-DD" - 1 || text[4] != '-' || text[7] != '-' ||
        read_digits(text, text + 4, &year) != text + 4 ||
        read_digits(text + 5, text + 7, &month) != text + 7 ||
        read_digits(text + 8, text + 10, &day) != text + 10)
        return false;
    struct tm date = {.tm_year = (int)year - 1900, .tm_mon = (int)month - 1, .tm_mday = (int)day};
    *days = (double)timegm(&date) / SECONDS_PER_DAY;
    // timegm moves a day that does not exist into another month.
    return date.tm_mon == (int)month - 1 && date.tm_mday == (int)day;
}
