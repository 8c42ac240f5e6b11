// Reads tables as examples, declaring attributes for their new columns.
//
// All headers are read first, then all rows, and only then is a new column typed, so neither the
// order of the tables nor the place where one ends can matter. A column whose first rows are
// numbers is decoded as numbers. If that guess fails, the spellings are needed after all, and the
// tables that have the column are read a second time.
#include "compiler/input/table/footer.h"
#include "compiler/input/table/frame.h"
#include "compiler/input/table/guess.h"
#include "compiler/input/table/infer.h"
#include "compiler/input/table/marks.h"
#include "compiler/input/table/remarks.h"
#include "compiler/input/table/rows.h"
#include "compiler/problem/weights.h"
#include "support/limits.h"

typedef struct Loader {
    Problem *problem;
    RuleSystem *system;
    Diagnostics *diagnostics;
    Pool pool;
    LIST(Table) tables; // which never move
    uint32_t first_new; // the attributes from here on are the tables' own
    Field **fields;     // for each attribute, the first that it has, or NULL
} Loader;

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

// It is nominal, with no values, until its type is known. Later tables find it by its name.
static bool declare_field(Loader *loader, Field *field) {
    RuleSystem *system = loader->system;
    if (system->attributes.count >= MAX_ATTRIBUTES)
        return report_error(loader->diagnostics, field->where, "there may be at most %d attributes",
                            MAX_ATTRIBUTES);
    field->attribute = system_add_attribute(system, field->name, ATTRIBUTE_NOMINAL);
    if (field->attribute == NO_INDEX)
        return report_out_of_memory(loader->diagnostics);
    system->attributes.items[field->attribute].inferred = true;
    system->attributes.items[field->attribute].where = field->where;
    return true;
}

// There may be more tables than a program can hold open.
static void set_aside(const Loader *loader, Table *table) {
    if (loader->tables.count > 1)
        feed_suspend(&table->feed);
}

static bool open_table(Loader *loader, const TableRequest *request) {
    Table *table = &loader->tables.items[loader->tables.count++];
    if (!table_open(table, request, loader->system) || !table_mark_fields(table) ||
        !warn_of_misspellings(table))
        return false;
    table->keeps_rows = !request->streams;
    LIST_FOR_EACH (Field, field, &table->fields) {
        warn_if_nameless(table, field_column(field));
        if (!field->ignored && field->attribute == NO_INDEX && !declare_field(loader, field))
            return false;
    }
    set_aside(loader, table);
    return true;
}

// A table whose first rows show no decimal mark takes that of the tables with the same separator,
// if they agree.
static void share_decimal_marks(const Loader *loader, TableRequest *requests) {
    DecimalVotes votes[UINT8_MAX + 1] = {0};
    LIST_FOR_EACH (const Table, table, &loader->tables) {
        votes[(uint8_t)table->dialect.separator].point += table->notation.decimal == DECIMAL_POINT;
        votes[(uint8_t)table->dialect.separator].comma += table->notation.decimal == DECIMAL_COMMA;
    }
    LIST_FOR_EACH (Table, table, &loader->tables) {
        const DecimalVotes others = votes[(uint8_t)table->dialect.separator];
        if (table->notation.decimal != DECIMAL_UNSETTLED || !table->dialect.separator ||
            !others.point == !others.comma)
            continue;
        table_set_decimal_mark(table, decimal_elect(others));
        requests[table - loader->tables.items].input.decimal = table->notation.decimal;
    }
}

static bool mark_weights(Loader *loader) {
    const char *name = loader->problem->options.weight;
    bool is_ignored_column = false; // which is no attribute, but may be what the name spells
    LIST_FOR_EACH (const Table, table, &loader->tables)
        LIST_FOR_EACH (const Field, field, &table->fields)
            is_ignored_column |=
                name && field->attribute == NO_INDEX && strcmp(field->name, name) == 0;
    if (!is_ignored_column && !resolve_weight(loader->problem))
        return report_out_of_memory(loader->diagnostics);
    LIST_FOR_EACH (Table, table, &loader->tables)
        if (!table_mark_weight(table))
            return false;
    return true;
}

static bool plan_fields(Loader *loader) {
    loader->fields = POOL_NEW(&loader->pool, Field *, loader->system->attributes.count);
    if (!loader->fields)
        return report_out_of_memory(loader->diagnostics);
    for (uint32_t i = loader->tables.count; i--;)
        LIST_FOR_EACH (Field, field, &loader->tables.items[i].fields)
            if (!field->ignored) {
                field->next = loader->fields[field->attribute];
                loader->fields[field->attribute] = field;
            }
    for (uint32_t a = 0; a < loader->system->attributes.count; a++)
        if (loader->fields[a] &&
            !choose_decoding(loader->system, loader->fields[a], a >= loader->first_new))
            return false;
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

static bool has_guess(const Table *table) {
    LIST_FOR_EACH (const Field, field, &table->fields)
        if (field->decoding == DECODE_GUESS)
            return true;
    return false;
}

static bool read_rows(const Loader *loader, Table *table) {
    if (table->request->input.frame)
        table->feed.passed = table->header;
    else if (!feed_rewind(&table->feed, table->header))
        return false;
    table->feed.retain = has_guess(table);
    bool ok = scan_start(table);
    while (scan_next(table, &ok))
        for (uint32_t i = 0; ok && i < table->batch_count; i++)
            ok = refuse_strays(table, &table->decoders[i].batch);
    set_aside(loader, table);
    return ok && (table->rows_read || table->format == INPUT_ARFF ||
                  report_error(table->diagnostics,
                               (Location){table->feed.path, .line = table->header.lines},
                               "the table is empty: it has no rows below its header"));
}

static void withdraw_wrong_guesses(const Loader *loader, const Table *table) {
    for (uint32_t i = 0; i < table->decoder_count; i++)
        LIST_FOR_EACH (const Field, field, &table->fields)
            if (table->decoders[i].lanes[field_column(field)].guessed_wrong)
                for (Field *part = loader->fields[field->attribute];
                     part && part->decoding == DECODE_GUESS; part = part->next)
                    part->decoding = DECODE_LABEL;
}

// Whether it has been read as its fields now say.
static bool is_read(const Table *table) {
    LIST_FOR_EACH (const Field, field, &table->fields)
        if (!table->decoder_count ||
            table->decoders->lanes[field_column(field)].decoding != field->decoding)
            return false;
    return true;
}

static bool read_tables(const Loader *loader) {
    for (bool again = true; again;) {
        again = false;
        LIST_FOR_EACH (Table, table, &loader->tables) {
            if (is_read(table))
                continue;
            if (!read_rows(loader, table))
                return false;
            withdraw_wrong_guesses(loader, table);
            again = true;
        }
    }
    return true;
}

static bool is_valueless(const Loader *loader, uint32_t index) {
    const Attribute *attribute = attribute_at(loader->system, index);
    return index >= loader->first_new && attribute->kind != ATTRIBUTE_NUMBER &&
           !attribute->values.count;
}

static bool type_attributes(const Loader *loader) {
    bool ok = true;
    for (uint32_t a = 0;
         a < loader->system->attributes.count && !loader->diagnostics->out_of_memory; a++) {
        Field *field = loader->fields[a];
        if (field && field->decoding == DECODE_GUESS)
            type_as_quantity(&loader->system->attributes.items[a], DECODE_NUMBER);
        if (!field || field->decoding != DECODE_LABEL)
            continue;
        if (!infer_attribute(loader->system, field, a >= loader->first_new))
            ok = false;
        else if (is_valueless(loader, a))
            report_warning(loader->diagnostics, field->where,
                           "'%s' has no values, so it is left out", excerpt(field->name).text);
    }
    return ok;
}

static bool extend_option(const Loader *loader, const char *name, Text *list) {
    Options *options = &loader->problem->options;
    const OptionSpec *spec = option_named(name);
    Pool *pool = &loader->system->pool;
    const char *before = option_text(options, spec, pool);
    const char *whole = list->length ? pool_format(pool, "%s%s%s", before ? before : "",
                                                   before ? "," : "", list->bytes)
                                     : NULL;
    const bool ok = !list->failed && !pool->failed;
    text_free(list);
    return ok ? !whole || option_set(options, spec, whole, NOWHERE, loader->diagnostics)
              : report_out_of_memory(loader->diagnostics);
}

// What was found of units and date formats holds for the learned system.
static bool keep_notations(Loader *loader) {
    Text units = {0}, formats = {0};
    for (uint32_t a = 0; a < loader->system->attributes.count; a++) {
        const Field *field = loader->fields[a];
        if (!field || is_valueless(loader, a))
            continue;
        const Attribute *attribute = attribute_at(loader->system, a);
        const Notation given =
            notation_of_column(&field->table->notation, attribute->name, &loader->pool);
        const DateFormat format = field->notation.date_format;
        if (field->notation.unit && !given.unit)
            notation_add_item(&units, attribute->name, field->notation.unit);
        if (attribute->is_date && *format.order &&
            strcmp(format.order, given.date_format.order) != 0)
            notation_add_item(&formats, attribute->name, date_format_text(format).text);
    }
    units.failed |= loader->pool.failed;
    const bool ok = extend_option(loader, "unit", &units);
    return extend_option(loader, "date-format", &formats) && ok;
}

static bool append_tables(const Loader *loader) {
    Examples *examples = &loader->problem->examples;
    if (!examples_widen(examples, loader->system))
        return report_out_of_memory(loader->diagnostics);
    LIST_FOR_EACH (Table, table, &loader->tables) {
        const uint32_t first = examples->count;
        if (table->keeps_rows &&
            !(rows_append(table, examples) && check_last_rows(table, examples, first)))
            return false;
    }
    return true;
}

// Those of empty columns, and of the column of weights. After an error, all the new ones: they may
// have no type yet, and each rule that names one would seem wrong too.
static bool remove_untyped(Loader *loader, bool is_loaded) {
    bool *removed = POOL_NEW(&loader->pool, bool, loader->system->attributes.count), any = false;
    for (uint32_t a = loader->first_new; removed && a < loader->system->attributes.count; a++)
        any |= removed[a] = !is_loaded || is_valueless(loader, a);
    return (removed && (!any || (examples_widen(&loader->problem->examples, loader->system) &&
                                 problem_remove_attributes(loader->problem, removed)))) ||
           report_out_of_memory(loader->diagnostics);
}

static bool load(Loader *loader, TableRequest *requests, uint32_t count) {
    if (!LIST_RESERVE(&loader->pool, &loader->tables, count))
        return report_out_of_memory(loader->diagnostics);
    // Whoever writes a pipe may not start on the next one until it is read.
    for (uint32_t i = 0; i < count; i++)
        if (!open_table(loader, &requests[i]) ||
            (i + 1 < count && !feed_drain(&loader->tables.items[i].feed)))
            return false;
    share_decimal_marks(loader, requests);
    return mark_weights(loader) && tables_check_flags(loader->tables.items, count) &&
           plan_fields(loader) && read_tables(loader) && type_attributes(loader) &&
           keep_notations(loader) && append_tables(loader);
}

bool table_read_examples(Problem *problem, TableRequest *requests, uint32_t count) {
    Loader loader = {problem, &problem->system, requests->diagnostics,
                     .first_new = problem->system.attributes.count};
    problem->has_table = true;
    const bool is_loaded = load(&loader, requests, count);
    const bool ok =
        !loader.diagnostics->out_of_memory && remove_untyped(&loader, is_loaded) && is_loaded;
    LIST_FOR_EACH (Table, table, &loader.tables)
        table_close(table);
    pool_free(&loader.pool);
    return ok;
}
