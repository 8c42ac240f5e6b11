#include "runtime/date_format.h"

#include "runtime/numeral.h"
#include "support/pool.h"

#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

enum { LONGEST_DATE = 63, PACKED_DIGITS = 8, PACKED_TIME_DIGITS = 14 };

const DateFormat usual_date_formats[] = {{"dby"}, {"dmy"}, {"mdy"}, {"ymd"}};

const char *const month_names[] = {"january",   "february", "march",    "april",
                                   "may",       "june",     "july",     "august",
                                   "september", "october",  "november", "december"};
const char *const weekday_names[] = {"monday", "tuesday",  "wednesday", "thursday",
                                     "friday", "saturday", "sunday"};
const char *const ordinal_endings[] = {"st", "nd", "rd", "th"};
static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";
static const char DIGITS[] = "0123456789";

static bool has_part(const DateFormat *format, char part) {
    return strchr(format->order, part);
}

static bool has_month(const DateFormat *format) {
    return has_part(format, 'm') || has_part(format, 'b');
}

static void add_part(DateFormat *format, char part) {
    if (part == 'm' || part == 'b' ? !has_month(format) : !has_part(format, part))
        format->order[strlen(format->order)] = part;
}

static void parse_strftime(const char *pattern, DateFormat *format) {
    static const char *const meanings[][2] = {{"de", "d"}, {"m", "m"},   {"bBh", "b"},
                                              {"yY", "y"}, {"F", "ymd"}, {"D", "mdy"}};
    while ((pattern = strchr(pattern, '%')) && *(pattern += 1 + (pattern[1] == '-')))
        for (size_t i = 0; i < COUNT_OF(meanings); i++)
            for (const char *part = meanings[i][1]; *part && strchr(meanings[i][0], *pattern);)
                add_part(format, *part++);
}

// An m after the hours is minutes.
static void parse_letters(const char *pattern, DateFormat *format) {
    bool is_quoted = false, follows_hours = false;
    for (size_t run; *pattern; pattern += run) {
        run = *pattern == '\'' ? 1 : strspn(pattern, (char[]){*pattern, '\0'});
        is_quoted ^= *pattern == '\'';
        if (is_quoted || !strchr(LETTERS, *pattern))
            continue;
        const char letter = (char)(*pattern | 0x20);
        if (letter == 'd' || letter == 'y' || (letter == 'm' && !follows_hours))
            add_part(format, (char)(letter == 'm' && run > 2 ? 'b' : letter));
        follows_hours = letter == 'h';
    }
}

bool date_format_parse(const char *pattern, DateFormat *format) {
    *format = (DateFormat){0};
    (strchr(pattern, '%') ? parse_strftime : parse_letters)(pattern, format);
    return has_part(format, 'y') && (has_month(format) || !has_part(format, 'd'));
}

DateFormatText date_format_text(DateFormat format) {
    DateFormatText result = {0};
    char *end = result.text;
    for (const char *part = format.order; *part; part++) {
        end = stpcpy(end, part > format.order ? "/" : "");
        end = stpcpy(end, *part == 'b' ? "MMM" : (char[]){(char)(*part - 0x20), '\0'});
    }
    return result;
}

typedef struct DateParts {
    unsigned count;
    long numbers[3];
    size_t digits[3];
    long month; // from 1, if it is named
} DateParts;

// From 1, the name that the word is, or abbreviates; else 0.
static long find_name(const char *const *names, size_t count, const char *word, size_t length) {
    for (size_t i = 0; i < count; i++)
        if ((length >= 3 || !names[i][length]) && strncasecmp(names[i], word, length) == 0)
            return (long)i + 1;
    return 0;
}

// Passes a time, its AM or PM, and its zone.
static const char *skip_time(const char *at) {
    at += strspn(at, "0123456789:.");
    for (const char *word; word = at + (*at == ' '), strspn(word, LETTERS);) {
        const size_t length = strspn(word, LETTERS);
        if (find_name(month_names, COUNT_OF(month_names), word, length))
            break;
        at = word + length;
    }
    const char *sign = at + (*at == ' ');
    return *sign == '+' || *sign == '-' ? sign + 1 + strspn(sign + 1, "0123456789:") : at;
}

static bool split_date(const char *text, DateParts *parts) {
    for (const char *at = text; *(at += strspn(at, " /.,-"));) {
        const size_t digits = strspn(at, DIGITS), letters = strspn(at, LETTERS);
        const long month = letters ? find_name(month_names, COUNT_OF(month_names), at, letters) : 0;
        const bool follows_digit = at > text && is_digit(at[-1]);
        if (digits && digits <= 2 && at[digits] == ':') {
            at = skip_time(at);
            continue;
        }
        if (digits && parts->count < COUNT_OF(parts->numbers)) {
            parts->numbers[parts->count] = strtol(at, NULL, 10);
            parts->digits[parts->count++] = digits;
        } else if (month && !parts->month) {
            parts->month = month;
        } else if (!letters ||
                   !(follows_digit
                         ? (*at == 'T' && letters == 1) ||
                               (letters == 2 && find_name(ordinal_endings, 4, at, letters))
                         : find_name(weekday_names, COUNT_OF(weekday_names), at, letters))) {
            return false;
        }
        at += digits + letters;
    }
    return true;
}

// 20240115, or the same with a time.
static void unpack_digits(DateFormat format, const char *text, DateParts *parts) {
    const size_t digits = parts->digits[0];
    if (parts->count != 1 || parts->month || strlen(format.order) != 3 ||
        strspn(text, DIGITS) != digits || (digits != PACKED_DIGITS && digits != PACKED_TIME_DIGITS))
        return;
    *parts = (DateParts){.count = 3};
    for (unsigned i = 0; i < parts->count; i++)
        while (parts->digits[i] < (format.order[i] == 'y' ? 4U : 2U)) {
            parts->numbers[i] = parts->numbers[i] * 10 + *text++ - '0';
            parts->digits[i]++;
        }
}

static bool assemble_date(DateFormat format, const DateParts *parts, double *day) {
    if (parts->count + (parts->month > 0) != strlen(format.order) ||
        (parts->month ? !has_month(&format) : has_part(&format, 'b')))
        return false;
    // Beside a month's name, a year in full is told by its length.
    if (parts->month && parts->count == 2 && parts->digits[0] + parts->digits[1] > 4)
        format = parts->digits[0] > 2 ? (DateFormat){"ybd"} : (DateFormat){"dby"};
    long year = 0, month = parts->month ? parts->month : 1, day_of_month = 1;
    unsigned next = 0;
    for (const char *part = format.order; *part; part++) {
        if (parts->month && (*part == 'm' || *part == 'b'))
            continue;
        const long number = parts->numbers[next];
        const size_t digits = parts->digits[next++];
        if (*part == 'y' ? digits != 2 && digits != 4 : digits > 2)
            return false;
        if (*part == 'y')
            year = number + (digits == 4 ? 0 : number < FIRST_SHORT_YEAR ? 2000 : 1900);
        else if (*part == 'd')
            day_of_month = number;
        else
            month = number;
    }
    char iso[LONGEST_DATE + 1];
    const int length = snprintf(iso, sizeof iso, "%04ld-%02ld-%02ld", year, month, day_of_month);
    return date_parse(iso, (size_t)length, day);
}

bool date_read(DateFormat format, const char *text, size_t length, double *day) {
    if (strcmp(format.order, "ydm") != 0 && day_read(text, length, day))
        return true;
    if (!*format.order || !length || length > LONGEST_DATE || memchr(text, '\0', length))
        return false;
    char copy[LONGEST_DATE + 1] = "";
    memcpy(copy, text, length);
    DateParts parts = {0};
    if (!split_date(copy, &parts))
        return false;
    unpack_digits(format, copy, &parts);
    return assemble_date(format, &parts, day);
}
