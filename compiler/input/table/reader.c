// Opens a table, and works out which attribute each of its columns goes with.
#include "compiler/input/table/reader.h"

#include "compiler/input/table/frame.h"
#include "runtime/amount.h"
#include "support/limits.h"
#include "support/spelling.h"

bool table_add_field(Table *table, const char *spelling, Location where) {
    const size_t length = strlen(spelling);
    if (table->fields.count == MAX_ATTRIBUTES)
        return report_error(table->diagnostics, where, "a table may have at most %d columns",
                            MAX_ATTRIBUTES);
    if (length > MAX_NAME_BYTES)
        return report_error(table->diagnostics, where, "a name may have at most %d bytes",
                            MAX_NAME_BYTES);
    if (!is_plain_text(spelling, length))
        return report_error(table->diagnostics, where,
                            "this is not UTF-8 text; unless the file is binary, give its "
                            "--encoding, such as --encoding windows-1252");
    name_tidy(&table->scratch, spelling, length);
    const Field field = {
        .spelling = pool_string(&table->pool, spelling, length),
        .name = pool_string(&table->pool, text_string(&table->scratch), table->scratch.length),
        .where = where,
        .attribute = NO_INDEX,
        .first_alike = table->fields.count,
        .table = table,
    };
    (void)LIST_PUSH(&table->pool, &table->fields, field);
    return table_has_memory(table);
}

// A column spelled exactly as an attribute has it to itself.
static bool bind_fields(Table *table) {
    bool *taken = POOL_NEW(&table->pool, bool, table->system->attributes.count);
    if (!taken)
        return report_out_of_memory(table->diagnostics);
    LIST_FOR_EACH (Field, field, &table->fields) {
        field->attribute = system_find_attribute(table->system, field->spelling);
        if (field->attribute != NO_INDEX)
            taken[field->attribute] = true;
    }
    LIST_FOR_EACH (Field, field, &table->fields) {
        if (field->attribute != NO_INDEX || !table->system->attributes.count)
            continue;
        const uint32_t match = matcher_find(&table->attribute_names, &table->scratch,
                                            field->spelling, strlen(field->spelling));
        if (match != NO_INDEX && !taken[match])
            field->attribute = match;
    }
    return true;
}

static void vote_with_cell(DecimalVotes *votes, const char *cell, const char *unit) {
    const AmountPart numeral = amount_numeral(unit, cell, *unit ? strlen(cell) : 0);
    if (*numeral.text && unit_implies_point(unit) && !strchr(numeral.text, '.')) {
        double number;
        votes->point += strchr(numeral.text, ',') &&
                        numeral_read(numeral.text, strlen(numeral.text), DECIMAL_POINT, &number) ==
                            NUMERAL_READ;
    }
    cell = *numeral.text ? numeral.text : cell;
    decimal_vote(votes, cell, strlen(cell));
}

void table_set_decimal_mark(Table *table, DecimalMark mark) {
    table->notation.decimal = mark;
    LIST_FOR_EACH (Field, field, &table->fields) {
        field->notation =
            notation_of_column(&table->notation, field_name_in_system(field), &table->pool);
        if (field->stated == STATED_DATE)
            field->notation.date_format = field->stated_format;
        if (field->series && field->series->numbers)
            field->notation.decimal = DECIMAL_POINT;
    }
}

static DecimalMark elect_decimal_mark(const Table *table) {
    DecimalVotes votes = {0};
    LIST_FOR_EACH (const SampleRow, row, &table->sample)
        for (uint32_t i = 0; i < row->cells.count; i++) {
            const char *cell = row->cells.items[i];
            if (!strchr(cell, '.') && !strchr(cell, ','))
                continue;
            const char *unit =
                i < table->fields.count ? table->fields.items[i].notation.unit : NULL;
            vote_with_cell(&votes, cell,
                           unit                       ? unit
                           : table->request->declares ? amount_unit(cell).text
                                                      : "");
        }
    return decimal_elect(votes);
}

// A table has one decimal mark; a later cell that disagrees with it is never read as a number.
static bool choose_decimal_mark(Table *table) {
    const char *given = table->request->options->decimal;
    table_set_decimal_mark(table, table->notation.decimal); // which gives the fields their units
    if (given)
        return table->notation.decimal != DECIMAL_UNSETTLED ||
               report_error(table->diagnostics, NOWHERE, "--decimal takes '.' or ',', not '%s'",
                            given);
    const DecimalMark shown = elect_decimal_mark(table);
    table_set_decimal_mark(table,
                           shown == DECIMAL_UNSETTLED ? table->request->input.decimal : shown);
    return true;
}

static bool parse_notation(Table *table) {
    const Options *options = table->request->options;
    table->notation =
        notation_parse((NotationSettings){options->missing, options->missing_in, options->decimal,
                                          options->unit, options->date_format},
                       &table->pool);
    if (table->pool.failed)
        return report_out_of_memory(table->diagnostics);
    return !table->notation.fault ||
           report_error(table->diagnostics, NOWHERE,
                        "'%s' is neither a --date-format, such as D/M/Y "
                        "or %%m/%%d/%%Y, nor a --unit or --missing-in, such as "
                        "rate=%% or age=-1",
                        excerpt(table->notation.fault).text);
}

// Standard input has no extension to tell its format by.
static bool read_header(Table *table) {
    const TableRequest *request = table->request;
    if (request->input.frame)
        return request->options->baskets
                   ? report_error(table->diagnostics, NOWHERE,
                                  "baskets are read from CSV, not from a frame")
                   : frame_read_header(table);
    if (!feed_open(&table->feed, request->input, request->options->encoding, table->diagnostics) ||
        !feed_fill(&table->feed, FIRST_WINDOW))
        return false;
    table->format = starts_as_arff(feed_window(&table->feed)) ? INPUT_ARFF : table->request->format;
    if (table->request->options->baskets)
        return table->format == INPUT_ARFF
                   ? report_error(table->diagnostics, feed_location(&table->feed, 0),
                                  "baskets are read from CSV, not from ARFF")
                   : baskets_read_header(table);
    return table->format == INPUT_ARFF ? arff_read_header(table) : csv_read_header(table);
}

bool table_open(Table *table, const TableRequest *request, const RuleSystem *system) {
    *table = (Table){.request = request, .diagnostics = request->diagnostics, .system = system};
    for (uint32_t i = 0; i < system->attributes.count; i++)
        if (!matcher_add(&table->attribute_names, &table->pool, &table->scratch,
                         attribute_at(system, i)->name, i))
            return report_out_of_memory(table->diagnostics);
    return parse_notation(table) && read_header(table) && bind_fields(table) &&
           choose_decimal_mark(table) && table_has_memory(table);
}

void table_close(Table *table) {
    scan_stop(table);
    examples_free(&table->rows);
    feed_close(&table->feed);
    text_free(&table->scratch);
    pool_free(&table->pool);
}

Location table_header_location(const Table *table) {
    return (Location){.file = table->feed.path, .line = table->fields.items->where.line};
}

bool table_warn_of_absence(const Table *table, uint32_t attribute, bool needed) {
    Speller speller = {.typed = attribute_at(table->system, attribute)->name};
    LIST_FOR_EACH (const Field, field, &table->fields)
        if (field->attribute == NO_INDEX && !field->ignored)
            speller_offer(&speller, field->name);
    if (needed || speller.best)
        report_warning(table->diagnostics, table_header_location(table),
                       "there is no column '%s'%s%s", excerpt(speller.typed).text,
                       needed ? ", which the rules read" : "", speller_hint(&speller));
    return needed || speller.best;
}

bool *table_columns_present(Table *table) {
    bool *present = POOL_NEW(&table->pool, bool, table->system->attributes.count);
    if (!present)
        report_out_of_memory(table->diagnostics);
    LIST_FOR_EACH (const Field, field, &table->fields)
        if (present && field->attribute != NO_INDEX)
            present[field->attribute] = true;
    return present;
}

Decoding decoding_for(const Attribute *attribute) {
    return attribute->kind != ATTRIBUTE_NUMBER ? DECODE_VALUE
           : attribute->is_date                ? DECODE_DATE
                                               : DECODE_NUMBER;
}
