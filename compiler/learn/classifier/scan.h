// The best term to add to a premise, found from histograms of the rows that it covers.
#pragma once

#include "compiler/learn/classifier/premise.h"

typedef struct Bars {
    Sums total;
    Sums slots[PANEL_SLOTS];
} Bars;

// Of one panel.
typedef struct Histogram {
    Bars amounts;
    Bars rows; // of the class and of others; filled only if the query has a floor
} Histogram;

// What a premise must cover, in rows of the dataset.
typedef struct Floor {
    uint32_t rows, class_rows;
} Floor;

typedef struct Query {
    const Dataset *data;
    const Class *class;
    // If so, amounts are gains and the score is their sum. Otherwise they are residuals, and the
    // score is (sqrt(for) - sqrt(against))^2, which estimates the gain at the best weight.
    bool of_gains;
    double price; // of a plain condition, in amounts
    Floor floor;
    uint32_t panel_count; // the first so many are searched
    bool no_modifier, no_sets;
    const bool *banned; // for each feature; may be NULL
} Query;

typedef struct Choice {
    double score; // less the term's price; set it to the score to beat
    bool found;
    Term term;
} Choice;

static inline bool floor_is_set(Floor floor) {
    return floor.rows > 1 || floor.class_rows > 1;
}

double query_score(const Query *query, Sums sums);
// A copy of `base`, or empty if that is NULL, plus the sample.
void histogram_fill(Histogram *histogram, const Histogram *base, const Query *query,
                    const Panel *panel, const Sample *sample);
void histogram_scan(Histogram *histogram, const Query *query, const Panel *panel, Choice *choice);
