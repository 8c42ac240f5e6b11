// A scorecard of two classes as one signed score, with a table from score to probability.
#pragma once

#include "runtime/system.h"
#include "support/text.h"

typedef struct ScoreRow {
    int32_t score;
    double probability; // of the positive class
    uint32_t answer;    // the leaf that this score gives, costs included
} ScoreRow;

typedef struct Scorecard {
    uint32_t positive; // the leaf whose points are added; the other's are subtracted
    int32_t start;     // the priors' score
    // Ascending, a row for each score that the rules' points might add up to, but for the scores
    // past an end where nothing changes any more at three decimals.
    LIST(ScoreRow) rows;
    bool goes_lower, goes_higher; // there are such scores, which that end's row stands for
} Scorecard;

static inline bool has_signed_score(const Attribute *goal) {
    return is_scorecard(goal) && goal->leaf_count == 2;
}

// These need has_signed_score. The positive class is that of the option `positive`, or else a
// flag's true value, or else the one that the priors speak against, or else the second.
uint32_t scorecard_positive(const RuleSystem *system, uint32_t goal);
// False when memory ran out.
bool scorecard_build(Scorecard *card, Pool *pool, const RuleSystem *system, uint32_t goal);
// Appends the card and its table as lines that start with `margin`.
void scorecard_phrase(Text *text, const RuleSystem *system, uint32_t goal, const char *margin);

static inline int32_t signed_points(const Rule *rule, uint32_t positive) {
    return rule->conclusions->value == positive ? (int32_t)rule->points : -(int32_t)rule->points;
}
