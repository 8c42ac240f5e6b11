#include "compiler/input/table/csv_sample.h"

#include "support/limits.h"

enum { SAMPLE_ROWS = 40, LEAST_SAMPLE_LINES = 4, ROWS_PER_SINGLE_QUOTE = 8 };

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

static Sampler take_sample(Pool *pool, Bytes lines, CsvDialect dialect) {
    Sampler sampler = {.pool = pool, .dialect = dialect, .width = 1};
    sampler.status =
        csv_split(lines, dialect, &(CsvVisitor){sample_cell, sample_row_end, &sampler});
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

// Rows of one width speak for a separator; or, in lists of items, any rows that it parts.
static uint32_t merit(const Table *table, const Sampler *sampler) {
    uint32_t parted = 0;
    LIST_FOR_EACH (const SampleRow, row, &sampler->rows)
        parted += row->cells.count > 1;
    return table->request->options->baskets ? parted : sampler->regular_rows;
}

// A row that is one known item speaks against spaces: finally if its name has one, and else until
// they part a row into several known items.
static bool spaces_part_items(Table *table, const Sampler *aligned, const Sampler *other) {
    bool one_known = false, several_known = false;
    LIST_FOR_EACH (const SampleRow, row, &other->rows) {
        if (!count_attribute_names(table, row))
            continue;
        if (strchr(row->cells.items[0], ' '))
            return false;
        one_known = true;
    }
    LIST_FOR_EACH (const SampleRow, row, &aligned->rows)
        several_known |= count_attribute_names(table, row) > 1;
    return !merit(table, other) && (several_known || !one_known);
}

// Spaces also stand between words, so they part only rows of one width that have numbers of their
// own.
static bool spaces_part_cells(Table *table, const Sampler *aligned, const Sampler *other) {
    if (table->request->options->baskets)
        return spaces_part_items(table, aligned, other);
    LIST_FOR_EACH (const SampleRow, row, &other->rows)
        if (count_attribute_names(table, row) == row->filled)
            return false;
    // The header may be one name short, as R writes it.
    if (aligned->regular_rows < other->regular_rows ||
        (aligned->regular_rows + 1) * 10 < aligned->rows.count * 9)
        return false;
    if (other->status == CSV_TEXT_AFTER_QUOTE && !other->rows.count)
        return true;
    const SampleRow *last = &aligned->rows.items[aligned->rows.count - 1];
    uint32_t numbers = 0;
    for (uint32_t i = 0; i < last->cells.count; i++)
        numbers += is_number(last->cells.items[i]);
    if (other->width > 1)
        return numbers > other->width;
    return numbers * 2 > last->filled ||
           (aligned->regular_rows == aligned->rows.count && (numbers || aligned->width > 2));
}

static Sampler sample_separators(Table *table, Bytes lines, bool single_quotes) {
    CsvDialect dialect = table->dialect;
    dialect.single_quotes = single_quotes;
    if (dialect.separator)
        return take_sample(&table->pool, lines, dialect);
    dialect.separator = ',';
    Sampler best = take_sample(&table->pool, lines, dialect);
    const size_t seen = best.status == CSV_WHOLE ? best.through.bytes : lines.length;
    for (const char *separator = ";\t| "; *separator; separator++) {
        dialect.separator = *separator;
        dialect.aligned = *separator == ' ';
        if (!memchr(lines.bytes, *separator, seen))
            continue;
        const Sampler other = take_sample(&table->pool, lines, dialect);
        const uint32_t rows = merit(table, &other), most = merit(table, &best);
        if (dialect.aligned ? rows && !table->pool.failed && spaces_part_cells(table, &other, &best)
                            : rows > most || (rows && rows == most && other.width >= best.width))
            best = other;
    }
    return best;
}

// The cells that start with a quote which the sample's dialect did not take for one.
static uint32_t count_opened(const Sampler *sampler, char quote) {
    uint32_t count = 0;
    LIST_FOR_EACH (const SampleRow, row, &sampler->rows)
        for (uint32_t i = 0; i < row->cells.count; i++)
            count += *row->cells.items[i] == quote;
    return count;
}

// Whether a cell's single quotes are part of a declared name or value.
static bool declares_quotes(Table *table, const Sampler *sampler) {
    LIST_FOR_EACH (const SampleRow, row, &sampler->rows)
        for (uint32_t i = 0; i < row->cells.count; i++) {
            const char *cell = row->cells.items[i];
            if (*cell != '\'')
                continue;
            LIST_FOR_EACH (const Attribute, attribute, &table->system->attributes)
                if (!strcmp(attribute->name, cell) ||
                    attribute_find_value(attribute, cell) != NO_INDEX)
                    return true;
            break;
        }
    return false;
}

// Single quotes must all close, and either be common or mend the rows: '007 and 'tis are left
// alone.
static Sampler sample_best(Table *table, Bytes lines) {
    const Sampler usual = sample_separators(table, lines, false);
    const uint32_t opened = table->pool.failed ? 0 : count_opened(&usual, '\'');
    if (!opened || declares_quotes(table, &usual))
        return usual;
    const Sampler single = sample_separators(table, lines, true);
    if (table->pool.failed || single.status != CSV_WHOLE || single.rows.count != usual.rows.count ||
        count_opened(&single, '"'))
        return usual;
    const uint32_t rows = merit(table, &single), most = merit(table, &usual);
    const bool is_common = opened * ROWS_PER_SINGLE_QUOTE >= usual.rows.count;
    return rows > most || (rows == most && single.width >= usual.width && is_common) ? single
                                                                                     : usual;
}

// Widens the window until it shows enough rows to judge by.
static bool read_sample(Table *table, Sampler *sampler) {
    Feed *feed = &table->feed;
    for (size_t wanted = FIRST_WINDOW;; wanted *= 2) {
        if (!feed_fill(feed, wanted))
            return false;
        const bool is_last_try = feed->ended || wanted >= LONGEST_LINE;
        *sampler = sample_best(table, whole_lines(first_bytes(feed_window(feed), LONGEST_LINE)));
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
    const bool is_all = feed->ended && feed_window(feed).length <= LONGEST_LINE;
    if (sampler->status == CSV_OPEN_QUOTE || !is_all)
        return report_endless_row(feed, sampler->through.lines, is_all);
    return report_error(table->diagnostics, feed_location(feed, 0),
                        feed->passed.lines ? "the file is empty from here on: it has no header"
                                           : "the file is empty");
}

static bool take_separator(Table *table) {
    const char *given = table->request->options->separator;
    if (!given)
        return true;
    if (!strcmp(given, "spaces")) {
        table->dialect = (CsvDialect){' ', .aligned = true};
        return true;
    }
    if (!strcmp(given, "tab") || !strcmp(given, "\\t"))
        given = "\t";
    table->dialect.separator = given[0];
    return (strlen(given) == 1 && (signed char)given[0] > 0 && !strchr("\"\r\n", given[0])) ||
           report_error(table->diagnostics, NOWHERE,
                        "--separator takes one character, 'tab' or 'spaces', not '%s'", given);
}

// Passes the lines above --header-line, or a first line such as "sep=;", which Excel reads.
static bool skip_stated_lines(Table *table) {
    Feed *feed = &table->feed;
    const Bytes start = feed_window(feed);
    const uint32_t header_line = table->request->options->header_line;
    const size_t hint = sizeof "sep=;\n" - 1;
    if (header_line != 1 && start.length >= hint && !memcmp(start.bytes, "sep=", hint - 2) &&
        start.bytes[hint - 1] == '\n' && !strchr("\"\n", start.bytes[hint - 2])) {
        if (!table->dialect.separator)
            table->dialect.separator = start.bytes[hint - 2];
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

uint32_t count_attribute_names(Table *table, const SampleRow *row) {
    uint32_t count = 0;
    for (uint32_t i = 0; table->system->attributes.count && i < row->cells.count; i++) {
        const char *cell = row->cells.items[i];
        count +=
            matcher_find(&table->attribute_names, &table->scratch, cell, strlen(cell)) != NO_INDEX;
    }
    return count;
}

bool csv_sample(Table *table, Sampler *sampler) {
    if (!take_separator(table) || !skip_stated_lines(table) || !read_sample(table, sampler))
        return false;
    table->dialect = sampler->dialect;
    table->is_uneven =
        sampler->rows.count > 2 && sampler->regular_rows * 3 < sampler->rows.count * 2;
    return true;
}
