// The bookkeeping of a decision list: which entry takes each row, and at what loss.
#include "compiler/learn/classifier/list/list.h"

#include "compiler/learn/classifier/data/numeric.h"
#include "support/bits.h"

#include <assert.h>
#include <string.h>

#define EMPTY 1e-9 // a mass that is only rounding error

static inline void add_row(const DecisionList *list, uint32_t row, double sign, double *masses) {
    const Dataset *data = list->data;
    if (!list->targets)
        masses[data->classes_of[row]] += sign * data->masses[row];
    for (uint32_t k = 0; list->targets && k < data->classes.count; k++)
        masses[k] += sign * data->masses[row] * list_target(list, row, k);
}

double list_probability(const DecisionList *list, const double *masses, double mass,
                        uint32_t class) {
    return (larger(0, masses[class]) + SMOOTHING * list->shares[class]) / (mass + SMOOTHING);
}

static uint32_t list_likeliest(const DecisionList *list, const double *masses) {
    uint32_t likeliest = 0;
    for (uint32_t k = 1; k < list->data->classes.count; k++)
        if (masses[k] + SMOOTHING * list->shares[k] >
            masses[likeliest] + SMOOTHING * list->shares[likeliest])
            likeliest = k;
    return likeliest;
}

static double term_of(const DecisionList *list, uint32_t class, double mass) {
    return mass > EMPTY ? -mass * steady_log(mass + SMOOTHING * list->shares[class]) : 0;
}

// Log loss, and a charge for each error: a list is read for its answers first.
static double loss_of(const Totals *totals) {
    return totals->terms + totals->mass * steady_log(totals->mass + SMOOTHING) +
           ERROR_CHARGE * (totals->mass - totals->most);
}

static double *by_class(const DecisionList *list, const NumberList *table, uint32_t id) {
    return table->items + (size_t)id * list->data->classes.count;
}

static void recount(const DecisionList *list, Entry *entry) {
    const uint32_t classes = list->data->classes.count;
    double *worths = by_class(list, &list->worths, entry->id);
    Totals *totals = &entry->totals;
    *totals = (Totals){0};
    for (uint32_t k = 0; k < classes; k++)
        totals->mass += entry->masses[k] = entry->masses[k] > EMPTY ? entry->masses[k] : 0;
    const double whole = steady_log(totals->mass + SMOOTHING);
    for (uint32_t k = 0; k < classes; k++) {
        const double mass = entry->masses[k];
        const double log =
            mass > 0 ? steady_log(mass + SMOOTHING * list->shares[k]) : list->floors[k];
        worths[k] = log - whole;
        totals->terms += entry->terms[k] = -mass * log;
        totals->most = larger(totals->most, mass);
    }
    entry->likeliest = list_likeliest(list, entry->masses);
    worths[entry->likeliest] += ERROR_CHARGE;
    entry->loss = loss_of(totals);
}

static bool add_spare_entry(DecisionList *list) {
    const Dataset *data = list->data;
    Pool *pool = &list->pool;
    const uint32_t id = list->entries.count, classes = data->classes.count;
    const Entry blank = {.cover = POOL_NEW(pool, uint64_t, block_words(data->row_count)),
                         .id = id,
                         .masses = POOL_NEW(pool, double, classes),
                         .terms = POOL_NEW(pool, double, classes)};
    Entry *entry = pool_copy(pool, &blank, 1, sizeof blank);
    if (pool->failed || !LIST_RESERVE(pool, &list->order, id + 1) ||
        !LIST_RESERVE(pool, &list->spare_entries, id + 1) ||
        !LIST_RESERVE(pool, &list->worths, (size_t)(id + 1) * classes) ||
        !LIST_RESERVE(pool, &list->taken, (size_t)(id + 1) * classes) ||
        !LIST_PUSH(pool, &list->marks, (Mark){0}) || !LIST_PUSH(pool, &list->entries, entry))
        return false;
    memset(by_class(list, &list->taken, id), 0, classes * sizeof(double));
    list_release(list, entry);
    return true;
}

Entry *list_entry(DecisionList *list, const Premise *premise, int sign) {
    if (list->pool.failed || !(list->spare_entries.count || add_spare_entry(list)))
        return NULL;
    Entry *entry = list->spare_entries.items[--list->spare_entries.count];
    entry->premise = *premise;
    entry->sign = sign;
    premise_cover(&list->cache, premise, entry->cover);
    return entry;
}

void list_release(DecisionList *list, Entry *entry) {
    assert(list->spare_entries.count < list->spare_entries.capacity);
    list->spare_entries.items[list->spare_entries.count++] = entry;
}

void list_start(DecisionList *list, const Dataset *data, const float *targets) {
    *list = (DecisionList){.data = data, .targets = targets};
    Pool *pool = &list->pool;
    list->owners = POOL_NEW(pool, uint32_t, data->row_count);
    list->reach = POOL_NEW(pool, uint64_t, data->words);
    list->listed = POOL_NEW(pool, uint32_t, data->row_count + LIST_SLACK);
    list->shares = POOL_NEW(pool, double, data->classes.count);
    list->floors = POOL_NEW(pool, double, data->classes.count);
    list->sums = POOL_NEW(pool, double, data->classes.count);
    list->terms = POOL_NEW(pool, double, data->classes.count);
    list->rest = POOL_NEW(pool, double, data->classes.count);
    cache_start(&list->cache, pool, data);
    Entry *last = list_entry(list, &(Premise){0}, 0);
    if (!last)
        return;
    list->order.items[list->order.count++] = last;
    for (uint32_t k = 0; k < data->classes.count; k++) {
        list->shares[k] = data->classes.items[k].mass / data->mass;
        list->floors[k] = steady_log(SMOOTHING * list->shares[k]);
    }
    for (uint32_t row = 0; row < data->row_count; row++)
        add_row(list, row, 1, last->masses);
    recount(list, last);
}

void list_reach(DecisionList *list, uint32_t position) {
    const size_t words = list->data->words;
    memcpy(list->reach, list->data->all_rows, words * sizeof *list->reach);
    for (uint32_t i = 0; i < position; i++)
        bits_subtract(list->reach, list->order.items[i]->cover, words);
}

static uint32_t list_cover(const DecisionList *list, const Entry *entry) {
    return RUN_KERNEL(list->data, list_rows, list->listed, entry->cover, list->data->words);
}

void list_owned(DecisionList *list, const Entry *entry) {
    memset(list->reach, 0, list->data->words * sizeof *list->reach);
    const uint32_t count = list_cover(list, entry);
    for (const uint32_t *row = list->listed; row < list->listed + count; row++)
        list->reach[*row / 64] |= (uint64_t)(list->owners[*row] == entry->id) << *row % 64;
}

static void number_entries(DecisionList *list, uint32_t first) {
    for (uint32_t i = first; i < list->order.count; i++)
        list->marks.items[list->order.items[i]->id].position = i;
}

static void move_row(DecisionList *list, uint32_t row, Entry *from, Entry *to) {
    add_row(list, row, -1, from->masses);
    add_row(list, row, 1, to->masses);
    list->owners[row] = to->id;
}

void list_insert(DecisionList *list, Entry *entry, uint32_t position) {
    assert(position < list->order.count);
    memset(entry->masses, 0, list->data->classes.count * sizeof *entry->masses);
    const uint32_t count = list_cover(list, entry);
    for (const uint32_t *row = list->listed; row < list->listed + count; row++) {
        const uint32_t owner = list->owners[*row];
        if (list->marks.items[owner].position >= position) {
            list->marks.items[owner].met = true;
            move_row(list, *row, list->entries.items[owner], entry);
        }
    }
    for (uint32_t id = 0; id < list->marks.count; id++)
        if (list->marks.items[id].met) {
            list->marks.items[id].met = false;
            recount(list, list->entries.items[id]);
        }
    recount(list, entry);
    Entry **at = list->order.items + position;
    memmove(at + 1, at, (list->order.count++ - position) * sizeof *at);
    *at = entry;
    number_entries(list, position);
}

// Each of its rows goes to the next entry that covers it.
void list_remove(DecisionList *list, Entry *entry) {
    assert(entry->premise.count);
    const uint32_t position = list_position(list, entry);
    Entry **at = list->order.items + position;
    memmove(at, at + 1, (--list->order.count - position) * sizeof *at);
    number_entries(list, position);
    list_owned(list, entry);
    uint32_t *words = list->listed, count = 0; // those of `reach` that still have rows
    for (uint32_t word = 0; word < list->data->words; word++) {
        words[count] = word;
        count += list->reach[word] != 0;
    }
    for (; count; at++) {
        uint32_t left = 0;
        bool met = false;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t word = words[left] = words[i];
            for (uint64_t rows = list->reach[word] & (*at)->cover[word]; rows; rows &= rows - 1) {
                move_row(list, bits_lowest(rows, word), entry, *at);
                met = true;
            }
            left += (list->reach[word] &= ~(*at)->cover[word]) != 0;
        }
        count = left;
        if (met)
            recount(list, *at);
    }
}

// Adds what a new entry would take from a rival to its totals, and to its masses and terms in the
// list's scratch. Returns the loss of the rows that the rival would keep.
static double take_from(const DecisionList *list, const Entry *rival, Totals *own) {
    const double *taken = by_class(list, &list->taken, rival->id);
    const uint32_t classes = list->data->classes.count;
    uint32_t *present = list->listed, count = 0;
    for (uint32_t k = 0; k < classes; k++) {
        present[count] = k;
        count += taken[k] > 0;
    }
    Totals kept = rival->totals;
    bool most_fell = false;
    for (const uint32_t *k = present; k < present + count; k++) {
        kept.terms += term_of(list, *k, rival->masses[*k] - taken[*k]) - rival->terms[*k];
        kept.mass -= taken[*k];
        most_fell |= rival->masses[*k] == kept.most;
        const double term = term_of(list, *k, list->sums[*k] += taken[*k]);
        own->terms += term - list->terms[*k];
        list->terms[*k] = term;
        own->mass += taken[*k];
        own->most = larger(own->most, list->sums[*k]);
    }
    kept.most = most_fell ? 0 : kept.most;
    for (uint32_t k = 0; most_fell && k < classes; k++)
        kept.most = larger(kept.most, rival->masses[k] - taken[k]);
    return loss_of(&kept);
}

double list_place(DecisionList *list, const Entry *entry, uint32_t *position) {
    const uint32_t classes = list->data->classes.count, count = list_cover(list, entry);
    // With many classes a premise meets few of the rules, and the others must cost nothing.
    for (const uint32_t *row = list->listed; row < list->listed + count; row++) {
        const uint32_t owner = list->owners[*row];
        list->marks.items[owner].met = true;
        add_row(list, *row, 1, by_class(list, &list->taken, owner));
    }
    // From the end upwards, the entry takes the rows of one more rule at each step.
    Totals own = {0};
    double relief = 0, best = -INFINITY;
    memset(list->sums, 0, classes * sizeof *list->sums);
    memset(list->terms, 0, classes * sizeof *list->terms);
    *position = list->order.count - 1;
    for (uint32_t i = list->order.count; i--;) {
        const Entry *rival = list->order.items[i];
        if (!list->marks.items[rival->id].met)
            continue;
        relief += rival->loss - take_from(list, rival, &own);
        const double gain = relief - loss_of(&own);
        if (gain > best + EMPTY) {
            best = gain;
            *position = i;
        }
    }
    for (uint32_t id = 0; id < list->marks.count; id++) {
        Mark *mark = &list->marks.items[id];
        if (!mark->met)
            continue;
        double *taken = by_class(list, &list->taken, id);
        for (uint32_t k = 0; mark->position < *position && k < classes; k++)
            list->sums[k] -= taken[k];
        memset(taken, 0, classes * sizeof *taken);
        mark->met = false;
    }
    return best - list->price * premise_cost(list->data, &entry->premise);
}

double list_weigh_rows(DecisionList *list, uint32_t position, float *gains) {
    const Dataset *data = list->data;
    const uint32_t classes = data->classes.count;
    double mass = 0, *worths = list->rest;
    for (uint32_t k = 0; k < classes; k++)
        mass += list->sums[k];
    for (uint32_t k = 0; k < classes; k++)
        worths[k] = steady_log(list_probability(list, list->sums, mass, k));
    worths[list_likeliest(list, list->sums)] += ERROR_CHARGE;
    LIST_FOR_EACH (Mark, mark, &list->marks)
        mark->reaches = (float)(mark->position >= position);
    const Mark *marks = list->marks.items;
    const uint32_t *owners = list->owners, *classes_of = data->classes_of, rows = data->row_count;
    const double *now = list->worths.items;
    for (size_t row = 0; !list->targets && row < rows; row++)
        gains[row] = (float)(worths[classes_of[row]] -
                             now[(size_t)owners[row] * classes + classes_of[row]]) *
                     marks[owners[row]].reaches;
    for (uint32_t row = 0; list->targets && row < rows; row++) {
        double gain = 0;
        for (uint32_t k = 0; k < classes; k++)
            gain +=
                (worths[k] - now[(size_t)owners[row] * classes + k]) * list_target(list, row, k);
        gains[row] = (float)gain * marks[owners[row]].reaches;
    }
    return RUN_KERNEL(data, apply_masses, gains, data->masses, data->words);
}

void list_predict(DecisionList *list, uint32_t class, uint32_t position, float *probabilities,
                  float *masses) {
    LIST_FOR_EACH (Entry *const, entry, &list->order) {
        Mark *mark = &list->marks.items[(*entry)->id];
        mark->probability =
            (float)list_probability(list, (*entry)->masses, (*entry)->totals.mass, class);
        mark->reaches = (float)(mark->position >= position);
    }
    for (uint32_t row = 0; row < list->data->row_count; row++) {
        const Mark *mark = &list->marks.items[list->owners[row]];
        probabilities[row] = mark->probability;
        masses[row] = mark->reaches * list->data->masses[row];
    }
}

double list_loss(const DecisionList *list) {
    double loss = 0;
    LIST_FOR_EACH (Entry *const, entry, &list->order)
        loss += (*entry)->loss;
    return loss;
}

double list_cost(const DecisionList *list) {
    double cost = 0;
    LIST_FOR_EACH (Entry *const, entry, &list->order)
        cost += premise_cost(list->data, &(*entry)->premise);
    return cost;
}

double list_errors(const DecisionList *list) {
    double errors = 0;
    LIST_FOR_EACH (Entry *const, entry, &list->order)
        errors += (*entry)->totals.mass - (*entry)->masses[(*entry)->likeliest];
    return errors > 1e-6 ? errors : 0;
}

// Raising a feature can only bring a row into a rule of one sign, or out of one of the other. So
// the first kind must be at least as likely as all that follow, and the second at most.
bool list_is_monotone(const DecisionList *list) {
    const Dataset *data = list->data;
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = list->order.count; data->classes.count == 2 && i--;) {
        const Entry *entry = list->order.items[i];
        const double level = list_probability(list, entry->masses, entry->totals.mass, 1);
        for (uint32_t j = 0; j < entry->premise.count; j++)
            if (data->features.items[entry->premise.items[j].feature].direction &&
                entry->premise.items[j].relation != IS_UNKNOWN &&
                (entry->sign > 0 ? level < high : level > low))
                return false;
        low = fmin(low, level);
        high = fmax(high, level);
    }
    return true;
}
