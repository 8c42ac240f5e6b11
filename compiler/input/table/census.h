// How a column's spellings would fare as numbers or as dates.
#pragma once

#include "compiler/input/table/decoder.h"

enum { MEASURED_NUMBERS = 12 }; // more different numbers than this are no mere classes

// One decoder's label, tidied. After sorting, equal texts are neighbours.
typedef struct LabelEntry {
    double rank;    // numbers come first, in their own order
    uint64_t start; // the first bytes, which settle most comparisons without a visit to the text
    const char *text;
    Label *label;
    const Field *field;
    bool is_word; // it starts with a letter, and is no word for unknown
    bool repeats; // the entry before has the same text
} LabelEntry;

// Of one attribute, from its columns in all the tables.
typedef struct Inference {
    Field *field; // the first of them, which speaks for all
    Pool *pool;
    Diagnostics *diagnostics;
    LIST(LabelEntry) entries;
    LIST(Label *) unknowns; // the other labels in use
    LabelEntry spelled_na;  // with a label, if a cell NA was taken for unknown
    bool has_other_unknown;
} Inference;

typedef struct CellTally {
    uint64_t uses;
    uint32_t spellings;
    const LabelEntry *first; // in the tables
} CellTally;

typedef struct Census {
    Notation notation; // under which it was taken
    bool is_date;
    CellTally read, words, ambiguous, codes, measures;
    CellTally other_mark, timed; // words that the other decimal mark would read; dates with a time
    const LabelEntry *unsettled; // a date that another order of its parts suits as well
    double low, high;            // of what was read
} Census;

// Under the notation that reads most cells. It leaves their numbers as the labels' meanings.
Census best_census(const Inference *inference);

// The tables lie in one array, in their order.
static inline bool entry_precedes(const LabelEntry *entry, const LabelEntry *other) {
    return entry->field == other->field ? entry->label->line < other->label->line
                                        : entry->field->table < other->field->table;
}

static inline Location entry_location(const LabelEntry *entry) {
    Location where = entry->field->where;
    where.line = entry->label->line;
    return where;
}
