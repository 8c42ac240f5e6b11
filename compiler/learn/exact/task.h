// The exact learner in two steps: a search lists every premise that has a conclusion of its own
// (the paper's IMP), and minimising keeps the fewest rules that derive all of them.
#pragma once

#include "compiler/learn/exact/incidence.h"
#include "compiler/problem/budget.h"
#include "compiler/problem/theory.h"
#include "support/radix.h"

// What stays the same from one search to the next.
typedef struct ExactTask {
    const Problem *problem;
    Diagnostics *diagnostics;
    Pool pool;
    Lexicon lexicon;
    Incidence incidence;
    Theory theory;
    uint64_t *targets;        // the descriptors that may be concluded at all
    const uint64_t **allowed; // by attribute: those that a premise with it may conclude
    // By descriptor: the examples that --class-share asks of a rule. NULL unless that or a goal
    // restricts the conclusions.
    uint32_t *class_needs;
    // Some chain leads back from a goal, out of the search's sight, so a rule may be redundant.
    bool misses_chains;
    uint32_t refuted_rules; // of the expert's
    Kernel kernel;
    uint32_t threads;
} ExactTask;

// False after reporting an error. Call task_free either way.
bool task_start(ExactTask *task, const Problem *problem, Diagnostics *diagnostics);
void task_free(ExactTask *task);

// The most that one attempt may take; see Cost.
typedef struct Budget {
    uint64_t work;
    uint32_t candidates, rules;
} Budget;

// The steps that a short loop takes to start, and that a test which misses the cache takes.
enum { WORK_PER_LOOP = 4, WORK_PER_TEST = 8 };
// How far a loop over scattered candidates fetches ahead.
enum { FETCHED_AHEAD = 8 };

typedef enum SearchStatus { SEARCH_DONE, SEARCH_OVER_BUDGET, SEARCH_NO_MEMORY } SearchStatus;

// A premise, its conclusions and its closure: three bitsets of descriptors.
typedef struct Candidate {
    union {
        struct Candidate *next; // during the search
        uint32_t serial;        // after it: its place in the set
    };
    uint32_t covers, length;
    uint64_t sets[];
} Candidate;

#define PREMISE(candidate) ((candidate)->sets)
#define CONCLUSIONS(candidate, words) ((candidate)->sets + (words))
#define CLOSURE(candidate, words) ((candidate)->sets + 2 * (size_t)(words))

enum { CANDIDATE_SETS = 3 };

static inline size_t candidate_size(size_t words) {
    return sizeof(Candidate) + CANDIDATE_SETS * words * sizeof(uint64_t);
}

// Candidates or rules, and the memory behind them. Zeroed is empty.
typedef struct CandidateSet {
    Pool pool;
    LIST(Candidate *) items;
    uint64_t work;
    bool went_deep; // the limit on the premise may have cut something off
} CandidateSet;

typedef struct SearchRequest {
    SearchLimits limits;
    uint32_t min_length; // shorter premises are not listed
    // By descriptor, or NULL: a conclusion is worth having only for a premise that covers one of
    // these rows.
    const uint64_t *const *uncovered;
    uint32_t skipped; // for a sample: the first-level branches left out for each that is searched
} SearchRequest;

// Both append to the set, and add to its work.
SearchStatus search_premises(const ExactTask *task, const SearchRequest *request,
                             const Budget *budget, CandidateSet *candidates);
SearchStatus minimise(const ExactTask *task, const CandidateSet *candidates, const Budget *budget,
                      CandidateSet *rules);

// The two together.
SearchStatus learn_complete(const ExactTask *task, const SearchRequest *request,
                            const Budget *budget, CandidateSet *rules);

// Sorts by first conclusion or else by length; then the widest first, then as the search met them.
// `order` has room for each rule. False when memory ran out.
bool order_rules(const ExactTask *task, const CandidateSet *rules, bool by_conclusion,
                 SortItem *order);

// Shortest premises first, until each example has Options.coverage rules for each goal.
SearchStatus cover_examples(const ExactTask *task, SearchLimits limits, const Budget *budget,
                            CandidateSet *rules);

// Settles the limits that were not given, and learns within them. False after reporting an error.
bool learn_within_budget(const ExactTask *task, SearchLimits *limits, CandidateSet *rules);

// The share of the rules that a fifth more examples would refute, or NaN if that cannot be told.
// `work` is what learning them took. False when memory ran out.
bool estimate_refuted(const ExactTask *task, SearchLimits limits, uint64_t work, double *share);
