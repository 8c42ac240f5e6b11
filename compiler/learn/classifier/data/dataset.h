// The examples of a task as weighted rows, with each attribute as a column of small integers.
// Arrays by row are padded with zeros to `words` * 64.
#pragma once

#include "compiler/learn/classifier/data/task.h"
#include "compiler/learn/classifier/data/tuning.h"
#include "compiler/learn/classifier/kernels/logistic.h"
#include "compiler/learn/classifier/kernels/rows.h"
#include "support/watch.h"

enum { UNKNOWN_LEVEL = 0, MAX_LEVELS = UINT16_MAX };

typedef enum FeatureKind {
    FEATURE_NAMES, // a level for each value that occurs
    FEATURE_TREE,  // a level for each value of a hierarchy, a group just before its members
    FEATURE_SCALE, // levels ascend with the number, or the ordered value
} FeatureKind;

typedef struct Feature {
    uint32_t attribute;
    FeatureKind kind;
    // For each row. Histograms go by bin: a run of a scale's levels, or else just the level.
    uint16_t *levels, *bins;
    uint32_t level_count, bin_count; // UNKNOWN_LEVEL, which is a bin too, included
    uint32_t first_slot;             // of its bins, in a histogram of all features
    uint32_t usual_bin;              // one that has many of the rows, or NO_INDEX
    uint16_t *ends;                  // the last level in each bin of a scale, or in each group
    uint32_t *values;                // of each named level; NO_INDEX for that of all rare values
    // A scale's distinct numbers, ranks of ordered values, or counts of the declared cuts below.
    // Each level has `stride` of them, which is 1 unless they outnumber the levels.
    NumberList positions;
    uint32_t stride;
    bool has_unknown, tests_unknown; // in some row; and a rule may say so
    bool modifier;
    int direction; // 1 or -1 if the first logit may only rise or only fall with it
    double cost;   // of a condition on it, or of a value listed; about 1
} Feature;

typedef struct Class {
    uint32_t value; // of the goal
    uint32_t examples, rows;
    double mass;
    uint64_t *members; // its rows
} Class;

// The bins again, row by row, so that adding a row to a histogram reads one place. It leaves out
// each feature's usual bin, which has what the others lack, and is padded with spare slots.
enum { SLOT_GROUP = 4, SPARE_SLOTS = 32 };
typedef struct RowSlots {
    uint16_t (*groups)[SLOT_GROUP]; // NULL if the slots are too many
    uint32_t *starts;               // of each row's groups, and the end of the last
} RowSlots;

typedef struct Dataset {
    Pool pool;
    const Task *task;
    Watch *watch;
    Kernel kernel;
    uint32_t row_count, example_count; // the rows may be a sample of the examples
    uint32_t whole_rows;               // the rows, or if this is a window those of the whole
    bool tall;                         // whether those are many, and their masses worth many too
    size_t words;
    uint64_t *all_rows;
    uint32_t *examples, *classes_of; // of each row
    float *masses;                   // how many independent examples each row is worth
    double mass;
    LIST(Class) classes;
    // Each class has a logit of its own, except that of two the second's serves both.
    uint32_t logit_count;
    float *labels;   // for each logit and row, 1 or 0
    float *evidence; // the same way, the weights that existing rules give; NULL if none
    LIST(Feature) features;
    IndexList all_features; // 0, 1, 2 and so on
    uint32_t slot_count;
    RowSlots by_row;
    double choice; // the nats that it takes to name one condition
} Dataset;

// These return false when memory ran out.
bool dataset_choose_rows(Dataset *data, const Task *task);
bool dataset_add_features(Dataset *data);
// The last step, since it needs the features.
bool dataset_scale_masses(Dataset *data);
// Some rows of a dataset, in order, each standing for as many as its chance to be drawn implies.
// A premise means the same on both. Free the pool either way.
bool dataset_select(Dataset *part, const Dataset *whole, const uint32_t *rows, uint32_t count,
                    const float *chances);
// Scales the masses to sum to Kish's effective sample size.
void dataset_discount(Dataset *data);
// Makes `by_row`, if it is not made yet. A lack of memory shows in the pool.
void dataset_list_slots(Dataset *data);
// Sets the features' costs. However low the price, a value picked from many must gain more than the
// best of them would by chance.
void dataset_price_values(Dataset *data, double price);

// For each row, a hash that rows described alike share. NULL when memory ran out.
uint64_t *dataset_fingerprints(const Dataset *data, Pool *pool);
// How many threads are worth starting for work of about so many passes over the table.
uint32_t dataset_threads(const Dataset *data, uint32_t passes);

#define RUN_KERNEL(data, name, ...) KERNEL_PICK((data)->kernel, name)(__VA_ARGS__)

static inline size_t padded_rows(const Dataset *data) {
    return data->words * 64;
}

// One logit's part of a table by logit and row, which may be NULL.
static inline const float *logit_row(const Dataset *data, const float *table, uint32_t logit) {
    return table ? table + logit * padded_rows(data) : NULL;
}

static inline const SizeSetting *size_of(const Dataset *data) {
    return &size_settings[data->task->options->size];
}

// The class that a positive or a negative weight in a logit speaks for.
static inline uint32_t favoured_class(const Dataset *data, uint32_t logit, int sign) {
    return data->classes.count == 2 ? sign > 0 : logit;
}

// What a logit's loss counts for in the whole: each row's error shows in two of several.
static inline double logit_share(const Dataset *data) {
    return data->logit_count > 1 ? 0.5 : 1;
}

static inline uint32_t commonest_class(const Dataset *data) {
    uint32_t commonest = 0;
    for (uint32_t k = 1; k < data->classes.count; k++)
        if (data->classes.items[k].mass > data->classes.items[commonest].mass)
            commonest = k;
    return commonest;
}

// The log loss of the classes' shares.
double null_loss(const Dataset *data);
// The log odds of a common class against a value of the goal that no row has; 0 if there is none.
double absent_lead(const Dataset *data);

static inline double sum_over(const Dataset *data, const float *values, const uint64_t *rows) {
    double sum;
    RUN_KERNEL(data, sum_covers, &sum, values, NULL, &rows, 1, data->words);
    return sum;
}
