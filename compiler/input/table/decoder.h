// One thread's part of a scan: it turns the cells of a piece of text into a batch of rows.
//
// A piece may turn out to have started inside a quoted cell, and is then thrown away. So a decoder
// reports nothing itself: what it finds waits in its batch. Its cells go straight to the table's
// columns, into as many rows as the piece has lines.
#pragma once

#include "compiler/input/table/reader.h"

// A decoded cell: a number (NaN when unknown), or else a value (NO_INDEX when unknown) or a code.
typedef union Cell {
    double number;
    uint32_t value;
} Cell;

// Something to say of a cell. The line counts from 0 within the batch, the column from 1.
typedef struct Remark {
    uint32_t line, column;
    const char *text;
} Remark;

typedef struct Batch {
    uint32_t first_row;  // of its cells, in Table.rows
    StringList kept;     // row by row, the text of each of Table.kept
    IndexList lines;     // of each row, within the batch
    NumberList weights;  // of the rows up to the last one that does not count 1
    IndexList gaps;      // for each row, the empty rows that stand between it and the one before
    uint32_t last_gap;   // and those after the last row
    uint32_t empty_rows; // all of them
    uint32_t tall_end;   // the line after the last row of several lines; else 0
    IndexList items;     // in a table that lists them: each row's codes, and then NO_INDEX
    LIST(Remark) strays; // cells that are no value of their attribute, and stand as unknown
    Remark fault;        // its text, if any, is the error that ends the batch
    Extent extent;       // the text that it stands for
    Location start;      // its first line
} Batch;

// One spelling in a column of DECODE_LABEL. Its code is its place in Lane.labels.
typedef struct Label {
    const char *text;
    uint32_t uses, line; // in whole rows of accepted batches; the line is that of the first use
    Cell meaning;        // which inference finds
} Label;

// What one of a frame's codes came to.
typedef struct CodedCell {
    Cell cell;
    bool is_decoded;
} CodedCell;

// What a decoder remembers of one column.
typedef struct Lane {
    union { // its column in Table.rows
        double *numbers;
        uint32_t *values;
    };
    LIST(Label) labels;
    Decoding decoding;
    bool plain_numbers; // those that number_parse reads need no second look
    bool guessed_wrong, kept;
    NameIndex spellings;  // to the value or the code
    uint8_t letters[129]; // for "", then each ASCII byte: that plus 2, if it fits; else 0
    CodedCell *by_code;   // in a frame: for unknown, and then for each code
    NameMatcher *matcher; // of its attribute's values, made when first needed
} Lane;

// Whole lines. A frame has no text, and there a line is a row.
typedef struct Piece {
    const char *text;
    Extent extent;
} Piece;

typedef struct Decoder {
    _Alignas(64) Lane *lanes;
    uint32_t column, width;
    uint32_t row, end_row; // in Table.rows: the one being filled, and the end of its room
    size_t filled;         // not 0 once the row has any text
    double weight;         // that ARFF gives the row
    const Table *table;
    Piece piece;
    Batch batch;
    uint32_t whole_strays; // those of finished rows
    Pool pool, batch_pool;
    Text scratch;
} Decoder;

bool decoder_start(Decoder *decoder, const Table *table);
void decoder_free(Decoder *decoder);
bool decoder_ran_out(const Decoder *decoder);

// Replaces the batch by the whole rows at the start of the piece: all of them, unless there is a
// fault, the room is used up, or the piece ends inside a quoted cell. First set `piece`, `end_row`,
// and the batch's `first_row` and `start`.
void decode_piece(Decoder *decoder);
// Takes back the uses of labels in a batch that is thrown away.
void decoder_discard(Decoder *decoder);

// The formats' parts of decode_piece, and what they call.
void csv_decode(Decoder *decoder, Bytes piece);
void arff_decode(Decoder *decoder, Bytes piece);
void decode_bytes(Decoder *decoder, const char *text, size_t length);
// The same, in the shape of a libcsv callback.
void decode_cell(void *text, size_t length, void *decoder);
// The same for a table that lists items.
void decode_item(void *text, size_t length, void *context);
void decode_unknown(Decoder *decoder);
// After each row's cells, and after a line with none. False when the batch must end.
bool decode_row_end(Decoder *decoder, Extent through);
// Faults the current row. A column of 0 is the row as a whole.
void decoder_fail(Decoder *decoder, uint32_t column, const char *format, ...) PRINTF_LIKE(3);

static inline Location batch_location(const Batch *batch, uint32_t line, uint32_t column) {
    return (Location){
        .file = batch->start.file, .line = batch->start.line + line, .column = column};
}

static inline double batch_weight(const Batch *batch, uint32_t row) {
    return row < batch->weights.count ? batch->weights.items[row] : 1;
}

static inline bool decodes_numbers(Decoding decoding) {
    return decoding >= DECODE_NUMBER;
}

// Sets the current row's cell in a lane of DECODE_VALUE or DECODE_LABEL.
static inline void decoder_store(Decoder *decoder, Lane *lane, uint32_t value) {
    const bool is_label = lane->decoding == DECODE_LABEL;
    lane->values[decoder->row] = value;
    if (is_label && __builtin_expect(!lane->labels.items[value].uses++, false))
        lane->labels.items[value].line = decoder->batch.start.line + decoder->batch.extent.lines;
}

#define AMBIGUOUS_NUMERAL                                                                          \
    "the first rows do not settle what the comma in '%s' means; give --decimal , or --decimal ."
#define TOO_MANY_VALUES "a column may have at most %d values; leave it out with --ignore"
#define TOO_MANY_EXAMPLES "there may be at most %d examples"
