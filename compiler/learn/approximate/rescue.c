// A class of one or two examples cannot pay for a rule, however clean. Here the price is waived for
// a rule that covers a fair part of a neglected class and nothing else, so it can harm no example.
#include "compiler/learn/approximate/train.h"

#include "compiler/learn/approximate/pure.h"
#include "support/bits.h"

#include <string.h>

// Finds the class's rows that it does not win, and returns whether they are a fair part of it.
static bool is_neglected(const Model *model, uint32_t k, uint64_t *lost) {
    const Class *class = &model->data->classes.items[k];
    memset(lost, 0, model->data->words * sizeof *lost);
    for (uint32_t row = class->first; row < class->end; row++)
        if (!model_wins(model, k, row, SAFE_MARGIN))
            bits_add(lost, row);
    return count_in_class(class, lost) * 3 >= class_rows(class);
}

// Finds a pure vote, weighed to win all of its rows. False if there is none worth having.
static bool find_rescue(Searcher *searcher, const uint64_t *lost, Vote *vote) {
    const Model *model = searcher->model;
    const Class *class = &model->data->classes.items[vote->class];
    if (!find_pure_vote(searcher, (PureSearch){.wanted = lost}, vote))
        return false;
    // Any few rows can be singled out, which says nothing unless they are the whole class.
    const Dataset *data = model->data;
    const uint32_t own = count_in_class(class, vote->cover);
    const double surprise = own * steady_log((double)data->row_count / class_rows(class));
    const double freedom = premise_cost(&vote->premise) * dataset_choice(data);
    if (own < class_rows(class) && (own * 3 < class_rows(class) || surprise < freedom))
        return false;
    double margin = 0;
    BITS_FOR_EACH (row, vote->cover, model->data->words)
        margin = fmin(margin, model_margin(model, vote->class, row));
    vote->weight = 2 - margin;
    return true;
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
    uint64_t *lost = searcher->misses[0];
    for (uint32_t k = 0; k < model->data->classes.count; k++) {
        while (model->votes.count < most_votes(model) && is_neglected(model, k, lost)) {
            Vote vote = {.class = k, .cover = searcher->trial_cover};
            if (!find_rescue(searcher, lost, &vote))
                break;
            if (!adopt(model, &vote))
                return false;
        }
    }
    return true;
}
