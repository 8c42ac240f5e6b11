// The bookkeeping of a decision list: which entry takes each row, and at what loss.
#include "compiler/learn/classifier/list.h"

#include "compiler/learn/classifier/numeric.h"
#include "support/bits.h"

#include <assert.h>
#include <string.h>

#define EMPTY 1e-9 // a mass that is only rounding error

static void add_row(const DecisionList *list, uint32_t row, double sign, double *masses) {
    const Dataset *data = list->data;
    if (!list->targets)
        masses[data->classes_of[row]] += sign * data->masses[row];
    for (uint32_t k = 0; list->targets && k < data->classes.count; k++)
        masses[k] += sign * data->masses[row] * list_target(list, row, k);
}

double list_probability(const DecisionList *list, const double *masses, double mass,
                        uint32_t class) {
    return (fmax(0, masses[class]) + SMOOTHING * list->shares[class]) / (mass + SMOOTHING);
}

uint32_t list_likeliest(const DecisionList *list, const double *masses) {
    uint32_t likeliest = 0;
    for (uint32_t k = 1; k < list->data->classes.count; k++)
        if (masses[k] + SMOOTHING * list->shares[k] >
            masses[likeliest] + SMOOTHING * list->shares[likeliest])
            likeliest = k;
    return likeliest;
}

// Log loss, and a charge for each error: a list is read for its answers first.
static double loss_of(const DecisionList *list, const double *masses) {
    double mass = 0, most = 0, loss = 0;
    for (uint32_t k = 0; k < list->data->classes.count; k++)
        if (masses[k] > EMPTY) {
            mass += masses[k];
            most = fmax(most, masses[k]);
            loss -= masses[k] * steady_log(masses[k] + SMOOTHING * list->shares[k]);
        }
    return loss + mass * steady_log(mass + SMOOTHING) + ERROR_CHARGE * (mass - most);
}

static void recount(const DecisionList *list, Entry *entry) {
    const uint32_t classes = list->data->classes.count;
    entry->mass = 0;
    for (uint32_t k = 0; k < classes; k++)
        entry->mass += entry->masses[k] = entry->masses[k] > EMPTY ? entry->masses[k] : 0;
    const double whole = steady_log(entry->mass + SMOOTHING);
    for (uint32_t k = 0; k < classes; k++)
        entry->logs[k] =
            (entry->masses[k] > 0 ? steady_log(entry->masses[k] + SMOOTHING * list->shares[k])
                                  : list->floors[k]) -
            whole;
    entry->likeliest = list_likeliest(list, entry->masses);
    entry->loss = loss_of(list, entry->masses);
}

Entry *list_entry(DecisionList *list, const Premise *premise, int sign) {
    const Dataset *data = list->data;
    if (!list->spare_entries.count) {
        Entry *made = POOL_NEW(&list->pool, Entry, 1);
        const Entry blank = {.cover = POOL_NEW(&list->pool, uint64_t, data->words),
                             .id = list->entries.count,
                             .masses = POOL_NEW(&list->pool, double, data->classes.count),
                             .logs = POOL_NEW(&list->pool, double, data->classes.count),
                             .taken = POOL_NEW(&list->pool, double, data->classes.count)};
        if (list->pool.failed || !LIST_PUSH(&list->pool, &list->entries, made) ||
            !LIST_RESERVE(&list->pool, &list->order, list->entries.count) ||
            !LIST_RESERVE(&list->pool, &list->spare_entries, list->entries.count))
            return NULL;
        *made = blank;
        list_release(list, made);
    }
    if (list->pool.failed)
        return NULL;
    Entry *entry = list->spare_entries.items[--list->spare_entries.count];
    entry->premise = *premise;
    entry->sign = sign;
    premise_cover(data, premise, entry->cover, list->moved);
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
    list->moved = POOL_NEW(pool, uint64_t, data->words);
    list->shares = POOL_NEW(pool, double, data->classes.count);
    list->floors = POOL_NEW(pool, double, data->classes.count);
    list->sums = POOL_NEW(pool, double, data->classes.count);
    list->rest = POOL_NEW(pool, double, data->classes.count);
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

static void number_entries(DecisionList *list) {
    for (uint32_t i = 0; i < list->order.count; i++)
        list->order.items[i]->position = i;
}

// Moves the rows that an entry takes, or would take, between it and the later entries.
static void exchange_rows(DecisionList *list, Entry *entry, uint32_t position, bool taking) {
    const size_t words = list->data->words;
    list_reach(list, position);
    bits_and(list->reach, entry->cover, words);
    for (uint32_t i = position; i < list->order.count; i++) {
        Entry *later = list->order.items[i];
        if (!bits_meet(list->reach, later->cover, words))
            continue;
        memcpy(list->moved, list->reach, words * sizeof *list->moved);
        bits_and(list->moved, later->cover, words);
        bits_subtract(list->reach, later->cover, words);
        BITS_FOR_EACH (row, list->moved, words) {
            add_row(list, row, taking ? -1 : 1, later->masses);
            if (taking)
                add_row(list, row, 1, entry->masses);
            list->owners[row] = (taking ? entry : later)->id;
        }
        recount(list, later);
    }
}

void list_insert(DecisionList *list, Entry *entry, uint32_t position) {
    assert(position < list->order.count);
    memset(entry->masses, 0, list->data->classes.count * sizeof *entry->masses);
    exchange_rows(list, entry, position, true);
    recount(list, entry);
    Entry **at = list->order.items + position;
    memmove(at + 1, at, (list->order.count++ - position) * sizeof *at);
    *at = entry;
    number_entries(list);
}

void list_remove(DecisionList *list, Entry *entry) {
    assert(entry->premise.count);
    Entry **at = list->order.items + entry->position;
    memmove(at, at + 1, (--list->order.count - entry->position) * sizeof *at);
    number_entries(list);
    exchange_rows(list, entry, entry->position, false);
}

double list_place(DecisionList *list, const Entry *entry, uint32_t *position) {
    const Dataset *data = list->data;
    const uint32_t classes = data->classes.count;
    // With many classes a premise meets few of the rules, and the others must cost nothing.
    BITS_FOR_EACH (row, entry->cover, data->words) {
        Entry *owner = list->entries.items[list->owners[row]];
        if (!owner->met)
            memset(owner->taken, 0, classes * sizeof *owner->taken);
        owner->met = true;
        add_row(list, row, 1, owner->taken);
    }
    // From the end upwards, the entry takes the rows of one more rule at each step.
    double relief = 0, best = -INFINITY, *own = list->sums;
    memset(own, 0, classes * sizeof *own);
    *position = list->order.count - 1;
    for (uint32_t i = list->order.count; i--;) {
        const Entry *rival = list->order.items[i];
        if (!rival->met)
            continue;
        for (uint32_t k = 0; k < classes; k++) {
            own[k] += rival->taken[k];
            list->rest[k] = rival->masses[k] - rival->taken[k];
        }
        relief += rival->loss - loss_of(list, list->rest);
        const double gain = relief - loss_of(list, own);
        if (gain > best + EMPTY) {
            best = gain;
            *position = i;
        }
    }
    for (uint32_t i = 0; i < list->order.count; i++) {
        Entry *rival = list->order.items[i];
        for (uint32_t k = 0; rival->met && i < *position && k < classes; k++)
            own[k] -= rival->taken[k];
        rival->met = false;
    }
    return best - list->price * premise_cost(data, &entry->premise);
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
        errors += (*entry)->mass - (*entry)->masses[(*entry)->likeliest];
    return errors > 1e-6 ? errors : 0;
}

// Raising a feature can only bring a row into a rule of one sign, or out of one of the other. So
// the first kind must be at least as likely as all that follow, and the second at most.
bool list_is_monotone(const DecisionList *list) {
    const Dataset *data = list->data;
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = list->order.count; data->classes.count == 2 && i--;) {
        const Entry *entry = list->order.items[i];
        const double level = entry->logs[1];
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
