// Learns a list by local search: insert the best new rule at any position, and take each rule out
// to regrow, move or drop it. The classifier goes first, and says what kind of table this is.
#include "compiler/learn/classifier/list/list.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "compiler/learn/classifier/train/train.h"
#include "support/bits.h"
#include "support/random.h"

#include <stdlib.h>
#include <string.h>

#define LEAST_GAIN 1e-6
enum { MOST_TRIED_DROPS = 128 };

typedef struct ListSearch {
    Pool pool;
    DecisionList *list;
    Proposer proposer;
    RowSample sample;
    IndexList some_features;
    float *probabilities, *targets, *masses, *spreads;
    Random random;
} ListSearch;

static double objective_of(const DecisionList *list) {
    return list_loss(list) + list->price * list_cost(list);
}

static bool entry_is_allowed(DecisionList *list, const Entry *entry) {
    list_owned(list, entry);
    return rule_is_allowed(list->data, &entry->premise, list->reach, entry->likeliest);
}

typedef struct Placement {
    Entry *entry;
    uint32_t position;
    double gain;
} Placement;

static void consider(DecisionList *list, const Premise *premise, int sign, Placement *best) {
    Placement placement = {premise->count ? list_entry(list, premise, sign) : NULL, 0, 0};
    if (!placement.entry)
        return;
    placement.gain = list_place(list, placement.entry, &placement.position);
    const Placement loser = placement.gain > best->gain ? *best : placement;
    *best = placement.gain > best->gain ? placement : *best;
    if (loser.entry)
        list_release(list, loser.entry);
}

// Local search from a placed entry, with its probabilities held still.
static void revise(ListSearch *search, Placement *best) {
    DecisionList *list = search->list;
    list_place(list, best->entry, &best->position);
    const double total = list_weigh_rows(list, best->position, search->proposer.gains);
    const Revision revision = {.sign = best->entry->sign,
                               .total = total,
                               .price = list->price,
                               .resolution = REVISION_RESOLUTION * list->price,
                               .exact = true,
                               .salt = (uint32_t)random_bits(&search->random)};
    Premise premise = best->entry->premise;
    if (revise_premise(&search->proposer, &revision, &premise))
        consider(list, &premise, revision.sign, best);
}

// Inserts it if it gains more than `least`, and keeps to the controls.
static bool adopt(DecisionList *list, Placement placement, double least) {
    if (!placement.entry)
        return false;
    if (placement.gain > least + LEAST_GAIN) {
        list_insert(list, placement.entry, placement.position);
        if (list_is_monotone(list) && entry_is_allowed(list, placement.entry))
            return true;
        list_remove(list, placement.entry);
    }
    list_release(list, placement.entry);
    return false;
}

// Samples what one class lacks among the rows that reach a position. False if it lacks nothing.
static bool sample_residuals(ListSearch *search, uint32_t class, uint32_t position) {
    DecisionList *list = search->list;
    const Dataset *data = list->data;
    list_predict(list, class, position, search->probabilities, search->masses);
    const float *targets = list->targets ? list->targets : data->labels;
    Labels labels = {targets + (data->logit_count > 1 ? class : 0) * padded_rows(data),
                     search->masses, data->words};
    if (data->logit_count == 1 && class == 0) {
        for (size_t row = 0; row < padded_rows(data); row++)
            search->targets[row] = 1 - labels.targets[row];
        labels.targets = search->targets;
    }
    const double missed =
        RUN_KERNEL(data, measure_residuals, search->proposer.gains, search->probabilities, &labels);
    const double total =
        RUN_KERNEL(data, measure_spreads, search->spreads, search->probabilities, &labels);
    sample_rows(data, &search->sample, search->proposer.gains, search->spreads, total,
                2 * list->price, (uint32_t)random_bits(&search->random));
    return missed > LEAST_MISSED * list->price;
}

// The first predicate is the best on a random `share` of the features.
static bool insert_rule(ListSearch *search, uint32_t class, uint32_t position, double share) {
    DecisionList *list = search->list;
    const Dataset *data = list->data;
    Proposer *proposer = &search->proposer;
    if (!sample_residuals(search, class, position))
        return false;
    search->some_features.count = 0;
    const uint32_t sure = random_below(&search->random, data->features.count);
    LIST_FOR_EACH (const uint32_t, feature, &data->all_features)
        if (random_unit(&search->random) < share || *feature == sure)
            search->some_features.items[search->some_features.count++] = *feature;
    const int sign = data->classes.count == 2 && !class ? -1 : 1;
    histogram_reset(&proposer->covered, &search->sample, &search->some_features);
    histogram_fill(&proposer->covered, &proposer->filler, data->all_rows);
    Premise premise = {0};
    const Query query = {.premise = &premise,
                         .without = NO_INDEX,
                         .sign = sign,
                         .unit = search->sample.unit,
                         .price = LIST_GROWTH_PRICE * list->price,
                         .parent = proposer->covered.total,
                         .ridge = SMOOTHING,
                         .purity = purity_bonus(data, class)};
    const Choice opening = best_predicate(data, &proposer->covered, &query);
    Placement best = {.gain = -INFINITY};
    Growth growth = {0};
    if (proposer->covered.total && !isinf(opening.merit)) {
        premise_add(&premise, &opening.predicate);
        grow_premise(proposer, &search->sample, query, false, &growth);
    }
    for (uint32_t i = 0; i < growth.count; i++)
        consider(list, &growth.premises[i], sign, &best);
    if (share < 1 && best.gain <= 0 && list->order.count < SEEDED_RULES) {
        for (uint32_t row = 0; row < data->row_count; row++)
            proposer->gains[row] *= proposer->gains[row] < 0 ? SEED_CAUTION : 1;
        const Revision seeding = {sign, .price = list->price,
                                  .salt = (uint32_t)random_bits(&search->random)};
        if (seed_premise(proposer, &seeding, &premise) != NO_INDEX)
            consider(list, &premise, sign, &best);
    }
    if (best.entry)
        revise(search, &best);
    return adopt(list, best, 0);
}

static void regrow(ListSearch *search, Entry *entry) {
    DecisionList *list = search->list;
    const double before = objective_of(list);
    const uint32_t position = list_position(list, entry);
    list_remove(list, entry);
    const double worth = objective_of(list) - before;
    const bool may_go = list_is_monotone(list);
    Placement best = {.gain = -INFINITY};
    consider(list, &entry->premise, entry->sign, &best);
    if (best.entry)
        revise(search, &best);
    if (adopt(list, best, may_go ? fmax(0, worth) : worth) || (may_go && worth <= 0))
        list_release(list, entry);
    else
        list_insert(list, entry, position);
}

static void regrow_all(ListSearch *search) {
    for (uint32_t i = search->list->order.count - 1;
         i-- && may_go_on(search->list->data->watch, &search->list->pool);)
        regrow(search, search->list->order.items[smaller(i, search->list->order.count - 2)]);
}

static void insert_rules(ListSearch *search, uint32_t failures, uint32_t max_rules) {
    DecisionList *list = search->list;
    const uint32_t classes = list->data->classes.count;
    const uint32_t tries = classes * (LIST_TRIES + list->order.count / (4 * classes));
    for (uint32_t i = 0;
         i < tries && list->order.count < max_rules && may_go_on(list->data->watch, &list->pool);
         i++) {
        // At the end, at the top, and anywhere.
        const uint32_t turn = i / classes, last = list->order.count - 1;
        const uint32_t position = turn == 0   ? last
                                  : turn == 1 ? 0
                                              : random_below(&search->random, last + 1);
        insert_rule(search, i % classes, position, failures || turn > 2 ? 0.5 : 1);
    }
}

// `objective` gives the price. With a `budget` in conditions, gives up once that is passed.
static void descend(ListSearch *search, const Objective *objective, double budget) {
    DecisionList *list = search->list;
    const Dataset *data = list->data;
    for (uint32_t round = 0, failures = 0;
         failures < (isfinite(budget) && list_errors(list) > 0 ? EXACT_PATIENCE : LIST_PATIENCE) &&
         round < MOST_VISITS && list_cost(list) <= budget && !list->pool.failed;
         round++) {
        list->price = price_at(objective, data, list_loss(list) - ERROR_CHARGE * list_errors(list),
                               list_cost(list), null_loss(data));
        const double before = objective_of(list);
        insert_rules(search, failures, MOST_LIST_RULES);
        regrow_all(search);
        failures = before - objective_of(list) > PROGRESS * list->price ? 0 : failures + 1;
    }
}

static int by_mass(const void *left, const void *right) {
    const Entry *a = *(Entry *const *)left, *b = *(Entry *const *)right;
    return a->totals.mass != b->totals.mass
               ? (a->totals.mass > b->totals.mass) - (a->totals.mass < b->totals.mass)
               : compare_indexes(&b->id, &a->id);
}

// Trying each rule before each drop takes too long in a list far over its limit, so the rules that
// take the fewest rows go untried.
static void drop_lightest(ListSearch *search, uint32_t max_rules) {
    DecisionList *list = search->list;
    const uint32_t count = list->order.count;
    if (count <= max_rules + MOST_TRIED_DROPS)
        return;
    Entry **rules = pool_copy(&search->pool, list->order.items, count, sizeof *rules);
    list->pool.failed |= !rules;
    if (rules)
        qsort(rules, count - 1, sizeof *rules, by_mass);
    for (uint32_t i = 0; rules && i < count - max_rules - MOST_TRIED_DROPS; i++) {
        list_remove(list, rules[i]);
        list_release(list, rules[i]);
    }
}

// Takes out the rule that is missed least, among those that break a control if there are any.
static bool drop_rule(DecisionList *list, bool in_any_case) {
    Entry *cheapest = NULL;
    double least = INFINITY;
    const bool was_monotone = list_is_monotone(list);
    for (uint32_t i = 0; i + 1 < list->order.count; i++) {
        Entry *entry = list->order.items[i];
        const bool allowed = entry_is_allowed(list, entry);
        if (allowed && was_monotone && !in_any_case)
            continue;
        list_remove(list, entry);
        const double loss = !allowed ? -1 : list_loss(list) * (list_is_monotone(list) ? 1 : 2);
        list_insert(list, entry, i);
        if (loss < least) {
            least = loss;
            cheapest = entry;
        }
    }
    if (cheapest) {
        list_remove(list, cheapest);
        list_release(list, cheapest);
    }
    return cheapest;
}

static void copy_rules(DecisionList *copy, const DecisionList *list) {
    for (uint32_t i = 0; !copy->pool.failed && i + 1 < list->order.count; i++) {
        Entry *entry = list_entry(copy, &list->order.items[i]->premise, list->order.items[i]->sign);
        if (entry)
            list_insert(copy, entry, i);
    }
}

static void replace_list(DecisionList *list, DecisionList *other) {
    other->price = list->price;
    other->pool.failed |= list->pool.failed;
    pool_free(&list->pool);
    *list = *other;
}

// Counts the list's rules on the labels. If then a few more rules leave no error, the data are free
// of noise, and those are added.
static void finish(ListSearch *search) {
    DecisionList *list = search->list, other;
    if (list->targets) {
        list_start(&other, list->data, NULL);
        copy_rules(&other, list);
        replace_list(list, &other);
    }
    const double budget = EXACT_GROWTH * list_cost(list) + EXACT_ALLOWANCE;
    const double errors = list_errors(list);
    if (list->pool.failed || errors == 0 || errors > EXACT_ROWS ||
        errors > fmin(budget, EXACT_ERRORS * list->data->mass))
        return;
    list_start(&other, list->data, NULL);
    copy_rules(&other, list);
    search->list = &other;
    descend(search, &(Objective){.price = EXACT_PRICE}, EXACT_OVERSHOOT * budget);
    search->list = list;
    if (other.pool.failed || (list_errors(&other) == 0 && list_cost(&other) <= budget))
        replace_list(list, &other);
    else
        pool_free(&other.pool);
}

static bool search_start(ListSearch *search, DecisionList *list, const Dataset *data) {
    *search = (ListSearch){.list = list};
    Pool *pool = &search->pool;
    proposer_start(&search->proposer, pool, data);
    sample_start(&search->sample, pool, data);
    (void)LIST_RESERVE(pool, &search->some_features, data->features.count);
    search->probabilities = POOL_NEW(pool, float, padded_rows(data));
    search->targets = POOL_NEW(pool, float, padded_rows(data));
    search->masses = POOL_NEW(pool, float, padded_rows(data));
    search->spreads = POOL_NEW(pool, float, padded_rows(data));
    return !pool->failed && !list->pool.failed;
}

static void search_list(ListSearch *search, const Model *model, uint32_t max_rules) {
    DecisionList *list = search->list;
    const Dataset *data = list->data;
    Objective objective = model->objective;
    for (uint32_t index = 0; objective.definition && index < data->logit_count; index++)
        LIST_FOR_EACH (Vote *const, vote, &model->logits[index].votes) {
            Entry *entry =
                (*vote)->sign ? list_entry(list, &(*vote)->premise, (*vote)->sign) : NULL;
            if (entry)
                list_insert(list, entry, list->order.count - 1);
        }
    if (!objective.definition)
        objective = objective_of_list(data, list->targets);
    descend(search, &objective, INFINITY);
    finish(search);
    drop_lightest(search, max_rules);
    for (uint32_t drops = 1; !list->pool.failed && list->order.count > max_rules; drops++) {
        drop_rule(list, true);
        if (list->order.count <= max_rules + 4 || drops % (1 + list->order.count / 8) == 0)
            regrow_all(search);
    }
    while (!list->pool.failed && drop_rule(list, false))
        continue;
}

bool train_list(DecisionList *list, Dataset *data, uint32_t max_rules) {
    Model model;
    ListSearch search = {0};
    bool monotone = false;
    LIST_FOR_EACH (const Feature, feature, &data->features)
        monotone |= feature->direction != 0;
    const bool trained = train_guide(&model, data);
    dataset_list_slots(data);
    // The order of a monotone list must hold for the probabilities that it ends with.
    list_start(list, data,
               trained && model.objective.targets != data->labels && !monotone
                   ? model.objective.targets
                   : NULL);
    const bool ok = trained && search_start(&search, list, data);
    if (ok && data->classes.count > 1 && data->features.count)
        search_list(&search, &model, max_rules);
    pool_free(&search.pool);
    model_free(&model);
    return ok && !list->pool.failed && !data->pool.failed;
}
