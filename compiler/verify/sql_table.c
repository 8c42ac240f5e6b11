#include "compiler/verify/sql_table.h"

#include "runtime/flag.h"

#include <stdlib.h>

enum { ROWS_PER_INSERT = 500 };

typedef enum ColumnType {
    TYPE_TEXT,
    TYPE_BOOLEAN,
    TYPE_CODE,
    TYPE_TIMESTAMP,
    TYPE_DOUBLE,
    TYPE_SINGLE
} ColumnType;

static const char *const type_names[] = {"TEXT",      "BOOLEAN", "DOUBLE",
                                         "TIMESTAMP", "DOUBLE",  "FLOAT"};

static bool fits_single(const Trial *trial, uint32_t attribute) {
    const Attribute *declared = attribute_at(trial->plan->system, attribute);
    if (declared->kind != ATTRIBUTE_NUMBER || declared->is_date)
        return false;
    LIST_FOR_EACH (const double, number, &trial->cases->columns.items[attribute].numbers) {
        NumberText digits;
        snprintf(digits.text, sizeof digits.text, "%.*g", FLT_DIG, *number);
        const double size = fabs(*number);
        if (size > 0 && (size < FLT_MIN || size > FLT_MAX || strtod(digits.text, NULL) != *number))
            return false;
    }
    return true;
}

bool sql_table_has_singles(const Trial *trial, const SqlQuery *query) {
    for (uint32_t a = 0; a < trial->plan->system->attributes.count; a++)
        if (query->inputs[a].is_read && fits_single(trial, a))
            return true;
    return false;
}

static bool has_only_codes(const Attribute *attribute) {
    enum { MOST_DIGITS = 7 }; // past which Spark would write an exponent
    LIST_FOR_EACH (const Value, value, &attribute->values) {
        const size_t length = strlen(value->name);
        if (length > MOST_DIGITS || strspn(value->name, "0123456789") < length ||
            has_leading_zero(value->name, length))
            return false;
    }
    return true;
}

static ColumnType column_type(const Trial *trial, uint32_t attribute, TableForm form) {
    const Attribute *declared = attribute_at(trial->plan->system, attribute);
    if (form == TABLE_RAW)
        return TYPE_TEXT;
    if (declared->is_date)
        return TYPE_TIMESTAMP;
    if (declared->kind == ATTRIBUTE_NUMBER)
        return form == TABLE_SINGLE && fits_single(trial, attribute) ? TYPE_SINGLE : TYPE_DOUBLE;
    if (flag_true_value(declared) != NO_INDEX)
        return TYPE_BOOLEAN;
    return has_only_codes(declared) ? TYPE_CODE : TYPE_TEXT;
}

// SQLite may misread a decimal, so it gets the bits. It keeps a single-precision number as a
// double.
static void add_number(Text *script, const SqlQuery *query, ColumnType type, double number) {
    if (query->dialect->family == SQL_DUCKDB) {
        text_format(script, "'%s'", number_text(number).text);
        return;
    }
    const double stored = type == TYPE_SINGLE ? (double)(float)number : number;
    uint64_t bits = 0;
    memcpy(&bits, &stored, sizeof bits);
    text_format(script, "ieee754_from_blob(x'%016llx')", (unsigned long long)bits);
}

static void add_typed(Text *script, Trial *trial, const SqlQuery *query, ColumnType type,
                      uint32_t row, uint32_t attribute) {
    const Attribute *declared = attribute_at(trial->plan->system, attribute);
    const Notation notation = notation_of_column(&query->notation, declared->name, &trial->pool);
    const Datum datum =
        trial_coded_datum(trial, row, attribute, notation_codes(&notation, declared->is_date));
    if (type == TYPE_TEXT && datum_is_known(datum))
        sql_string(script, trial_value_name(trial, attribute, datum), query->dialect);
    else if (declared->kind == ATTRIBUTE_NUMBER ? !datum_is_known(datum)
                                                : datum.value >= declared->values.count)
        text_add(script, "NULL");
    else if (type == TYPE_BOOLEAN)
        text_add(script, datum.value == flag_true_value(declared) ? "TRUE" : "FALSE");
    else if (type == TYPE_CODE)
        text_add(script, declared->values.items[datum.value].name);
    else if (type == TYPE_TIMESTAMP)
        text_format(script, "'%s 23:59:59'", date_text(datum.number).text);
    else
        add_number(script, query, type, datum.number);
}

void sql_table_create(Text *script, Trial *trial, const SqlQuery *query, TableForm form) {
    const uint32_t count = trial->plan->system->attributes.count;
    ColumnType *types = POOL_NEW(&trial->pool, ColumnType, count);
    if (!types)
        return;
    text_add(script, "BEGIN;\nCREATE TABLE cases (" ROW_COLUMN " INTEGER");
    for (uint32_t a = 0; a < count; a++) {
        types[a] = column_type(trial, a, form);
        if (query->inputs[a].is_read)
            text_format(script, ", %s %s", query->inputs[a].column, type_names[types[a]]);
    }
    text_add(script, ")");
    for (uint32_t row = 0; row < trial->cases->count; row++) {
        text_format(script, "%s(%u", row % ROWS_PER_INSERT ? ",\n" : ";\nINSERT INTO cases VALUES ",
                    row);
        for (uint32_t a = 0; a < count; a++) {
            if (!query->inputs[a].is_read)
                continue;
            text_add(script, ", ");
            if (form == TABLE_RAW)
                sql_string(script, trial_cell(trial, row, a), query->dialect);
            else
                add_typed(script, trial, query, types[a], row, a);
        }
        text_add(script, ")");
    }
    text_add(script, ";\nCOMMIT;\n");
}
