// Splits lines of CSV into cells and rows, with libcsv.
#pragma once

#include "compiler/input/table/feed.h"

typedef struct CsvDialect {
    char separator;
    bool aligned;       // the separator is a space, and any run of spaces and tabs counts as one
    bool single_quotes; // in place of double ones
} CsvDialect;

typedef struct CsvVisitor {
    void (*cell)(void *text, size_t length, void *context);
    // Also called for a blank line, which has no cells. Returning false stops the splitting.
    bool (*row_end)(void *context, Extent through);
    void *context;
} CsvVisitor;

typedef enum CsvStatus { CSV_WHOLE, CSV_OPEN_QUOTE, CSV_TEXT_AFTER_QUOTE, CSV_NO_MEMORY } CsvStatus;

#define TEXT_AFTER_QUOTE                                                                           \
    "text follows a closing quote; close each quoted cell, and write a quote inside it as \"\""

// Anything but CSV_WHOLE is about the row after the last one that ended.
CsvStatus csv_split(Bytes lines, CsvDialect dialect, const CsvVisitor *visitor);
