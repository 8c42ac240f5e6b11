// Reads the rows of a table in rounds, each thread decoding one piece of the text.
//
// Pieces are cut at line ends, in the hope that rows end there too. A batch is accepted only if
// all before it used up their pieces, so the rows are the same for any number of threads.
#include "compiler/input/table/frame.h"

#include "support/watch.h"

#include <assert.h>

enum {
    LONE_PIECE = 48 << 10,  // its batch stays in the cache
    SHARED_PIECE = 1 << 20, // outlasts the wait for a thread, even on a busy machine
    SHORT_FILE = 16 << 20,  // below this, fresh memory for large batches costs more than waiting
    SHORT_PIECE = 96 << 10,
    LEAST_SHARE = 32 << 10,         // of a short round, such as all of a small pipe
    BYTES_PER_COLUMN = 256,         // so that a wide table's columns are stored in runs
    BYTES_FOR_A_THREAD = 256 << 10, // about a millisecond of work, which pays for starting one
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
    if (!table->decoders)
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

static uint32_t cut_pieces(Bytes lines, uint32_t most, Bytes *pieces) {
    assert(most <= MOST_DECODERS && lines.bytes[lines.length - 1] == '\n');
    uint32_t count = 0;
    for (; lines.length && count < most; count++) {
        const size_t share = (lines.length - 1) / (most - count);
        const char *end = (const char *)memchr(lines.bytes + share, '\n', lines.length - share) + 1;
        pieces[count] = (Bytes){lines.bytes, (size_t)(end - lines.bytes)};
        lines = (Bytes){end, lines.length - pieces[count].length};
    }
    return count;
}

// A fault waits until the rows before it have been handed over: the next round starts with it.
static bool accept_batches(Table *table, const Bytes *pieces, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        Batch *batch = &table->decoders[i].batch;
        if (decoder_ran_out(&table->decoders[i]))
            return report_out_of_memory(table->diagnostics);
        batch->start = feed_location(&table->feed, 0);
        if (!batch->extent.bytes)
            return i || !batch->fault.text ||
                   report_error(table->diagnostics, batch_location(batch, 0, batch->fault.column),
                                "%s", batch->fault.text);
        feed_advance(&table->feed, batch->extent);
        table->batch_count++;
        if (batch->extent.bytes < pieces[i].length)
            break;
    }
    return true;
}

static bool decode_round(Table *table, Bytes lines, uint32_t threads) {
    Bytes pieces[MOST_DECODERS];
    const size_t worth = 1 + lines.length / LEAST_SHARE;
    const uint32_t count = cut_pieces(lines, worth < threads ? (uint32_t)worth : threads, pieces);
#pragma omp parallel for schedule(static, 1) num_threads(count) if (count > 1)
    for (uint32_t i = 0; i < count; i++)
        decode_piece(&table->decoders[i], pieces[i]);
    return accept_batches(table, pieces, count);
}

static size_t piece_size(const Table *table) {
    const bool is_short = table->feed.size && table->feed.size < SHORT_FILE;
    const size_t shared = is_short ? SHORT_PIECE : SHARED_PIECE;
    const size_t least = table->decoder_count > 1 ? shared : LONE_PIECE;
    const size_t wide = (size_t)table->fields.count * BYTES_PER_COLUMN;
    return least > wide ? least : wide < SHARED_PIECE ? wide : SHARED_PIECE;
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
        if (lines.length && !decode_round(table, lines, threads))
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
          (table->request->input.frame ? frame_read_round(table) : read_round(table));
    return *ok && table->batch_count;
}
