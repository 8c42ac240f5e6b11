// Numbers and dates as people write them in tables.
#pragma once

#include "support/number.h"

#include <stdint.h>
#include <string.h>

typedef enum DecimalMark { DECIMAL_UNSETTLED, DECIMAL_POINT, DECIMAL_COMMA } DecimalMark;

typedef enum NumeralStatus { NUMERAL_NONE, NUMERAL_READ, NUMERAL_AMBIGUOUS } NumeralStatus;

// Accepts groups of thousands and the typographic minus. With the mark unsettled, 1.234 has a
// decimal point, so a comma that could be decimal is ambiguous: it would change what 1.234 means.
NumeralStatus numeral_read(const char *text, size_t length, DecimalMark mark, double *number);

// How many numerals make sense only with a decimal point, and only with a decimal comma.
typedef struct DecimalVotes {
    uint64_t point, comma;
} DecimalVotes;

void decimal_vote(DecimalVotes *votes, const char *text, size_t length);
DecimalMark decimal_elect(DecimalVotes votes);

// An ISO date, as a day; a time of day may follow it.
bool day_read(const char *text, size_t length, double *day);

// Starts as 007 does.
static inline bool has_leading_zero(const char *text, size_t length) {
    return length > 1 && text[0] == '0' && is_digit(text[1]);
}

static inline bool is_number(const char *text) {
    double number;
    return number_parse(text, strlen(text), &number);
}
