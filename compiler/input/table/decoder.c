// The decoder's work on each cell.
#include "compiler/input/table/decoder.h"

#include "support/limits.h"
#include "support/name_probe.h"

#include <assert.h>
#include <stdarg.h>

enum { REMEMBERED_SPELLINGS = 4096 }; // but for labels, so that memory does not grow with the rows

bool decoder_start(Decoder *decoder, const Table *table) {
    *decoder = (Decoder){.table = table, .width = table->fields.count};
    decoder->lanes = POOL_NEW(&decoder->pool, Lane, decoder->width);
    for (uint32_t i = 0; decoder->lanes && i < decoder->width; i++) {
        const Field *field = &table->fields.items[i];
        decoder->lanes[i].decoding = field->decoding;
        decoder->lanes[i].kept = field->kept_as;
        decoder->lanes[i].plain_numbers = field->decoding != DECODE_DATE &&
                                          field->notation.decimal != DECIMAL_COMMA &&
                                          !field->notation.missing_numbers.count;
    }
    return decoder->lanes;
}

void decoder_free(Decoder *decoder) {
    pool_free(&decoder->pool);
    pool_free(&decoder->batch_pool);
    text_free(&decoder->scratch);
}

bool decoder_ran_out(const Decoder *decoder) {
    return decoder->pool.failed || decoder->batch_pool.failed || decoder->scratch.failed;
}

void decoder_fail(Decoder *decoder, uint32_t column, const char *format, ...) {
    Batch *batch = &decoder->batch;
    // Cells of a misshapen row are in the wrong columns, so the row's fault comes first.
    if (batch->fault.text && (column || !batch->fault.column))
        return;
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    batch->fault = (Remark){batch->extent.lines, column,
                            pool_string(&decoder->batch_pool, message, strlen(message))};
}

// The column of the cell being decoded, from 1, is decoder->column.
static const Field *current_field(const Decoder *decoder) {
    assert(decoder->column >= 1 && decoder->column <= decoder->width);
    return &decoder->table->fields.items[decoder->column - 1];
}

static bool check_text(Decoder *decoder, const char *text, size_t length) {
    if (length > MAX_NAME_BYTES)
        decoder_fail(decoder, decoder->column,
                     "a cell may have at most %d bytes; leave the column out with --ignore",
                     MAX_NAME_BYTES);
    else if (is_plain_text(text, length))
        return true;
    else if (memchr(text, '\0', length))
        decoder_fail(decoder, decoder->column, "this cell is binary: it has a NUL byte");
    else
        decoder_fail(decoder, decoder->column,
                     "this is not UTF-8 text; give the file's --encoding, such as --encoding "
                     "windows-1252");
    return false;
}

static void note_stray(Decoder *decoder, const char *text, size_t length) {
    const Remark stray = {decoder->batch.extent.lines, decoder->column,
                          pool_string(&decoder->batch_pool, text, length)};
    (void)LIST_PUSH(&decoder->pool, &decoder->batch.strays, stray);
}

// A place in Lane.letters, or one past them.
static inline size_t letter_place(const char *text, size_t length) {
    return length > 1 ? SIZE_MAX : length ? (uint8_t)*text + 1U : 0;
}

static const char *remember(Decoder *decoder, Lane *lane, Bytes spelling, uint32_t value) {
    const char *kept = pool_string(&decoder->pool, spelling.bytes, spelling.length);
    if (kept)
        name_index_add(&lane->spellings, &decoder->pool, kept, spelling.length, value);
    const size_t place = letter_place(spelling.bytes, spelling.length);
    if (place < sizeof lane->letters && value + 1 < UINT8_MAX)
        lane->letters[place] = (uint8_t)(value + 2);
    return kept;
}

static uint32_t new_label(Decoder *decoder, Lane *lane, Bytes text) {
    const uint32_t code = lane->labels.count;
    if (!check_text(decoder, text.bytes, text.length))
        return NO_INDEX;
    if (code == MAX_VALUES) {
        decoder_fail(decoder, decoder->column, TOO_MANY_VALUES, MAX_VALUES);
        return NO_INDEX;
    }
    return LIST_PUSH(&decoder->pool, &lane->labels,
                     (Label){.text = remember(decoder, lane, text, code)})
               ? code
               : NO_INDEX;
}

static const NameMatcher *value_matcher(Decoder *decoder, Lane *lane, const Attribute *attribute) {
    if (!lane->matcher && (lane->matcher = POOL_NEW(&decoder->pool, NameMatcher, 1)))
        notation_match_values(lane->matcher, attribute, &decoder->pool);
    return lane->matcher;
}

// A word for unknown yields to a value of exactly its spelling, but not to a looser match.
static bool match_value(Decoder *decoder, Lane *lane, Bytes text, uint32_t *value) {
    const Table *table = decoder->table;
    const Attribute *attribute = attribute_at(table->system, current_field(decoder)->attribute);
    const Notation *notation = &current_field(decoder)->notation;
    Text *tidy = &decoder->scratch;
    *value = name_index_find(&attribute->value_index, text.bytes, text.length);
    if (*value != NO_INDEX)
        return true;
    name_tidy(tidy, text.bytes, text.length);
    const bool is_label =
        attribute->open && tidy->length && !table_has_missing_words(table, current_field(decoder));
    if (!is_label && notation_is_missing(notation, text_string(tidy), false)) {
        *value = attribute_find_value(attribute, text_string(tidy));
        return true;
    }
    const bool missing = notation_is_missing(notation, text_string(tidy), true);
    const NameMatcher *matcher = value_matcher(decoder, lane, attribute);
    if (matcher)
        *value = matcher_find(matcher, tidy, text.bytes, text.length);
    // As when a column is inferred, a word for unknown in another case is then a label.
    if (*value == NO_INDEX && attribute->open)
        *value = attribute_listed_count(attribute);
    return *value != NO_INDEX || missing;
}

static uint32_t new_value(Decoder *decoder, Lane *lane, Bytes text) {
    uint32_t value = NO_INDEX;
    if (!check_text(decoder, text.bytes, text.length))
        return value;
    if (!match_value(decoder, lane, text, &value))
        note_stray(decoder, text.bytes, text.length);
    else if (lane->spellings.count < REMEMBERED_SPELLINGS)
        remember(decoder, lane, text, value);
    return value;
}

static NumeralStatus read_quantity(const Notation *notation, const Lane *lane, Bytes text,
                                   double *number) {
    // The column as a whole must decide whether it is a code.
    if (lane->decoding == DECODE_GUESS && looks_like_code(text.bytes, text.length))
        return NUMERAL_NONE;
    return notation_read(notation, lane->decoding == DECODE_DATE, text.bytes, text.length, number);
}

static __attribute__((noinline)) double unusual_number(Decoder *decoder, Lane *lane, Bytes text) {
    const Notation *notation = &current_field(decoder)->notation;
    if (name_index_probe(&lane->spellings, text.bytes, text.length))
        return NAN;
    double number;
    NumeralStatus status = read_quantity(notation, lane, text, &number);
    if (status != NUMERAL_READ) {
        if (!check_text(decoder, text.bytes, text.length))
            return NAN;
        Text *tidy = &decoder->scratch;
        name_tidy(tidy, text.bytes, text.length);
        if (notation_is_missing(notation, text_string(tidy), true)) {
            if (lane->spellings.count < REMEMBERED_SPELLINGS)
                remember(decoder, lane, text, NO_INDEX);
            return NAN;
        }
        if (lane->decoding != DECODE_DATE && infinity_read(text_string(tidy), &number))
            return number;
        status = read_quantity(notation, lane, (Bytes){tidy->bytes, tidy->length}, &number);
    }
    if (status == NUMERAL_READ)
        return notation_is_code(notation, lane->decoding == DECODE_DATE, number) ? NAN : number;
    if (lane->decoding == DECODE_GUESS) {
        lane->guessed_wrong = true;
        lane->decoding = DECODE_NOTHING;
    } else if (status == NUMERAL_AMBIGUOUS) {
        decoder_fail(decoder, decoder->column, AMBIGUOUS_NUMERAL, text_string(&decoder->scratch));
    } else {
        note_stray(decoder, text.bytes, text.length);
    }
    return NAN;
}

// libcsv passes a cell in a few nanoseconds, about what it takes to save and restore registers. So
// from here on each case is a function of its own that needs few, and is reached by a jump.
#define APART __attribute__((noinline))

static APART void decode_long_number(Decoder *decoder, Lane *lane, const char *text,
                                     size_t length) {
    double *number = &lane->numbers[decoder->row];
    if (!lane->plain_numbers || looks_like_code(text, length) ||
        !number_parse(text, length, number))
        *number = unusual_number(decoder, lane, (Bytes){text, length});
}

static inline bool has_letter(const Lane *lane, size_t place) {
    return place < sizeof lane->letters && lane->letters[place];
}

static inline void decode_number(Decoder *decoder, Lane *lane, const char *text, size_t length) {
    if (length == 1 && is_digit(text[0]) && lane->plain_numbers)
        lane->numbers[decoder->row] = text[0] - '0';
    else if (length == 2 && is_digit(text[0]) && text[0] != '0' && is_digit(text[1]) &&
             lane->plain_numbers)
        lane->numbers[decoder->row] = (text[0] - '0') * 10 + text[1] - '0';
    else if (has_letter(lane, letter_place(text, length)))
        lane->numbers[decoder->row] = NAN; // such a lane remembers only words for unknown
    else
        decode_long_number(decoder, lane, text, length);
}

static APART void decode_new_name(Decoder *decoder, Lane *lane, const char *text, size_t length) {
    const bool is_label = lane->decoding == DECODE_LABEL;
    const uint32_t value = (is_label ? new_label : new_value)(decoder, lane, (Bytes){text, length});
    if (value == NO_INDEX)
        lane->values[decoder->row] = value;
    else
        decoder_store(decoder, lane, value);
}

static inline void look_up(Decoder *decoder, Lane *lane, const char *text, size_t length) {
    const NameSlot *slot = name_index_probe(&lane->spellings, text, length);
    if (slot)
        decoder_store(decoder, lane, slot->value);
    else
        decode_new_name(decoder, lane, text, length);
}

static APART void decode_short_name(Decoder *decoder, Lane *lane, const char *text, size_t length) {
    if (length > PACKED_BYTES)
        __builtin_unreachable();
    look_up(decoder, lane, text, length);
}

static APART void decode_long_name(Decoder *decoder, Lane *lane, const char *text, size_t length) {
    if (length <= PACKED_BYTES)
        __builtin_unreachable();
    look_up(decoder, lane, text, length);
}

static inline void decode_in_lane(Decoder *decoder, Lane *lane, const char *text, size_t length) {
    if (decodes_numbers(lane->decoding))
        decode_number(decoder, lane, text, length);
    else if (lane->decoding == DECODE_NOTHING)
        return;
    else if (has_letter(lane, letter_place(text, length)))
        decoder_store(decoder, lane, lane->letters[letter_place(text, length)] - 2U);
    else if (length <= PACKED_BYTES)
        decode_short_name(decoder, lane, text, length);
    else
        decode_long_name(decoder, lane, text, length);
}

static APART void keep_and_decode(Decoder *decoder, const char *text, size_t length) {
    Batch *batch = &decoder->batch;
    const size_t width = decoder->table->kept.count, start = batch->lines.count * width;
    batch->kept.count = (uint32_t)start;
    if (check_text(decoder, text, length) &&
        LIST_RESERVE(&decoder->pool, &batch->kept, start + width))
        batch->kept.items[start + current_field(decoder)->kept_as - 1] =
            length ? pool_string(&decoder->batch_pool, text, length) : "";
    decode_in_lane(decoder, &decoder->lanes[decoder->column - 1], text, length);
}

void decode_bytes(Decoder *decoder, const char *text, size_t length) {
    const uint32_t column = decoder->column++;
    decoder->filled |= length;
    if (column >= decoder->width)
        return;
    if (__builtin_expect(decoder->lanes[column].kept, false))
        keep_and_decode(decoder, text, length);
    else
        decode_in_lane(decoder, &decoder->lanes[column], text, length);
}

__attribute__((flatten)) void decode_cell(void *text, size_t length, void *decoder) {
    decode_bytes(decoder, text, length);
}

void decode_item(void *text, size_t length, void *context) {
    Decoder *decoder = context;
    decoder->column++;
    if (!length)
        return;
    const NameSlot *slot = name_index_probe(&decoder->lanes->spellings, text, length);
    (void)LIST_PUSH(&decoder->pool, &decoder->batch.items,
                    slot ? slot->value : new_label(decoder, decoder->lanes, (Bytes){text, length}));
}

void decode_unknown(Decoder *decoder) {
    decode_bytes(decoder, "", 0);
    decoder->filled = 1;
}
