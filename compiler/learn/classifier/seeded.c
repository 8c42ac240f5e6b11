// The terms are the narrowest that the seed meets. A pure premise must have one that shuts out any
// given foreign row, so the search branches on those, ever deeper, while a better yield is in
// reach.
#include "compiler/learn/classifier/seeded.h"

#include "compiler/learn/classifier/pure.h"
#include "support/bits.h"

#include <string.h>

enum {
    DEEPEST = 6,
    MOST_LITERALS = 1024,
    LEAST_SHARE = 32, // a premise covers one in this many of the wanted rows
};

typedef struct Literal {
    Term term;
    uint64_t *cover;
    uint32_t barred_at; // the size at which every premise with it was tried; 0 if none
} Literal;

typedef struct Hunt {
    SeededSearch *search;
    const Dataset *data;
    const Class *class;
    const uint64_t *wanted;
    size_t words;
    uint32_t least_wanted, depth;
    LIST(Literal) literals;
    uint64_t *foreign;
    uint64_t *covers[DEEPEST + 1]; // of each beginning of the premise
    Premise premise, *best;
    double best_yield;
} Hunt;

static void add_literal(Hunt *hunt, Pool *pool, Term term) {
    const Literal literal = {term, POOL_NEW(pool, uint64_t, hunt->data->words), 0};
    if (literal.cover && LIST_PUSH(pool, &hunt->literals, literal))
        term_cover(hunt->data, &term, literal.cover);
    hunt->search->allowance -= 8 * (int64_t)hunt->words;
}

static void add_literals(Hunt *hunt, Pool *pool, uint32_t index, uint32_t seed) {
    const Dataset *data = hunt->data;
    const Feature *feature = &data->features.items[index];
    const uint32_t bin = feature->bins[seed];
    if (bin == UNKNOWN_BIN && feature->has_unknown)
        add_literal(hunt, pool, term_unknown(data, index));
    if (bin < FIRST_BIN || (hunt->search->no_measurements && is_measurement(feature)))
        return;
    if (feature->kind == FEATURE_NAMES) {
        BinSet bins = {0};
        bits_add(bins.bits, bin);
        add_literal(hunt, pool, term_among(data, index, &bins));
        return;
    }
    const double position = feature_position(data, feature, seed);
    if (position < feature->high[feature->bin_count - 1])
        add_literal(hunt, pool, term_threshold(data, index, TERM_AT_MOST, position));
    if (position > feature->low[FIRST_BIN])
        add_literal(hunt, pool,
                    term_threshold(data, index, TERM_ABOVE, nextafter(position, -INFINITY)));
}

// The first foreign row in both sets, or NO_INDEX.
static uint32_t first_foreign(const Hunt *hunt, const uint64_t *a, const uint64_t *b) {
    for (size_t word = 0; word < hunt->words; word++) {
        const uint64_t rows = hunt->foreign[word] & a[word] & b[word];
        if (rows)
            return (uint32_t)word * 64 + (uint32_t)__builtin_ctzll(rows);
    }
    return NO_INDEX;
}

// Sets the cover of the first `size` terms, and returns its value: the wanted rows, and a little
// for the others of the class, since a general rule is less likely to be pure by chance.
static double narrow(Hunt *hunt, uint32_t size, const Literal *last) {
    uint64_t *rows = hunt->covers[size];
    uint32_t wanted = 0;
    for (size_t word = 0; word < hunt->words; word++) {
        rows[word] = hunt->covers[size - 1][word] & last->cover[word];
        wanted += (uint32_t)__builtin_popcountll(rows[word] & hunt->wanted[word]);
    }
    hunt->search->allowance -= 2 * (int64_t)hunt->words + 16;
    return wanted < hunt->least_wanted ? 0 : wanted + 0.25 * count_in_class(hunt->class, rows);
}

// Tries as term number `size` each literal that shuts out the intruder.
// NOLINTNEXTLINE(misc-no-recursion): at most DEEPEST deep
static void extend(Hunt *hunt, uint32_t size, uint32_t intruder) {
    hunt->search->allowance -= 2 * (int64_t)hunt->literals.count;
    LIST_FOR_EACH (Literal, literal, &hunt->literals) {
        if (literal->barred_at || bits_has(literal->cover, intruder) || hunt->search->allowance < 0)
            continue;
        const uint32_t next = first_foreign(hunt, hunt->covers[size - 1], literal->cover);
        if (next != NO_INDEX && size == hunt->depth)
            continue;
        literal->barred_at = size;
        const double yield = narrow(hunt, size, literal) / (size + (next != NO_INDEX));
        if (yield <= hunt->best_yield)
            continue;
        hunt->premise.terms[size - 1] = literal->term;
        hunt->premise.count = size;
        if (next != NO_INDEX) {
            extend(hunt, size + 1, next);
        } else if (premise_is_anchored(hunt->data, &hunt->premise, NO_INDEX)) {
            *hunt->best = hunt->premise;
            hunt->best_yield = yield;
        }
    }
    LIST_FOR_EACH (Literal, literal, &hunt->literals)
        if (literal->barred_at == size)
            literal->barred_at = 0;
}

// If there is noise, it is likeliest here, and the search for a definition then fails at once.
static uint32_t hardest_row(const Model *model, uint32_t class, const uint64_t *rows) {
    uint32_t hardest = NO_INDEX;
    float least = INFINITY;
    BITS_FOR_EACH (row, rows, model->data->words) {
        const float share = model_odds(model, class)[row] / model->totals[row];
        if (hardest == NO_INDEX || share < least)
            least = share, hardest = row;
    }
    return hardest;
}

static bool hunt_start(Hunt *hunt, Pool *pool, uint32_t seed) {
    const Dataset *data = hunt->data;
    hunt->least_wanted = bits_count(hunt->wanted, hunt->words) / LEAST_SHARE + 1;
    for (uint32_t i = 0; i < data->features.count && hunt->literals.count < MOST_LITERALS; i++)
        add_literals(hunt, pool, i, seed);
    hunt->foreign = POOL_NEW(pool, uint64_t, data->words);
    for (uint32_t size = 0; size <= DEEPEST; size++)
        hunt->covers[size] = POOL_NEW(pool, uint64_t, data->words);
    if (pool->failed)
        return false;
    bits_add_range(hunt->foreign, 0, hunt->class->first);
    bits_add_range(hunt->foreign, hunt->class->end, data->row_count);
    rows_fill(data, hunt->covers[0]);
    return true;
}

// Not if a foreign row meets every literal, as one that contradicts the seed does.
static bool can_be_pure(const Hunt *hunt) {
    uint64_t *rows = memcpy(hunt->covers[1], hunt->foreign, hunt->words * sizeof *rows);
    LIST_FOR_EACH (const Literal, literal, &hunt->literals)
        bits_and(rows, literal->cover, hunt->words);
    return !bits_count(rows, hunt->words);
}

// Lets a term on names take in each further value that brings wanted rows, and no foreign one.
static void widen_set(Searcher *searcher, const uint64_t *wanted, uint32_t index, Vote *vote) {
    const Dataset *data = searcher->model->data;
    Term *term = &vote->premise.terms[index];
    const Feature *feature = &data->features.items[term->feature];
    if (term->kind != TERM_AMONG || feature->bin_count <= FIRST_BIN + 2)
        return;
    BinSet bins = term->bins, spoilt = {0};
    uint32_t gains[MAX_BINS] = {0};
    premise_cover(data, &vote->premise, index, vote->cover, searcher->spare);
    BITS_FOR_EACH (row, vote->cover, data->words) {
        gains[feature->bins[row]] += bits_has(wanted, row);
        if (!class_has(&data->classes.items[vote->class], row))
            bits_add(spoilt.bits, feature->bins[row]);
    }
    // One row is no sign that a value belongs.
    for (uint32_t bin = FIRST_BIN; bin < feature->bin_count; bin++)
        if (gains[bin] > 1 && !bits_has(spoilt.bits, bin))
            bits_add(bins.bits, bin);
    *term = term_among(data, term->feature, &bins);
}

bool find_seeded_vote(Searcher *searcher, SeededSearch *search, const uint64_t *wanted,
                      Vote *vote) {
    if (search->allowance <= 0)
        return false;
    const Dataset *data = searcher->model->data;
    Hunt hunt = {.search = search,
                 .data = data,
                 .class = &data->classes.items[vote->class],
                 .wanted = wanted,
                 .words = bits_words(data->row_count),
                 .best = &vote->premise};
    Pool pool = {0};
    if (hunt_start(&hunt, &pool, hardest_row(searcher->model, vote->class, wanted)) &&
        can_be_pure(&hunt)) {
        // Past the first success, one more term is as far as a better rule is likely to lie.
        uint32_t deepest = smaller(DEEPEST, searcher->model->tuning.max_terms);
        for (hunt.depth = 1; hunt.depth <= deepest; hunt.depth++) {
            extend(&hunt, 1, bits_next(hunt.foreign, hunt.words, 0));
            if (hunt.best_yield > 0)
                deepest = smaller(deepest, hunt.depth + (data->row_count < 256));
        }
    }
    search->out_of_memory |= pool.failed;
    pool_free(&pool);
    for (uint32_t i = 0; hunt.best_yield > 0 && i < vote->premise.count; i++)
        widen_set(searcher, wanted, i, vote);
    return hunt.best_yield > 0 && generalise_pure_vote(searcher, vote);
}
