// What a clause can say. A clause is kept as its negation, a term: the descriptors of a `never`.
//
// An attribute's range is split into cells: its leaves, or the intervals between its cuts. All that
// a term says about one attribute is a part: a set of cells, neither empty nor full, whose cost is
// the fewest descriptors that intersect in it. Each set stands once, so terms made of parts on
// different attributes are never equivalent, nor true or false by the declarations alone.
#pragma once

#include "runtime/system.h"

typedef struct Descriptor {
    Condition condition;
    uint32_t part;
    uint16_t first, last; // it holds on this range of cells,
    bool outside;         // ... or on all the others
} Descriptor;

typedef struct Part {
    uint32_t axis, cost;
    const uint32_t *descriptors; // `cost` of them
    const uint64_t *cells;
} Part;

// An attribute that has parts. Its parts are adjacent, cheapest first, and so are its descriptors.
typedef struct PartAxis {
    uint32_t attribute, cell_count, leaf_count;
    uint32_t first_part, end_part, first_descriptor, end_descriptor;
} PartAxis;

// Zeroed is empty.
typedef struct Vocabulary {
    Pool pool;
    const RuleSystem *system;
    LIST(PartAxis) axes;
    LIST(Part) parts;
    LIST(Descriptor) descriptors; // the parts of cost 1
    double bytes;                 // an estimate, made before each axis is built
} Vocabulary;

// Lists the parts of cost up to `k` on the attributes that `describes` marks. Free the pool either
// way.
bool vocabulary_build(Vocabulary *vocabulary, const RuleSystem *system, const bool *describes,
                      uint32_t k, Diagnostics *diagnostics);
