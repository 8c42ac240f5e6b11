// The decoder's work on each row, and on a piece as a whole.
#include "compiler/input/table/frame.h"

static void forget_cells(Decoder *decoder, uint32_t row, uint32_t count) {
    for (uint32_t i = 0; i < count && i < decoder->width && !decoder->table->lists_items; i++) {
        Lane *lane = &decoder->lanes[i];
        if (lane->decoding == DECODE_LABEL && lane->values[row] < lane->labels.count)
            lane->labels.items[lane->values[row]].uses--;
    }
}

void decoder_discard(Decoder *decoder) {
    for (uint32_t row = decoder->batch.first_row; row < decoder->row; row++)
        forget_cells(decoder, row, decoder->width);
}

static bool begin_row(Decoder *decoder) {
    decoder->column = 0;
    decoder->filled = 0;
    decoder->weight = 1;
    decoder->whole_strays = decoder->batch.strays.count;
    return !decoder_ran_out(decoder) && decoder->row < decoder->end_row;
}

static void fail_ragged(Decoder *decoder) {
    const Table *table = decoder->table;
    const bool at_the_top = table->format != INPUT_ARFF && table->sample.count &&
                            table->sample.items[0].cells.count == decoder->column;
    decoder_fail(decoder, 0, "ragged row: it has %u cell%s, but the header has %u column%s%s%s",
                 decoder->column, plural(decoder->column), decoder->width, plural(decoder->width),
                 at_the_top ? "; if the header was misread, give --header-line or --separator" : "",
                 table->is_uneven ? "; if rows list items, give --baskets" : "");
}

static void weigh_row(Decoder *decoder) {
    Batch *batch = &decoder->batch;
    const uint32_t column = decoder->table->weight_column;
    const double weight =
        decoder->weight * (column ? decoder->lanes[column - 1].numbers[decoder->row] : 1);
    if (!(weight >= 0 && weight <= MAX_ROW_WEIGHT)) {
        decoder_fail(decoder, column, "a row's weight must be a number from 0 to %g%s",
                     MAX_ROW_WEIGHT, isnan(weight) ? ", and this cell has none" : "");
    } else if (weight != 1 &&
               LIST_RESERVE(&decoder->pool, &batch->weights, batch->lines.count + 1)) {
        while (batch->weights.count < batch->lines.count)
            batch->weights.items[batch->weights.count++] = 1;
        batch->weights.items[batch->weights.count++] = weight;
    }
}

bool decode_row_end(Decoder *decoder, Extent through) {
    Batch *batch = &decoder->batch;
    // In a table of one column a lone "" is a cell that someone wrote, even at the end.
    const bool is_row = decoder->filled || (decoder->column == 1 && decoder->width == 1);
    if (is_row &&
        (decoder->column < decoder->table->least_width || decoder->column > decoder->width))
        fail_ragged(decoder);
    if (is_row && !batch->fault.text && (decoder->table->weight_column || decoder->weight != 1))
        weigh_row(decoder);
    if (batch->fault.text || decoder_ran_out(decoder))
        return false;
    if (is_row) {
        if (LIST_PUSH(&decoder->pool, &batch->gaps, batch->last_gap) &&
            LIST_PUSH(&decoder->pool, &batch->lines, batch->extent.lines))
            decoder->row++;
        batch->last_gap = 0;
        if (through.lines > batch->extent.lines + 1)
            batch->tall_end = through.lines;
    } else if (decoder->column || (decoder->width == 1 && decoder->table->format != INPUT_ARFF)) {
        // Bare separators, or a blank line where a row has no separators.
        forget_cells(decoder, decoder->row, decoder->column);
        batch->last_gap++;
        batch->empty_rows++;
    }
    batch->extent = through;
    return begin_row(decoder);
}

void decode_piece(Decoder *decoder) {
    const Table *table = decoder->table;
    Batch *batch = &decoder->batch;
    batch->items.count = batch->lines.count = batch->strays.count = batch->gaps.count = 0;
    batch->weights.count = batch->last_gap = batch->empty_rows = batch->tall_end = 0;
    batch->fault = (Remark){0};
    batch->extent = (Extent){0};
    pool_free(&decoder->batch_pool);
    for (uint32_t i = 0; i < decoder->width; i++) {
        Lane *lane = &decoder->lanes[i];
        if (decodes_numbers(lane->decoding))
            lane->numbers = table->rows.columns.items[i].numbers.items;
        else
            lane->values = table->rows.columns.items[i].values.items;
    }
    decoder->row = batch->first_row;
    if (!begin_row(decoder))
        return;
    const Bytes text = {decoder->piece.text, decoder->piece.extent.bytes};
    if (table->request->input.frame)
        frame_decode(decoder);
    else if (table->format == INPUT_ARFF)
        arff_decode(decoder, text);
    else
        csv_decode(decoder, text);
    // What is left of a row that did not end.
    forget_cells(decoder, decoder->row, decoder->column);
    batch->strays.count = decoder->whole_strays;
}
