// Opens a table, and works out which attribute and which flags each of its columns goes with.
#include "compiler/input/table/reader.h"

#include "compiler/input/table/frame.h"
#include "runtime/amount.h"
#include "support/limits.h"
#include "support/spelling.h"

#include <strings.h>

static bool ran_out(const Table *table) {
    return table->pool.failed || table->scratch.failed;
}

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
    };
    return (!ran_out(table) && LIST_PUSH(&table->pool, &table->fields, field)) ||
           report_out_of_memory(table->diagnostics);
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
        if (field->attribute != NO_INDEX)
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

static const char *name_in_system(const Table *table, const Field *field) {
    return field->attribute == NO_INDEX ? field->name
                                        : attribute_at(table->system, field->attribute)->name;
}

static void give_notations(Table *table) {
    LIST_FOR_EACH (Field, field, &table->fields) {
        field->notation =
            notation_of_column(&table->notation, name_in_system(table, field), &table->pool);
        if (field->stated == STATED_DATE)
            field->notation.date_format = field->stated_format;
        if (field->series && field->series->numbers)
            field->notation.decimal = DECIMAL_POINT;
    }
}

// A table has one decimal mark; a later cell that disagrees with it is never read as a number.
static bool choose_decimal_mark(Table *table) {
    const char *given = table->request->options->decimal;
    DecimalVotes votes = {0};
    LIST_FOR_EACH (const SampleRow, row, &table->sample)
        for (uint32_t i = 0; i < row->cells.count; i++) {
            const char *cell = row->cells.items[i];
            const char *unit =
                i < table->fields.count ? table->fields.items[i].notation.unit : NULL;
            vote_with_cell(&votes, cell,
                           unit                       ? unit
                           : table->request->inferred ? amount_unit(cell).text
                                                      : "");
        }
    if (!given)
        table->notation.decimal = decimal_elect(votes);
    else if (table->notation.decimal == DECIMAL_UNSETTLED)
        return report_error(table->diagnostics, NOWHERE, "--decimal takes '.' or ',', not '%s'",
                            given);
    give_notations(table);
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
    if (!parse_notation(table) || !read_header(table) || !bind_fields(table))
        return false;
    give_notations(table); // for their units; they gain the decimal mark below
    return choose_decimal_mark(table) &&
           (!ran_out(table) || report_out_of_memory(table->diagnostics));
}

void table_close(Table *table) {
    scan_stop(table);
    feed_close(&table->feed);
    text_free(&table->scratch);
    pool_free(&table->pool);
}

// Finds the columns that flags name. Columns of one name count as the first of them.
typedef struct ColumnFinder {
    Table *table;
    NameMatcher names;
    uint32_t *first_alike;
} ColumnFinder;

static bool index_columns(ColumnFinder *columns) {
    Table *table = columns->table;
    NameIndex seen = {0};
    columns->first_alike = POOL_NEW(&table->pool, uint32_t, table->fields.count);
    if (!columns->first_alike)
        return report_out_of_memory(table->diagnostics);
    for (uint32_t i = 0; i < table->fields.count; i++) {
        const char *name = table->fields.items[i].name;
        const uint32_t earlier = name_index_find(&seen, name, strlen(name));
        columns->first_alike[i] = earlier == NO_INDEX ? i : earlier;
        if (earlier == NO_INDEX && name_index_add(&seen, &table->pool, name, strlen(name), i))
            matcher_add(&columns->names, &table->pool, &table->scratch, name, i);
    }
    return !ran_out(table) || report_out_of_memory(table->diagnostics);
}

static Field *find_column(const ColumnFinder *columns, const char *name) {
    Table *table = columns->table;
    const uint32_t column = matcher_find(&columns->names, &table->scratch, name, strlen(name));
    return column == NO_INDEX ? NULL : &table->fields.items[column];
}

static Location header_location(const Table *table) {
    return (Location){.file = table->feed.path, .line = table->fields.items[0].where.line};
}

static bool report_no_column(const Table *table, const char *flag, const char *name) {
    Speller speller = {.typed = name};
    LIST_FOR_EACH (const Field, field, &table->fields)
        speller_offer(&speller, field->name);
    return report_error(table->diagnostics, header_location(table),
                        "there is no column '%s' for %s%s", excerpt(name).text, flag,
                        speller_hint(&speller));
}

// A name may itself hold a comma.
static bool split_names(const ColumnFinder *columns, const char *list, StringList *names) {
    Table *table = columns->table;
    return !list ||
           (find_column(columns, list) ? LIST_PUSH(&table->pool, names, list)
                                       : split_list(&table->pool, list, names)) ||
           report_out_of_memory(table->diagnostics);
}

typedef enum Mark { MARK_IGNORED, MARK_LABELS, MARK_NUMBERS } Mark;

static bool mark_listed(const ColumnFinder *columns, const char *list, Mark mark, bool strict) {
    static const char *const flags[] = {"--ignore", "--nominal", "--numeric"};
    Table *table = columns->table;
    StringList names = {0};
    if (!split_names(columns, list, &names))
        return false;
    for (uint32_t i = 0; i < names.count; i++) {
        Field *field = find_column(columns, names.items[i]);
        const uint32_t declared = system_find_attribute(table->system, names.items[i]);
        if (!field && strict && declared == NO_INDEX)
            return report_no_column(table, flags[mark], names.items[i]);
        if (strict && mark == MARK_IGNORED && declared != NO_INDEX &&
            attribute_at(table->system, declared)->formula)
            return report_error(table->diagnostics, attribute_at(table->system, declared)->where,
                                "--ignore cannot leave out '%s', which is computed; ignore an "
                                "operand, or delete it",
                                excerpt(names.items[i]).text);
        if (!field)
            continue;
        field->ignored |= mark == MARK_IGNORED;
        field->holds_labels |= mark == MARK_LABELS;
        field->holds_numbers |= mark == MARK_NUMBERS;
        if (field->holds_labels && field->holds_numbers)
            return report_error(table->diagnostics, field->where,
                                "'%s' cannot be both --nominal and --numeric",
                                excerpt(field->name).text);
    }
    return true;
}

static void warn_of_columns_in_missing(const ColumnFinder *columns) {
    Table *table = columns->table;
    for (uint32_t i = 0; i < table->notation.missing.count; i++) {
        const char *word = table->notation.missing.items[i], *sign = strrchr(word, '=');
        if (sign && sign > word &&
            matcher_find(&columns->names, &table->scratch, word, (size_t)(sign - word)) != NO_INDEX)
            report_warning(
                table->diagnostics, header_location(table),
                "--missing takes '%s' as a whole; for one column's code, give --missing-in",
                excerpt(word).text);
    }
}

// A notation for a column that is not there is a slip of the pen.
static bool check_column_notations(const ColumnFinder *columns) {
    Table *table = columns->table;
    warn_of_columns_in_missing(columns);
    bool *is_used = POOL_NEW(&table->pool, bool, table->notation.columns.count);
    if (!is_used)
        return report_out_of_memory(table->diagnostics);
    LIST_FOR_EACH (const Field, field, &table->fields) {
        const uint32_t place =
            notation_find_column(&table->notation, name_in_system(table, field), &table->pool);
        if (place != NO_INDEX)
            is_used[place] = true;
    }
    for (uint32_t i = 0; i < table->notation.columns.count; i++) {
        const char *name = table->notation.columns.items[i].name;
        if (!is_used[i] && system_find_attribute(table->system, name) == NO_INDEX)
            return report_no_column(table, "--missing-in, --unit or --date-format", name);
    }
    return true;
}

static bool check_duplicates(Table *table) {
    NameIndex seen = {0};
    for (uint32_t i = 0; i < table->fields.count; i++) {
        const Field *field = &table->fields.items[i];
        if (field->ignored)
            continue;
        const char *name = name_in_system(table, field);
        const uint32_t earlier = name_index_find(&seen, name, strlen(name));
        if (earlier != NO_INDEX)
            return report_error(table->diagnostics, field->where,
                                "duplicate header: columns %u and %u are both '%s'", earlier + 1,
                                i + 1, excerpt(name).text);
        if (!name_index_add(&seen, &table->pool, name, strlen(name), i))
            return report_out_of_memory(table->diagnostics);
    }
    return true;
}

bool table_mark_fields(Table *table, bool strict) {
    const TableRequest *request = table->request;
    ColumnFinder columns = {.table = table};
    if (!index_columns(&columns) ||
        !mark_listed(&columns, request->options->ignore, MARK_IGNORED, strict) ||
        !mark_listed(&columns, request->options->nominal, MARK_LABELS, strict) ||
        !mark_listed(&columns, request->options->numeric, MARK_NUMBERS, strict) ||
        (strict && !check_column_notations(&columns)))
        return false;
    for (uint32_t i = 0; request->labels && i < request->labels->count; i++) {
        Field *goal = find_column(&columns, request->labels->items[i]);
        if (goal)
            goal->is_goal = true;
    }
    const uint32_t *alike = columns.first_alike;
    LIST_FOR_EACH (Field, field, &table->fields)
        field->ignored = table->fields.items[*alike++].ignored ||
                         (field->attribute == NO_INDEX
                              ? !*field->name
                              : attribute_at(table->system, field->attribute)->formula != NULL);
    return check_duplicates(table);
}

bool table_mark_weight(Table *table, bool required) {
    const char *name = table->request->options->weight;
    ColumnFinder columns = {.table = table};
    if (!name || !index_columns(&columns))
        return !name;
    Field *field = find_column(&columns, name);
    // A learned system has no attribute for its weights, so one of a like name is another thing.
    if (field && !table->request->inferred && !required && field->attribute != NO_INDEX &&
        strcmp(attribute_at(table->system, field->attribute)->name, name) != 0)
        field = NULL;
    if (!field && !required)
        report_warning(table->diagnostics, header_location(table),
                       "there is no column '%s' of weights, so each row counts 1",
                       excerpt(name).text);
    if (!field)
        return !required || report_no_column(table, "--weight", name);
    if (field->is_goal)
        return report_error(table->diagnostics, field->where,
                            "'%s' cannot be both the goal and the weight", excerpt(name).text);
    if (table->request->inferred && field->attribute != NO_INDEX)
        table->request->inferred->weight = name_in_system(table, field); // as it was declared
    table->weight_column = (uint32_t)(field - table->fields.items) + 1;
    field->ignored = true;
    field->attribute = NO_INDEX;
    field->decoding = DECODE_NUMBER;
    return true;
}

bool table_mark_kept(Table *table) {
    const char *list = table->request->options->keep;
    ColumnFinder columns = {.table = table};
    StringList names = {0};
    if (list && !(index_columns(&columns) && split_names(&columns, list, &names)))
        return false;
    for (uint32_t i = 0; i < names.count; i++) {
        Field *field = find_column(&columns, names.items[i]);
        if (!field)
            return report_no_column(table, "--keep", names.items[i]);
        if (!field->kept_as && LIST_PUSH(&table->pool, &table->kept, field->name))
            field->kept_as = table->kept.count;
    }
    return !ran_out(table) || report_out_of_memory(table->diagnostics);
}

bool table_warn_of_absence(const Table *table, uint32_t attribute, bool needed) {
    Speller speller = {.typed = attribute_at(table->system, attribute)->name};
    LIST_FOR_EACH (const Field, field, &table->fields)
        if (field->attribute == NO_INDEX && !field->ignored)
            speller_offer(&speller, field->name);
    if (needed || speller.best)
        report_warning(table->diagnostics, header_location(table), "there is no column '%s'%s%s",
                       excerpt(speller.typed).text, needed ? ", which the rules read" : "",
                       speller_hint(&speller));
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
