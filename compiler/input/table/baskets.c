#include "compiler/input/table/baskets.h"

#include "compiler/input/table/column_name.h"
#include "compiler/input/table/csv_sample.h"
#include "compiler/input/table/decoder.h"
#include "compiler/input/table/remarks.h"
#include "support/limits.h"
#include "support/name_index.h"

#include <stdlib.h>
#include <strings.h>

enum { UNSEEN = NO_INDEX - 1, FEWEST_PAIRS = 8 };

// One column's names, numbered in the order in which the file first has them.
typedef struct Register {
    StringList names;
    NameIndex index;
    IndexList *numbers; // for each decoder, of its codes; NO_INDEX for a word for unknown
} Register;

typedef struct Packer {
    Table *table;
    Baskets *baskets;
    Pool pool;
    Register keys, items;
    IndexList owners; // the basket of each of Baskets.items
    bool blanks;
} Packer;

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

static uint32_t enter(Packer *packer, Register *known, const char *spelling) {
    Table *table = packer->table;
    name_tidy(&table->scratch, spelling, strlen(spelling));
    const char *name = text_string(&table->scratch);
    const size_t length = table->scratch.length;
    if (notation_is_missing(&table->notation, name, false) &&
        system_find_attribute(table->system, name) == NO_INDEX)
        return NO_INDEX;
    const uint32_t number = name_index_find(&known->index, name, length);
    if (number != NO_INDEX)
        return number;
    name = pool_string(&table->pool, name, length);
    return name && LIST_PUSH(&table->pool, &known->names, name) &&
                   name_index_add(&known->index, &packer->pool, name, length,
                                  known->names.count - 1)
               ? known->names.count - 1
               : NO_INDEX;
}

static uint32_t number_of(Packer *packer, Register *known, uint32_t decoder, const Lane *lane,
                          Cell cell) {
    IndexList *numbers = &known->numbers[decoder];
    while (numbers->count <= cell.value)
        if (!LIST_PUSH(&packer->pool, numbers, UNSEEN))
            return NO_INDEX;
    if (numbers->items[cell.value] == UNSEEN)
        numbers->items[cell.value] = enter(packer, known, lane->labels.items[cell.value].text);
    return numbers->items[cell.value];
}

static uint32_t basket_on_line(Packer *packer, uint32_t line) {
    IndexList *lines = &packer->baskets->lines;
    for (uint32_t last = lines->count ? lines->items[lines->count - 1] : line - 1; last < line;) {
        last = packer->blanks ? last + 1 : line;
        (void)LIST_PUSH(&packer->table->pool, lines, last);
    }
    return lines->count - 1;
}

static bool pack_batch(Packer *packer, uint32_t index) {
    Table *table = packer->table;
    Baskets *baskets = packer->baskets;
    const Decoder *decoder = &table->decoders[index];
    const Batch *batch = &decoder->batch;
    const Cell *cell = batch->cells.items;
    for (uint32_t row = 0; row < batch->lines.count && !table->pool.failed; row++) {
        const Location where = batch_location(batch, batch->lines.items[row], 0);
        const Lane *lane = decoder->lanes;
        const uint32_t basket = table->lists_items
                                    ? basket_on_line(packer, where.line)
                                    : number_of(packer, &packer->keys, index, lane++, *cell++);
        const uint32_t item = number_of(packer, &packer->items, index, lane, *cell++);
        if (packer->pool.failed || table->pool.failed || table->scratch.failed)
            break;
        if (basket == NO_INDEX)
            return report_error(table->diagnostics, where, "this row names no basket");
        if (baskets->items.count == MAX_EXAMPLES || basket >= MAX_EXAMPLES)
            return report_error(table->diagnostics, where,
                                "baskets may list at most %d items in all", MAX_EXAMPLES);
        if (basket == baskets->lines.count)
            (void)LIST_PUSH(&table->pool, &baskets->lines, where.line);
        if (item != NO_INDEX && LIST_PUSH(&packer->pool, &packer->owners, basket))
            (void)LIST_PUSH(&table->pool, &baskets->items, item);
    }
    return !(packer->pool.failed || table->pool.failed || table->scratch.failed) ||
           report_out_of_memory(table->diagnostics);
}

static bool declare_item(Table *table, RuleSystem *system, const char *name, uint32_t *attribute) {
    const Location where = {.file = table->feed.path};
    if (system->attributes.count == MAX_ATTRIBUTES)
        return report_error(table->diagnostics, where, "there may be at most %d different items",
                            MAX_ATTRIBUTES);
    *attribute = system_add_attribute(system, name, ATTRIBUTE_BOOLEAN);
    if (*attribute == NO_INDEX)
        return report_out_of_memory(table->diagnostics);
    system->attributes.items[*attribute].inferred = true;
    system->attributes.items[*attribute].where = where;
    return true;
}

// Gives each item its attribute. New ones are declared in sorted order, whatever the rows' is.
static bool bind_items(Packer *packer, RuleSystem *growing, uint32_t *attributes) {
    Table *table = packer->table;
    StringList *names = &packer->items.names, ignored = {0};
    const char *ignore = table->request->options->ignore;
    if (ignore && !split_list(&packer->pool, ignore, &ignored))
        return report_out_of_memory(table->diagnostics);
    if (names->count)
        qsort(names->items, names->count, sizeof *names->items, compare_names);
    for (uint32_t i = 0; i < names->count; i++) {
        const char *name = names->items[i];
        uint32_t *attribute =
            &attributes[name_index_find(&packer->items.index, name, strlen(name))];
        bool is_ignored = false;
        for (uint32_t j = 0; j < ignored.count; j++)
            is_ignored |= strcmp(name, ignored.items[j]) == 0;
        *attribute =
            is_ignored ? NO_INDEX
                       : matcher_find(&table->attribute_names, &table->scratch, name, strlen(name));
        if (*attribute == NO_INDEX && growing && !is_ignored &&
            !declare_item(table, growing, name, attribute))
            return false;
        if (*attribute != NO_INDEX &&
            attribute_at(table->system, *attribute)->kind != ATTRIBUTE_BOOLEAN)
            return report_error(table->diagnostics, attribute_at(table->system, *attribute)->where,
                                "'%s' is an item of the baskets, so it must be a boolean",
                                excerpt(name).text);
    }
    return !table->scratch.failed || report_out_of_memory(table->diagnostics);
}

// A counting sort, since the rows of one basket may lie apart.
static bool group_items(Packer *packer, const uint32_t *attributes) {
    Baskets *baskets = packer->baskets;
    IndexList *items = &baskets->items;
    const uint32_t *owners = packer->owners.items;
    const uint32_t *read = pool_copy(&packer->pool, items->items, items->count, sizeof *read);
    uint32_t *starts = POOL_NEW(&packer->table->pool, uint32_t, (size_t)baskets->count + 2);
    if (!read || !starts)
        return report_out_of_memory(packer->table->diagnostics);
    for (uint32_t i = 0; i < packer->owners.count; i++)
        starts[owners[i] + 2] += attributes[read[i]] != NO_INDEX;
    for (uint32_t basket = 0; basket < baskets->count; basket++)
        starts[basket + 2] += starts[basket + 1];
    for (uint32_t i = 0; i < packer->owners.count; i++)
        if (attributes[read[i]] != NO_INDEX)
            items->items[starts[owners[i] + 1]++] = attributes[read[i]];
    baskets->starts = starts;
    items->count = starts[baskets->count];
    return true;
}

static bool pack(Packer *packer, RuleSystem *growing) {
    Table *table = packer->table;
    table->feed.retain = false;
    bool ok = scan_start(table);
    packer->keys.numbers = POOL_NEW(&packer->pool, IndexList, table->decoder_count);
    packer->items.numbers = POOL_NEW(&packer->pool, IndexList, table->decoder_count);
    ok = ok && (!packer->pool.failed || report_out_of_memory(table->diagnostics));
    while (scan_next(table, &ok)) {
        for (uint32_t i = 0; ok && i < table->batch_count; i++)
            ok = pack_batch(packer, i);
        feed_report_progress(&table->feed);
    }
    packer->baskets->count = packer->baskets->lines.count;
    packer->baskets->names = packer->keys.names;
    uint32_t *attributes = POOL_NEW(&packer->pool, uint32_t, packer->items.names.count);
    return ok && (attributes || report_out_of_memory(table->diagnostics)) &&
           bind_items(packer, growing, attributes) && group_items(packer, attributes);
}

bool baskets_read(Baskets *baskets, Table *table, RuleSystem *growing, bool blanks) {
    *baskets = (Baskets){0};
    Packer packer = {table, baskets, .blanks = blanks};
    const bool ok = pack(&packer, growing);
    pool_free(&packer.pool);
    return ok;
}

// An item that earlier baskets did not list was absent from them.
static bool add_columns(Examples *examples, const RuleSystem *system) {
    while (examples->columns.count < system->attributes.count) {
        const AttributeKind kind = attribute_at(system, examples->columns.count)->kind;
        const Column column = {.is_number = kind == ATTRIBUTE_NUMBER,
                               .is_sparse = kind == ATTRIBUTE_BOOLEAN};
        if (!LIST_PUSH(&examples->pool, &examples->columns, column))
            return false;
    }
    for (uint32_t a = 0; !examples->count && a < examples->columns.count; a++)
        examples->columns.items[a].is_sparse = attribute_at(system, a)->kind == ATTRIBUTE_BOOLEAN;
    return true;
}

// Leaves a dense column as it is in baskets with no item.
static bool make_room(Examples *examples, const Baskets *baskets, Table *table) {
    Pool *pool = &examples->pool;
    const size_t end = (size_t)examples->count + baskets->count;
    uint32_t *uses = POOL_NEW(&table->pool, uint32_t, examples->columns.count);
    for (uint32_t i = 0; uses && i < baskets->items.count; i++)
        uses[baskets->items.items[i]]++;
    for (uint32_t a = 0; uses && a < examples->columns.count && !pool->failed; a++) {
        Column *column = &examples->columns.items[a];
        const bool is_boolean = attribute_at(table->system, a)->kind == ATTRIBUTE_BOOLEAN;
        if (column->is_sparse)
            (void)LIST_RESERVE(pool, &column->present, (size_t)column->present.count + uses[a]);
        else if (column->is_number)
            while (column->numbers.count < end && LIST_PUSH(pool, &column->numbers, NAN))
                continue;
        else
            while (column->values.count < end &&
                   LIST_PUSH(pool, &column->values, is_boolean ? VALUE_FALSE : NO_INDEX))
                continue;
    }
    return uses && !pool->failed;
}

static bool append_baskets(Examples *examples, const Baskets *baskets, Table *table) {
    if (!add_columns(examples, table->system) || !make_room(examples, baskets, table))
        return false;
    for (uint32_t basket = 0; basket < baskets->count; basket++) {
        const uint32_t row = examples->count;
        for (uint32_t i = baskets->starts[basket]; i < baskets->starts[basket + 1]; i++) {
            Column *column = &examples->columns.items[baskets->items.items[i]];
            IndexList *present = &column->present;
            if (!column->is_sparse)
                column->values.items[row] = VALUE_TRUE;
            else if (!present->count || present->items[present->count - 1] != row)
                present->items[present->count++] = row;
        }
        if (!examples_end_row(examples, NULL,
                              (Location){table->feed.path, .line = baskets->lines.items[basket]}))
            return false;
    }
    return true;
}

static void remark_on_items(Table *table, uint32_t first_new) {
    NameIndex seen = {0};
    for (uint32_t item = first_new; item < table->system->attributes.count; item++) {
        const char *name = attribute_at(table->system, item)->name;
        const uint32_t other = earlier_variant(table, &seen, name, item);
        if (other == NO_INDEX)
            continue;
        report_warning(table->diagnostics, (Location){.file = table->feed.path},
                       "'%s' and '%s' are two items; if they mean the same, correct one",
                       excerpt(attribute_at(table->system, other)->name).text, excerpt(name).text);
        return;
    }
}

bool table_read_baskets(const TableRequest *request, const RuleSystem *system, RuleSystem *growing,
                        Examples *examples) {
    Table table;
    Baskets baskets;
    const uint32_t known = system->attributes.count;
    const bool ok = table_open(&table, request, system) &&
                    baskets_read(&baskets, &table, growing, false) &&
                    ((append_baskets(examples, &baskets, &table) &&
                      (!growing || system_state(growing, "baskets", NULL))) ||
                     report_out_of_memory(request->diagnostics));
    if (ok)
        remark_on_items(&table, known);
    if (ok && growing && baskets.count > 1 && baskets.items.count <= baskets.count)
        report_warning(request->diagnostics, (Location){.file = request->input.path},
                       "the baskets have only one item each; see --separator");
    table_close(&table);
    return ok;
}
