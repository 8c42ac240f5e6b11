// Takes out of a model what it can do without.
#include "compiler/learn/classifier/train.h"

#include "compiler/learn/classifier/pure.h"
#include "support/bits.h"

#include <string.h>

double model_margin(const Model *model, uint32_t class, uint32_t row) {
    double rival = 1e-300;
    for (uint32_t k = 0; k < model->data->classes.count; k++)
        if (k != class && model_odds(model, k)[row] > rival)
            rival = model_odds(model, k)[row];
    return steady_log(model_odds(model, class)[row]) - steady_log(rival);
}

bool model_wins(const Model *model, uint32_t class, uint32_t row, double margin) {
    // Beating all the others together is quick to see, and e^x <= 1 + x + x^2 + x^4 up to 5.
    const double odds = model_odds(model, class)[row], square = margin * margin;
    return (margin <= 5 &&
            odds > (model->totals[row] - odds) * (1 + margin + square + square * square)) ||
           model_margin(model, class, row) > margin;
}

void count_conclusions(const Model *model, uint8_t *conclusions) {
    memset(conclusions, 0, model->data->row_count);
    LIST_FOR_EACH (const Vote, vote, &model->votes) {
        const Class *class = &model->data->classes.items[vote->class];
        for (uint32_t row = class->first; row < class->end; row++)
            if (bits_has(vote->cover, row) && conclusions[row] < UINT8_MAX)
                conclusions[row]++;
    }
}

uint32_t most_votes(const Model *model) {
    const uint32_t priors = model->lone_prior == NO_INDEX ? model->data->classes.count - 1 : 1;
    return model->tuning.max_rules - priors;
}

static uint32_t least_worthy(const Model *model) {
    uint32_t least = 0;
    for (uint32_t i = 1; i < model->votes.count; i++)
        if (model->votes.items[i].worth < model->votes.items[least].worth)
            least = i;
    return least;
}

void prune_votes(Model *model) {
    // Two votes may each look needless because of the other, so each is weighed again first.
    while (model->votes.count) {
        const uint32_t index = least_worthy(model);
        Vote *vote = &model->votes.items[index], fitted = *vote;
        const bool crowded = model->votes.count > most_votes(model);
        if (vote->worth > 0 && !crowded)
            break;
        model_weigh(model, &model->workspace, &fitted, vote);
        model_set_weight(model, vote, fitted.weight);
        vote->worth = fitted.worth;
        if (crowded ? least_worthy(model) == index : vote->worth <= 0) {
            model_remove(model, index);
            if (crowded && model->votes.count < most_votes(model) + 16)
                model_refit(model);
        }
    }
}

// Whether the class would lose a row of its own, or nearly, were its score lower by `weight`.
static bool is_needed(const Model *model, uint32_t k, const uint64_t *rows, double weight) {
    const Class *class = &model->data->classes.items[k];
    for (uint32_t row = class->first; row < class->end; row++)
        if (bits_has(rows, row) &&
            !model_wins(model, k, row, weight + model->tuning.spare_margin) &&
            model_wins(model, k, row, 0))
            return true;
    return false;
}

bool vote_is_wanted(const Model *model, const Vote *vote, const uint8_t *conclusions,
                    uint32_t enough) {
    const Class *class = &model->data->classes.items[vote->class];
    for (uint32_t row = class->first; row < class->end; row++)
        if (bits_has(vote->cover, row) && conclusions[row] < enough)
            return true;
    return false;
}

// Revision may have widened other votes over the rows that one was adopted for.
static bool enforce_coverage(Model *model) {
    const uint32_t coverage = model->data->task->options->coverage;
    uint8_t *conclusions = POOL_NEW(&model->pool, uint8_t, model->data->row_count);
    if (!conclusions)
        return false;
    count_conclusions(model, conclusions);
    for (uint32_t i = model->votes.count; i--;) {
        if (!vote_is_wanted(model, &model->votes.items[i], conclusions,
                            smaller(coverage, UINT8_MAX) + 1)) {
            model_remove(model, i);
            count_conclusions(model, conclusions);
        }
    }
    for (int sweep = 0; sweep < 3; sweep++)
        model_refit(model);
    prune_votes(model);
    return true;
}

static int compare_worth(const void *a, const void *b) {
    const Vote *x = a, *y = b;
    if (x->worth != y->worth)
        return x->worth > y->worth ? -1 : 1;
    return x->serial < y->serial ? -1 : 1;
}

// A vote that is mostly wrong, and right only where a pure one is too, hands that one its weight.
static void absorb_vote(Model *model, uint32_t index) {
    const Dataset *data = model->data;
    const Vote *broad = &model->votes.items[index];
    const Class *class = &data->classes.items[broad->class];
    const uint32_t own = count_in_class(class, broad->cover);
    if (2 * own > bits_count(broad->cover, data->words))
        return;
    LIST_FOR_EACH (Vote, vote, &model->votes) {
        if (vote->class == broad->class && vote->weight + broad->weight <= MOST_WEIGHT &&
            bits_within(vote->cover, broad->cover, data->words) &&
            count_in_class(class, vote->cover) == own && vote_is_pure(data, vote)) {
            model_set_weight(model, vote, vote->weight + broad->weight);
            model_remove(model, index);
            return;
        }
    }
}

bool trim_model(Model *model) {
    if (model->votes.count)
        qsort(model->votes.items, model->votes.count, sizeof(Vote), compare_worth);
    if (model->data->task->options->coverage && !enforce_coverage(model))
        return false;
    for (uint32_t i = model->votes.count; i--;) {
        const Vote *vote = &model->votes.items[i];
        if (!is_needed(model, vote->class, vote->cover, vote->weight))
            model_remove(model, i);
    }
    for (uint32_t i = model->votes.count; i--;)
        absorb_vote(model, i);
    const double base = model_lowest_prior(model);
    for (uint32_t k = 0; k < model->data->classes.count; k++)
        if (!is_needed(model, k, model->all_rows, model->priors[k] - base))
            model_set_prior(model, k, base);
    return true;
}
