// How one rule system differs from another: in its statements, its rules and its answers.
#pragma once

#include "compiler/problem/problem.h"

typedef enum Side { SIDE_OLD, SIDE_NEW, SIDE_COUNT } Side;

// One side is NULL if it was added or removed.
typedef struct StatementChange {
    const char *lines[SIDE_COUNT];
    bool matters; // it is more than a remark on the rules, or on how they were learned
} StatementChange;

// What differs between two rules that were matched.
typedef enum Aspect {
    ASPECT_CONDITIONS = 1 << 0,
    ASPECT_CONCLUSION = 1 << 1,
    ASPECT_KIND = 1 << 2,
    ASPECT_CERTAINTY = 1 << 3,
    ASPECT_POINTS = 1 << 4,
    ASPECT_POSITION = 1 << 5, // in a list
} Aspect;

enum { ASPECT_COUNT = 6 };

// One side is NO_INDEX if it was added or removed.
typedef struct RuleChange {
    uint32_t rules[SIDE_COUNT];
    unsigned aspects;
    bool kept_counts; // though it now covers or concludes something else
} RuleChange;

typedef struct AnswerChange {
    uint64_t number; // of the case, from 1
    Location where;
    const char *const *kept; // a cell for each of AnswerDiff.kept
    const char *goal;
    const char *answers[SIDE_COUNT]; // NULL if unknown
    double certainties[SIDE_COUNT];  // NaN if there is none
} AnswerChange;

// How many cases go from one answer to another.
typedef struct Transition {
    const char *goal, *answers[SIDE_COUNT];
    uint64_t count;
} Transition;

typedef struct AnswerDiff {
    uint64_t cases, changed;
    uint64_t certainty_changed; // cases with the same answers, but not the same certainty
    StringList kept;            // the columns of --keep
    LIST(AnswerChange) changes;
    LIST(Transition) transitions; // the commonest first
} AnswerDiff;

// Zero it but for the problems. Everything else lives in its pool, or in theirs.
typedef struct Diff {
    Problem *problems[SIDE_COUNT];
    Pool pool;
    LIST(StatementChange) statements;
    LIST(RuleChange) rules; // axioms too
    uint32_t same_rules;
    AnswerDiff *answers; // NULL without cases
} Diff;

// These two return false when memory ran out.
bool diff_statements(Diff *diff);
bool diff_rules(Diff *diff);
// Each system reads the cases by its own declarations and options.
bool diff_answers(Diff *diff, const char *path, Diagnostics *diagnostics);

// Whether no rule differs, and no statement that matters.
bool diff_is_empty(const Diff *diff);
// False when memory ran out. Any other error is left for ferror.
bool diff_write_text(const Diff *diff, FILE *out);
bool diff_write_json(const Diff *diff, FILE *out);

static inline const RuleSystem *diff_system(const Diff *diff, Side side) {
    return &diff->problems[side]->system;
}
