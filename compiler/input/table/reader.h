// An open table: its columns, how each is decoded, and the batches of rows read so far.
//
// A format's header fills `fields`; binding ties them to attributes; then each round of the scan
// cuts the text into pieces, which threads decode into batches, whose cells lie in `rows`.
#pragma once

#include "compiler/input/table/csv_rows.h"
#include "compiler/input/table/table.h"
#include "runtime/notation.h"

#include <charade.h>

enum { FIRST_WINDOW = 32 << 10 }; // the text that is at hand when a header is looked for

// What the file itself says of a column. CSV says nothing.
typedef enum StatedType {
    STATED_NOTHING,
    STATED_NUMBER,
    STATED_DATE,
    STATED_VALUES,
    STATED_ORDER, // values, from the least
    STATED_LABELS,
} StatedType;

typedef enum Decoding {
    DECODE_NOTHING,
    DECODE_VALUE,  // an index among the attribute's values
    DECODE_LABEL,  // a code for each new spelling, to be interpreted once all are known
    DECODE_NUMBER, // of an attribute that holds numbers
    DECODE_GUESS,  // a number, in a new column that seems to hold nothing else
    DECODE_DATE,
} Decoding;

typedef struct Field {
    const char *spelling; // in the header
    const char *name;     // tidied; empty for a column with no name
    Location where;
    const charade_series *series; // its cells, in a frame; else NULL
    StatedType stated;
    StringList values;        // with STATED_VALUES or STATED_ORDER
    DateFormat stated_format; // with STATED_DATE
    Notation notation;
    bool ignored, holds_labels, holds_numbers;
    uint32_t kept_as;   // its place in Table.kept, from 1; else 0
    bool is_goal;       // its numbers are labels, unless they are measurements
    uint32_t attribute; // NO_INDEX while it has none
    Decoding decoding;
    uint32_t first_alike; // the first column of the same name, once flags have looked for any
    struct Table *table;
    struct Field *next; // of the same attribute in a later table, while examples are read
} Field;

// The cells of one of a CSV file's first rows, which are read ahead to see how it is laid out.
typedef struct SampleRow {
    StringList cells;
    uint32_t filled; // cells that are not empty
    uint32_t line;   // from 0
    Extent through;  // the text up to its end
} SampleRow;

typedef LIST(SampleRow) Sample;

// Rows that one decoder read, and whose labels therefore have its codes.
typedef struct RowRun {
    uint32_t end, decoder;
} RowRun;

typedef struct Table {
    const TableRequest *request;
    Diagnostics *diagnostics;
    const RuleSystem *system;
    Pool pool;
    Text scratch;
    Feed feed;
    InputFormat format;
    NameMatcher attribute_names, column_names; // the second is filled when first needed
    Notation notation;                         // its decimal mark is that of the table as a whole

    LIST(Field) fields;
    StringList kept;        // the names of the columns of --keep
    uint32_t weight_column; // that of --weight, from 1; else 0
    uint32_t least_width;   // a row may leave out the nameless columns at the end
    Extent header;          // the text before the first row
    Bytes header_line;      // which no row may repeat; empty if they may
    CsvDialect dialect;
    bool is_uneven;   // its first rows differ widely in length
    bool lists_items; // baskets, one to a row; the only field stands for every cell
    Sample sample;    // rows below the header

    struct Decoder *decoders; // one for each thread
    uint32_t decoder_count;
    uint32_t batch_count; // the decoders that hold a batch of this round, in the file's order

    // With a column for each field. It has the cells of this round; or, with `keeps_rows`, those of
    // all rounds, with their count, lines and weights.
    Examples rows;
    bool keeps_rows;
    LIST(RowRun) runs;
    uint32_t tall_end; // the line after the last kept row of several lines; else 0
    uint64_t rows_read;
} Table;

static inline uint32_t field_column(const Field *field) {
    return (uint32_t)(field - field->table->fields.items);
}

static inline const char *field_name_in_system(const Field *field) {
    return field->attribute == NO_INDEX
               ? field->name
               : attribute_at(field->table->system, field->attribute)->name;
}

// False after reporting that memory ran out.
static inline bool table_has_memory(const Table *table) {
    return !(table->pool.failed || table->scratch.failed) ||
           report_out_of_memory(table->diagnostics);
}

// Reads the header, and ties each column to the attribute of its name. Call table_close either way.
bool table_open(Table *table, const TableRequest *request, const RuleSystem *system);
void table_close(Table *table);
Location table_header_location(const Table *table);
void table_set_decimal_mark(Table *table, DecimalMark mark);

// For the formats.
bool table_add_field(Table *table, const char *spelling, Location where);
bool csv_read_header(Table *table);
bool baskets_read_header(Table *table);
bool arff_read_header(Table *table);
// Whether the first line that is neither blank nor a comment starts with @relation.
bool starts_as_arff(Bytes text);

// Warns that an attribute has no column: always if it is `needed`, and otherwise only if a column
// with no attribute looks like a misspelling of it. True if it warned.
bool table_warn_of_absence(const Table *table, uint32_t attribute, bool needed);
// For each attribute, whether it has a column; NULL after reporting that memory ran out.
bool *table_columns_present(Table *table);
// How to decode a column that has an attribute.
Decoding decoding_for(const Attribute *attribute);

// ARFF has its own mark for unknown, so any other word in a column of labels is a label.
static inline bool table_has_missing_words(const Table *table, const Field *field) {
    return table->format != INPUT_ARFF || table->request->options->missing ||
           field->notation.missing.count > table->notation.missing.count;
}

// Sets up the decoders, after each field's decoding is chosen. It forgets any earlier scan.
bool scan_start(Table *table);
// Reads the next round of batches. False at the end and after an error, which `ok` tells apart.
bool scan_next(Table *table, bool *ok);
void scan_stop(Table *table);
