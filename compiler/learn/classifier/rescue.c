// A class of one or two examples cannot pay for a rule, however clean. Here the price is waived for
// a rule that covers a fair part of a neglected class and nothing else, so it can harm no example.
#include "compiler/learn/classifier/train.h"

#include "compiler/learn/classifier/pure.h"
#include "support/bits.h"

#include <string.h>

enum { RARE_ROWS = 30 }; // a larger class would have paid for any clean rule

// Finds the class's rows that it does not win, and counts them.
static uint32_t find_lost(const Model *model, uint32_t k, uint64_t *lost) {
    const Class *class = &model->data->classes.items[k];
    memset(lost, 0, model->data->words * sizeof *lost);
    for (uint32_t row = class->first; row < class->end; row++)
        if (!model_wins(model, k, row, SAFE_MARGIN))
            bits_add(lost, row);
    return count_in_class(class, lost);
}

// Adds a pure vote, with the weight to win all of its rows, in place of the votes that it subsumes.
static bool adopt(Model *model, Vote *vote, uint64_t *spare) {
    const Dataset *data = model->data;
    for (uint32_t i = model->votes.count; i--;) {
        const Vote *other = &model->votes.items[i];
        memcpy(spare, other->cover, data->words * sizeof *spare);
        bits_subtract(spare, vote->cover, data->words);
        if (other->class == vote->class &&
            !count_in_class(&data->classes.items[vote->class], spare))
            model_remove(model, i);
    }
    double margin = 0;
    BITS_FOR_EACH (row, vote->cover, data->words)
        margin = fmin(margin, model_margin(model, vote->class, row));
    vote->weight = 2 - margin;
    return model_add(model, vote);
}

// Any few rows can be singled out, which says nothing unless they are many for the rule's length.
static bool is_convincing(const Dataset *data, const Vote *vote) {
    const Class *class = &data->classes.items[vote->class];
    const uint32_t own = count_in_class(class, vote->cover);
    const double surprise = own * steady_log((double)data->row_count / class_rows(class));
    return own * 3 >= class_rows(class) &&
           surprise >= premise_cost(&vote->premise) * dataset_choice(data);
}

static bool rescue_class(Model *model, Searcher *searcher, uint32_t k) {
    const Dataset *data = model->data;
    const Class *class = &data->classes.items[k];
    uint64_t *wanted = searcher->misses[0];
    Vote vote = {.class = k, .cover = searcher->trial_cover};
    const uint32_t lost = find_lost(model, k, wanted);
    if (lost * 10 < class_rows(class))
        return true;
    bits_add_range(wanted, class->first, class->end);
    if (find_pure_vote(searcher, (PureSearch){wanted, .covetous = true}, &vote) &&
        bits_within(wanted, vote.cover, data->words))
        return adopt(model, &vote, searcher->spare);
    while (model->votes.count < most_votes(model) &&
           find_lost(model, k, wanted) * 3 >= class_rows(class) &&
           find_pure_vote(searcher, (PureSearch){.wanted = wanted}, &vote) &&
           is_convincing(data, &vote))
        if (!adopt(model, &vote, searcher->spare))
            return false;
    return true;
}

bool rescue_rare_classes(Model *model, Searcher *searcher) {
    const Dataset *data = model->data;
    for (uint32_t k = 0; k < data->classes.count && model->votes.count < most_votes(model); k++)
        if (fmin(class_rows(&data->classes.items[k]), class_mass(data, k)) <= RARE_ROWS &&
            !rescue_class(model, searcher, k))
            return false;
    return true;
}
