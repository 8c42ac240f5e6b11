// What a column holds, judged from all its spellings, whatever their order and their table.
#pragma once

#include "compiler/input/table/decoder.h"

// The Boolean learners take a column of 0 and 1 as labels.
static inline bool is_bit_label(const Table *table, const char *text) {
    return options_choose_pac(table->request->options) && (*text == '0' || *text == '1') &&
           !text[1];
}

// Makes a new attribute, which is nominal until then, one of numbers or of dates.
static inline void type_as_quantity(Attribute *attribute, Decoding decoding) {
    attribute->kind = ATTRIBUTE_NUMBER;
    attribute->is_date = decoding == DECODE_DATE;
}

// After the scans, for the first of an attribute's fields of DECODE_LABEL: adds its values, or, if
// it `is_new`, may make it a quantity. Each label gets its meaning.
bool infer_attribute(RuleSystem *system, Field *field, bool is_new);
