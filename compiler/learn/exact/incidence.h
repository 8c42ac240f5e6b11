// Which example has which descriptor, both ways round.
#pragma once

#include "compiler/learn/exact/lexicon.h"

// Rows are sorted, so that a cover tends to fill few blocks. Equal examples share one row when
// that saves enough.
typedef struct Incidence {
    uint32_t row_count;
    size_t words;      // of a bitset of descriptors
    size_t row_words;  // of a bitset of rows: whole blocks
    uint64_t *rows;    // each row's descriptors
    uint64_t *columns; // each descriptor's rows
    // A row stands for 1 example, and 2^p more for each plane p that it is in.
    uint64_t *planes;
    uint32_t plane_count;
} Incidence;

// False when memory ran out.
bool incidence_build(Incidence *incidence, const Problem *problem, const Lexicon *lexicon,
                     Pool *pool);

static inline const uint64_t *incidence_row(const Incidence *incidence, uint32_t row) {
    return incidence->rows + row * incidence->words;
}

static inline const uint64_t *incidence_column(const Incidence *incidence, uint32_t descriptor) {
    return incidence->columns + descriptor * incidence->row_words;
}
