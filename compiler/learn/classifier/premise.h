// Premises as the search holds them: conjunctions of terms on features.
#pragma once

#include "compiler/learn/classifier/kernels.h"

enum { MAX_TERMS = 24 };

typedef enum TermKind { TERM_AMONG, TERM_UNKNOWN, TERM_AT_MOST, TERM_ABOVE } TermKind;

typedef struct Term {
    uint32_t feature;
    TermKind kind;
    BinSet bins;      // those wholly accepted
    double cut;       // on a scale
    uint32_t cut_bin; // the first with a position above the cut; it may have some below too
    float cost;       // in plain conditions
} Term;

// No two terms have the same feature and kind.
typedef struct Premise {
    uint32_t count;
    Term terms[MAX_TERMS];
} Premise;

Term term_unknown(const Dataset *data, uint32_t feature);
Term term_among(const Dataset *data, uint32_t feature, const BinSet *bins);
Term term_threshold(const Dataset *data, uint32_t feature, TermKind kind, double cut);
// What a set of `size` values costs: one plain condition, and more for the freedom to pick them.
float set_cost(const Feature *feature, uint32_t size);
void term_cover(const Dataset *data, const Term *term, uint64_t *rows);

// Joins the term with one of its kind if there is one. There must be room for another.
void premise_add(const Dataset *data, Premise *premise, const Term *term);
void premise_remove(Premise *premise, uint32_t index);
double premise_cost(const Premise *premise);
// Whether a term other than `without` (which may be NO_INDEX) is not on a modifier.
bool premise_is_anchored(const Dataset *data, const Premise *premise, uint32_t without);
uint32_t count_in_class(const Class *class, const uint64_t *rows);
void rows_fill(const Dataset *data, uint64_t *rows);
// The rows that meet every term but `without`, which may be NO_INDEX. `spare` is another bitset.
void premise_cover(const Dataset *data, const Premise *premise, uint32_t without, uint64_t *rows,
                   uint64_t *spare);

static inline bool term_is_threshold(const Term *term) {
    return term->kind == TERM_AT_MOST || term->kind == TERM_ABOVE;
}
