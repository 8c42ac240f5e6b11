#include "runtime/numeral.h"

#include <strings.h>

enum { LONGEST_NUMERAL = 100, GROUP_DIGITS = 3, DATE_BYTES = sizeof "YYYY-MM-DD" - 1 };

// The last two are no-break spaces.
const char group_separators[GROUP_SEPARATOR_COUNT][4] = {" ", "'", "\xC2\xA0", "\xE2\x80\xAF"};
const char *const infinity_words[INFINITY_WORD_COUNT] = {"inf", "infinity"};

// Copies a numeral into the form that number_parse reads.
typedef struct Rewriter {
    const char *at, *end;
    char plain[LONGEST_NUMERAL];
    size_t length;
} Rewriter;

static bool skip(Rewriter *rewriter, const char *expected) {
    const size_t length = strlen(expected);
    if ((size_t)(rewriter->end - rewriter->at) < length ||
        memcmp(rewriter->at, expected, length) != 0)
        return false;
    rewriter->at += length;
    return true;
}

static size_t copy_digits(Rewriter *rewriter) {
    const size_t before = rewriter->length;
    while (rewriter->at < rewriter->end && is_digit(*rewriter->at))
        rewriter->plain[rewriter->length++] = *rewriter->at++;
    return rewriter->length - before;
}

static bool copy_whole_part(Rewriter *rewriter, char mark) {
    const char *first = rewriter->at;
    const size_t leading = copy_digits(rewriter);
    if (!leading || leading > GROUP_DIGITS || *first == '0' || rewriter->at == rewriter->end ||
        *rewriter->at == mark)
        return true;
    for (size_t i = 0; i <= GROUP_SEPARATOR_COUNT; i++) {
        const char *before = rewriter->at;
        while (skip(rewriter, i ? group_separators[i - 1] : mark == '.' ? "," : "."))
            if (copy_digits(rewriter) != GROUP_DIGITS)
                return false;
        if (rewriter->at != before)
            break;
    }
    return true;
}

static bool read_with(const char *text, size_t length, char mark, double *number) {
    // A letter cannot start a numeral.
    if (!length || length > LONGEST_NUMERAL || (signed char)text[0] > '9')
        return false;
    Rewriter rewriter = {.at = text, .end = text + length};
    if (skip(&rewriter, "-") || skip(&rewriter, TYPOGRAPHIC_MINUS))
        rewriter.plain[rewriter.length++] = '-';
    else if (skip(&rewriter, "+"))
        rewriter.plain[rewriter.length++] = '+';
    if (!copy_whole_part(&rewriter, mark))
        return false;
    for (const char *at = rewriter.at; at < rewriter.end; at++) {
        if (*at == '.' && mark != '.')
            return false;
        rewriter.plain[rewriter.length++] = (char)(*at == mark ? '.' : *at);
    }
    return number_parse(rewriter.plain, rewriter.length, number);
}

NumeralStatus numeral_read(const char *text, size_t length, DecimalMark mark, double *number) {
    if (mark == DECIMAL_COMMA)
        return read_with(text, length, ',', number) ? NUMERAL_READ : NUMERAL_NONE;
    if (number_parse(text, length, number))
        return NUMERAL_READ;
    const bool with_point = read_with(text, length, '.', number);
    const bool with_comma = mark == DECIMAL_UNSETTLED && memchr(text, ',', length) &&
                            read_with(text, length, ',', number);
    return with_comma ? NUMERAL_AMBIGUOUS : with_point ? NUMERAL_READ : NUMERAL_NONE;
}

void decimal_vote(DecimalVotes *votes, const char *text, size_t length) {
    const bool has_point = memchr(text, '.', length), has_comma = memchr(text, ',', length);
    if (!has_point && !has_comma)
        return;
    double number;
    const bool with_point = read_with(text, length, '.', &number);
    const bool with_comma = read_with(text, length, ',', &number);
    // Points in groups alone prove nothing: 192.168.100.200 is no sign of decimal commas.
    votes->point += with_point && !with_comma;
    votes->comma += with_comma && !with_point && has_comma;
}

DecimalMark decimal_elect(DecimalVotes votes) {
    return votes.point > votes.comma   ? DECIMAL_POINT
           : votes.comma > votes.point ? DECIMAL_COMMA
                                       : DECIMAL_UNSETTLED;
}

bool infinity_read(const char *text, double *number) {
    const char *word = text + (*text == '-' || *text == '+');
    *number = *text == '-' ? -DBL_MAX : DBL_MAX;
    for (size_t i = 0; i < INFINITY_WORD_COUNT; i++)
        if (strcasecmp(word, infinity_words[i]) == 0)
            return true;
    return false;
}

static bool is_time_of_day(const char *text, size_t length) {
    if (length < sizeof "Thh:mm" - 1 || !text[0] || !strchr(TIME_MARKS, text[0]) || text[3] != ':')
        return false;
    for (size_t i = 1; i < length; i++)
        if (!text[i] || !strchr(TIME_LETTERS, text[i]))
            return false;
    return true;
}

bool day_read(const char *text, size_t length, double *day) {
    if (length > DATE_BYTES && is_time_of_day(text + DATE_BYTES, length - DATE_BYTES))
        length = DATE_BYTES;
    return date_parse(text, length, day);
}
