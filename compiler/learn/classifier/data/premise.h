// Premises as the search holds them: conjunctions of predicates on features.
#pragma once

#include "compiler/learn/classifier/data/dataset.h"

enum { MAX_PREDICATES = 16, MAX_LISTED = 27 }; // a longer set is shared among several rules

typedef enum Relation { IS_IN, IS_NOT_IN, IS_UNKNOWN, IS_AT_MOST, IS_ABOVE } Relation;

typedef struct Predicate {
    uint32_t feature;
    Relation relation;
    uint16_t count;              // 1 unless it is a set
    uint16_t levels[MAX_LISTED]; // those listed, or the last one below the threshold
} Predicate;

// A feature has one predicate at most, or else a bound on each side.
typedef struct Premise {
    uint32_t count;
    Predicate items[MAX_PREDICATES];
} Premise;

static inline Predicate predicate_of(uint32_t feature, Relation relation, uint32_t level) {
    return (Predicate){feature, relation, 1, {(uint16_t)level}};
}

static inline bool is_bound(const Predicate *predicate) {
    return predicate->relation == IS_AT_MOST || predicate->relation == IS_ABOVE;
}

static inline double predicate_cost(const Dataset *data, const Predicate *predicate) {
    return data->features.items[predicate->feature].cost *
           (predicate->count + (predicate->relation == IS_NOT_IN ? NEGATION_COST : 0));
}

// Whether a rule whose weight has this sign may put such a bound on the feature.
static inline bool bound_is_monotone(const Feature *feature, Relation relation, int sign) {
    return feature->direction * sign * (relation == IS_ABOVE ? 1 : -1) >= 0;
}

void predicate_cover(const Dataset *data, const Predicate *predicate, uint64_t *rows);

// The search comes back to the same predicates, so each thread keeps the covers of the latest.
typedef struct CoverCache {
    const Dataset *data;
    uint32_t count;
    Predicate *predicates; // each at the place that its hash gives
    uint64_t *covers;
} CoverCache;

// A lack of memory shows in the pool.
void cache_start(CoverCache *cache, Pool *pool, const Dataset *data);
// Good until the cache is next used.
const uint64_t *cached_cover(CoverCache *cache, const Predicate *predicate);
void premise_cover(CoverCache *cache, const Premise *premise, uint64_t *rows);

// A bound takes the place of one on the same side. Otherwise there must be room.
void premise_add(Premise *premise, const Predicate *predicate);
void premise_remove(Premise *premise, uint32_t index);
// In plain conditions, the rule itself included.
double premise_cost(const Dataset *data, const Premise *premise);
// How much more a rule will lose on new rows than on these, where it gains so much. One that takes
// about as long to state as the labels it explains is memorised, and pays its whole length; one
// that explains far more is real.
double premise_optimism(const Dataset *data, const Premise *premise, double gain);
// Whether a predicate other than `without` (which may be NO_INDEX) is not on a modifier.
bool premise_is_anchored(const Dataset *data, const Premise *premise, uint32_t without);
uint32_t longest_premise(const Dataset *data);
// Whether a rule for a class keeps to --min-support, --class-share and `modifier`.
bool rule_is_allowed(const Dataset *data, const Premise *premise, const uint64_t *cover,
                     uint32_t class);
// Also whether it is evidence in the plain sense: its class is commoner where it holds than at
// large. A rule that only corrects others fits as well, but its counts read as if it were wrong.
bool evidence_is_allowed(const Dataset *data, const Premise *premise, const uint64_t *cover,
                         uint32_t class);
