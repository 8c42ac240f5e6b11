// The state of a search, shared by its driver (search.c) and its kernels (branch.simd.c).
#pragma once

#include "compiler/learn/exact/task.h"

typedef struct RowSet {
    uint64_t *blocks;
    uint32_t *offsets; // of each block in a column, in words
    uint32_t block_count;
} RowSet;

// A premise that is worth extending: its parent's, and one more descriptor.
typedef struct Extension {
    uint32_t descriptor;
    uint32_t rows;    // that it covers
    uint32_t sibling; // the parent's extension with the same descriptor
} Extension;

// One premise on the path from the root, and the extensions found for it.
typedef struct PremiseNode {
    uint32_t descriptor; // its last
    uint32_t rows;
    RowSet cover;
    RowSet *critical; // for each descriptor of the premise, the rows that it alone excludes
    Extension *extensions;
    uint64_t *open; // for each extension, the conclusions that a longer premise may yet reach
    uint32_t extension_count;
} PremiseNode;

// The latest counter-examples, both ways round; see closure.h. An empty slot has no descriptor.
typedef struct RowCache {
    uint64_t *rows;    // each slot's descriptors, and then a set of all descriptors
    uint64_t *columns; // each descriptor's slots
    uint64_t covered;  // the slots whose rows the node in hand covers
    uint32_t newest;
} RowCache;

enum {
    CACHED_ROWS = 63, // they and the set of all descriptors are a bit each in one word
    SHORT_SPAN = 2,   // words, up to which a set of descriptors is not worth a vector
};

// One thread's search.
typedef struct Searcher {
    const ExactTask *task;
    const SearchRequest *request;
    SharedCost *shared; // its size counts candidates
    const PremiseNode *root;
    PremiseNode *path;  // by length of premise; nodes are made when first reached
    RowSet trial, part; // the rows of the extension in hand, and room for some of them
    size_t span; // the words of its bitsets of descriptors: up to SHORT_SPAN, or else whole blocks
    uint64_t *pending;        // the conclusions that are open for the node in hand
    uint64_t *closure, *hits; // of the trial premise: a bound on it, and the conclusions reached
    uint64_t *frequent;       // see find_frequent
    uint32_t *listed;         // room for each row
    RowCache cache;
    Candidate **last; // where the next candidate is linked
    Cost cost;        // not yet shared
    bool went_deep;
    Pool scratch, results;
} Searcher;

// False when memory ran out.
bool searcher_make_node(Searcher *searcher, uint32_t length);
// Shares the searcher's cost. False if the search is to stop.
bool searcher_settle(Searcher *searcher);

// Lists the candidates with no descriptor or one, and fills path[0].
KERNEL_DECLARE(void, search_root, (Searcher * searcher));
// Lists the longer candidates that start with one of the root's extensions.
KERNEL_DECLARE(void, search_branch, (Searcher * searcher, uint32_t extension));
