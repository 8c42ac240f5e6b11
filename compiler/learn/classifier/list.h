// A decision list: the first rule that holds gives a row its probabilities. The objective is the
// classifier's: log loss, and a price for each condition.
#pragma once

#include "compiler/learn/classifier/propose.h"

// A rule, or with an empty premise the default.
typedef struct Entry {
    Premise premise;
    uint64_t *cover;
    int sign;             // which way it bounds monotone features
    uint32_t position;    // in the list
    uint32_t id;          // in `entries`
    double *masses, mass; // of the rows that it takes, by class and in all
    double *logs;         // of its probabilities
    double loss;
    uint32_t likeliest;
    // Scratch: the masses that a new entry would take from it, if it has `met` that; and its
    // probability of one class.
    double *taken, probability;
    bool met;
} Entry;

typedef struct DecisionList {
    Pool pool;
    const Dataset *data;
    const float *targets; // a teacher's, or NULL for the labels
    LIST(Entry *) order, entries, spare_entries;
    uint32_t *owners; // for each row, the id of the entry that takes it
    double *shares;   // of each class in all rows
    double *floors;   // the log of the mass that smoothing gives each
    double price;
    uint64_t *reach, *moved;
    double *sums, *rest; // scratch, by class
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
// How much the objective falls with an entry at its best position. Leaves that entry's classes in
// `sums`.
double list_place(DecisionList *list, const Entry *entry, uint32_t *position);

double list_loss(const DecisionList *list);
double list_cost(const DecisionList *list);
double list_errors(const DecisionList *list);
// Whether no monotone feature can move the probability the wrong way.
bool list_is_monotone(const DecisionList *list);
// The smoothed probability of a class among rows with these masses.
double list_probability(const DecisionList *list, const double *masses, double mass,
                        uint32_t class);
uint32_t list_likeliest(const DecisionList *list, const double *masses);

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
