#include "compiler/input/table/marks.h"

#include "support/spelling.h"

// Columns of one name count as the first of them.
static void index_columns(Table *table) {
    NameIndex seen = {0};
    LIST_FOR_EACH (Field, field, &table->fields) {
        const size_t length = strlen(field->name);
        const uint32_t earlier = name_index_find(&seen, field->name, length);
        if (earlier != NO_INDEX)
            field->first_alike = earlier;
        else if (name_index_add(&seen, &table->pool, field->name, length, field_column(field)))
            matcher_add(&table->column_names, &table->pool, &table->scratch, field->name,
                        field_column(field));
    }
}

// In the first of the tables that has it. Running out of memory shows in that table.
static Field *find_column(Table *tables, uint32_t count, const char *name) {
    for (Table *table = tables; table < tables + count; table++) {
        if (!table->column_names.meanings.count)
            index_columns(table);
        const uint32_t column =
            matcher_find(&table->column_names, &table->scratch, name, strlen(name));
        if (column != NO_INDEX)
            return &table->fields.items[column];
    }
    return NULL;
}

static bool report_no_column(const Table *tables, uint32_t count, const char *flag,
                             const char *name) {
    Speller speller = {.typed = name};
    for (const Table *table = tables; table < tables + count; table++) {
        if (!table_has_memory(table))
            return false;
        LIST_FOR_EACH (const Field, field, &table->fields)
            speller_offer(&speller, field->name);
    }
    return report_error(tables->diagnostics, table_header_location(tables),
                        "there is no column '%s' for %s%s", excerpt(name).text, flag,
                        speller_hint(&speller));
}

// A name may itself hold a comma.
static StringList split_names(Table *tables, uint32_t count, const char *list) {
    StringList names = {0};
    if (list && find_column(tables, count, list))
        (void)LIST_PUSH(&tables->pool, &names, list);
    else if (list)
        split_list(&tables->pool, list, &names);
    return names;
}

typedef enum Mark { MARK_IGNORED, MARK_LABELS, MARK_NUMBERS, MARK_GOAL } Mark;

static void mark_named(Table *table, StringList names, Mark mark) {
    for (uint32_t i = 0; i < names.count; i++) {
        Field *field = find_column(table, 1, names.items[i]);
        if (!field)
            continue;
        field->ignored |= mark == MARK_IGNORED;
        field->holds_labels |= mark == MARK_LABELS;
        field->holds_numbers |= mark == MARK_NUMBERS;
        field->is_goal |= mark == MARK_GOAL;
    }
}

static bool check_duplicates(Table *table) {
    NameIndex seen = {0};
    LIST_FOR_EACH (const Field, field, &table->fields) {
        if (field->ignored)
            continue;
        const char *name = field_name_in_system(field);
        const uint32_t earlier = name_index_find(&seen, name, strlen(name));
        if (earlier != NO_INDEX)
            return report_error(table->diagnostics, field->where,
                                "duplicate header: columns %u and %u are both '%s'", earlier + 1,
                                field_column(field) + 1, excerpt(name).text);
        if (!name_index_add(&seen, &table->pool, name, strlen(name), field_column(field)))
            return report_out_of_memory(table->diagnostics);
    }
    return true;
}

bool table_mark_fields(Table *table) {
    const Options *options = table->request->options;
    mark_named(table, split_names(table, 1, options->ignore), MARK_IGNORED);
    mark_named(table, split_names(table, 1, options->nominal), MARK_LABELS);
    mark_named(table, split_names(table, 1, options->numeric), MARK_NUMBERS);
    if (table->request->goals)
        mark_named(table, *table->request->goals, MARK_GOAL);
    LIST_FOR_EACH (Field, field, &table->fields) {
        if (field->holds_labels && field->holds_numbers)
            return report_error(table->diagnostics, field->where,
                                "'%s' cannot be both --nominal and --numeric",
                                excerpt(field->name).text);
        field->ignored = table->fields.items[field->first_alike].ignored ||
                         (field->attribute == NO_INDEX
                              ? !*field->name
                              : attribute_at(table->system, field->attribute)->formula != NULL);
    }
    return table_has_memory(table) && check_duplicates(table);
}

// Loading has spelled the name as the attribute that it means, if any; see weights.h. So the column
// of an attribute whose name is only alike is another thing.
bool table_mark_weight(Table *table) {
    const char *name = table->request->options->weight;
    Field *field = name ? find_column(table, 1, name) : NULL;
    if (!field || (field->attribute != NO_INDEX && strcmp(field_name_in_system(field), name) != 0))
        return table_has_memory(table);
    if (field->is_goal)
        return report_error(table->diagnostics, field->where,
                            "'%s' cannot be both the goal and the weight", excerpt(name).text);
    table->weight_column = field_column(field) + 1;
    field->ignored = true;
    field->attribute = NO_INDEX;
    field->decoding = DECODE_NUMBER;
    return true;
}

void table_warn_if_unweighted(const Table *table) {
    const char *name = table->request->options->weight;
    if (name && !table->weight_column)
        report_warning(table->diagnostics, table_header_location(table),
                       "there is no column '%s' of weights, so each row counts 1",
                       excerpt(name).text);
}

bool table_mark_kept(Table *table) {
    const StringList names = split_names(table, 1, table->request->options->keep);
    for (uint32_t i = 0; i < names.count; i++) {
        Field *field = find_column(table, 1, names.items[i]);
        if (!field)
            return report_no_column(table, 1, "--keep", names.items[i]);
        if (!field->kept_as && LIST_PUSH(&table->pool, &table->kept, field->name))
            field->kept_as = table->kept.count;
    }
    return table_has_memory(table);
}

static bool check_listed(Table *tables, uint32_t count, const char *flag, const char *list) {
    const StringList names = split_names(tables, count, list);
    for (uint32_t i = 0; i < names.count; i++)
        if (system_find_attribute(tables->system, names.items[i]) == NO_INDEX &&
            !find_column(tables, count, names.items[i]))
            return report_no_column(tables, count, flag, names.items[i]);
    return true;
}

static bool refuse_ignored_formulas(Table *table) {
    const StringList names = split_names(table, 1, table->request->options->ignore);
    for (uint32_t i = 0; i < names.count; i++) {
        const uint32_t index = system_find_attribute(table->system, names.items[i]);
        if (index != NO_INDEX && attribute_at(table->system, index)->formula)
            return report_error(table->diagnostics, attribute_at(table->system, index)->where,
                                "--ignore cannot leave out '%s', which is computed; ignore an "
                                "operand, or delete it",
                                excerpt(names.items[i]).text);
    }
    return true;
}

static void warn_of_columns_in_missing(Table *tables, uint32_t count) {
    const StringList *words = &tables->notation.missing;
    for (uint32_t i = 0; i < words->count; i++) {
        const char *word = words->items[i], *sign = strrchr(word, '=');
        const char *name = sign ? pool_string(&tables->pool, word, (size_t)(sign - word)) : NULL;
        if (name && find_column(tables, count, name))
            report_warning(
                tables->diagnostics, table_header_location(tables),
                "--missing takes '%s' as a whole; for one column's code, give --missing-in",
                excerpt(word).text);
    }
}

static bool check_column_notations(Table *tables, uint32_t count) {
    const Notation *notation = &tables->notation;
    bool *is_used = POOL_NEW(&tables->pool, bool, notation->columns.count);
    if (!is_used)
        return report_out_of_memory(tables->diagnostics);
    for (const Table *table = tables; table < tables + count; table++)
        LIST_FOR_EACH (const Field, field, &table->fields) {
            const uint32_t place =
                notation_find_column(notation, field_name_in_system(field), &tables->pool);
            if (place != NO_INDEX)
                is_used[place] = true;
        }
    for (uint32_t i = 0; i < notation->columns.count; i++) {
        const char *name = notation->columns.items[i].name;
        if (!is_used[i] && system_find_attribute(tables->system, name) == NO_INDEX)
            return report_no_column(tables, count, "--missing-in, --unit or --date-format", name);
    }
    return true;
}

static bool check_weights(const Table *tables, uint32_t count) {
    const char *name = tables->request->options->weight;
    bool any = false;
    for (uint32_t i = 0; i < count; i++)
        any |= tables[i].weight_column != 0;
    for (uint32_t i = 0; any && i < count; i++)
        table_warn_if_unweighted(&tables[i]);
    return any || !name || report_no_column(tables, count, "--weight", name);
}

bool tables_check_flags(Table *tables, uint32_t count) {
    const Options *options = tables->request->options;
    warn_of_columns_in_missing(tables, count);
    return check_listed(tables, count, "--ignore", options->ignore) &&
           refuse_ignored_formulas(tables) &&
           check_listed(tables, count, "--nominal", options->nominal) &&
           check_listed(tables, count, "--numeric", options->numeric) &&
           check_column_notations(tables, count) && check_weights(tables, count) &&
           table_has_memory(tables);
}
