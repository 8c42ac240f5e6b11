// Finds a CSV file's separator and header, from a sample of its first rows.
#include "compiler/input/table/csv_rows.h"
#include "compiler/input/table/reader.h"

#include "support/limits.h"

enum {
    SAMPLE_ROWS = 40,
    LEAST_SAMPLE_LINES = 4,
    LEAST_NUMBERED_COLUMNS = 3,
    LONGEST_PREAMBLE_BLOCK = 12,
};

typedef struct Sampler {
    Pool *pool;
    char separator;
    Sample rows; // those with any text
    SampleRow row;
    Extent through;
    CsvStatus status;
    uint32_t width, regular_rows; // the commonest width above 1, and how many rows have it
} Sampler;

static void sample_cell(void *text, size_t length, void *context) {
    Sampler *sampler = context;
    // One cell past the limit is enough to refuse the table.
    if (sampler->row.cells.count <= MAX_ATTRIBUTES)
        (void)LIST_PUSH(sampler->pool, &sampler->row.cells,
                        length ? pool_string(sampler->pool, text, length) : "");
    sampler->row.filled += length > 0;
}

static bool sample_row_end(void *context, Extent through) {
    Sampler *sampler = context;
    sampler->row.through = sampler->through = through;
    if (sampler->row.filled)
        (void)LIST_PUSH(sampler->pool, &sampler->rows, sampler->row);
    sampler->row = (SampleRow){.line = through.lines};
    return sampler->rows.count < SAMPLE_ROWS && !sampler->pool->failed;
}

static Sampler take_sample(Pool *pool, Bytes lines, char separator) {
    Sampler sampler = {.pool = pool, .separator = separator, .width = 1};
    sampler.status =
        csv_split(lines, separator, &(CsvVisitor){sample_cell, sample_row_end, &sampler});
    pool->failed |= sampler.status == CSV_NO_MEMORY;
    LIST_FOR_EACH (const SampleRow, row, &sampler.rows) {
        uint32_t alike = 0;
        LIST_FOR_EACH (const SampleRow, other, &sampler.rows)
            alike += other->cells.count == row->cells.count;
        if (row->cells.count > 1 && alike > sampler.regular_rows) {
            sampler.width = row->cells.count;
            sampler.regular_rows = alike;
        }
    }
    // A separator that only turns up here and there is part of the text of a single column.
    if (sampler.regular_rows * 2 < sampler.rows.count && sampler.rows.items[0].cells.count == 1) {
        sampler.width = 1;
        sampler.regular_rows = 0;
    }
    return sampler;
}

// The separator that gives the most rows of one width wins; then the one with most columns.
static Sampler sample_best(Table *table, Bytes lines) {
    if (table->separator)
        return take_sample(&table->pool, lines, table->separator);
    Sampler best = take_sample(&table->pool, lines, ',');
    const size_t seen = best.status == CSV_WHOLE ? best.through.bytes : lines.length;
    for (const char *separator = ";\t|"; *separator; separator++) {
        if (!memchr(lines.bytes, *separator, seen))
            continue;
        const Sampler other = take_sample(&table->pool, lines, *separator);
        if (other.regular_rows > best.regular_rows ||
            (other.regular_rows && other.regular_rows == best.regular_rows &&
             other.width >= best.width))
            best = other;
    }
    return best;
}

// Widens the window until it shows enough rows to judge by.
static bool read_sample(Table *table, Sampler *sampler) {
    Feed *feed = &table->feed;
    for (size_t wanted = FIRST_WINDOW;; wanted *= 2) {
        if (!feed_fill(feed, wanted))
            return false;
        const bool is_last_try = feed->ended || wanted >= MAX_ROW_BYTES;
        *sampler = sample_best(table, whole_lines(feed_window(feed)));
        if (table->pool.failed)
            return report_out_of_memory(table->diagnostics);
        if (is_last_try || sampler->status == CSV_TEXT_AFTER_QUOTE ||
            sampler->rows.count >= LEAST_SAMPLE_LINES)
            break;
    }
    if (sampler->rows.count)
        return true;
    if (sampler->status == CSV_TEXT_AFTER_QUOTE)
        return report_error(table->diagnostics, feed_location(feed, sampler->through.lines),
                            TEXT_AFTER_QUOTE);
    if (sampler->status == CSV_OPEN_QUOTE || !feed->ended)
        return report_endless_row(feed, sampler->through.lines, feed->ended);
    return report_error(table->diagnostics, feed_location(feed, 0),
                        feed->passed.lines ? "the file is empty from here on: it has no header"
                                           : "the file is empty");
}

static bool take_separator(Table *table) {
    const char *given = table->request->options->separator;
    if (!given)
        return true;
    if (!strcmp(given, "tab") || !strcmp(given, "\\t"))
        given = "\t";
    table->separator = given[0];
    return (strlen(given) == 1 && (signed char)given[0] > 0 && !strchr("\"\r\n", given[0])) ||
           report_error(table->diagnostics, NOWHERE,
                        "--separator takes one character or 'tab', not '%s'", given);
}

// Passes the lines above --header-line, or a first line such as "sep=;", which Excel reads.
static bool skip_stated_lines(Table *table) {
    Feed *feed = &table->feed;
    const Bytes start = feed_window(feed);
    const uint32_t header_line = table->request->options->header_line;
    const size_t hint = sizeof "sep=;\n" - 1;
    if (header_line != 1 && start.length >= hint && !memcmp(start.bytes, "sep=", hint - 2) &&
        start.bytes[hint - 1] == '\n' && !strchr("\"\n", start.bytes[hint - 2])) {
        if (!table->separator)
            table->separator = start.bytes[hint - 2];
        feed_advance(feed, (Extent){hint, 1});
    }
    while (feed->passed.lines + 1 < header_line) {
        Bytes line;
        if (!feed_peek_line(feed, &line))
            return false;
        if (!line.length)
            break;
        feed_advance(feed, (Extent){line.length, 1});
    }
    return true;
}

static uint32_t count_attribute_names(Table *table, const SampleRow *row) {
    uint32_t count = 0;
    for (uint32_t i = 0; table->system->attributes.count && i < row->cells.count; i++) {
        const char *cell = row->cells.items[i];
        count +=
            matcher_find(&table->attribute_names, &table->scratch, cell, strlen(cell)) != NO_INDEX;
    }
    return count;
}

// Whether a row belongs to what stands above the header: a title, a comment, a row that is mostly
// padding, or a short row of a block that an empty row sets apart.
static bool is_preamble(const Sampler *sampler, const SampleRow *row) {
    const SampleRow *end = sampler->rows.items + sampler->rows.count;
    uint32_t fullest = 0;
    for (const SampleRow *next = row + 1; next < end; next++)
        if (next->cells.count == sampler->width && next->filled > fullest)
            fullest = next->filled;
    if (sampler->width == 1 || row->filled >= fullest)
        return false;
    const char *first = row->cells.items[0];
    const bool is_padded = row->cells.count == sampler->width;
    if ((row->filled == 1 && *first) || (!is_padded && *first == '#') ||
        (is_padded && sampler->width > 2 && row->filled * 2 <= fullest))
        return true;
    const SampleRow *full = row + 1;
    while (full->filled < fullest)
        full++;
    const bool is_short = !is_padded || !*row->cells.items[sampler->width - 1];
    return is_short && full->cells.count == sampler->width && full->line > full[-1].through.lines &&
           full[-1].filled <= row->filled + 1 && full - row <= LONGEST_PREAMBLE_BLOCK;
}

// By its shape, unless the names of known attributes point to another row.
static uint32_t find_header(Table *table, const Sampler *sampler) {
    const SampleRow *rows = sampler->rows.items;
    uint32_t shaped = 0;
    while (is_preamble(sampler, &rows[shaped]))
        shaped++;
    uint32_t best = shaped, most = count_attribute_names(table, &rows[shaped]);
    const uint32_t last = most ? shaped : sampler->rows.count - 1;
    for (uint32_t i = 0; i <= last; i++) {
        const uint32_t named = i == shaped ? 0 : count_attribute_names(table, &rows[i]);
        if (named > most && (i < shaped || named * 2 > rows[i].filled)) {
            best = i;
            most = named;
        }
    }
    return best;
}

// Numbers are names only where they count upwards, as years or wavelengths do.
static bool looks_like_data(const SampleRow *row) {
    uint32_t numbers = 0;
    bool ascending = true;
    double previous = -INFINITY, number;
    for (uint32_t i = 0; i < row->cells.count; i++) {
        const char *cell = row->cells.items[i];
        if (numeral_read(cell, strlen(cell), DECIMAL_UNSETTLED, &number) == NUMERAL_NONE)
            continue;
        numbers++;
        ascending &= number > previous;
        previous = number;
    }
    return numbers * 2 > row->filled && !(ascending && numbers >= LEAST_NUMBERED_COLUMNS);
}

// The last line of a row, with its end.
static Bytes line_of(const Table *table, const SampleRow *row) {
    const char *text = feed_window(&table->feed).bytes;
    const size_t start = whole_lines((Bytes){text, row->through.bytes - 1}).length;
    return (Bytes){text + start, row->through.bytes - start};
}

static bool has_spaced_separator(const Table *table, const SampleRow *row) {
    const Bytes line = line_of(table, row);
    for (size_t i = 1; i < line.length; i++)
        if (line.bytes[i - 1] == table->separator && line.bytes[i] == ' ')
            return true;
    return false;
}

// A title with as many commas as the table: it is spaced as prose is, and the row below it is not,
// and holds only words that their columns never repeat.
static bool may_be_title(const Table *table, const SampleRow *header) {
    const SampleRow *next = table->sample.items;
    if (table->sample.count < 2 || !has_spaced_separator(table, header) ||
        has_spaced_separator(table, next) || next->filled < header->cells.count)
        return false;
    for (uint32_t i = 0; i < next->cells.count; i++) {
        if (is_number(next->cells.items[i]))
            return false;
        for (const SampleRow *row = next + 1; row < next + table->sample.count; row++)
            if (i < row->cells.count && strcmp(row->cells.items[i], next->cells.items[i]) == 0)
                return false;
    }
    return true;
}

// Some exports end every row but the header with a separator.
static bool rows_have_spare_cell(const Table *table) {
    LIST_FOR_EACH (const SampleRow, row, &table->sample)
        if (row->cells.count != table->fields.count + 1 || *row->cells.items[table->fields.count])
            return false;
    return table->sample.count > 1;
}

static bool add_fields(Table *table, const SampleRow *header) {
    Location where = feed_location(&table->feed, header->line);
    const Bytes text = {feed_window(&table->feed).bytes, header->through.bytes};
    if (memchr(text.bytes, '\0', text.length))
        return report_error(table->diagnostics, where, "this is a binary file (it has a NUL byte)");
    for (where.column = 1; where.column <= header->cells.count; where.column++) {
        if (!table_add_field(table, header->cells.items[where.column - 1], where))
            return false;
        if (*header->cells.items[where.column - 1])
            table->least_width = where.column;
    }
    return !rows_have_spare_cell(table) || table_add_field(table, "", where);
}

bool csv_read_header(Table *table) {
    Sampler sampler;
    if (!take_separator(table) || !skip_stated_lines(table) || !read_sample(table, &sampler))
        return false;
    const bool is_stated = table->request->options->header_line;
    const uint32_t above = is_stated ? 0 : find_header(table, &sampler);
    SampleRow *header = &sampler.rows.items[above];
    const Location where = feed_location(&table->feed, header->line);
    if (!is_stated && looks_like_data(header) && !count_attribute_names(table, header))
        return report_error(table->diagnostics, where,
                            "this row looks like data, not a header; add a row of column names, "
                            "or say where they are with --header-line");
    if (above)
        report(table->diagnostics, SEVERITY_SUMMARY, where,
               "taking this line as the header; --header-line chooses another");
    table->separator = sampler.separator;
    table->sample = (Sample){.items = header + 1, .count = sampler.rows.count - above - 1};
    if (!is_stated && may_be_title(table, header) && !count_attribute_names(table, header))
        return report_error(table->diagnostics, where,
                            "this row may be a title; give --header-line %u if so, and else "
                            "--header-line %u",
                            feed_location(&table->feed, header[1].line).line, where.line);
    const Bytes line = line_of(table, header);
    if (!is_stated && header->filled > 1)
        table->header_line =
            (Bytes){pool_copy(&table->pool, line.bytes, line.length, 1), line.length};
    if (!add_fields(table, header))
        return false;
    feed_advance(&table->feed, header->through);
    table->header = table->feed.passed;
    return true;
}
