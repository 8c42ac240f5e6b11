// libcsv is fed a line at a time, since it does not tell where in the text a row lies.
#include "compiler/input/table/csv_rows.h"

#include "compiler/input/table/decoder.h"

#include <assert.h>
#include <csv.h>

enum { CELL_BUFFER_STEP = 32 << 10 };

// Strict parsing finds a quote left open before it swallows the next rows. It also refuses a quote
// inside an unquoted cell (5" disk), which is harmless, so that one byte is passed leniently.
static CsvStatus parse_line(struct csv_parser *parser, Bytes line, const CsvVisitor *visitor) {
    for (size_t done = 0;;) {
        done += csv_parse(parser, line.bytes + done, line.length - done, visitor->cell, NULL,
                          visitor->context);
        if (done == line.length)
            return parser->quoted ? CSV_OPEN_QUOTE : CSV_WHOLE;
        if (csv_error(parser) != CSV_EPARSE)
            return CSV_NO_MEMORY;
        if (parser->quoted)
            return CSV_TEXT_AFTER_QUOTE;
        const unsigned char strict = parser->options;
        csv_set_opts(parser, 0);
        done += csv_parse(parser, line.bytes + done, 1, NULL, NULL, NULL);
        csv_set_opts(parser, strict);
    }
}

// libcsv passes NULL for what lies between two separators.
static void pass_written_cell(void *text, size_t length, void *context) {
    const CsvVisitor *visitor = context;
    if (text)
        visitor->cell(text, length, visitor->context);
}

static CsvStatus parse_aligned_line(struct csv_parser *parser, Bytes line, CsvVisitor visitor) {
    const CsvVisitor written = {pass_written_cell, .context = &visitor};
    for (const char *tab; (tab = memchr(line.bytes, '\t', line.length));) {
        const size_t length = (size_t)(tab - line.bytes);
        const CsvStatus status = parse_line(parser, (Bytes){line.bytes, length}, &written);
        if (status > CSV_OPEN_QUOTE)
            return status;
        parse_line(parser, (Bytes){" ", 1}, &written);
        line = (Bytes){tab + 1, line.length - length - 1};
    }
    return parse_line(parser, line, &written);
}

CsvStatus csv_split(Bytes lines, CsvDialect dialect, const CsvVisitor *visitor) {
    assert(!lines.length || lines.bytes[lines.length - 1] == '\n');
    struct csv_parser parser;
    csv_init(&parser, dialect.aligned ? CSV_STRICT | CSV_EMPTY_IS_NULL : CSV_STRICT);
    csv_set_delim(&parser, (unsigned char)dialect.separator);
    csv_set_quote(&parser, dialect.single_quotes ? '\'' : '"');
    csv_set_blk_size(&parser, CELL_BUFFER_STEP);
    CsvStatus status = CSV_WHOLE;
    for (Extent through = {0}; through.bytes < lines.length;) {
        const char *start = lines.bytes + through.bytes;
        const char *end = memchr(start, '\n', lines.length - through.bytes);
        const Bytes line = {start, (size_t)(end - start) + 1};
        through = (Extent){through.bytes + line.length, through.lines + 1};
        status = dialect.aligned ? parse_aligned_line(&parser, line, *visitor)
                                 : parse_line(&parser, line, visitor);
        if (status == CSV_WHOLE ? !visitor->row_end(visitor->context, through)
                                : status != CSV_OPEN_QUOTE)
            break;
    }
    csv_free(&parser);
    return status;
}

static bool end_decoded_row(void *context, Extent through) {
    Decoder *decoder = context;
    const Bytes header = decoder->table->header_line;
    const size_t start = decoder->batch.extent.bytes;
    if (through.bytes - start == header.length &&
        memcmp(decoder->piece.text + start, header.bytes, header.length) == 0)
        decoder_fail(decoder, 0,
                     "this row repeats the header; delete it, or give --header-line if it is data");
    return decode_row_end(decoder, through);
}

static bool end_list(void *context, Extent through) {
    Decoder *decoder = context;
    Batch *batch = &decoder->batch;
    if (batch->fault.text || decoder_ran_out(decoder) ||
        !LIST_PUSH(&decoder->pool, &batch->items, NO_INDEX) ||
        !LIST_PUSH(&decoder->pool, &batch->lines, batch->extent.lines))
        return false;
    decoder->column = 0;
    batch->extent = through;
    return true;
}

void csv_decode(Decoder *decoder, Bytes piece) {
    const CsvVisitor visitor = decoder->table->lists_items
                                   ? (CsvVisitor){decode_item, end_list, decoder}
                                   : (CsvVisitor){decode_cell, end_decoded_row, decoder};
    const CsvStatus status = csv_split(piece, decoder->table->dialect, &visitor);
    if (status == CSV_TEXT_AFTER_QUOTE)
        decoder_fail(decoder, 0, TEXT_AFTER_QUOTE);
    decoder->batch_pool.failed |= status == CSV_NO_MEMORY;
}
