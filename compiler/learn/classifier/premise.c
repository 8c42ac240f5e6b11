#include "compiler/learn/classifier/premise.h"

#include "compiler/learn/classifier/numeric.h"
#include "support/bits.h"

#include <string.h>

Term term_unknown(const Dataset *data, uint32_t feature) {
    Term term = {feature, TERM_UNKNOWN, .cost = data->features.items[feature].cost};
    bits_add(term.bins.bits, UNKNOWN_BIN);
    return term;
}

float set_cost(const Feature *feature, uint32_t size) {
    const uint32_t picked = smaller(size, feature->bin_count - FIRST_BIN - size);
    return feature->cost + (size > 1 ? 0.1F : 0) + (picked > 1 ? 0.3F * (float)(picked - 1) : 0);
}

Term term_among(const Dataset *data, uint32_t feature, const BinSet *bins) {
    const uint32_t size = bits_count(bins->bits, COUNT_OF(bins->bits));
    return (Term){feature, TERM_AMONG, *bins,
                  .cost = set_cost(&data->features.items[feature], size)};
}

Term term_threshold(const Dataset *data, uint32_t feature, TermKind kind, double cut) {
    const Feature *scale = &data->features.items[feature];
    Term term = {feature, kind, .cut = cut, .cut_bin = FIRST_BIN, .cost = scale->cost};
    while (term.cut_bin + 1 < scale->bin_count && scale->high[term.cut_bin] <= cut)
        term.cut_bin++;
    if (kind == TERM_AT_MOST)
        bits_add_range(term.bins.bits, FIRST_BIN,
                       term.cut_bin + (scale->high[term.cut_bin] <= cut));
    else
        bits_add_range(term.bins.bits, term.cut_bin + (scale->low[term.cut_bin] <= cut),
                       scale->bin_count);
    return term;
}

// Adds the accepted rows of a bin that the cut runs through.
static void cover_cut_bin(const Dataset *data, const Term *term, uint64_t *rows) {
    const Feature *feature = &data->features.items[term->feature];
    BinSet bin = {0};
    bits_add(bin.bits, term->cut_bin);
    for (size_t first = 0; first < data->words; first += BLOCK_WORDS) {
        uint64_t block[BLOCK_WORDS];
        KERNEL_PICK(data->kernel, select_bins)
        (block, feature->bins + first * 64, &bin, BLOCK_WORDS);
        BITS_FOR_EACH (bit, block, BLOCK_WORDS) {
            const uint32_t row = (uint32_t)first * 64 + bit;
            const bool below = feature_position(data, feature, row) <= term->cut;
            rows[row / 64] |= (uint64_t)(below == (term->kind == TERM_AT_MOST)) << row % 64;
        }
    }
}

static void clear_padding(const Dataset *data, uint64_t *rows) {
    for (size_t word = data->row_count / 64; word < data->words; word++)
        rows[word] &= word * 64 < data->row_count ? (UINT64_C(1) << data->row_count % 64) - 1 : 0;
}

void term_cover(const Dataset *data, const Term *term, uint64_t *rows) {
    const Feature *feature = &data->features.items[term->feature];
    KERNEL_PICK(data->kernel, select_bins)(rows, feature->bins, &term->bins, data->words);
    if (term->kind == TERM_UNKNOWN)
        clear_padding(data, rows);
    else if (term_is_threshold(term) && feature->low[term->cut_bin] <= term->cut)
        cover_cut_bin(data, term, rows);
}

void premise_add(const Dataset *data, Premise *premise, const Term *term) {
    Term *same = premise->terms;
    while (same < premise->terms + premise->count &&
           (same->feature != term->feature || same->kind != term->kind))
        same++;
    if (same == premise->terms + premise->count) {
        premise->terms[premise->count++] = *term;
    } else if (term->kind == TERM_AMONG) {
        bits_and(same->bins.bits, term->bins.bits, COUNT_OF(same->bins.bits));
        *same = term_among(data, term->feature, &same->bins);
    } else if ((term->cut < same->cut) == (term->kind == TERM_AT_MOST)) {
        *same = *term;
    }
}

void premise_remove(Premise *premise, uint32_t index) {
    premise->count--;
    memmove(&premise->terms[index], &premise->terms[index + 1],
            (premise->count - index) * sizeof(Term));
}

double premise_cost(const Premise *premise) {
    double cost = 0;
    for (uint32_t i = 0; i < premise->count; i++)
        cost += premise->terms[i].cost;
    return cost;
}

bool premise_is_anchored(const Dataset *data, const Premise *premise, uint32_t without) {
    for (uint32_t i = 0; i < premise->count; i++)
        if (i != without && !data->features.items[premise->terms[i].feature].modifier)
            return true;
    return false;
}

uint32_t count_in_class(const Class *class, const uint64_t *rows) {
    const uint32_t first = class->first / 64, last = (class->end - 1) / 64;
    const uint64_t outside[] = {rows[first] & ~(UINT64_MAX << class->first % 64),
                                rows[last] & UINT64_MAX << 1 << (class->end - 1) % 64};
    return bits_count(rows + first, last - first + 1) - bits_count(outside, 2);
}

void rows_fill(const Dataset *data, uint64_t *rows) {
    memset(rows, 0xFF, data->words * sizeof *rows);
    clear_padding(data, rows);
}

void premise_cover(const Dataset *data, const Premise *premise, uint32_t without, uint64_t *rows,
                   uint64_t *spare) {
    rows_fill(data, rows);
    for (uint32_t i = 0; i < premise->count; i++) {
        if (i != without) {
            term_cover(data, &premise->terms[i], spare);
            bits_and(rows, spare, data->words);
        }
    }
}
