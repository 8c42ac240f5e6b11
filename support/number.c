#include "support/number.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum {
    SECONDS_PER_DAY = 86400,
    MAX_NUMBER_BYTES = 1100,
    MANTISSA_DIGITS = 19,   // these fit in 64 bits
    MAX_POWER_OF_FIVE = 27, // and so does this
    EXPONENT_DIGITS = 3,
};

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

static const char *read_digits(const char *at, const char *end, uint64_t *value) {
    for (; at < end && is_digit(*at); at++)
        *value = *value * 10 + (uint64_t)(*at - '0');
    return at;
}

// Threads do not inherit their caller's locale, so it is named here.
static bool parse_by_libc(const char *text, size_t length, double *number) {
    char copy[MAX_NUMBER_BYTES], *end;
    const locale_t plain = length < sizeof copy ? newlocale(LC_ALL_MASK, "C", NULL) : NULL;
    if (!plain)
        return false;
    memcpy(copy, text, length);
    copy[length] = '\0';
    const locale_t previous = uselocale(plain);
    *number = strtod(copy, &end) + 0.0;
    uselocale(previous);
    freelocale(plain);
    return end == copy + length && isfinite(*number);
}

// mantissa * 10^exponent, correctly rounded, as mantissa * 5^exponent * 2^exponent in integers.
// False if it is out of their reach.
static bool scale_exactly(uint64_t mantissa, ptrdiff_t exponent, double *magnitude) {
#ifdef __SIZEOF_INT128__
    if (!mantissa || exponent < -MAX_POWER_OF_FIVE || exponent > MAX_POWER_OF_FIVE)
        return false;
    uint64_t fives = 1;
    for (uint64_t base = 5, rest = (uint64_t)labs(exponent); rest; rest /= 2, base *= base)
        fives *= rest % 2 ? base : 1;
    if (exponent >= 0) {
        *magnitude = (double)((__uint128_t)mantissa * fives) * (double)(1 << exponent);
        return true;
    }
    // The quotient gets 62 or 63 bits. Its last one, well below those that a double keeps, then
    // records any remainder, so that rounding cannot take it for a tie.
    const int shift = __builtin_clzll(mantissa) + 62 - __builtin_clzll(fives);
    const __uint128_t dividend = (__uint128_t)mantissa << shift;
    const uint64_t quotient = (uint64_t)(dividend / fives);
    const int64_t marked = (int64_t)(quotient | ((uint64_t)dividend != quotient * fives));
    *magnitude = ldexp((double)marked, (int)exponent - shift);
    return true;
#else
    return (void)mantissa, (void)exponent, (void)magnitude, false;
#endif
}

// A numeral with many digits or an exponent, whose digits end at `at`. Kept apart from
// number_parse, so that the common case needs no stack frame.
static __attribute__((noinline)) bool parse_long(const char *text, const char *at, const char *end,
                                                 uint64_t mantissa, ptrdiff_t decimals,
                                                 double *number) {
    const char *first = text;
    while (first < at && (*first < '1' || *first > '9'))
        first++;
    // More digits than these may have overflowed the mantissa.
    bool fits = at - first - (at - first > decimals && decimals) <= MANTISSA_DIGITS;
    ptrdiff_t exponent = -decimals;
    if (at < end) {
        const char *digits = at + 1 + (at + 1 < end && (at[1] == '-' || at[1] == '+'));
        uint64_t power = 0;
        if (digits == end || read_digits(digits, end, &power) != end)
            return false;
        fits &= end - digits <= EXPONENT_DIGITS;
        exponent += !fits ? 0 : at[1] == '-' ? -(ptrdiff_t)power : (ptrdiff_t)power;
    }
    if (!fits || !scale_exactly(mantissa, exponent, number))
        return parse_by_libc(text, (size_t)(end - text), number);
    *number = *text == '-' ? -*number : *number;
    return true;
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
        return parse_long(text, at, end, mantissa, decimals, number);
    // Both operands are exact, so the one division rounds correctly.
    const int64_t numerator = *text == '-' ? -(int64_t)mantissa : (int64_t)mantissa;
    *number = (double)numerator / powers_of_ten[decimals];
    return true;
}

// Years start in March, which puts the leap day last, and 400 years early, to stay positive.
static uint64_t days_before_month(uint64_t year, uint64_t month) {
    const uint64_t years = year + 400 - (month <= 2), months = (month + 9) % 12;
    return 365 * years + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5;
}

bool date_parse(const char *text, size_t length, double *days) {
    uint64_t year = 0, month = 0, day = 0;
    if (length != sizeof "YYYY-MM-DD" - 1 || text[4] != '-' || text[7] != '-' ||
        read_digits(text, text + 4, &year) != text + 4 ||
        read_digits(text + 5, text + 7, &month) != text + 7 ||
        read_digits(text + 8, text + 10, &day) != text + 10)
        return false;
    const uint64_t before = days_before_month(year, month);
    *days = (double)(before + day - 1) - (double)days_before_month(1970, 1);
    return month >= 1 && month <= 12 && day >= 1 &&
           before + day <= days_before_month(year, month + 1);
}
