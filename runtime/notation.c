#include "runtime/notation.h"

#include "runtime/amount.h"
#include "runtime/flag.h"

#include <strings.h>

static DecimalMark decimal_mark_named(const char *name) {
    if (!strcmp(name, ".") || !strcmp(name, "point"))
        return DECIMAL_POINT;
    return !strcmp(name, ",") || !strcmp(name, "comma") ? DECIMAL_COMMA : DECIMAL_UNSETTLED;
}

static void add_missing(Notation *notation, const char *word, Pool *pool) {
    double number;
    (void)LIST_PUSH(pool, &notation->missing, word);
    if (number_parse(word, strlen(word), &number))
        (void)LIST_PUSH(pool, &notation->missing_numbers, number);
    else if (day_read(word, strlen(word), &number))
        (void)LIST_PUSH(pool, &notation->missing_days, number);
}

// The notation of the column that an item names, which starts as a copy of the table's; `item` is
// left at its value. NULL when memory ran out.
static Notation *take_column(Notation *table, const char **item, Pool *pool) {
    const char *sign = strrchr(*item, '=');
    const size_t length = (size_t)(sign - *item);
    uint32_t place = name_index_find(&table->column_index, *item, length);
    if (place == NO_INDEX) {
        ColumnNotation column = {pool_string(pool, *item, length),
                                 {.date_format = table->date_format}};
        for (uint32_t i = 0; i < table->missing.count; i++)
            add_missing(&column.notation, table->missing.items[i], pool);
        place = table->columns.count;
        if (!column.name || !LIST_PUSH(pool, &table->columns, column) ||
            !name_index_add(&table->column_index, pool, column.name, length, place))
            return NULL;
    }
    *item = sign + 1;
    return &table->columns.items[place].notation;
}

// Parts a list into the items for one column and those for all.
static StringList split_setting(const char *list, StringList *for_all, Pool *pool) {
    StringList items = {0}, for_one = {0};
    (void)split_list(pool, list ? list : "", &items);
    for (uint32_t i = 0; i < items.count; i++) {
        const char *sign = strrchr(items.items[i], '=');
        StringList *part = sign && sign > items.items[i] && sign[1] ? &for_one : for_all;
        (void)LIST_PUSH(pool, part, items.items[i]);
    }
    return for_one;
}

Notation notation_parse(NotationSettings settings, Pool *pool) {
    Notation table = {.decimal = decimal_mark_named(settings.decimal ? settings.decimal : "")};
    StringList words = {0}, pattern = {0}, nameless = {0};
    const StringList codes = split_setting(settings.missing_in, &nameless, pool);
    const StringList formats = split_setting(settings.date_format, &pattern, pool);
    const StringList units = split_setting(settings.unit, &nameless, pool);
    (void)split_list(pool, settings.missing ? settings.missing : DEFAULT_MISSING_WORDS, &words);
    add_missing(&table, "", pool);
    for (uint32_t i = 0; i < words.count; i++)
        add_missing(&table, words.items[i], pool);
    // A pattern may hold a comma itself.
    const char *whole = "";
    for (uint32_t i = 0; whole && i < pattern.count; i++)
        whole = pool_format(pool, "%s%s%s", whole, i ? ", " : "", pattern.items[i]);
    if (whole && *whole && !date_format_parse(whole, &table.date_format))
        table.fault = whole;
    if (nameless.count)
        table.fault = nameless.items[0];
    Notation *column;
    for (uint32_t i = 0; i < codes.count; i++)
        if ((column = take_column(&table, &codes.items[i], pool)))
            add_missing(column, codes.items[i], pool);
    for (uint32_t i = 0; i < units.count; i++)
        if ((column = take_column(&table, &units.items[i], pool)))
            column->unit = units.items[i];
    for (uint32_t i = 0; i < formats.count; i++)
        if ((column = take_column(&table, &formats.items[i], pool)) &&
            !date_format_parse(formats.items[i], &column->date_format))
            table.fault = formats.items[i];
    return table;
}

static void add_without_commas(Text *text, const char *name) {
    for (; *name; name++)
        text_add_bytes(text, name, *name != ',');
}

uint32_t notation_find_column(const Notation *table, const char *name, Pool *pool) {
    if (!table->columns.count)
        return NO_INDEX;
    Text key = {0};
    add_without_commas(&key, name);
    const uint32_t place = name_index_find(&table->column_index, text_string(&key), key.length);
    pool->failed |= key.failed;
    text_free(&key);
    return place;
}

Notation notation_of_column(const Notation *table, const char *name, Pool *pool) {
    const uint32_t place = notation_find_column(table, name, pool);
    Notation notation = place == NO_INDEX ? *table : table->columns.items[place].notation;
    notation.decimal = table->decimal;
    if (notation.decimal == DECIMAL_UNSETTLED && notation.unit && unit_implies_point(notation.unit))
        notation.decimal = DECIMAL_POINT;
    return notation;
}

void notation_add_item(Text *list, const char *column, const char *value) {
    text_add(list, list->length ? "," : "");
    add_without_commas(list, column);
    text_format(list, "=%s", value);
}

NumeralStatus notation_read(const Notation *notation, bool is_date, const char *text, size_t length,
                            double *number) {
    if (is_date)
        return date_read(notation->date_format, text, length, number) ? NUMERAL_READ : NUMERAL_NONE;
    const NumeralStatus plain = numeral_read(text, length, notation->decimal, number);
    if (plain != NUMERAL_NONE || !notation->unit)
        return plain;
    const AmountPart numeral = amount_numeral(notation->unit, text, length);
    return numeral_read(numeral.text, strlen(numeral.text), notation->decimal, number);
}

Notation notation_of(const RuleSystem *system, Pool *pool) {
    return notation_parse(
        (NotationSettings){system_setting(system, "missing"), system_setting(system, "missing-in"),
                           system_setting(system, "decimal"), system_setting(system, "unit"),
                           system_setting(system, "date-format")},
        pool);
}

bool notation_is_missing(const Notation *notation, const char *text, bool any_case) {
    for (uint32_t i = 0; i < notation->missing.count; i++)
        if ((any_case ? strcasecmp : strcmp)(text, notation->missing.items[i]) == 0)
            return true;
    return false;
}

const NumberList *notation_codes(const Notation *notation, bool is_date) {
    return is_date ? &notation->missing_days : &notation->missing_numbers;
}

bool notation_is_code(const Notation *notation, bool is_date, double number) {
    LIST_FOR_EACH (const double, code, notation_codes(notation, is_date))
        if (number == *code)
            return true;
    return false;
}

// Each value's name, then for a flag the words for its truth. The keys are not folded yet.
static SpellingList list_names(const Attribute *attribute, Pool *pool) {
    const uint32_t true_value = flag_true_value(attribute);
    SpellingList names = {0};
    for (uint32_t value = 0; value < attribute->values.count - attribute->open; value++) {
        (void)LIST_PUSH(pool, &names, (Spelling){attribute->values.items[value].name, value});
        for (uint32_t pair = 0; true_value != NO_INDEX && pair < FLAG_PAIR_COUNT; pair++)
            (void)LIST_PUSH(pool, &names, (Spelling){flag_words[pair][value == true_value], value});
    }
    return names;
}

void notation_match_values(NameMatcher *matcher, const Attribute *attribute, Pool *pool) {
    const SpellingList names = list_names(attribute, pool);
    Text scratch = {0};
    LIST_FOR_EACH (const Spelling, name, &names)
        matcher_add(matcher, pool, &scratch, name->key, name->value);
    pool->failed |= scratch.failed;
    text_free(&scratch);
}

SpellingList notation_spellings(const Attribute *attribute, Pool *pool) {
    SpellingList spellings = list_names(attribute, pool);
    NameIndex places = {0};
    Text key = {0};
    uint32_t count = 0;
    LIST_FOR_EACH (const Spelling, name, &spellings) {
        const uint32_t value = name->value;
        name_fold(&key, name->key, strlen(name->key));
        const uint32_t place = name_index_find(&places, text_string(&key), key.length);
        const char *kept = pool_string(pool, text_string(&key), key.length);
        if (place != NO_INDEX && spellings.items[place].value != value)
            spellings.items[place].value = NO_INDEX;
        if (place == NO_INDEX && kept && *kept &&
            name_index_add(&places, pool, kept, key.length, count))
            spellings.items[count++] = (Spelling){kept, value};
    }
    spellings.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (spellings.items[i].value != NO_INDEX)
            spellings.items[spellings.count++] = spellings.items[i];
    pool->failed |= key.failed;
    text_free(&key);
    return spellings;
}
