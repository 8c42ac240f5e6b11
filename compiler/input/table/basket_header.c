// Tells lists of items from pairs of a basket and an item, and finds the header of either.
#include "compiler/input/table/column_name.h"
#include "compiler/input/table/csv_sample.h"

#include <strings.h>

enum { FEWEST_PAIRS = 8 };

static bool has_digit(const char *text) {
    return strpbrk(text, "0123456789");
}

static bool is_item(Table *table, const char *text) {
    return matcher_find(&table->attribute_names, &table->scratch, text, strlen(text)) != NO_INDEX;
}

static bool has_header(Table *table, const Sample *rows) {
    const Options *options = table->request->options;
    const char *key = rows->items[0].cells.items[0];
    if (options->no_header || options->header_line)
        return !options->no_header;
    return !has_digit(key) && !is_item(table, key) &&
           (column_names_basket(key) ||
            (rows->count > 1 && has_digit(rows->items[1].cells.items[0])));
}

// Lists, too, may happen to have two items each, but they do not all start with a code.
static bool holds_pairs(Table *table, const Sample *rows) {
    uint32_t codes = 0, items = 0, repeats = 0;
    LIST_FOR_EACH (const SampleRow, row, rows) {
        if (row->cells.count != 2)
            return false;
        const char *key = row->cells.items[0];
        codes += row > rows->items && has_digit(key);
        items += is_item(table, key);
        repeats += row > rows->items && strcmp(key, row[-1].cells.items[0]) == 0;
    }
    const Options *options = table->request->options;
    const bool is_headed = has_header(table, rows);
    return (is_headed &&
            (options->header_line || column_names_basket(*rows->items->cells.items))) ||
           (codes + 1 == rows->count && items < rows->count &&
            (is_headed || repeats || options->no_header || rows->count >= FEWEST_PAIRS));
}

// Lists under Item1, Item2 and so on, as a spreadsheet holds them.
static bool has_item_headings(const Sample *rows) {
    LIST_FOR_EACH (const SampleRow, row, rows)
        for (uint32_t i = 0; i < row->cells.count; i++)
            if ((strncasecmp(row->cells.items[i], "item", strlen("item")) == 0) !=
                (row == rows->items))
                return false;
    return rows->count > 1;
}

// Rows of one width, with codes under a heading such as order_id, are no lists.
static bool is_other_table(Table *table, const Sample *rows) {
    const StringList *first = &rows->items->cells;
    bool is_keyed = false;
    for (uint32_t i = 0; i < first->count; i++) {
        const char *cell = first->items[i];
        if (has_digit(cell) || is_item(table, cell))
            return false;
        is_keyed |= column_names_basket(cell) && rows->count > 1 &&
                    rows->items[1].cells.count == first->count &&
                    has_digit(rows->items[1].cells.items[i]);
    }
    LIST_FOR_EACH (const SampleRow, row, rows)
        is_keyed &= row->cells.count == first->count;
    return is_keyed;
}

// With one cell in each row, `soy milk` may be one unknown item, or two of which one is known.
static void warn_of_unparted_items(Table *table, const Sample *rows) {
    const SampleRow *doubtful = NULL;
    LIST_FOR_EACH (const SampleRow, row, rows) {
        const char *cell = row->cells.items[0];
        const bool has_space = strchr(cell, ' ');
        if (row->cells.count > 1 || (has_space && is_item(table, cell)))
            return;
        for (size_t length; has_space && !doubtful && *cell; cell += length + !!cell[length]) {
            length = strcspn(cell, " ");
            if (matcher_find(&table->attribute_names, &table->scratch, cell, length) != NO_INDEX)
                doubtful = row;
        }
    }
    if (doubtful)
        report_warning(table->diagnostics, feed_location(&table->feed, doubtful->line),
                       "'%s' is read as one item; if spaces part items, give --separator spaces",
                       excerpt(doubtful->cells.items[0]).text);
}

bool baskets_read_header(Table *table) {
    Sampler sampler;
    if (!csv_sample(table, &sampler))
        return false;
    const SampleRow *first = sampler.rows.items;
    const Options *options = table->request->options;
    const Location where = feed_location(&table->feed, first->line);
    if (options->weight)
        return report_error(table->diagnostics, where, "baskets have no column for --weight");
    if (!options->separator)
        warn_of_unparted_items(table, &sampler.rows);
    table->lists_items = !holds_pairs(table, &sampler.rows);
    const bool is_stated = options->header_line || options->no_header;
    if (table->lists_items && !is_stated && is_other_table(table, &sampler.rows))
        return report_error(table->diagnostics, where,
                            "this looks like a table's header; keep just two columns, the basket "
                            "and then the item, or give --no-header if each row lists items");
    const bool is_headed = table->lists_items && !is_stated ? has_item_headings(&sampler.rows)
                                                            : has_header(table, &sampler.rows);
    if (!table->lists_items) {
        report(table->diagnostics, SEVERITY_SUMMARY, where,
               "taking each row as a basket and one of its items");
        if (!table_add_field(table, is_headed ? first->cells.items[0] : "basket", where))
            return false;
    }
    if (!table_add_field(table, "item", where))
        return false;
    LIST_FOR_EACH (Field, field, &table->fields)
        field->decoding = DECODE_LABEL;
    table->least_width = table->fields.count;
    if (is_headed)
        feed_advance(&table->feed, first->through);
    return true;
}
