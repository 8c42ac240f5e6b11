// Each cell means what its text would in a file. A number is taken as it is wherever a number is
// wanted, and a label is decoded once for all the cells that have its code.
#include "compiler/input/table/frame.h"

#include "compiler/input/table/infer.h"
#include "support/limits.h"

enum { SAMPLED_ROWS = 40, CELLS_PER_BATCH = 16 << 10, LEAST_BATCH_ROWS = 32 };

static const charade_frame *frame_of(const Table *table) {
    return table->request->input.frame;
}

static bool has_label(const charade_series *series, int32_t code) {
    return code >= 0 && (size_t)code < series->label_count;
}

// Numbers are left blank, since they say nothing of how the text is written.
static bool take_sample(Table *table) {
    for (size_t row = 0; row < frame_of(table)->row_count && row < SAMPLED_ROWS; row++) {
        SampleRow sample = {0};
        (void)LIST_RESERVE(&table->pool, &sample.cells, table->fields.count);
        LIST_FOR_EACH (const Field, field, &table->fields) {
            const charade_series *series = field->series;
            const bool is_text = series->codes && has_label(series, series->codes[row]);
            (void)LIST_PUSH(&table->pool, &sample.cells,
                            is_text ? series->labels[series->codes[row]] : "");
        }
        (void)LIST_PUSH(&table->pool, &table->sample, sample);
    }
    return table_has_memory(table);
}

bool frame_read_header(Table *table) {
    const charade_frame *frame = frame_of(table);
    const Location where = {.file = table->request->input.path};
    // The size says how many threads are worth starting.
    table->feed = (Feed){.path = where.file,
                         .diagnostics = table->diagnostics,
                         .size = frame->row_count * frame->column_count * sizeof(Cell)};
    table->format = INPUT_CSV;
    if (!frame->column_count || frame->row_count > MAX_EXAMPLES)
        return report_error(table->diagnostics, where,
                            "a frame needs at least one column, and at most %d rows", MAX_EXAMPLES);
    for (size_t i = 0; i < frame->column_count; i++) {
        const charade_series *series = &frame->columns[i];
        if (!table_add_field(table, series->name, where))
            return false;
        if (frame->row_count && !series->numbers == !series->codes)
            return report_error(table->diagnostics, where,
                                "the column '%s' needs either numbers or codes", series->name);
        table->fields.items[i].series = series;
        table->fields.items[i].where.column = (uint32_t)i + 1;
        table->fields.items[i].stated = series->is_nominal ? STATED_LABELS : STATED_NOTHING;
    }
    return take_sample(table);
}

bool frame_state_order(Table *table, Field *field) {
    const charade_series *series = field->series;
    Text *tidy = &table->scratch;
    if (series->label_count > MAX_VALUES)
        return report_error(table->diagnostics, field->where, TOO_MANY_VALUES, MAX_VALUES);
    for (size_t i = 0; i < series->label_count; i++) {
        const size_t length = strlen(series->labels[i]);
        if (length > MAX_NAME_BYTES || !is_plain_text(series->labels[i], length))
            return report_error(table->diagnostics, field->where,
                                "each label must be UTF-8 text of at most %d bytes",
                                MAX_NAME_BYTES);
        name_tidy(tidy, series->labels[i], length);
        if (!notation_is_missing(&field->notation, text_string(tidy), false))
            (void)LIST_PUSH(&table->pool, &field->values,
                            pool_string(&table->pool, text_string(tidy), tidy->length));
    }
    field->stated = STATED_ORDER;
    return table_has_memory(table);
}

bool frame_has_quantity(const Table *table, uint32_t column) {
    const Field *field = &table->fields.items[column];
    const double *numbers = field->series->numbers;
    for (size_t row = 0; numbers && row < frame_of(table)->row_count; row++)
        if (!isnan(numbers[row]) && !notation_is_code(&field->notation, false, numbers[row]) &&
            !((numbers[row] == 0 || numbers[row] == 1) && is_bit_label(table, "0")))
            return true;
    return false;
}

static void decode_text(Decoder *decoder, const char *text) {
    decode_bytes(decoder, text, strlen(text));
}

static inline void store_number(Decoder *decoder, Lane *lane, double number) {
    lane->numbers[decoder->row] = number;
    decoder->column++;
}

static inline void decode_quantity(Decoder *decoder, Lane *lane, const Field *field,
                                   double number) {
    if (lane->decoding != DECODE_NUMBER && lane->decoding != DECODE_GUESS)
        decode_text(decoder, isnan(number) ? "" : number_text(number).text);
    else if (!lane->plain_numbers && notation_is_code(&field->notation, false, number))
        store_number(decoder, lane, NAN);
    else
        store_number(decoder, lane, finite_number(number));
}

// A stray is decoded anew each time, so that each is counted.
static void decode_new_code(Decoder *decoder, Lane *lane, const charade_series *series,
                            int32_t code) {
    const uint32_t strays = decoder->batch.strays.count, row = decoder->row;
    const bool is_listed = has_label(series, code), is_number = decodes_numbers(lane->decoding);
    decode_text(decoder, is_listed ? series->labels[code] : "");
    if (code >= 0 && !is_listed)
        decoder_fail(decoder, decoder->column, "the code %d has no label", code);
    else if (decoder->batch.strays.count == strays && !decoder->batch.fault.text &&
             !decoder_ran_out(decoder))
        lane->by_code[is_listed ? code + 1 : 0] = (CodedCell){
            is_number ? (Cell){.number = lane->numbers[row]} : (Cell){.value = lane->values[row]},
            true};
}

static inline void decode_code(Decoder *decoder, Lane *lane, const charade_series *series,
                               int32_t code) {
    const size_t place = code < 0 ? 0 : (size_t)code + 1;
    if (place > series->label_count || !lane->by_code[place].is_decoded) {
        decode_new_code(decoder, lane, series, code);
    } else if (decodes_numbers(lane->decoding)) {
        store_number(decoder, lane, lane->by_code[place].cell.number);
    } else {
        decoder_store(decoder, lane, lane->by_code[place].cell.value);
        decoder->column++;
    }
}

void frame_decode(Decoder *decoder) {
    const Field *fields = decoder->table->fields.items;
    Lane *lanes = decoder->lanes;
    for (uint32_t i = 0; i < decoder->width; i++)
        if (fields[i].series->codes && !lanes[i].by_code && lanes[i].decoding != DECODE_NOTHING)
            lanes[i].by_code =
                POOL_NEW(&decoder->pool, CodedCell, fields[i].series->label_count + 1);
    bool goes_on = !decoder->pool.failed;
    for (uint32_t done = 0; goes_on && done < decoder->piece.extent.lines; done++) {
        const size_t row = decoder->batch.start.line - 1 + done;
        for (uint32_t i = 0; i < decoder->width; i++) {
            const charade_series *series = fields[i].series;
            if (lanes[i].decoding == DECODE_NOTHING)
                decoder->column++;
            else if (series->codes)
                decode_code(decoder, &lanes[i], series, series->codes[row]);
            else
                decode_quantity(decoder, &lanes[i], &fields[i], series->numbers[row]);
        }
        decoder->filled = 1;
        goes_on = decode_row_end(decoder, (Extent){.lines = done + 1});
    }
}

uint32_t frame_cut_pieces(Table *table) {
    const uint32_t share = CELLS_PER_BATCH / table->fields.count + LEAST_BATCH_ROWS;
    uint32_t left = (uint32_t)frame_of(table)->row_count - table->feed.passed.lines, count = 0;
    for (; left && count < table->decoder_count; count++) {
        table->decoders[count].piece = (Piece){.extent.lines = left < share ? left : share};
        left -= table->decoders[count].piece.extent.lines;
    }
    return count;
}
