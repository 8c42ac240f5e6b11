// What a cell means: the one description from which the table reader, SQL and the C filter all take
// their reading. Its stored part is the system's settings of NotationSettings. Its fixed parts
// are tables: name_spaces (support/matcher.h), flag_words (flag.h), and those of numeral.h.
//
// A cell of named values is the first of these:
//   1. the value that it spells exactly, or failing that, less name_spaces around it;
//   2. unknown, if less those it is a word of `missing`;
//   3. the value of its key in notation_spellings, if it has one;
//   4. an open attribute's other leaf, or else unknown.
// A number or a date is what notation_read makes of it, less spaces, and unknown if that
// is one of notation_codes. Failing that it is unknown if it is a word of `missing` in any case;
// then a number may be an infinity; and anything else is unknown.
#pragma once

#include "runtime/date_format.h"
#include "runtime/numeral.h"
#include "runtime/system.h"
#include "support/matcher.h"

#define DEFAULT_MISSING_WORDS "?,NA,N/A,NaN"

typedef struct Notation {
    StringList missing;                       // the words for unknown, from the empty one
    NumberList missing_numbers, missing_days; // those of them that are numbers, and dates
    DecimalMark decimal;
    const char *unit; // that a number may have; only a column's notation has one
    DateFormat date_format;
    LIST(struct ColumnNotation) columns; // those with a notation of their own
    NameIndex column_index;
    const char *fault; // the first item of the settings that makes no sense, if any
} Notation;

typedef struct ColumnNotation {
    const char *name; // less its commas, as it stands in a list
    Notation notation;
} ColumnNotation;

// The text of the options, or NULL for their defaults. All but `decimal` are lists. An item
// `column=...` is for that column alone, except in `missing`, whose words may hold any sign.
typedef struct NotationSettings {
    const char *missing, *missing_in, *decimal, *unit, *date_format;
} NotationSettings;

// Here and below, running out of memory shows in the pool.
Notation notation_parse(NotationSettings settings, Pool *pool);
// As stored with the system.
Notation notation_of(const RuleSystem *system, Pool *pool);
// A place in `columns`, or NO_INDEX.
uint32_t notation_find_column(const Notation *table, const char *name, Pool *pool);
// That of one column: the whole table's, with what the settings say of the column.
Notation notation_of_column(const Notation *table, const char *name, Pool *pool);
// Appends the item `column=value` to a setting's list.
void notation_add_item(Text *list, const char *column, const char *value);

// A date, or a number with or without its unit.
NumeralStatus notation_read(const Notation *notation, bool is_date, const char *text, size_t length,
                            double *number);

// `any_case` is for cells that are no value of their column anyway.
bool notation_is_missing(const Notation *notation, const char *text, bool any_case);
// The numbers, or the days, that mean unknown.
const NumberList *notation_codes(const Notation *notation, bool is_date);
bool notation_is_code(const Notation *notation, bool is_date, double number);

// Adds every spelling of the attribute's values. A flag's take all the words for their truth.
void notation_match_values(NameMatcher *matcher, const Attribute *attribute, Pool *pool);

typedef struct Spelling {
    const char *key; // see name_fold: in lower case, and `4` for `4.0`
    uint32_t value;
} Spelling;

typedef LIST(Spelling) SpellingList;

// The same for a target: each key that belongs to just one value, in the order of the values.
SpellingList notation_spellings(const Attribute *attribute, Pool *pool);
