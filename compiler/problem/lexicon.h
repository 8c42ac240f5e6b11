// The descriptors that a search uses, in the order in which it tries them.
#pragma once

#include "compiler/problem/descriptors.h"
#include "compiler/problem/problem.h"

typedef struct Lexicon {
    uint32_t count;
    uint32_t words; // of a bitset of descriptors
    // Rarest first, since a rare descriptor thins a cover soonest; those of modifiers come last.
    Condition *descriptors;
    uint32_t first_modifier;
    uint32_t *ranks;      // each one's place in declared order
    uint32_t min_support; // descriptors with fewer examples were left out
    // For each attribute and level, the descriptors that hold. A level is a named value, or the
    // range between two cuts.
    IndexList **by_level;
    // For each attribute, the examples that give it, as a bitset. NULL for a sparse column.
    uint64_t **known;
} Lexicon;

// Leaves out descriptors with under `min_support` examples. If `may_raise`, that threshold rises
// until what is left is in proportion to the attributes, which sheds the rarest labels.
bool lexicon_build(Lexicon *lexicon, const Problem *problem, uint32_t min_support, bool may_raise,
                   Pool *pool, Diagnostics *diagnostics);

// Sorts the descriptors into declared order, and writes them as conditions.
void lexicon_conditions(const Lexicon *lexicon, uint32_t *descriptors, uint32_t count,
                        Condition *conditions);
bool lexicon_has_unknown(const Lexicon *lexicon, const Problem *problem, uint32_t attribute);

// For a pass over all the cells of the examples. Under a million take less than starting threads.
static inline uint32_t threads_for_cells(const Problem *problem) {
    const uint64_t cells = (uint64_t)problem->examples.count * problem->examples.columns.count;
    return cells >> 20 ? options_threads(&problem->options) : 1;
}

// NO_INDEX when the value is unknown.
static inline uint32_t example_level(const Attribute *attribute, const Column *column,
                                     uint32_t row) {
    if (!column->is_number)
        return column->values.items[row];
    const double number = column->numbers.items[row];
    return isnan(number) ? NO_INDEX : numbers_below(&attribute->cuts, number);
}
