// What a column holds, judged from all its spellings, whatever their order.
#pragma once

#include "compiler/input/table/decoder.h"

// Codes are per decoder; this numbers them across all of them.
static inline uint32_t shared_code(const Table *table, uint32_t decoder, uint32_t code) {
    return code * table->decoder_count + decoder;
}

// The Boolean learners take a column of 0 and 1 as labels.
static inline bool is_bit_label(const Table *table, const char *text) {
    return options_choose_pac(table->request->options) && (*text == '0' || *text == '1') &&
           !text[1];
}

// Declares the attribute of a column that has none, and sets Field.attribute.
bool declare_field(Table *table, RuleSystem *system, Field *field, Decoding decoding);

// After the scan, for a column of DECODE_LABEL: declares or extends its attribute, unless it has
// no value at all. Gives what each shared code means, in the table's pool; NULL after an error.
const Cell *infer_column(Table *table, RuleSystem *system, uint32_t column);
