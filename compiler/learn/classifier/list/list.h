// A decision list: the first rule that holds gives a row its probabilities. The objective is the
// classifier's: log loss, and a price for each condition.
#pragma once

#include "compiler/learn/classifier/propose/propose.h"

// Of some rows: the sum of their classes' terms in the loss, their mass, and the most in one class.
typedef struct Totals {
    double terms, mass, most;
} Totals;

// A rule, or with an empty premise the default.
typedef struct Entry {
    Premise premise;
    uint64_t *cover;
    int sign;               // which way it bounds monotone features
    uint32_t id;            // in `entries`
    double *masses, *terms; // of the rows that it takes, by class
    Totals totals;
    double loss;
    uint32_t likeliest;
} Entry;

// What the passes over rows need of an entry, kept together by id.
typedef struct Mark {
    uint32_t position;
    float probability, reaches; // scratch: of one class; 1 if its rows reach a position, else 0
    bool met;                   // scratch: by a row of the entry in hand
} Mark;

typedef struct DecisionList {
    Pool pool;
    const Dataset *data;
    const float *targets; // a teacher's, or NULL for the labels
    LIST(Entry *) order, entries, spare_entries;
    LIST(Mark) marks;
    // By id and class: the log of an entry's probability, plus the charge for an error if it is the
    // likeliest; and, as scratch, the mass that a new entry would take from it.
    NumberList worths, taken;
    uint32_t *owners; // for each row, the id of the entry that takes it
    double *shares;   // of each class in all rows
    double *floors;   // the log of the mass that smoothing gives each
    double price;
    CoverCache cache;
    uint64_t *reach;
    uint32_t *listed;            // scratch, for rows, words or classes
    double *sums, *terms, *rest; // scratch, by class
} DecisionList;

// With just the default. A lack of memory shows in the pool, here and below.
void list_start(DecisionList *list, const Dataset *data, const float *targets);
// An entry with its cover, not yet in the list.
Entry *list_entry(DecisionList *list, const Premise *premise, int sign);
void list_release(DecisionList *list, Entry *entry);
void list_insert(DecisionList *list, Entry *entry, uint32_t position);
void list_remove(DecisionList *list, Entry *entry);
// Sets `reach` to the rows that no entry before a position takes.
void list_reach(DecisionList *list, uint32_t position);
// Sets `reach` to the rows that an entry takes.
void list_owned(DecisionList *list, const Entry *entry);
// How much the objective falls with an entry at its best position. Leaves that entry's classes in
// `sums`.
double list_place(DecisionList *list, const Entry *entry, uint32_t *position);
// After list_place: what each row gains by leaving its rule for that entry, with the probabilities
// that it would have now. Returns the sum of their sizes.
double list_weigh_rows(DecisionList *list, uint32_t position, float *gains);
// Each row's probability of a class, and its mass if it reaches a position, else 0.
void list_predict(DecisionList *list, uint32_t class, uint32_t position, float *probabilities,
                  float *masses);

double list_loss(const DecisionList *list);
double list_cost(const DecisionList *list);
double list_errors(const DecisionList *list);
// Whether no monotone feature can move the probability the wrong way.
bool list_is_monotone(const DecisionList *list);
// The smoothed probability of a class among rows with these masses.
double list_probability(const DecisionList *list, const double *masses, double mass,
                        uint32_t class);

static inline uint32_t list_position(const DecisionList *list, const Entry *entry) {
    return list->marks.items[entry->id].position;
}

static inline double list_target(const DecisionList *list, uint32_t row, uint32_t class) {
    const Dataset *data = list->data;
    if (!list->targets)
        return data->classes_of[row] == class;
    return data->logit_count > 1 ? list->targets[class * padded_rows(data) + row]
           : class               ? list->targets[row]
                                 : 1 - list->targets[row];
}

// `max_rules` counts the default too. False when memory ran out; free the pool either way.
bool train_list(DecisionList *list, Dataset *data, uint32_t max_rules);
