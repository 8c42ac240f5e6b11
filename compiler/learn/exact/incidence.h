// Which example has which descriptor, both ways round.
#pragma once

#include "compiler/problem/lexicon.h"

// Rows are sorted, so that a cover tends to fill few blocks. Equal examples share one row when
// that saves enough.
typedef struct Incidence {
    uint32_t row_count;
    size_t words;      // of a bitset of descriptors
    size_t row_words;  // of a bitset of rows: whole blocks
    uint64_t *rows;    // each row's descriptors, and a spare block
    uint64_t *columns; // each descriptor's rows
    // A row stands for 1 example, and 2^p more for each plane p that it is in.
    uint64_t *planes;
    uint32_t plane_count;
    uint32_t threads; // that it is worth filling with
} Incidence;

// False when memory ran out.
bool incidence_build(Incidence *incidence, const Problem *problem, const Lexicon *lexicon,
                     Pool *pool);

// The same without one of `folds` parts of the examples.
bool incidence_hold_out(Incidence *part, const Incidence *whole, const Lexicon *lexicon,
                        uint32_t fold, uint32_t folds, Pool *pool);
// The examples that have the descriptor.
uint32_t incidence_support(const Incidence *incidence, uint32_t descriptor);
// Fills in the rows that have all the descriptors.
void incidence_cover(const Incidence *incidence, const uint64_t *descriptors, uint64_t *cover);

static inline const uint64_t *incidence_row(const Incidence *incidence, uint32_t row) {
    return incidence->rows + row * incidence->words;
}

static inline const uint64_t *incidence_column(const Incidence *incidence, uint32_t descriptor) {
    return incidence->columns + descriptor * incidence->row_words;
}
