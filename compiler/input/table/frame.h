// A host's columns in memory as a table. Rows count from 1, in place of lines.
#pragma once

#include "compiler/input/table/decoder.h"

bool frame_read_header(Table *table);
// States the labels of an ordered column as its values, less those that mean unknown.
bool frame_state_order(Table *table, Field *field);
// Whether the column is numbers, and has one that is neither unknown nor a label of a Boolean.
bool frame_has_quantity(const Table *table, uint32_t column);
// As a round of the scan: fills the decoders' batches, or reports a fault.
bool frame_read_round(Table *table);
// The decoder's part of that, for decode_piece.
void frame_decode(Decoder *decoder);
