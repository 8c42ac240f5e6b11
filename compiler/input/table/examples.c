// Reads a table as examples, declaring attributes for its new columns.
//
// A new column whose first rows are numbers is decoded as numbers. If that guess fails, the
// spellings are needed after all, and the table is read a second time.
#include "compiler/input/table/columns.h"
#include "compiler/input/table/frame.h"
#include "compiler/input/table/infer.h"

#include "runtime/amount.h"
#include "support/limits.h"

#include <strings.h>

enum { LEAST_ROWS_WITH_TOTALS = 3 };

typedef struct Loader {
    Table table;
    RuleSystem *system;
    Columns columns;
} Loader;

static bool sample_is_numbers(const Table *table, uint32_t column) {
    const Notation *notation = &table->fields.items[column].notation;
    bool any = false;
    LIST_FOR_EACH (const SampleRow, row, &table->sample) {
        const char *cell = column < row->cells.count ? row->cells.items[column] : "";
        double number;
        if (notation_is_missing(notation, cell, true))
            continue;
        if (looks_like_code(cell, strlen(cell)) ||
            date_read(notation->date_format, cell, strlen(cell), &number) ||
            notation_read(notation, false, cell, strlen(cell), &number) != NUMERAL_READ)
            return false;
        any |= !notation_is_code(notation, false, number) && !is_bit_label(table, cell);
    }
    return any;
}

static bool sample_has_unit(const Table *table, uint32_t column) {
    LIST_FOR_EACH (const SampleRow, row, &table->sample)
        if (column < row->cells.count && *amount_unit(row->cells.items[column]).text)
            return true;
    return false;
}

static bool declare_stated_values(Loader *loader, Field *field) {
    Table *table = &loader->table;
    if (!declare_field(table, loader->system, field, DECODE_VALUE))
        return false;
    for (uint32_t i = 0; i < field->values.count; i++) {
        const Attribute *attribute = attribute_at(loader->system, field->attribute);
        const char *value = field->values.items[i];
        if (*value && attribute_find_value(attribute, value) == NO_INDEX &&
            system_add_leaf(loader->system, field->attribute, value) == NO_INDEX)
            return report_out_of_memory(table->diagnostics);
    }
    Attribute *declared = &loader->system->attributes.items[field->attribute];
    if (field->stated == STATED_ORDER && declared->values.count > 1)
        declared->kind = ATTRIBUTE_ORDERED;
    return true;
}

static bool states_any_value(const Field *field) {
    for (uint32_t i = 0; i < field->values.count; i++)
        if (*field->values.items[i])
            return true;
    return false;
}

static Decoding choose_decoding(const Table *table, uint32_t column) {
    const Field *field = &table->fields.items[column];
    if (field->ignored)
        return column + 1 == table->weight_column ? DECODE_NUMBER : DECODE_NOTHING;
    if (field->attribute != NO_INDEX) {
        const Attribute *attribute = attribute_at(table->system, field->attribute);
        const bool grows = attribute->inferred && attribute->kind == ATTRIBUTE_NOMINAL;
        return grows ? DECODE_LABEL : decoding_for(attribute);
    }
    if (field->holds_numbers && (field->notation.unit || !sample_has_unit(table, column)))
        return DECODE_NUMBER;
    if (states_any_value(field) && !field->holds_numbers)
        return DECODE_VALUE;
    if (field->holds_labels || field->is_goal)
        return DECODE_LABEL;
    if (field->series)
        return frame_has_quantity(table, column) ? DECODE_GUESS : DECODE_LABEL;
    return field->stated == STATED_NUMBER     ? DECODE_NUMBER
           : field->stated == STATED_DATE     ? DECODE_DATE
           : sample_is_numbers(table, column) ? DECODE_GUESS
                                              : DECODE_LABEL;
}

static void warn_if_nameless(const Table *table, uint32_t column) {
    const Field *field = &table->fields.items[column];
    if (*field->name || !field->ignored)
        return;
    bool has_cells = field->series && frame_has_quantity(table, column);
    LIST_FOR_EACH (const SampleRow, row, &table->sample)
        has_cells |= column < row->cells.count && *row->cells.items[column];
    if (has_cells)
        report_warning(table->diagnostics, field->where, "column %u has no name, so it is left out",
                       column + 1);
}

// A misspelt declaration would otherwise be passed over, and its column inferred.
static bool warn_of_misspellings(Table *table) {
    const bool *present = table_columns_present(table);
    for (uint32_t i = 0, shown = 0; present && i < table->system->attributes.count; i++)
        if (!present[i] && !attribute_at(table->system, i)->inferred && shown < MAX_ERRORS_SHOWN)
            shown += table_warn_of_absence(table, i, false);
    return present;
}

// What the file declares is declared at once; the rest waits until its cells have been seen.
static bool plan_fields(Loader *loader) {
    Table *table = &loader->table;
    bool guesses = false;
    for (uint32_t i = 0; i < table->fields.count; i++) {
        Field *field = &table->fields.items[i];
        const bool is_ordered = field->series && field->series->is_ordered && !field->holds_labels;
        if (is_ordered && !frame_state_order(table, field))
            return false;
        field->holds_labels |= field->stated == STATED_LABELS || field->stated == STATED_VALUES;
        field->decoding = choose_decoding(table, i);
        guesses |= field->decoding == DECODE_GUESS;
        warn_if_nameless(table, i);
        if (field->ignored || field->attribute != NO_INDEX || field->decoding == DECODE_GUESS ||
            field->decoding == DECODE_LABEL)
            continue;
        if (field->decoding == DECODE_VALUE
                ? !declare_stated_values(loader, field)
                : !declare_field(table, loader->system, field, field->decoding))
            return false;
    }
    table->feed.retain = guesses;
    return true;
}

static bool refuse_strays(Table *table, const Batch *batch) {
    for (uint32_t i = 0; i < batch->strays.count && i <= MAX_ERRORS_SHOWN; i++) {
        const Remark *stray = &batch->strays.items[i];
        describe_stray(text_clear(&table->scratch), table, stray, "");
        report(table->diagnostics, SEVERITY_ERROR,
               batch_location(batch, stray->line, stray->column), "%s",
               text_string(&table->scratch));
    }
    return !batch->strays.count;
}

static bool read_rows(Loader *loader) {
    Table *table = &loader->table;
    bool ok = scan_start(table) && columns_start(&loader->columns);
    while (scan_next(table, &ok)) {
        for (uint32_t i = 0; ok && i < table->batch_count; i++)
            ok = refuse_strays(table, &table->decoders[i].batch);
        ok = ok && columns_store_round(&loader->columns);
        feed_report_progress(&table->feed);
    }
    return ok;
}

static bool withdraw_wrong_guesses(Table *table) {
    bool any = false;
    for (uint32_t i = 0; i < table->decoder_count; i++)
        for (uint32_t column = 0; column < table->fields.count; column++)
            if (table->decoders[i].lanes[column].guessed_wrong) {
                table->fields.items[column].decoding = DECODE_LABEL;
                any = true;
            }
    return any;
}

static bool read_all(Loader *loader) {
    Table *table = &loader->table;
    if (!read_rows(loader))
        return false;
    while (withdraw_wrong_guesses(table))
        if (!feed_rewind(&table->feed, table->header) || !read_rows(loader))
            return false;
    return loader->columns.row_count || table->format == INPUT_ARFF ||
           report_error(table->diagnostics,
                        (Location){table->feed.path, .line = table->header.lines},
                        "the table is empty: it has no rows below its header");
}

static bool declare_remaining(Loader *loader) {
    Table *table = &loader->table;
    bool ok = true;
    for (uint32_t i = 0; i < table->fields.count && !table->diagnostics->out_of_memory; i++) {
        Field *field = &table->fields.items[i];
        if (field->decoding == DECODE_GUESS) {
            ok &= declare_field(table, loader->system, field, DECODE_NUMBER);
        } else if (field->decoding == DECODE_LABEL) {
            loader->columns.meanings[i] = infer_column(table, loader->system, i);
            ok &= loader->columns.meanings[i] != NULL;
            if (loader->columns.meanings[i] && field->attribute == NO_INDEX)
                report_warning(table->diagnostics, field->where,
                               "'%s' has no values, so it is left out", excerpt(field->name).text);
        }
    }
    return ok && (!(table->pool.failed || table->scratch.failed) ||
                  report_out_of_memory(table->diagnostics));
}

static bool extend_option(const Loader *loader, const char *name, Text *list) {
    Options *options = loader->table.request->inferred;
    const OptionSpec *spec = option_named(name);
    Pool *pool = &loader->system->pool;
    const char *before = option_text(options, spec, pool);
    const char *whole = list->length ? pool_format(pool, "%s%s%s", before ? before : "",
                                                   before ? "," : "", list->bytes)
                                     : NULL;
    const bool ok = !list->failed && !pool->failed;
    text_free(list);
    return ok ? !whole || option_set(options, spec, whole, NOWHERE, loader->table.diagnostics)
              : report_out_of_memory(loader->table.diagnostics);
}

// What was found of units and date formats holds for later tables, and for the learned system.
static bool keep_notations(Loader *loader) {
    Table *table = &loader->table;
    Text units = {0}, formats = {0};
    if (!table->request->inferred)
        return true;
    LIST_FOR_EACH (const Field, field, &table->fields) {
        if (!field_is_read(field))
            continue;
        const Attribute *attribute = attribute_at(loader->system, field->attribute);
        const Notation given = notation_of_column(&table->notation, attribute->name, &table->pool);
        const DateFormat format = field->notation.date_format;
        if (field->notation.unit && !given.unit)
            notation_add_item(&units, attribute->name, field->notation.unit);
        if (attribute->is_date && *format.order &&
            strcmp(format.order, given.date_format.order) != 0)
            notation_add_item(&formats, attribute->name, date_format_text(format).text);
    }
    units.failed |= table->pool.failed;
    const bool ok = extend_option(loader, "unit", &units);
    return extend_option(loader, "date-format", &formats) && ok;
}

static bool ends_in_its_sum(const Column *column, uint32_t first, uint32_t last) {
    double sum = 0;
    for (uint32_t row = first; row < last; row++)
        sum += isnan(column->numbers.items[row]) ? 0 : column->numbers.items[row];
    return is_total(column->numbers.items[last], sum);
}

// A spreadsheet's row of totals would be learned from as one more example.
static bool refuse_totals(const Loader *loader) {
    const Examples *examples = loader->columns.examples;
    if (loader->columns.row_count < LEAST_ROWS_WITH_TOTALS)
        return true;
    const uint32_t last = examples->count - 1;
    const uint32_t first = examples->count - (uint32_t)loader->columns.row_count;
    bool is_named = false;
    for (uint32_t i = 0; !is_named && i < examples->columns.count; i++) {
        const Datum datum = examples_datum(examples, last, i);
        if (examples->columns.items[i].is_number || !datum_is_known(datum))
            continue;
        const char *name = attribute_at(loader->system, i)->values.items[datum.value].name;
        is_named = strcasecmp(name, "sum") == 0;
        for (const char *at = name; *at; at++)
            is_named |= strncasecmp(at, "total", strlen("total")) == 0;
    }
    for (uint32_t i = 0; is_named && i < examples->columns.count; i++)
        if (examples->columns.items[i].is_number &&
            ends_in_its_sum(&examples->columns.items[i], first, last))
            return report_error(loader->table.diagnostics, examples_location(examples, last),
                                "this row holds the totals of those above it; delete it");
    return true;
}

static uint32_t count_known(const Examples *examples, uint32_t row) {
    uint32_t known = 0;
    for (uint32_t i = 0; i < examples->columns.count; i++)
        known += datum_is_known(examples_datum(examples, row, i));
    return known;
}

// Last rows of one cell each, which the table's only recent gap sets apart from fuller ones.
static bool refuse_footer(const Loader *loader) {
    const Examples *examples = loader->columns.examples;
    const uint32_t first = examples->count - (uint32_t)loader->columns.row_count;
    const uint32_t *lines = examples->lines.items;
    uint32_t row = examples->count;
    while (row > first && count_known(examples, row - 1) == 1)
        row--;
    if (loader->table.format == INPUT_ARFF || row == examples->count || row < first + 2 ||
        lines[row] == lines[row - 1] + 1 || lines[row - 1] != lines[row - 2] + 1)
        return true;
    return report_error(loader->table.diagnostics, examples_location(examples, row),
                        "this row looks like a footer; delete it, or else the gap above it");
}

bool table_read_examples(const TableRequest *request, RuleSystem *system, Examples *examples) {
    Loader loader = {.system = system, .columns = {.table = &loader.table, .examples = examples}};
    Table *table = &loader.table;
    const bool is_first = !examples || !examples->count;
    const bool ok =
        table_open(table, request, system) && table_mark_fields(table, is_first) &&
        table_mark_weight(table, is_first) && warn_of_misspellings(table) && plan_fields(&loader) &&
        read_all(&loader) && declare_remaining(&loader) && keep_notations(&loader) &&
        (!examples ||
         (columns_append(&loader.columns) && refuse_totals(&loader) && refuse_footer(&loader)));
    table_close(table);
    return ok;
}
