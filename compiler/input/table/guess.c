#include "compiler/input/table/guess.h"

#include "compiler/input/table/frame.h"
#include "compiler/input/table/infer.h"
#include "runtime/amount.h"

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

static bool states_any_value(const Field *field) {
    for (uint32_t i = 0; i < field->values.count; i++)
        if (*field->values.items[i])
            return true;
    return false;
}

static Decoding decoding_of_new(const Field *field) {
    const Table *table = field->table;
    const uint32_t column = field_column(field);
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

static bool add_stated_values(RuleSystem *system, const Field *first) {
    Attribute *attribute = &system->attributes.items[first->attribute];
    for (const Field *field = first; field; field = field->next)
        for (uint32_t i = 0; i < field->values.count; i++) {
            const char *value = field->values.items[i];
            if (*value && attribute_find_value(attribute, value) == NO_INDEX &&
                system_add_leaf(system, first->attribute, value) == NO_INDEX)
                return report_out_of_memory(first->table->diagnostics);
        }
    attribute->inferred = false;
    if (first->stated == STATED_ORDER && attribute->values.count > 1)
        attribute->kind = ATTRIBUTE_ORDERED;
    return true;
}

// What one table says of a column holds for all.
static bool share_marks(Field *first) {
    for (Field *field = first; field; field = field->next) {
        const bool is_ordered = field->series && field->series->is_ordered && !field->holds_labels;
        if (is_ordered && !frame_state_order(field->table, field))
            return false;
        first->holds_labels |=
            field->holds_labels || field->stated == STATED_LABELS || field->stated == STATED_VALUES;
        first->holds_numbers |= field->holds_numbers;
        first->is_goal |= field->is_goal;
    }
    for (Field *field = first; field; field = field->next) {
        field->holds_labels = first->holds_labels;
        field->holds_numbers = first->holds_numbers;
        field->is_goal = first->is_goal;
    }
    return true;
}

// The first that states a type, or else the first of all.
static const Field *leading_field(const Field *first) {
    for (const Field *field = first; field; field = field->next)
        if (field->stated)
            return field;
    return first;
}

// A table that states no type follows one that does. Where the others disagree, the spellings of
// them all must decide.
static Decoding agreed_decoding(const Field *first, const Field *leader) {
    const Decoding decoding = decoding_of_new(leader);
    for (const Field *field = first; field; field = field->next) {
        const bool follows = leader->stated && !field->stated && !field->holds_numbers;
        if (!follows && decoding_of_new(field) != decoding)
            return DECODE_LABEL;
    }
    return decoding;
}

bool choose_decoding(RuleSystem *system, Field *first, bool is_new) {
    if (!share_marks(first))
        return false;
    Attribute *attribute = &system->attributes.items[first->attribute];
    const bool grows = attribute->inferred && attribute->kind == ATTRIBUTE_NOMINAL;
    const Field *leader = leading_field(first);
    const Decoding decoding = is_new  ? agreed_decoding(first, leader)
                              : grows ? DECODE_LABEL
                                      : decoding_for(attribute);
    for (Field *field = first; field; field = field->next) {
        field->decoding = decoding;
        if (!*field->notation.date_format.order && !field->stated)
            field->notation.date_format = leader->stated_format;
    }
    if (is_new && (decoding == DECODE_NUMBER || decoding == DECODE_DATE))
        type_as_quantity(attribute, decoding);
    return !is_new || decoding != DECODE_VALUE || add_stated_values(system, leader);
}
