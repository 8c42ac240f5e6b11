// Numbers and dates as people write them in tables; see notation.h.
#pragma once

#include "support/number.h"

#include <float.h>
#include <math.h>
#include <stdint.h>
#include <string.h>

typedef enum DecimalMark { DECIMAL_UNSETTLED, DECIMAL_POINT, DECIMAL_COMMA } DecimalMark;

typedef enum NumeralStatus { NUMERAL_NONE, NUMERAL_READ, NUMERAL_AMBIGUOUS } NumeralStatus;

// Beside the mark that is not the decimal one, these part groups of three digits. In UTF-8.
enum { GROUP_SEPARATOR_COUNT = 4 };
extern const char group_separators[GROUP_SEPARATOR_COUNT][4];
#define TYPOGRAPHIC_MINUS "\xE2\x88\x92"

// Accepts groups of thousands and the typographic minus. With the mark unsettled, 1.234 has a
// decimal point, so a comma that could be decimal is ambiguous: it would change what 1.234 means.
NumeralStatus numeral_read(const char *text, size_t length, DecimalMark mark, double *number);

// How many numerals make sense only with a decimal point, and only with a decimal comma.
typedef struct DecimalVotes {
    uint64_t point, comma;
} DecimalVotes;

void decimal_vote(DecimalVotes *votes, const char *text, size_t length);
DecimalMark decimal_elect(DecimalVotes votes);

// Infinity is read as the greatest double of its sign, so that every number in a case is finite.
enum { INFINITY_WORD_COUNT = 2 };
extern const char *const infinity_words[INFINITY_WORD_COUNT]; // in any case, after any sign
bool infinity_read(const char *text, double *number);

static inline double finite_number(double number) {
    return isinf(number) ? copysign(DBL_MAX, number) : number;
}

// An ISO date, as a day. A time of day may follow it: one of TIME_MARKS, then five or more of
// TIME_LETTERS, of which the third is a colon.
#define TIME_MARKS "T "
#define TIME_LETTERS "0123456789:.+Z-"
bool day_read(const char *text, size_t length, double *day);

// Starts as 007 does.
static inline bool has_leading_zero(const char *text, size_t length) {
    return length > 1 && text[0] == '0' && is_digit(text[1]);
}

// A whole number that a double may not tell from the next.
static inline bool is_long_code(const char *text, size_t length) {
    static const char greatest[] = "9007199254740991"; // 2^53 - 1
    size_t digits = 0;
    while (length >= sizeof greatest - 1 && digits < length && is_digit(text[digits]))
        digits++;
    return digits && digits == length &&
           (length >= sizeof greatest || memcmp(text, greatest, length) > 0);
}

// Its column holds labels, unless it has fractions too.
static inline bool looks_like_code(const char *text, size_t length) {
    return has_leading_zero(text, length) || is_long_code(text, length);
}

static inline bool is_number(const char *text) {
    double number;
    return number_parse(text, strlen(text), &number);
}
