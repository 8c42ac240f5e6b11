// What examining a rule system found: made by compiler/check, shown by `check` and the report.
// The findings and examples that it lists are bounded, whatever the size of the system.
#pragma once

#include "runtime/system.h"

typedef enum FindingKind {
    FINDING_REFUTED,
    FINDING_DEAD,
    FINDING_SHADOWED,
    FINDING_REDUNDANT_RULE,
    FINDING_REDUNDANT_CONDITION,
    FINDING_CYCLE,
    FINDING_CONFLICT,
    FINDING_REVERSAL, // of the direction that --increasing or --decreasing states
    FINDING_STALE,    // counts
    FINDING_MISSING,
    FINDING_UNCLASSIFIED,
    FINDING_KIND_COUNT,
} FindingKind;

typedef struct Finding {
    const char *text;       // one line, whole without the rest
    uint32_t rule, example; // where to look first; either may be NO_INDEX
    IndexList rules;        // all that it is about, ascending, even those that the text only counts
} Finding;

typedef enum SearchExtent {
    EXTENT_WHOLE,
    EXTENT_CUT, // the search stopped early, so there may be more
    EXTENT_SKIPPED,
    EXTENT_IRRELEVANT, // the system has nothing that this could be found in, so it is not shown
} SearchExtent;

// The findings of one kind.
typedef struct Survey {
    const char *key, *title; // "refuted", "Refuted rules"
    uint32_t count;          // found, which may be more than are listed
    LIST(Finding) listed;
    SearchExtent extent;
    const char *remark; // why it was cut or skipped, or how it was done; may be NULL
} Survey;

typedef enum Verdict {
    VERDICT_HOLDS,
    VERDICT_FAILS,
    VERDICT_UNPROVED, // nothing speaks against it, but part of the proof is lacking
    VERDICT_UNCHECKED,
} Verdict;

typedef struct Property {
    Verdict verdict;
    const char *remark; // may be NULL
    bool cut;           // unproved for lack of budget
} Property;

// The examples that meet a rule's premise, and in a list no earlier one. The rest of `covers` leave
// a conclusion unknown.
typedef struct RuleRecord {
    uint32_t covers, correct, wrong;
    uint32_t labelled;         // of evidence or a list rule: those of `covers` that give its goal
    double lift;               // of a rule that states one; else 0
    IndexList behind, against; // the first few correct ones, and wrong ones
} RuleRecord;

// How the examples that give one goal fare when the goals are hidden from the engine.
typedef struct Score {
    uint32_t attribute;
    uint32_t correct, wrong, unanswered;
    // A row for each leaf given, and a column for each leaf answered, then one for no answer.
    // NULL for a number, and when there are too many leaves.
    uint32_t *confusion;
} Score;

typedef struct Review {
    Survey surveys[FINDING_KIND_COUNT];
    Property properties[CLAIM_COUNT]; // by bit position, claimed or not
    Property monotone;                // claimed by --increasing and --decreasing; else unchecked
    RuleRecord *records;              // for each rule; NULL without examples
    LIST(Score) scores;
    bool miscounted; // counts are stale, and these are surely the examples that were counted
    // That, or a claim is false or its proof was cut, or an example refutes an axiom or an exact
    // rule.
    bool failed;
} Review;

static inline bool property_is_unmet(Property property) {
    return property.verdict == VERDICT_FAILS || property.cut;
}

static inline const char *verdict_text(Verdict verdict) {
    static const char *const texts[] = {"holds", "fails", "not proved", "not checked"};
    return texts[verdict];
}
