// What a cell means: the one description from which the table reader, SQL and the C filter all take
// their reading. Its stored part is the system's settings `missing` and `decimal`. Its fixed parts
// are tables: name_spaces (support/matcher.h), flag_words (flag.h), and those of numeral.h.
//
// A cell of named values is the first of these:
//   1. the value that it spells exactly, or failing that, less name_spaces around it;
//   2. unknown, if less those it is a word of `missing`;
//   3. the value of its key in notation_spellings, if it has one;
//   4. an open attribute's other leaf, or else unknown.
// A number or a date is what numeral_read or day_read makes of it, less spaces, and unknown if that
// is one of notation_codes. Failing that it is unknown if it is a word of `missing` in any case;
// then a number may be an infinity; and anything else is unknown.
#pragma once

#include "runtime/numeral.h"
#include "runtime/system.h"
#include "support/matcher.h"

#define DEFAULT_MISSING_WORDS "?,NA,N/A,NaN"

typedef struct Notation {
    StringList missing;                       // the words for unknown, from the empty one
    NumberList missing_numbers, missing_days; // those of them that are numbers, and dates
    DecimalMark decimal;
} Notation;

// From the text of the options, or NULL for their defaults. Here and below, running out of memory
// shows in the pool.
Notation notation_parse(const char *missing, const char *decimal, Pool *pool);
// As stored with the system.
Notation notation_of(const RuleSystem *system, Pool *pool);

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
