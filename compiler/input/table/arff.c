// Weka's ARFF: @attribute declarations, then dense or sparse rows, one to a line.
#include "compiler/input/table/decoder.h"

#include "support/limits.h"

#include <assert.h>
#include <strings.h>
#include <utf8proc.h>

// Reads the words of one line.
typedef struct Lexer {
    const char *at, *end;
    Text *word;
    bool quoted;   // the last word was
    bool unclosed; // some word's quote was
} Lexer;

// The next sign or start of a word; '\n' at the end of the line or at a comment.
static char peek(Lexer *lexer) {
    while (*lexer->at == ' ' || *lexer->at == '\t')
        lexer->at++;
    return (char)(*lexer->at == '%' ? '\n' : *lexer->at);
}

static bool take(Lexer *lexer, char sign) {
    const bool found = peek(lexer) == sign;
    lexer->at += found;
    return found;
}

// What follows a backslash, as Java's StreamTokenizer takes it: a letter, or a character in octal.
static void read_escape(Lexer *lexer) {
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    const char first = *lexer->at++, *letter = memchr(letters, first, sizeof letters - 1);
    if (first < '0' || first > '7') {
        text_add_bytes(lexer->word, letter ? &meanings[letter - letters] : &first, 1);
        return;
    }
    int code = first - '0';
    for (int more = first <= '3' ? 2 : 1; more && *lexer->at >= '0' && *lexer->at <= '7'; more--)
        code = code * 8 + *lexer->at++ - '0';
    uint8_t bytes[4];
    text_add_bytes(lexer->word, (const char *)bytes, (size_t)utf8proc_encode_char(code, bytes));
}

static void read_quoted(Lexer *lexer) {
    const char quote = *lexer->at++;
    while (lexer->at < lexer->end && *lexer->at != quote) {
        const char letter = *lexer->at++;
        if (letter == '\\' && lexer->at < lexer->end)
            read_escape(lexer);
        else
            text_add_bytes(lexer->word, &letter, 1);
    }
    lexer->unclosed |= !take(lexer, quote);
}

static bool ends_word(char letter) {
    return letter == ',' || letter == ' ' || letter == '\t' || letter == '\n' || letter == '{' ||
           letter == '}' || letter == '%';
}

// False when no word comes next.
static bool read_word(Lexer *lexer) {
    const char first = peek(lexer);
    const char *start = lexer->at;
    text_clear(lexer->word);
    lexer->quoted = first == '\'' || first == '"';
    if (lexer->quoted) {
        read_quoted(lexer);
        return true;
    }
    while (!ends_word(*lexer->at))
        lexer->at++;
    text_add_bytes(lexer->word, start, (size_t)(lexer->at - start));
    return lexer->at > start;
}

static bool word_is(const Lexer *lexer, const char *keyword) {
    return strcasecmp(text_string(lexer->word), keyword) == 0;
}

static bool read_values(Table *table, Lexer *lexer, Field *field) {
    field->stated = STATED_VALUES;
    for (; read_word(lexer); take(lexer, ',')) {
        const char *text = text_string(lexer->word);
        const size_t length = lexer->word->length;
        if (length > MAX_NAME_BYTES || !is_plain_text(text, length))
            return report_error(table->diagnostics, field->where,
                                "a value must be UTF-8 text (see --encoding) of at most %d bytes",
                                MAX_NAME_BYTES);
        const char *value = pool_string(&table->pool, text, length);
        if (!value || !LIST_PUSH(&table->pool, &field->values, value))
            return report_out_of_memory(table->diagnostics);
    }
    return take(lexer, '}') ||
           report_error(table->diagnostics, field->where, "expected a value or '}'");
}

// A format with no day in it leaves the cells to be refused, unless their column is left out.
static void read_date_format(Lexer *lexer, Field *field) {
    static const char iso[] = "yyyy-MM-dd";
    field->stated = STATED_DATE;
    if (!read_word(lexer) || strncmp(text_string(lexer->word), iso, sizeof iso - 1) == 0 ||
        !date_format_parse(text_string(lexer->word), &field->stated_format))
        field->stated_format = (DateFormat){0};
}

static bool read_attribute(Table *table, Lexer *lexer, Location where) {
    if (!read_word(lexer) || !lexer->word->length)
        return report_error(table->diagnostics, where, "expected a name after @attribute");
    if (!table_add_field(table, lexer->word->bytes, where))
        return false;
    Field *field = &table->fields.items[table->fields.count - 1];
    if (take(lexer, '{'))
        return read_values(table, lexer, field);
    read_word(lexer);
    if (word_is(lexer, "numeric") || word_is(lexer, "real") || word_is(lexer, "integer"))
        field->stated = STATED_NUMBER;
    else if (word_is(lexer, "string"))
        field->stated = STATED_LABELS;
    else if (word_is(lexer, "date"))
        read_date_format(lexer, field);
    else
        return report_error(table->diagnostics, where,
                            "expected numeric, real, integer, string, date or {values} as the "
                            "type of '%s'%s",
                            excerpt(field->name).text,
                            word_is(lexer, "relational") ? "; relational ones cannot be read" : "");
    return true;
}

static bool read_declarations(Table *table, Text *word) {
    Feed *feed = &table->feed;
    for (Bytes line; feed_peek_line(feed, &line);) {
        const Location where = feed_location(feed, 0);
        if (!line.length)
            return report_error(table->diagnostics, where, "the file %s",
                                feed->passed.lines ? "ends before @data" : "is empty");
        feed_advance(feed, (Extent){line.length, 1});
        Lexer lexer = {.at = line.bytes, .end = line.bytes + line.length - 1, .word = word};
        if (peek(&lexer) == '\n')
            continue;
        read_word(&lexer);
        if (word->failed)
            return report_out_of_memory(table->diagnostics);
        if (word_is(&lexer, "@data"))
            return table->fields.count ||
                   report_error(table->diagnostics, where, "no @attribute comes before @data");
        if (word_is(&lexer, "@attribute")) {
            if (!read_attribute(table, &lexer, where))
                return false;
        } else if (!word_is(&lexer, "@relation")) {
            return report_error(table->diagnostics, where,
                                "expected @relation, @attribute or @data");
        }
    }
    return false;
}

bool starts_as_arff(Bytes text) {
    static const char keyword[] = "@relation";
    const Bytes lines = whole_lines(text);
    for (Lexer lexer = {.at = lines.bytes}; lexer.at < lines.bytes + lines.length;) {
        if (peek(&lexer) != '\n')
            return strncasecmp(lexer.at, keyword, sizeof keyword - 1) == 0 &&
                   strchr(" \t", lexer.at[sizeof keyword - 1]);
        lexer.at =
            (const char *)memchr(lexer.at, '\n', (size_t)(lines.bytes + lines.length - lexer.at)) +
            1;
    }
    return false;
}

bool arff_read_header(Table *table) {
    Text word = {0};
    const bool ok = read_declarations(table, &word);
    table->pool.failed |= word.failed;
    text_free(&word);
    table->least_width = table->fields.count;
    table->header = table->feed.passed;
    return ok;
}

static void decode_word(Decoder *decoder, const Lexer *lexer) {
    if (!lexer->word->length || (!lexer->quoted && word_is(lexer, "?")))
        decode_unknown(decoder);
    else
        decode_bytes(decoder, lexer->word->bytes, lexer->word->length);
}

// What a sparse row leaves out is zero: the number, the first value, or the first day.
static void decode_zeros(Decoder *decoder, uint32_t end) {
    while (decoder->column < end) {
        const Field *field = &decoder->table->fields.items[decoder->column];
        const char *zero = field->stated == STATED_NUMBER ? "0"
                           : field->stated == STATED_DATE ? "1970-01-01"
                           : field->values.count          ? field->values.items[0]
                                                          : "";
        decode_bytes(decoder, zero, strlen(zero));
    }
    decoder->filled = 1;
}

static void decode_sparse(Decoder *decoder, Lexer *lexer) {
    for (; read_word(lexer); take(lexer, ',')) {
        double index;
        if (!number_parse(text_string(lexer->word), lexer->word->length, &index) ||
            index < decoder->column || index >= decoder->width || index != floor(index)) {
            decoder_fail(decoder, 0, "the indexes of a sparse row must ascend, from 0 to %u",
                         decoder->width - 1);
            return;
        }
        decode_zeros(decoder, (uint32_t)index);
        if (!read_word(lexer))
            decoder_fail(decoder, 0, "expected a value after the index %.0f", index);
        decode_word(decoder, lexer);
    }
    if (!take(lexer, '}'))
        decoder_fail(decoder, 0, "expected '}' at the end of the sparse row");
    decode_zeros(decoder, decoder->width);
    take(lexer, ',');
}

static void read_weight(Decoder *decoder, Lexer *lexer) {
    if (!read_word(lexer) ||
        !number_parse(text_string(lexer->word), lexer->word->length, &decoder->weight) ||
        !take(lexer, '}'))
        decoder_fail(decoder, 0, "expected the row's weight, a number as in {2.5}");
}

static void decode_line(Decoder *decoder, Lexer *lexer) {
    if (take(lexer, '{'))
        decode_sparse(decoder, lexer);
    else
        for (; read_word(lexer) || peek(lexer) == ','; take(lexer, ','))
            decode_word(decoder, lexer);
    if (lexer->unclosed)
        decoder_fail(decoder, 0, "a quote in this row is never closed");
    if (take(lexer, '{'))
        read_weight(decoder, lexer);
    if (peek(lexer) != '\n')
        decoder_fail(decoder, 0, "expected the end of the row");
}

void arff_decode(Decoder *decoder, Bytes piece) {
    assert(piece.bytes[piece.length - 1] == '\n'); // which is all that stops the lexer
    Text word = {0};
    Extent through = {0};
    for (bool more = true; more && through.bytes < piece.length;) {
        const char *start = piece.bytes + through.bytes;
        const char *end = memchr(start, '\n', piece.length - through.bytes);
        decode_line(decoder, &(Lexer){.at = start, .end = end, .word = &word});
        through = (Extent){(size_t)(end - piece.bytes) + 1, through.lines + 1};
        more = decode_row_end(decoder, through);
    }
    decoder->batch_pool.failed |= word.failed;
    text_free(&word);
}
