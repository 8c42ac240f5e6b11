// Growth sees only bins, so its bounds let in slivers of other classes, or span a whole band of
// one. Here each number of a premise is cut back in turn to its best interval, by the rows' own
// positions, with foreign rows counting for more each time round.
#include "compiler/learn/classifier/pure.h"

#include "support/bits.h"

#include <string.h>

#define FORBIDDING 1e9 // a penalty that no number of wanted rows makes up for

typedef struct Interval {
    double low, high; // both inside
    double gain;
} Interval;

// Kadane's algorithm, over runs of equal positions.
static Interval best_interval(const Keyed *rows, uint32_t count, const uint64_t *wanted,
                              double penalty) {
    Interval best = {0}, open = {0};
    for (uint32_t i = 0; i < count;) {
        if (open.gain <= 0)
            open = (Interval){.low = rows[i].key};
        for (open.high = rows[i].key; i < count && rows[i].key == open.high; i++)
            open.gain += bits_has(wanted, rows[i].item) ? 1 : -penalty;
        if (open.gain > best.gain)
            best = open;
    }
    return best;
}

static void shrink_along(Searcher *searcher, const uint64_t *wanted, uint32_t index, double penalty,
                         Vote *vote) {
    const Dataset *data = searcher->model->data;
    const Class *class = &data->classes.items[vote->class];
    const Feature *feature = &data->features.items[index];
    Keyed *rows = searcher->keyed;
    uint32_t count = 0;
    BITS_FOR_EACH (row, vote->cover, data->words)
        if (feature->bins[row] != UNKNOWN_BIN && (!class_has(class, row) || bits_has(wanted, row)))
            rows[count++] = (Keyed){feature_position(data, feature, row), row};
    sort_keyed(rows, rows + count, count);
    const Interval best = best_interval(rows, count, wanted, penalty);
    if (best.gain <= 0)
        return;
    const Term bounds[] = {term_threshold(data, index, TERM_ABOVE, nextafter(best.low, -INFINITY)),
                           term_threshold(data, index, TERM_AT_MOST, best.high)};
    const bool cuts[] = {best.low > rows[0].key, best.high < rows[count - 1].key};
    for (uint32_t i = 0; i < 2; i++)
        if (cuts[i] && vote->premise.count < searcher->model->tuning.max_terms)
            premise_add(data, &vote->premise, &bounds[i]);
    premise_cover(data, &vote->premise, NO_INDEX, vote->cover, searcher->spare);
}

static bool is_on_number(const Dataset *data, const Term *term) {
    return term_is_threshold(term) && data->features.items[term->feature].numbers;
}

void shrink_vote(Searcher *searcher, const uint64_t *wanted, Vote *vote) {
    static const double penalties[] = {1, 4, FORBIDDING};
    const Dataset *data = searcher->model->data;
    const uint32_t count = vote->premise.count;
    for (size_t round = 0; round < COUNT_OF(penalties); round++) {
        for (uint32_t i = 0; i < count && !vote_is_pure(data, vote); i++) {
            const Term *term = &vote->premise.terms[i];
            if (is_on_number(data, term))
                shrink_along(searcher, wanted, term->feature, penalties[round], vote);
        }
    }
}

// The model's vote that covers most wanted rows; NULL if it has none for the class.
static const Vote *likeliest_vote(Searcher *searcher, const uint64_t *wanted, uint32_t class) {
    const size_t words = searcher->model->data->words;
    const Vote *likeliest = NULL;
    uint32_t most = 0;
    LIST_FOR_EACH (const Vote, vote, &searcher->model->votes) {
        if (vote->class != class)
            continue;
        bits_and(memcpy(searcher->spare, vote->cover, words * sizeof *wanted), wanted, words);
        const uint32_t rows = bits_count(searcher->spare, words);
        if (!likeliest || rows > most)
            likeliest = vote, most = rows;
    }
    return likeliest;
}

bool salvage_vote(Searcher *searcher, const uint64_t *wanted, bool as_band, Vote *vote) {
    const Dataset *data = searcher->model->data;
    const Vote *source = likeliest_vote(searcher, wanted, vote->class);
    if (!source || !is_on_number(data, source->premise.terms))
        return false;
    vote->premise = as_band ? (Premise){0} : source->premise;
    premise_cover(data, &vote->premise, NO_INDEX, vote->cover, searcher->spare);
    if (as_band)
        shrink_along(searcher, wanted, source->premise.terms->feature, FORBIDDING, vote);
    else
        shrink_vote(searcher, wanted, vote);
    return vote_is_pure(data, vote) && bits_meet(vote->cover, wanted, data->words) &&
           generalise_pure_vote(searcher, vote);
}
