#include "compiler/learn/classifier/pure.h"

#include "support/bits.h"

#include <string.h>

bool vote_is_pure(const Dataset *data, const Vote *vote) {
    return count_in_class(&data->classes.items[vote->class], vote->cover) ==
           bits_count(vote->cover, data->words);
}

// The wanted rows, against all rows of other classes. Unless covetous, the sides weigh alike.
static void sample_sides(Searcher *searcher, const Class *class, PureSearch search) {
    const uint64_t *wanted = search.wanted;
    const Dataset *data = searcher->model->data;
    const uint32_t foreign = data->row_count - class_rows(class);
    const int32_t amount = (int32_t)(foreign / fmax(1, bits_count(wanted, data->words)) + 1) *
                           (search.covetous ? 256 : 1);
    Sample sample = searcher->sample;
    sample.count = 0;
    for (uint32_t row = 0, rows = data->row_count; row < rows; row++) {
        const bool own = class_has(class, row);
        sample.rows[sample.count] = row;
        sample.amounts[sample.count] = own ? amount : -1;
        sample.count += !own || bits_has(wanted, row);
    }
    searcher->sample = sample;
}

static Term tightened(const Dataset *data, const Term *term, const uint64_t *rows) {
    const Feature *feature = &data->features.items[term->feature];
    const double sign = term->kind == TERM_AT_MOST ? 1 : -1;
    double furthest = -INFINITY;
    BinSet bins = {0};
    BITS_FOR_EACH (row, rows, data->words) {
        bits_add(bins.bits, feature->bins[row]);
        if (term_is_threshold(term))
            furthest = fmax(furthest, sign * feature_position(data, feature, row));
    }
    switch (term->kind) {
    case TERM_AMONG: return term_among(data, term->feature, &bins);
    case TERM_AT_MOST: return term_threshold(data, term->feature, term->kind, furthest);
    case TERM_ABOVE:
        return term_threshold(data, term->feature, term->kind, nextafter(-furthest, -INFINITY));
    default: return *term;
    }
}

// A set that narrowing makes no cheaper stays as general as it was.
void tighten_vote(Searcher *searcher, const uint64_t *wanted, Vote *vote) {
    const Dataset *data = searcher->model->data;
    if (!bits_meet(vote->cover, wanted, data->words))
        return;
    bits_and(vote->cover, wanted, data->words);
    for (uint32_t i = 0; i < vote->premise.count; i++) {
        Term *term = &vote->premise.terms[i];
        const Term narrow = tightened(data, term, vote->cover);
        if (narrow.cost <= term->cost)
            *term = narrow;
    }
    premise_cover(data, &vote->premise, NO_INDEX, vote->cover, searcher->spare);
}

// Puts first the terms that accept most rows, which are the likeliest to be there by chance.
static void order_by_breadth(Searcher *searcher, Premise *premise) {
    const Dataset *data = searcher->model->data;
    const Premise given = *premise;
    Keyed order[MAX_TERMS], spare[MAX_TERMS];
    for (uint32_t i = 0; i < given.count; i++) {
        term_cover(data, &given.terms[i], searcher->spare);
        order[i] = (Keyed){-(double)bits_count(searcher->spare, data->words), i};
    }
    sort_keyed(order, spare, given.count);
    for (uint32_t i = 0; i < given.count; i++)
        premise->terms[i] = given.terms[order[i].item];
}

static void drop_needless_terms(Searcher *searcher, Vote *vote) {
    const Dataset *data = searcher->model->data;
    for (uint32_t i = 0; i < vote->premise.count;) {
        premise_cover(data, &vote->premise, i, vote->cover, searcher->spare);
        if (premise_is_anchored(data, &vote->premise, i) && vote_is_pure(data, vote))
            premise_remove(&vote->premise, i);
        else
            i++;
    }
    premise_cover(data, &vote->premise, NO_INDEX, vote->cover, searcher->spare);
}

// The position furthest out among the rows of the class that no other class's row comes before.
static double last_pure_position(const Dataset *data, const Class *class, const Term *term,
                                 const uint64_t *rows) {
    const Feature *feature = &data->features.items[term->feature];
    const double sign = term->kind == TERM_AT_MOST ? 1 : -1;
    double barrier = INFINITY, furthest = -INFINITY;
    BITS_FOR_EACH (row, rows, data->words)
        if (!class_has(class, row))
            barrier = fmin(barrier, sign * feature_position(data, feature, row));
    BITS_FOR_EACH (row, rows, data->words)
        if (sign * feature_position(data, feature, row) < barrier)
            furthest = fmax(furthest, sign * feature_position(data, feature, row));
    return isinf(barrier) ? NAN : sign * furthest;
}

void widen_thresholds(Searcher *searcher, Vote *vote) {
    const Dataset *data = searcher->model->data;
    for (uint32_t i = 0; i < vote->premise.count; i++) {
        Term *term = &vote->premise.terms[i];
        if (!term_is_threshold(term))
            continue;
        premise_cover(data, &vote->premise, i, vote->cover, searcher->spare);
        const double last =
            last_pure_position(data, &data->classes.items[vote->class], term, vote->cover);
        if (isfinite(last))
            *term = term_threshold(data, term->feature, term->kind,
                                   term->kind == TERM_AT_MOST ? last : nextafter(last, -INFINITY));
    }
    premise_cover(data, &vote->premise, NO_INDEX, vote->cover, searcher->spare);
}

bool generalise_pure_vote(Searcher *searcher, Vote *vote) {
    drop_needless_terms(searcher, vote);
    widen_thresholds(searcher, vote);
    drop_needless_terms(searcher, vote);
    return vote_is_allowed(searcher->model, vote);
}

// Growth stops when shedding foreign rows costs too many wanted ones. Making the foreign ones
// outweigh them sends it on. False if none is left.
static bool press_on(Sample *sample) {
    uint32_t wanted = 0;
    for (uint32_t i = 0; i < sample->count; i++)
        wanted += sample->amounts[i] > 0;
    const uint32_t foreign = sample->count - wanted;
    for (uint32_t i = 0; wanted && foreign && i < sample->count; i++)
        sample->amounts[i] = sample->amounts[i] > 0 ? (int32_t)(4 * sample->count / wanted)
                                                    : -(int32_t)(5 * sample->count / foreign);
    return wanted && foreign;
}

bool find_pure_vote(Searcher *searcher, PureSearch search, Vote *vote) {
    const uint64_t *wanted = search.wanted;
    const Dataset *data = searcher->model->data;
    sample_sides(searcher, &data->classes.items[vote->class], search);
    Query query = searcher_query(searcher, vote->class, 1);
    query.price = 0;
    query.panel_count = search.covetous ? data->panels.count : data->near_panels;
    query.no_sets = search.no_sets;
    vote->premise.count = 0;
    grow_premise(searcher, search.opening, query, &vote->premise);
    for (uint32_t rows = UINT32_MAX; !search.covetous && searcher->sample.count < rows &&
                                     vote->premise.count && press_on(&searcher->sample);) {
        rows = searcher->sample.count;
        grow_premise(searcher, 0, query, &vote->premise);
    }
    premise_cover(data, &vote->premise, NO_INDEX, vote->cover, searcher->spare);
    // Bins may be too coarse to part the classes, where the rows' own positions do.
    if (!vote_is_pure(data, vote))
        tighten_vote(searcher, wanted, vote);
    if (search.shrinks)
        shrink_vote(searcher, wanted, vote);
    if (!vote_is_pure(data, vote) || !bits_meet(vote->cover, wanted, data->words))
        return false;
    if (search.covetous)
        order_by_breadth(searcher, &vote->premise);
    return generalise_pure_vote(searcher, vote);
}
