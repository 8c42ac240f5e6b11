// Dates in other forms than ISO's. A format says only in what order day, month and year come: any
// punctuation may part them, and a weekday or a time of day may stand beside them.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// Zeroed, it takes ISO dates alone; any other takes those too.
typedef struct DateFormat {
    char order[4]; // of 'd', 'y', and 'm' or else 'b', which is a month that must be named
} DateFormat;

// Those that a column's cells may settle. The year comes first only if no other order fits.
enum { USUAL_DATE_FORMATS = 4 };
extern const DateFormat usual_date_formats[USUAL_DATE_FORMATS];

// From D/M/Y, or a pattern of strftime (%d.%m.%Y) or of Java (dd.MM.yyyy HH:mm).
bool date_format_parse(const char *pattern, DateFormat *format);

typedef struct DateFormatText {
    char text[sizeof "D/MMM/Y"];
} DateFormatText;

DateFormatText date_format_text(DateFormat format);

// In lower case. A name may be cut short, to three letters or more.
extern const char *const month_names[12], *const weekday_names[7], *const ordinal_endings[4];
enum { FIRST_SHORT_YEAR = 69 };

// A real day. A year of two digits lies from 1969 to 2068, as in POSIX.
bool date_read(DateFormat format, const char *text, size_t length, double *day);
