// Finds a CSV file's header among its first rows.
#include "compiler/input/table/csv_sample.h"

enum { LEAST_NUMBERED_COLUMNS = 3, LEAST_RECURRING_WORDS = 3, LONGEST_PREAMBLE_BLOCK = 12 };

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

static bool is_numeral(const char *cell, double *number) {
    return numeral_read(cell, strlen(cell), DECIMAL_UNSETTLED, number) != NUMERAL_NONE;
}

// Whether the cell is like those below it: a number among numbers, or a word that recurs.
static bool fits_column(const Table *table, const char *cell, uint32_t column) {
    double number;
    bool recurs = false, among_numbers = table->sample.count;
    LIST_FOR_EACH (const SampleRow, row, &table->sample) {
        const char *other = column < row->cells.count ? row->cells.items[column] : "";
        recurs |= strcmp(cell, other) == 0;
        among_numbers &=
            notation_is_missing(&table->notation, other, true) || is_numeral(other, &number);
    }
    return *cell && (recurs || (among_numbers && is_numeral(cell, &number)));
}

// Whether the row's cells recur only all together.
static bool has_lone_copy(const Table *table, const SampleRow *header) {
    LIST_FOR_EACH (const SampleRow, row, &table->sample) {
        uint32_t same = 0;
        for (uint32_t i = 0; i < row->cells.count && i < header->cells.count; i++)
            same += *row->cells.items[i] && !strcmp(row->cells.items[i], header->cells.items[i]);
        if (same && same < header->filled)
            return false;
    }
    return true;
}

// Numbers are names only where they count upwards, as years or wavelengths do.
static bool looks_like_data(const Table *table, const SampleRow *row) {
    uint32_t numbers = 0, fitting = 0;
    bool ascending = true;
    double previous = -INFINITY, number;
    for (uint32_t i = 0; i < row->cells.count; i++) {
        fitting += fits_column(table, row->cells.items[i], i);
        if (!is_numeral(row->cells.items[i], &number))
            continue;
        numbers++;
        ascending &= number > previous;
        previous = number;
    }
    if (ascending && numbers >= LEAST_NUMBERED_COLUMNS &&
        (fitting < row->filled || numbers == row->filled))
        return false;
    if (numbers)
        return numbers * 2 > row->filled || fitting * 2 > row->filled;
    // A name may happen to be a label too, and a row that repeats the header is refused for that.
    return fitting >= LEAST_RECURRING_WORDS && fitting * 4 > row->filled * 3 &&
           !has_lone_copy(table, row);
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
        if (line.bytes[i - 1] == table->dialect.separator && line.bytes[i] == ' ')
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
static bool rows_have_spare_cell(const Table *table, uint32_t width) {
    LIST_FOR_EACH (const SampleRow, row, &table->sample)
        if (row->cells.count != width + 1 || *row->cells.items[width])
            return false;
    return table->sample.count > 1;
}

// R starts every row but the header with a name of its own.
static bool rows_have_names(const Table *table, uint32_t width) {
    const SampleRow *rows = table->sample.items;
    for (uint32_t i = 0; i < table->sample.count; i++) {
        if (rows[i].cells.count != width + 1 || !*rows[i].cells.items[0])
            return false;
        for (uint32_t j = 0; j < i; j++)
            if (strcmp(rows[i].cells.items[0], rows[j].cells.items[0]) == 0)
                return false;
    }
    return table->sample.count > 1 && width > 1;
}

static bool add_fields(Table *table, const SampleRow *header) {
    Location where = feed_location(&table->feed, header->line);
    const Bytes text = {feed_window(&table->feed).bytes, header->through.bytes};
    if (memchr(text.bytes, '\0', text.length))
        return report_error(table->diagnostics, where, "this is a binary file (it has a NUL byte)");
    const bool has_spare = rows_have_spare_cell(table, header->cells.count);
    where.column = 1;
    if (!has_spare && rows_have_names(table, header->cells.count)) {
        if (!table_add_field(table, "", where))
            return false;
        where.column++;
    }
    for (uint32_t i = 0; i < header->cells.count; i++, where.column++) {
        if (!table_add_field(table, header->cells.items[i], where))
            return false;
        if (*header->cells.items[i])
            table->least_width = where.column;
    }
    return !has_spare || table_add_field(table, "", where);
}

static bool number_fields(Table *table, const SampleRow *first) {
    Location where = feed_location(&table->feed, first->line);
    for (where.column = 1; where.column <= first->cells.count; where.column++) {
        char name[32];
        snprintf(name, sizeof name, "column%u", where.column);
        if (!table_add_field(table, name, where))
            return false;
    }
    table->least_width = table->fields.count;
    return true;
}

// A system that was learned with --no-header also takes cases whose header says column1.
static bool names_numbered_column(const SampleRow *row) {
    for (uint32_t i = 0; i < row->cells.count; i++) {
        const char *cell = row->cells.items[i];
        if (strncmp(cell, "column", strlen("column")) == 0 && is_number(cell + strlen("column")))
            return true;
    }
    return false;
}

static void report_start(const Table *table, Location where, const char *role) {
    if (!table->request->rereads)
        report(table->diagnostics, SEVERITY_SUMMARY, where,
               "taking this line as the %s; --header-line chooses another", role);
}

static bool take_no_header(Table *table, Sampler *sampler, uint32_t above) {
    SampleRow *first = &sampler->rows.items[above];
    table->sample = (Sample){.items = first, .count = sampler->rows.count - above};
    if (!number_fields(table, first))
        return false;
    if (above) {
        report_start(table, feed_location(&table->feed, first->line), "first row");
        feed_advance(&table->feed, first[-1].through);
    }
    table->header = table->feed.passed;
    return true;
}

bool csv_read_header(Table *table) {
    Sampler sampler;
    if (!csv_sample(table, &sampler))
        return false;
    const bool is_stated = table->request->options->header_line;
    uint32_t above = 0;
    if (table->request->options->no_header && !names_numbered_column(sampler.rows.items)) {
        // A row of data may be mostly empty, so only a lone cell is a title.
        while (!is_stated && sampler.width > 1 && sampler.rows.items[above].cells.count == 1)
            above++;
        return take_no_header(table, &sampler, above);
    }
    above = is_stated ? 0 : find_header(table, &sampler);
    SampleRow *header = &sampler.rows.items[above];
    const Location where = feed_location(&table->feed, header->line);
    table->sample = (Sample){.items = header + 1, .count = sampler.rows.count - above - 1};
    const bool is_sure = is_stated || count_attribute_names(table, header);
    if (!is_sure && looks_like_data(table, header))
        return report_error(table->diagnostics, where,
                            "this row looks like data, not a header; give --no-header if it is, "
                            "or else say where the header is with --header-line%s",
                            table->is_uneven ? "; if rows list items, give --baskets" : "");
    if (above)
        report_start(table, where, "header");
    if (!is_sure && may_be_title(table, header))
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
