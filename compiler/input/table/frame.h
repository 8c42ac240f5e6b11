// A host's columns in memory as a table. Rows count from 1, in place of lines. Its feed has no
// text: it only keeps the place.
#pragma once

#include "compiler/input/table/decoder.h"

bool frame_read_header(Table *table);
// States the labels of an ordered column as its values, less those that mean unknown.
bool frame_state_order(Table *table, Field *field);
// Whether the column is numbers, and has one that is neither unknown nor a label of a Boolean.
bool frame_has_quantity(const Table *table, uint32_t column);
// Gives the first decoders their rows for the next round, and says how many; 0 at the end.
uint32_t frame_cut_pieces(Table *table);
// Its part of decode_piece.
void frame_decode(Decoder *decoder);
