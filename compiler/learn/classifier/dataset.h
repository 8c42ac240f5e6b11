// The examples of a task, laid out for the search.
//
// Rows are sorted by class. Each feature puts every row in one of at most 255 bins, held twice: by
// column, to find the rows that a condition covers, and by row, to add up histograms. Arrays by row
// are padded with zeros to whole blocks of `words` * 64.
#pragma once

#include "compiler/learn/classifier/task.h"

enum {
    UNKNOWN_BIN = 0,
    OTHER_BIN = 1, // named values that the feature does not tell apart; no condition accepts it
    FIRST_BIN = 2,
    MAX_BINS = 256,
    PANEL_SLOTS = 3072, // so that a panel's histogram stays in the first-level cache
    ENTRY_GROUP = 4,    // a row's entries are padded to a multiple of this, with spare slots
};

typedef enum FeatureKind {
    FEATURE_NAMES, // a bin for each value
    FEATURE_SCALE, // a bin for each range of positions; see feature_position
} FeatureKind;

typedef struct Feature {
    uint32_t attribute;
    FeatureKind kind;
    const Column *column;
    const NumberList *cuts; // as declared
    const double *numbers;  // the column's, if a threshold may fall anywhere among them
    uint32_t bin_count;
    uint8_t *bins;       // for each row
    uint32_t *values;    // names: the value of each bin
    double *low, *high;  // scale: the least and greatest position in each bin
    uint32_t depth;      // hierarchy: 0 for the leaves, else the level of its groups from the top
    uint32_t first_slot; // in its panel
    uint32_t usual_bin;  // the fullest, which the panel leaves out
    uint32_t unusual_rows;
    bool has_unknown; // and a rule may test for it
    bool modifier;
    uint32_t serial;  // breaks ties of relevance
    double relevance; // to the class, on its own; measured only in a wide table
    float cost;       // of a plain condition on it, about 1
} Feature;

// A run of features whose bins are numbered together as slots.
typedef struct Panel {
    uint32_t first_feature, end_feature;
    uint32_t slot_count;    // the spare ones come after these
    uint32_t least_entries; // of a row
    uint32_t *starts;       // of each row's entries, and the end of the last
    uint16_t *entries;      // the slots of each row
} Panel;

typedef struct Class {
    uint32_t value;      // of the goal
    uint32_t first, end; // its rows
    uint32_t examples;   // in the task; more than its rows if those are a sample
} Class;

typedef struct Dataset {
    Pool pool;
    const Task *task;
    Kernel kernel;
    uint32_t threads;
    uint32_t row_count, example_count;
    size_t words;
    uint32_t *examples; // of each row, ascending within a class
    float *masses;      // how much each row counts; they average 1
    LIST(Class) classes;
    LIST(Feature) features;
    LIST(Panel) panels;
    // In a wide table the most relevant features come first, and most searches stop at these.
    uint32_t near_panels;
    uint32_t descriptor_count;
} Dataset;

// Samples the examples if there are over `most_rows`. False when memory ran out.
bool dataset_choose_rows(Dataset *data, const Task *task, uint32_t most_rows);
bool dataset_add_features(Dataset *data);
bool dataset_add_panels(Dataset *data);
// The nats that it takes to name one descriptor.
double dataset_choice(const Dataset *data);
// How many threads are worth starting for work of about so many passes over the table.
uint32_t dataset_threads(const Dataset *data, uint32_t passes);

// The position of an example on a scale that has no `numbers`.
double feature_rank(const Feature *feature, uint32_t example);

// Where a row stands on a scale: its number, the rank of its ordered value, or how many declared
// cuts lie below it. NaN when unknown.
static inline double feature_position(const Dataset *data, const Feature *feature, uint32_t row) {
    const uint32_t example = data->examples[row];
    return feature->numbers ? feature->numbers[example] : feature_rank(feature, example);
}

static inline uint32_t class_rows(const Class *class) {
    return class->end - class->first;
}

static inline bool class_has(const Class *class, uint32_t row) {
    return row - class->first < class_rows(class);
}

static inline double class_mass(const Dataset *data, uint32_t class) {
    const Class *rows = &data->classes.items[class];
    return (double)data->masses[rows->first] * class_rows(rows);
}
