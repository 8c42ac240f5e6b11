// Reads the rows of a table in rounds, each thread decoding one piece of the text.
//
// Pieces are cut at line ends, in the hope that rows end there too. A batch is accepted only if
// all before it used up their pieces, so the rows are the same for any number of threads.
#include "compiler/input/table/frame.h"
#include "compiler/input/table/rows.h"
#include "support/watch.h"

#include <assert.h>
#include <locale.h>

enum {
    LONE_PIECE = 48 << 10, // it stays in the cache
    SHORT_PIECE = 96 << 10,
    LONG_PIECE = 1 << 20,   // outlasts the wait for a thread, even on a busy machine
    PIECES_PER_FILE = 32,   // with fewer, fresh memory for their text costs more than waiting
    LEAST_SHARE = 32 << 10, // of a short round, such as all of a small pipe
    BYTES_PER_COLUMN = 256, // a round has some work to do for each column
    BYTES_FOR_A_THREAD = 256 << 10, // about a millisecond of work, which pays for starting one
    BATCH_CELLS = 1 << 21,          // a sparse row is short to write and long to hold
    MOST_DECODERS = 16,             // more only wait for the file
};

static uint32_t decoders_worth_having(const Table *table) {
    const Feed *feed = &table->feed;
    const size_t worth = feed->size    ? feed->size / BYTES_FOR_A_THREAD
                         : feed->ended ? 1
                                       : MOST_DECODERS;
    const uint32_t threads = options_threads(table->request->options);
    const uint32_t most = threads < MOST_DECODERS ? threads : MOST_DECODERS;
    return worth > most ? most : worth ? (uint32_t)worth : 1;
}

bool scan_start(Table *table) {
    scan_stop(table);
    const uint32_t count = decoders_worth_having(table);
    table->decoders = POOL_NEW(&table->pool, Decoder, count);
    if (!table->decoders || !rows_start(table))
        return report_out_of_memory(table->diagnostics);
    while (table->decoder_count < count)
        if (!decoder_start(&table->decoders[table->decoder_count++], table))
            return report_out_of_memory(table->diagnostics);
    return true;
}

void scan_stop(Table *table) {
    while (table->decoder_count)
        decoder_free(&table->decoders[--table->decoder_count]);
}

// Gives the first decoders a piece each, and says how many.
static uint32_t cut_pieces(Table *table, Bytes lines, uint32_t threads) {
    assert(threads <= table->decoder_count && lines.bytes[lines.length - 1] == '\n');
    const size_t worth = 1 + lines.length / LEAST_SHARE, most = worth < threads ? worth : threads;
    uint32_t count = 0;
    for (; lines.length && count < most; count++) {
        const size_t share = (lines.length - 1) / (most - count);
        const char *end = (const char *)memchr(lines.bytes + share, '\n', lines.length - share) + 1;
        const Bytes text = {lines.bytes, (size_t)(end - lines.bytes)};
        table->decoders[count].piece = (Piece){text.bytes, {text.length, count_lines(text)}};
        lines = (Bytes){end, lines.length - text.length};
    }
    return count;
}

// A piece gets room for a row on each of its lines.
static bool place_batches(Table *table, uint32_t count) {
    const uint32_t most = BATCH_CELLS / table->fields.count;
    uint32_t row = table->rows.count;
    Extent round = {0};
    for (Decoder *decoder = table->decoders; decoder < table->decoders + count; decoder++) {
        const Extent piece = decoder->piece.extent;
        decoder->batch.start = feed_location(&table->feed, round.lines);
        decoder->batch.first_row = row;
        decoder->end_row = row += piece.lines < most ? piece.lines : most;
        round = (Extent){round.bytes + piece.bytes, round.lines + piece.lines};
    }
    return rows_reserve(table, row, round);
}

// A fault waits until the rows before it have been handed over: the next round starts with it.
static bool accept_batches(Table *table, uint32_t count) {
    bool in_step = true; // all before it used up their pieces
    for (uint32_t i = 0; i < count; i++) {
        Decoder *decoder = &table->decoders[i];
        const Batch *batch = &decoder->batch;
        if (decoder_ran_out(decoder))
            return report_out_of_memory(table->diagnostics);
        if (!i && !batch->extent.lines && batch->fault.text)
            return report_error(table->diagnostics, batch_location(batch, 0, batch->fault.column),
                                "%s", batch->fault.text);
        if (in_step && batch->extent.lines) {
            feed_advance(&table->feed, batch->extent);
            table->rows_read += batch->lines.count;
            table->batch_count++;
            if (table->keeps_rows && !rows_keep(table, i))
                return false;
        } else {
            decoder_discard(decoder);
        }
        in_step &= batch->extent.lines == decoder->piece.extent.lines;
    }
    return true;
}

static bool decode_round(Table *table, uint32_t count) {
    if (!count || !place_batches(table, count))
        return !count;
    const locale_t plain = uselocale((locale_t)0); // threads do not inherit it
#pragma omp parallel for schedule(static, 1) num_threads(count) if (count > 1)
    for (uint32_t i = 0; i < count; i++) {
        const locale_t own = uselocale(plain);
        decode_piece(&table->decoders[i]);
        uselocale(own);
    }
    return accept_batches(table, count);
}

static size_t piece_size(const Table *table) {
    const size_t share = table->feed.size ? table->feed.size / PIECES_PER_FILE : LONG_PIECE;
    size_t size = table->decoder_count == 1 ? LONE_PIECE
                  : share > SHORT_PIECE     ? share
                                            : SHORT_PIECE;
    if (size < (size_t)table->fields.count * BYTES_PER_COLUMN)
        size = (size_t)table->fields.count * BYTES_PER_COLUMN;
    return size < LONG_PIECE ? size : LONG_PIECE;
}

static bool read_round(Table *table) {
    Feed *feed = &table->feed;
    const size_t piece = piece_size(table);
    uint32_t threads = table->decoder_count;
    // Until the first row ends, try again with more text, all in one piece.
    for (size_t wanted = piece * threads;; wanted *= 2, threads = 1) {
        wanted = wanted < LONGEST_LINE ? wanted : LONGEST_LINE;
        if (!feed_fill(feed, wanted))
            return false;
        const bool is_all = feed->ended && feed_window(feed).length <= wanted;
        const Bytes window = first_bytes(feed_window(feed), wanted);
        const Bytes lines = whole_lines(window);
        if (lines.length && !decode_round(table, cut_pieces(table, lines, threads)))
            return false;
        if (table->batch_count || !window.length)
            return true;
        if (is_all && threads == 1)
            return report_endless_row(feed, 0, true);
        if (wanted == LONGEST_LINE)
            return report_endless_row(feed, 0, false);
    }
}

bool scan_next(Table *table, bool *ok) {
    table->batch_count = 0;
    *ok = *ok &&
          (may_go_on(table->diagnostics->watch, &table->pool) ||
           report_out_of_memory(table->diagnostics)) &&
          (table->request->input.frame ? decode_round(table, frame_cut_pieces(table))
                                       : read_round(table));
    if (*ok)
        feed_report_progress(&table->feed);
    return *ok && table->batch_count;
}
