// What the checks share. Each returns false only when memory ran out.
// Searches are limited by work, never by time, so the same input gives the same findings.
#pragma once

#include "compiler/check/chain.h"
#include "compiler/check/lookalikes.h"
#include "compiler/check/witness.h"
#include "compiler/problem/monotone.h"
#include "compiler/problem/problem.h"
#include "runtime/review.h"
#include "support/text.h"

typedef struct Reviewer {
    const Problem *problem;
    const RuleSystem *system;
    const Examples *examples;
    Watch *watch; // a stop cuts each search, and then fails the review
    Review *review;
    Pool *pool;      // holds the review
    Pool scratch;    // holds the rest
    Text text;       // the finding being worded
    uint64_t *named; // the rules that it has named so far
    uint32_t list_limit;
    unsigned broken; // the Claim bits that the findings refute
    Plan plan;
    Lookalikes lookalikes;

    Logic logic;
    Chainer constraints; // see is_constraint
    IndexList trace;     // room for every rule
    bool *faulted;       // for each rule: found dead or redundant, in whole or in part
    Witness witness;
    Monotone monotone;
} Reviewer;

// Counts a finding. If it is to be listed, gives the text to word it in; then call finding_end.
Text *finding_begin(Reviewer *reviewer, FindingKind kind);
void finding_end(Reviewer *reviewer, FindingKind kind, uint32_t rule, uint32_t example);
void survey_limit(Reviewer *reviewer, FindingKind kind, SearchExtent extent, const char *remark);
// An allowance of work, multiplied by --effort.
uint64_t work_allowed(const Reviewer *reviewer, uint64_t work);
// For a pass over all the rules; it grows with their number.
uint64_t logic_work_allowed(const Reviewer *reviewer);

bool method_is(const RuleSystem *system, const char *method);
bool method_is_pac(const RuleSystem *system);
// Whether the one datum, which is known, is the other or lies within it.
bool datum_within(const Attribute *attribute, Datum part, Datum whole);
// Whether a premise without this condition is empty or has more than modifiers.
bool may_drop(const RuleSystem *system, const Rule *rule, uint32_t condition);
// An axiom or a `never`.
bool is_constraint(const Rule *rule);
bool any_rule(const RuleSystem *system, RuleFilter *wanted);

// These two also make the rules part of the finding.
void word_rule(const Reviewer *reviewer, Text *text, uint32_t rule);
// "r1, r2 and r3", from the last listed to the first; a long list is shortened.
void word_rules(const Reviewer *reviewer, Text *text, const IndexList *rules);
// Its name, or else "file:line".
void word_example(const Reviewer *reviewer, Text *text, uint32_t row);
// Why two twins are alike, and what would tell them apart.
void word_likeness(const Reviewer *reviewer, Text *text, uint32_t row, uint32_t twin);

bool find_dead_rules(Reviewer *reviewer);
bool find_redundancy(Reviewer *reviewer);
bool find_cycles(Reviewer *reviewer);
bool find_shadowed_rules(Reviewer *reviewer);
// `to_prove` allows a longer search for a first conflict. With `to_count` it then goes on.
bool find_conflicts(Reviewer *reviewer, bool to_prove, bool to_count);
bool find_reversals(Reviewer *reviewer);
bool find_refutations(Reviewer *reviewer);
void find_stale_counts(Reviewer *reviewer); // after find_refutations, if there are examples
bool find_missing_rules(Reviewer *reviewer);
bool find_unclassified(Reviewer *reviewer); // needs only the plan
