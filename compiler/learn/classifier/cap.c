// Under --max-rules, the loss is a poor guide: it will spend a rule on making right answers surer,
// and it cannot tell which class should have the one prior that there is room for. So several
// models are trained, each is corrected by counting right answers, and the most accurate is kept.
#include "compiler/learn/classifier/train.h"

#include "support/bits.h"

#include <string.h>

enum {
    MOST_DEFAULTS = 3, // classes tried as the one with a prior
    MOST_CLASSES = 4,  // searched for one correction
    MOST_FAILURES = 6, // exchanges in a row that gain nothing
};

#define LEAD 0.05     // nats by which a row must be won to count, since certainties get rounded
#define HEAVIEST 12.0 // nats
#define LEAST_GAIN 0.5

typedef struct Corrector {
    Pool pool;
    Model *model;
    Searcher *searcher;
    uint64_t *won; // rows
    Keyed *losses; // for each class, minus the mass that it loses; then as many spare
    Vote best, trial, held;
} Corrector;

// Finds the rows that are won, orders the classes by what they lose, and returns the mass won.
static double take_stock(Corrector *corrector) {
    const Dataset *data = corrector->model->data;
    memset(corrector->won, 0, data->words * sizeof(uint64_t));
    double won = data->row_count;
    for (uint32_t k = 0; k < data->classes.count; k++) {
        const Class *class = &data->classes.items[k];
        for (uint32_t row = class->first; row < class->end; row++)
            if (model_wins(corrector->model, k, row, LEAD))
                bits_add(corrector->won, row);
        const double lost = (double)data->masses[class->first] *
                            (class_rows(class) - count_in_class(class, corrector->won));
        corrector->losses[k] = (Keyed){-lost, k};
        won -= lost;
    }
    sort_keyed(corrector->losses, corrector->losses + data->classes.count, data->classes.count);
    return won;
}

// In rows.
static double price_of(const Model *model, const Vote *vote) {
    return model->price * premise_cost(&vote->premise);
}

// Lists the covered rows that the vote could win or spoil, by the weight that would do it.
static uint32_t list_turning_points(const Corrector *corrector, const Vote *vote, Keyed *points) {
    const Model *model = corrector->model;
    uint32_t count = 0, k = 0;
    BITS_FOR_EACH (row, vote->cover, model->data->words) {
        while (row >= model->data->classes.items[k].end)
            k++;
        const bool won = bits_has(corrector->won, row);
        const double odds = fmax(1e-30, model_odds(model, vote->class)[row]);
        if (k == vote->class && !won)
            points[count++] = (Keyed){LEAD - model_margin(model, k, row), row};
        else if (k != vote->class && won)
            points[count++] = (Keyed){steady_log(model_odds(model, k)[row] / odds) - LEAD, row};
    }
    sort_keyed(points, points + count, count);
    return count;
}

// Sets the weight that wins most, and the vote's worth in rows.
static void weigh_by_answers(const Corrector *corrector, Vote *vote) {
    const Dataset *data = corrector->model->data;
    Keyed *points = corrector->searcher->keyed;
    const uint32_t count = list_turning_points(corrector, vote, points);
    double gain = -price_of(corrector->model, vote);
    vote->worth = 0;
    for (uint32_t i = 0; i < count && points[i].key < HEAVIEST; i++) {
        const uint32_t row = points[i].item;
        gain += class_has(&data->classes.items[vote->class], row) ? data->masses[row]
                                                                  : -data->masses[row];
        const double room = i + 1 < count ? points[i + 1].key - points[i].key : INFINITY;
        if (gain > vote->worth && room > LEAD) {
            vote->worth = gain;
            vote->weight = points[i].key + fmin(1, room / 2);
        }
    }
}

static void copy_vote(const Dataset *data, Vote *to, const Vote *from) {
    uint64_t *cover = memcpy(to->cover, from->cover, data->words * sizeof *cover);
    *to = *from;
    to->cover = cover;
}

// Grows a premise for the class's lost rows, against the won rows of the others.
static void propose_correction(Corrector *corrector, uint32_t k, bool of_gains) {
    Searcher *searcher = corrector->searcher;
    const Dataset *data = corrector->model->data;
    const double unit = data->row_count * 0x1p-29;
    Query query = searcher_query(searcher, k, unit);
    query.of_gains = of_gains;
    for (uint32_t row = 0; row < data->row_count; row++) {
        const bool own = class_has(query.class, row), won = bits_has(corrector->won, row);
        searcher->sample.rows[row] = row;
        searcher->sample.amounts[row] = (int32_t)(data->masses[row] / unit) * (own - won);
    }
    searcher->sample.count = data->row_count;
    Vote *trial = &corrector->trial;
    *trial = (Vote){.class = k, .cover = trial->cover};
    for (grow_premise(searcher, 0, query, &trial->premise); trial->premise.count;
         trial->premise.count--) {
        premise_cover(data, &trial->premise, NO_INDEX, trial->cover, searcher->spare);
        weigh_by_answers(corrector, trial);
        if (trial->worth > corrector->best.worth && vote_is_allowed(corrector->model, trial))
            copy_vote(data, &corrector->best, trial);
    }
}

// Whether a new vote, left in `best`, is worth more than `worth`. Stock must have been taken.
static bool find_correction(Corrector *corrector, double worth) {
    const uint32_t classes = smaller(corrector->model->data->classes.count, MOST_CLASSES);
    corrector->best.worth = worth;
    for (uint32_t i = 0; i < classes && -corrector->losses[i].key > corrector->best.worth; i++) {
        propose_correction(corrector, corrector->losses[i].item, false);
        propose_correction(corrector, corrector->losses[i].item, true);
    }
    return corrector->best.worth > worth;
}

// Puts a correction in the place of a vote if it wins more. Either way that one ends up last.
static bool exchange(Corrector *corrector, uint32_t index, bool *changed) {
    Model *model = corrector->model;
    const double before = take_stock(corrector);
    copy_vote(model->data, &corrector->held, &model->votes.items[index]);
    model_remove(model, index);
    const double worth = before - take_stock(corrector) - price_of(model, &corrector->held);
    *changed = find_correction(corrector, fmax(0, worth) + LEAST_GAIN);
    return model_add(model, *changed ? &corrector->best : &corrector->held);
}

static uint32_t oldest_vote(const Model *model) {
    uint32_t oldest = 0;
    for (uint32_t i = 1; i < model->votes.count; i++)
        if (model->votes.items[i].serial < model->votes.items[oldest].serial)
            oldest = i;
    return oldest;
}

// Priors count as rules, and there is always one.
static uint32_t count_rules(const Model *model) {
    const double base = model_lowest_prior(model);
    uint32_t priors = 0;
    for (uint32_t k = 0; k < model->data->classes.count; k++)
        priors += model->priors[k] > base + 1e-9;
    return model->votes.count + (priors ? priors : 1);
}

static bool correct(Corrector *corrector) {
    Model *model = corrector->model;
    // The votes are in order of worth, and the least worthy are the first to be challenged.
    for (uint32_t i = model->votes.count; i--;)
        model->votes.items[i].serial = model->adopted++;
    for (uint32_t turns = 2 * model->votes.count, failures = 0;
         turns && failures < smaller(model->votes.count, MOST_FAILURES); turns--) {
        bool changed = false;
        if (!exchange(corrector, oldest_vote(model), &changed))
            return false;
        failures = changed ? 0 : failures + 1;
    }
    if (!trim_model(model))
        return false;
    while (count_rules(model) < model->tuning.max_rules) {
        take_stock(corrector);
        if (!find_correction(corrector, LEAST_GAIN))
            break;
        if (!model_add(model, &corrector->best))
            return false;
    }
    return true;
}

typedef struct Contest {
    Model *winner;
    Tuning tuning;
    Diagnostics *diagnostics;
    double most_won;
    uint32_t defaults[MOST_DEFAULTS], default_count; // tried, or to be tried
} Contest;

// The class that loses most has had the least use of the votes, and may do better as the default.
static void nominate_default(Contest *contest, const Keyed *losses, uint32_t classes) {
    for (uint32_t i = 0; i < classes && contest->default_count < MOST_DEFAULTS; i++) {
        bool known = false;
        for (uint32_t j = 0; j < contest->default_count; j++)
            known |= contest->defaults[j] == losses[i].item;
        if (!known) {
            contest->defaults[contest->default_count++] = losses[i].item;
            return;
        }
    }
}

static bool corrector_start(Corrector *corrector) {
    const Dataset *data = corrector->model->data;
    Pool *pool = &corrector->pool;
    corrector->searcher = searcher_new(pool, corrector->model);
    corrector->won = POOL_NEW(pool, uint64_t, data->words);
    corrector->losses = POOL_NEW(pool, Keyed, 2 * (size_t)data->classes.count);
    corrector->best.cover = POOL_NEW(pool, uint64_t, data->words);
    corrector->trial.cover = POOL_NEW(pool, uint64_t, data->words);
    corrector->held.cover = POOL_NEW(pool, uint64_t, data->words);
    return !pool->failed;
}

static bool enter_model(Contest *contest, uint32_t lone_prior) {
    const Dataset *data = contest->winner->data;
    Model model;
    Corrector corrector = {.model = &model};
    // Corrections take no account of --coverage.
    const bool done = model_start(&model, data, &contest->tuning, lone_prior) &&
                      train_model(&model, contest->diagnostics) && corrector_start(&corrector) &&
                      (model.is_definition || data->task->options->coverage || correct(&corrector));
    if (done) {
        const double won = take_stock(&corrector);
        nominate_default(contest, corrector.losses, data->classes.count);
        if (won > contest->most_won) {
            const Model loser = *contest->winner;
            *contest->winner = model;
            model = loser;
            contest->most_won = won;
        }
    }
    pool_free(&corrector.pool);
    pool_free(&model.pool);
    return done;
}

static uint32_t heaviest_class(const Dataset *data) {
    uint32_t heaviest = 0;
    for (uint32_t k = 1; k < data->classes.count; k++)
        if (class_mass(data, k) > class_mass(data, heaviest))
            heaviest = k;
    return heaviest;
}

bool train_within_cap(Model *model, const Dataset *data, const Tuning *tuning,
                      Diagnostics *diagnostics) {
    Tuning uncapped = *tuning;
    uncapped.max_rules = UINT32_MAX;
    if (!model_start(model, data, &uncapped, NO_INDEX) || !train_model(model, diagnostics))
        return false;
    if (count_rules(model) <= tuning->max_rules)
        return true;
    Contest contest = {model, *tuning, diagnostics, -1, {heaviest_class(data)}, 1};
    const uint32_t priors = data->classes.count - 1;
    if (priors <= tuning->max_rules / 2 && !enter_model(&contest, NO_INDEX))
        return false;
    // Under a loose cap, a prior for each class costs too little for the choice of one to matter.
    for (uint32_t i = 0; priors > tuning->max_rules / 16 && i < contest.default_count; i++)
        if (!enter_model(&contest, contest.defaults[i]))
            return false;
    return true;
}
