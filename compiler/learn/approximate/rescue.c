// A class of one or two examples cannot pay for a rule, however clean. Here the price is waived for
// a rule that covers a fair part of a neglected class and nothing else, so it can harm no example.
#include "compiler/learn/approximate/train.h"

#include "support/bits.h"

#define SAFE_MARGIN 0.2 // nats; more than rounding the certainties can take away

static uint32_t count_own(const Class *class, const uint64_t *rows) {
    uint32_t own = 0;
    for (uint32_t row = class->first; row < class->end; row++)
        own += bits_has(rows, row);
    return own;
}

static bool is_pure(const Model *model, const Vote *vote) {
    const Class *class = &model->data->classes.items[vote->class];
    return count_own(class, vote->cover) == bits_count(vote->cover, model->data->words);
}

// Samples the class's rows that it does not win, against all rows of other classes, and returns
// whether those are most of the class.
static bool sample_if_neglected(Searcher *searcher, uint32_t k) {
    const Dataset *data = searcher->model->data;
    const Class *class = &data->classes.items[k];
    const double *odds = model_odds(searcher->model, k);
    Sample *sample = &searcher->sample;
    sample->count = 0;
    for (uint32_t row = class->first; row < class->end; row++)
        if (odds[row] < 0.6 * searcher->model->totals[row] &&
            model_margin(searcher->model, k, row) < SAFE_MARGIN)
            sample->rows[sample->count++] = row;
    if (sample->count * 3 < class_rows(class))
        return false;
    // Each side weighs the same.
    for (uint32_t i = 0; i < sample->count; i++)
        sample->amounts[i] = (int32_t)(data->row_count / sample->count);
    for (uint32_t row = 0; row < data->row_count; row++) {
        sample->rows[sample->count] = row;
        sample->amounts[sample->count] = -1;
        sample->count += !class_has(class, row);
    }
    return true;
}

// Narrows each threshold to the rows of the class, since bins are too coarse for so few.
static void tighten(const Dataset *data, Vote *vote) {
    const Class *class = &data->classes.items[vote->class];
    for (uint32_t i = 0; i < vote->premise.count; i++) {
        Term *term = &vote->premise.terms[i];
        const Feature *feature = &data->features.items[term->feature];
        double low = INFINITY, high = -INFINITY;
        for (uint32_t row = class->first; term_is_threshold(term) && row < class->end; row++) {
            if (bits_has(vote->cover, row)) {
                low = fmin(low, feature_position(data, feature, row));
                high = fmax(high, feature_position(data, feature, row));
            }
        }
        if (low <= high)
            *term = term_threshold(data, term->feature, term->kind,
                                   term->kind == TERM_AT_MOST ? high : nextafter(low, -INFINITY));
    }
}

static void drop_needless_terms(Searcher *searcher, Vote *vote) {
    const Dataset *data = searcher->model->data;
    for (uint32_t i = 0; i < vote->premise.count;) {
        premise_cover(data, &vote->premise, i, vote->cover, searcher->spare);
        if (premise_is_anchored(data, &vote->premise, i) && is_pure(searcher->model, vote))
            premise_remove(&vote->premise, i);
        else
            i++;
    }
    premise_cover(data, &vote->premise, NO_INDEX, vote->cover, searcher->spare);
}

// Finds a pure vote, weighed to win all of its rows. False if there is none worth having.
static bool find_pure_vote(Searcher *searcher, Vote *vote) {
    const Model *model = searcher->model;
    const Dataset *data = model->data;
    const Class *class = &data->classes.items[vote->class];
    Query query = searcher_query(searcher, vote->class, 1);
    query.price = 0;
    grow_premise(searcher, &(Attempt){.class = vote->class}, query, &vote->premise);
    premise_cover(data, &vote->premise, NO_INDEX, vote->cover, searcher->spare);
    tighten(data, vote);
    drop_needless_terms(searcher, vote);
    const uint32_t own = count_own(class, vote->cover);
    // Any one row can be singled out, so that says nothing unless it is the whole class.
    if (!is_pure(model, vote) || own * 3 < class_rows(class) || own < smaller(2, class_rows(class)))
        return false;
    double margin = SAFE_MARGIN;
    BITS_FOR_EACH (row, vote->cover, data->words)
        margin = fmin(margin, model_margin(model, vote->class, row));
    vote->weight = 2 - margin;
    return margin < SAFE_MARGIN && vote_is_allowed(model, vote);
}

static bool adopt(Model *model, const Vote *vote) {
    LIST_FOR_EACH (Vote, twin, &model->votes) {
        const size_t words = model->data->words;
        if (twin->class == vote->class && bits_within(twin->cover, vote->cover, words) &&
            bits_within(vote->cover, twin->cover, words)) {
            model_set_weight(model, twin, twin->weight + vote->weight);
            return true;
        }
    }
    return model_add(model, vote);
}

bool rescue_rare_classes(Model *model, Searcher *searcher) {
    for (uint32_t k = 0; k < model->data->classes.count; k++) {
        while (model->votes.count < most_votes(model) && sample_if_neglected(searcher, k)) {
            Vote vote = {.class = k, .cover = searcher->trial_cover};
            if (!find_pure_vote(searcher, &vote))
                break;
            if (!adopt(model, &vote))
                return false;
        }
    }
    return true;
}
