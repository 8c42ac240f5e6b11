// The splits of a decision tree's node. Each attribute keeps the examples in its own order, so a
// node is scored in one pass over them.
#pragma once

#include "compiler/learn/consistent/region.h"
#include "support/steady.h"

// Information is in whole units, so that ties are the same on every machine.
enum { UNITS_PER_NAT = 1 << 16 };

// Sets of labels are tried in the order of their share of this many of the commonest values.
enum { VALUES_SORTED_BY = 4 };

typedef struct TreeAxis {
    uint32_t attribute;
    uint32_t *levels;  // for each example: its leaf, or the rank of its number; NO_INDEX if unknown
    uint32_t *order;   // the examples, by node and then by level
    NumberList points; // a number's cuts, or else its distinct values
    int64_t merit;     // up to a nat, by its gain at the root; it settles close choices
} TreeAxis;

// The examples from `first` to `end` in each order.
typedef struct TreeNode {
    uint32_t first, end;
    ConstraintList constraints;
} TreeNode;

// The examples of a node that have one level.
typedef struct LevelRun {
    uint32_t level, first, end;
    double share;
} LevelRun;

typedef enum Standing {
    STANDING_NONE,
    STANDING_LOSSY, // some examples could then get no rule
    STANDING_BLANK, // it reads an attribute that the tree would rather not
    STANDING_FULL,
} Standing;

typedef struct TreeSplit {
    Standing standing;
    int64_t score, gain;
    TreeAxis *axis;
    uint32_t first, end; // the runs that go in, once they are sorted by the share of `sorted_by`
    uint32_t sorted_by;  // NO_INDEX for the order of the levels
    uint32_t group;      // the value of a hierarchy that they make up, or NO_INDEX
} TreeSplit;

// How many examples have each value of the goal.
typedef struct ClassCounts {
    uint32_t *counts, total;
    int64_t sum; // of n log n over the counts
} ClassCounts;

typedef struct Grower {
    const GoalTask *task;
    Pool scratch;
    uint32_t count;   // of examples, which are numbered by their place in GoalTask.rows
    uint32_t *values; // of the goal, for each
    TreeAxis *axes;
    int64_t *n_log_n;
    ClassCounts in, out;
    int64_t entropy; // of both together
    LIST(LevelRun) runs;
    uint32_t commonest[VALUES_SORTED_BY], commonest_count;
    uint8_t *branches;
    uint32_t *spare;
    bool shuns_blanks, met_blanks;
    LIST(TreeNode) pending;
    uint64_t steps; // examples scored, each once for an attribute
} Grower;

static inline int64_t nats(double amount) {
    return llround(amount * UNITS_PER_NAT);
}

// It has no axis if the node's examples have fewer than two levels. It reads `commonest`.
TreeSplit best_on_axis(Grower *grower, TreeAxis *axis, const TreeNode *node);
Constraint constraint_of_split(Grower *grower, const TreeSplit *split, const TreeNode *node);
