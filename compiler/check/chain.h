// Forward chaining from assumed facts, where the engine starts from a case.
//
// What is known of an attribute is a set of cells, and a fact holds when it includes that set.
// Until something clashes, that is the engine's meaning exactly. A conclusion that clashes leaves
// the set as it was, and only the facts that it implies come to hold; the engine derives those too.
// A run costs what it touches, not the size of the system.
#pragma once

#include "compiler/check/trie.h"
#include "runtime/examples.h"
#include "runtime/segment_tree.h"

#include <assert.h>

typedef struct Domain {
    bool known;
    uint32_t mentions; // by assumptions and by the conclusions of fired rules, news or not
    Cells cells;
    uint64_t *room; // for the bits of `cells`
} Domain;

typedef struct Clash {
    uint32_t rule;      // NO_INDEX for an assumption
    uint32_t attribute; // NO_INDEX for a `never`
    uint32_t steps;     // how many had been taken
} Clash;

typedef struct Chainer {
    const Logic *logic;
    RuleTrie trie;
    bool *struck;  // for each effect: set it to chain as if that effect were not there
    uint64_t work; // elementary steps since the chainer was opened

    Domain *domains;
    const SegmentTree *watched; // for each attribute, the facts of several cells that are followed
    bool *holds;
    IndexList held, narrowed;
    IndexList steps; // the rules that added something, in order
    bool starting;   // what an attribute's assumptions imply is looked for once, after the last
    uint32_t clash_count;
    Clash first_clash;

    uint32_t announced;            // how many of `held` the trie has been told
    IndexList reached, awaited;    // trie nodes, and the facts that their children wait for
    uint32_t visited, table_count; // of the reached nodes
    const uint32_t **tables;
    uint32_t *first_waiting, *next_waiting; // lists of nodes, by fact; they end in 0
    bool *marks;                            // for each attribute; clear between calls
} Chainer;

// A run gives up after this many clashes.
enum { MAX_CLASHES = 8 };

// Chains the rules that pass the filter. False when memory ran out.
bool chain_open(Chainer *chain, const Logic *logic, RuleFilter *wanted, Pool *pool);
// Another for the same rules, which another thread may use.
bool chain_open_like(Chainer *chain, const Chainer *model, Pool *pool);
// From now on `held` lists every fact that holds, not only those that the rules read.
bool chain_watch_all(Chainer *chain, Pool *pool);
void chain_strike_rule(Chainer *chain, uint32_t index, bool struck);
// Forgets everything, and assumes these facts.
void chain_start(Chainer *chain, const uint32_t *facts, uint32_t count);
void chain_assume(Chainer *chain, uint32_t fact);
// Forgets everything, assumes what an example says, and runs.
void chain_example(Chainer *chain, const Examples *examples, uint32_t row);
void chain_case(Chainer *chain, const Datum *data);
// Chains to a fixed point or until `target` holds, and says whether it does. It may be NO_INDEX.
bool chain_run(Chainer *chain, uint32_t target);

bool chain_holds(const Chainer *chain, uint32_t index);
// Whether the fact cannot hold, given what is known.
bool chain_excludes(const Chainer *chain, uint32_t index);
// These fill `rules`, which has room for every rule, with those that led to what is known of an
// attribute, or to the first clash, the last to fire first.
void chain_trace(Chainer *chain, uint32_t attribute, IndexList *rules);
void chain_trace_clash(Chainer *chain, IndexList *rules);

// Appends to a list that was given all the room that it can need.
static inline void push_index(IndexList *list, uint32_t index) {
    assert(list->count < list->capacity);
    list->items[list->count++] = index;
}

static inline IndexList index_room(Pool *pool, uint32_t capacity) {
    return (IndexList){POOL_NEW(pool, uint32_t, capacity), 0, capacity};
}
