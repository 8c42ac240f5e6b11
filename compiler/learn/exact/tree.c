// A decision tree, grown until each leaf has examples of one value.
//
// A split has a third branch for the examples that leave its attribute unknown. It is scored by the
// information that it gains on the others, less the cost of naming it (Quinlan, 1996). Each
// attribute keeps the examples in its own order, so a node is scored in one pass over them.
#include "compiler/learn/exact/region.h"

#include "compiler/problem/descriptors.h"
#include "runtime/plan.h"
#include "support/bits.h"
#include "support/radix.h"

#include <stdlib.h>
#include <string.h>

// Information is in whole units, so that ties are the same on every machine.
enum { UNITS_PER_NAT = 1 << 16 };

// Sets of labels are tried in the order of their share of this many of the commonest values.
enum { VALUES_SORTED_BY = 4 };

typedef enum Branch { BRANCH_IN, BRANCH_OUT, BRANCH_UNKNOWN, BRANCH_LOST, BRANCH_COUNT } Branch;

typedef struct Axis {
    uint32_t attribute;
    uint32_t *levels;  // for each example: its leaf, or the rank of its number; NO_INDEX if unknown
    uint32_t *order;   // the examples, by node and then by level
    NumberList points; // a number's cuts, or else its distinct values
    int64_t merit;     // up to a nat, by its gain at the root; it settles close choices
} Axis;

// The examples from `first` to `end` in each order.
typedef struct TreeNode {
    uint32_t first, end;
    LimitList limits;
} TreeNode;

// The examples of a node that have one level.
typedef struct Run {
    uint32_t level, first, end;
    double share;
} Run;

typedef enum Standing {
    STANDING_NONE,
    STANDING_LOSSY, // some examples could then get no rule
    STANDING_BLANK, // it reads an attribute that the tree would rather not
    STANDING_FULL,
} Standing;

typedef struct Choice {
    Standing standing;
    int64_t score, gain;
    Axis *axis;
    uint32_t first, end; // the runs that go in, once they are sorted by the share of `sorted_by`
    uint32_t sorted_by;  // NO_INDEX for the order of the levels
    uint32_t group;      // the value of a hierarchy that they make up, or NO_INDEX
} Choice;

// How many examples have each value of the goal.
typedef struct Tally {
    uint32_t *counts, total;
    int64_t sum; // of n log n over the counts
} Tally;

typedef struct Grower {
    const GoalTask *task;
    Pool scratch;
    uint32_t count;   // of examples, which are numbered by their place in GoalTask.rows
    uint32_t *values; // of the goal, for each
    Axis *axes;
    int64_t *n_log_n;
    Tally in, out;
    int64_t disorder; // of both together
    LIST(Run) runs;
    uint32_t commonest[VALUES_SORTED_BY], commonest_count;
    uint8_t *branches;
    uint32_t *spare;
    bool shuns_blanks, met_blanks;
    LIST(TreeNode) pending;
} Grower;

static int64_t nats(double amount) {
    return llround(amount * UNITS_PER_NAT);
}

static void tally_add(const Grower *grower, Tally *tally, uint32_t value, uint32_t step) {
    tally->sum -= grower->n_log_n[tally->counts[value]];
    tally->counts[value] += step;
    tally->total += step;
    tally->sum += grower->n_log_n[tally->counts[value]];
}

// Either tally may be NULL.
static void move_examples(const Grower *grower, const uint32_t *order, uint32_t first, uint32_t end,
                          Tally *from, Tally *to) {
    for (uint32_t i = first; i < end; i++) {
        if (from)
            tally_add(grower, from, grower->values[order[i]], UINT32_MAX);
        if (to)
            tally_add(grower, to, grower->values[order[i]], 1);
    }
}

static int64_t disorder_of(const Grower *grower, const Tally *tally) {
    return grower->n_log_n[tally->total] - tally->sum;
}

static void list_runs(Grower *grower, const Axis *axis, const TreeNode *node) {
    grower->runs.count = 0;
    for (uint32_t first = node->first, end = first; first < node->end; first = end) {
        const uint32_t level = axis->levels[axis->order[first]];
        while (end < node->end && axis->levels[axis->order[end]] == level)
            end++;
        if (level != NO_INDEX)
            grower->runs.items[grower->runs.count++] = (Run){level, first, end, 0};
    }
}

static int compare_shares(const void *left, const void *right) {
    const Run *a = left, *b = right;
    return a->share != b->share ? (a->share > b->share ? -1 : 1)
                                : compare_indexes(&a->level, &b->level);
}

static void sort_runs(Grower *grower, const Axis *axis, uint32_t value) {
    LIST_FOR_EACH (Run, run, &grower->runs) {
        uint32_t count = 0;
        for (uint32_t i = run->first; i < run->end; i++)
            count += grower->values[axis->order[i]] == value;
        run->share = (double)count / (run->end - run->first);
    }
    qsort(grower->runs.items, grower->runs.count, sizeof(Run), compare_shares);
}

// Moves the choice's runs in and back, and scores it: once they all are in, or after each.
static void try_runs(Grower *grower, Choice choice, bool each, Choice *best) {
    const uint32_t *order = choice.axis->order, count = grower->runs.count, end = choice.end;
    const Run *runs = grower->runs.items;
    const bool is_goal = system_is_goal(grower->task->system, choice.axis->attribute);
    double cost = each && choice.sorted_by == NO_INDEX ? log(count - 1) : log(count - (count == 2));
    double subsets = 0; // the log of their number, of this size
    for (uint32_t i = choice.first; i < end; i++) {
        move_examples(grower, order, runs[i].first, runs[i].end, &grower->out, &grower->in);
        if (!each && i + 1 < end)
            continue;
        if (choice.sorted_by != NO_INDEX)
            cost = subsets += log((double)(count - i) / (i + 1));
        choice.end = i + 1;
        choice.gain =
            grower->disorder - disorder_of(grower, &grower->in) - disorder_of(grower, &grower->out);
        // An earlier goal is what the structure means a rule to read.
        choice.score = choice.gain + (is_goal ? UNITS_PER_NAT : choice.axis->merit - nats(cost));
        if (!best->axis || choice.score > best->score)
            *best = choice;
    }
    for (uint32_t i = choice.first; i < end; i++)
        move_examples(grower, order, runs[i].first, runs[i].end, &grower->in, &grower->out);
}

static void try_groups(Grower *grower, Choice choice, const Attribute *attribute, Choice *best) {
    const Run *runs = grower->runs.items;
    for (choice.group = 0; choice.group < attribute->values.count; choice.group++) {
        const Value *value = &attribute->values.items[choice.group];
        for (choice.first = 0;
             choice.first < grower->runs.count && runs[choice.first].level < value->first_leaf;)
            choice.first++;
        for (choice.end = choice.first;
             choice.end < grower->runs.count && runs[choice.end].level <= value->last_leaf;)
            choice.end++;
        if (choice.end - choice.first < grower->runs.count)
            try_runs(grower, choice, false, best);
    }
}

static void try_sets(Grower *grower, Choice choice, Choice *best) {
    const uint32_t count = grower->runs.count;
    for (choice.first = 0; choice.first < count; choice.first++) {
        choice.end = choice.first + 1;
        try_runs(grower, choice, false, best);
    }
    choice.first = 0;
    choice.end = count - 1;
    for (uint32_t i = 0; count > 3 && i < grower->commonest_count; i++) {
        choice.sorted_by = grower->commonest[i];
        sort_runs(grower, choice.axis, choice.sorted_by);
        try_runs(grower, choice, true, best);
    }
}

static Choice best_on_axis(Grower *grower, Axis *axis, const TreeNode *node) {
    const Attribute *attribute = attribute_at(grower->task->system, axis->attribute);
    Choice best = {0};
    list_runs(grower, axis, node);
    if (grower->runs.count < 2)
        return best;
    const uint32_t known_end = grower->runs.items[grower->runs.count - 1].end;
    move_examples(grower, axis->order, node->first, known_end, NULL, &grower->out);
    grower->disorder = disorder_of(grower, &grower->out);
    const Choice choice = {STANDING_FULL, .axis = axis, .end = grower->runs.count - 1,
                           .sorted_by = NO_INDEX, .group = NO_INDEX};
    if (attribute->kind == ATTRIBUTE_NUMBER || attribute->kind == ATTRIBUTE_ORDERED)
        try_runs(grower, choice, true, &best);
    else if (attribute->kind == ATTRIBUTE_HIERARCHY)
        try_groups(grower, choice, attribute, &best);
    else
        try_sets(grower, choice, &best);
    move_examples(grower, axis->order, node->first, known_end, &grower->out, NULL);
    if (known_end < node->end && grower->shuns_blanks)
        best.standing = STANDING_BLANK;
    if (known_end < node->end && grower->task->concluded[axis->attribute])
        best.standing = STANDING_LOSSY;
    return best;
}

// About midway between the two levels.
static double threshold_between(const Grower *grower, const Axis *axis, uint32_t below,
                                uint32_t above) {
    const Attribute *attribute = attribute_at(grower->task->system, axis->attribute);
    if (attribute->cuts.count)
        return axis->points.items[(below + above - 1) / 2];
    const double low = axis->points.items[below], high = axis->points.items[above];
    const double middle = low / 2 + high / 2;
    uint32_t next = numbers_below(&axis->points, middle);
    next = next > below ? next : below + 1;
    return shortest_cut(attribute, &(NumberList){axis->points.items + next - 1, 2, 2});
}

// A label that the node has not seen goes with most of its examples, unless just one goes in.
static Limit limit_of_choice(Grower *grower, const Choice *choice, const TreeNode *node) {
    const Axis *axis = choice->axis;
    const Attribute *attribute = attribute_at(grower->task->system, axis->attribute);
    list_runs(grower, axis, node);
    if (choice->sorted_by != NO_INDEX)
        sort_runs(grower, axis, choice->sorted_by);
    const Run *runs = grower->runs.items;
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return (Limit){axis->attribute, LIMIT_UPPER,
                       .bound = threshold_between(grower, axis, runs[choice->end - 1].level,
                                                  runs[choice->end].level)};
    uint64_t *leaves;
    const Limit limit = limit_of_leaves(grower->task, axis->attribute, &leaves);
    if (!leaves)
        return limit;
    if (choice->group != NO_INDEX) {
        const Value *group = &attribute->values.items[choice->group];
        bits_add_range(leaves, group->first_leaf, group->last_leaf + 1);
    } else if (attribute->kind == ATTRIBUTE_ORDERED) {
        bits_add_range(leaves, 0, (runs[choice->end - 1].level + runs[choice->end].level + 1) / 2);
    } else {
        uint32_t sizes[2] = {0};
        for (uint32_t i = 0; i < grower->runs.count; i++)
            sizes[choice->first <= i && i < choice->end] += runs[i].end - runs[i].first;
        const bool named = sizes[true] <= sizes[false];
        for (uint32_t i = 0; i < grower->runs.count; i++)
            if ((choice->first <= i && i < choice->end) == named)
                bits_add(leaves, runs[i].level);
    }
    return limit;
}

// Fills in the branch of each example of the node, and counts them.
static void sort_out(Grower *grower, const TreeNode *node, const Limit *limits, uint32_t *sizes) {
    const GoalTask *task = grower->task;
    const Branch end = task->concluded[limits->attribute] ? BRANCH_UNKNOWN : BRANCH_LOST;
    for (uint32_t i = node->first; i < node->end; i++) {
        const uint32_t example = grower->axes->order[i];
        Branch branch = 0;
        while (branch < end && !limit_holds(task, &limits[branch], task->rows.items[example]))
            branch++;
        grower->branches[example] = (uint8_t)(branch == end ? BRANCH_LOST : branch);
        sizes[grower->branches[example]]++;
    }
}

static void partition(Grower *grower, const TreeNode *node, const uint32_t *sizes) {
    for (uint32_t a = 0; a < grower->task->inputs.count; a++) {
        uint32_t *order = grower->axes[a].order, places[BRANCH_COUNT] = {0};
        for (Branch branch = 1; branch < BRANCH_COUNT; branch++)
            places[branch] = places[branch - 1] + sizes[branch - 1];
        for (uint32_t i = node->first; i < node->end; i++)
            grower->spare[places[grower->branches[order[i]]]++] = order[i];
        memcpy(order + node->first, grower->spare, (node->end - node->first) * sizeof *order);
    }
}

static void branch_limits(Grower *grower, Limit limit, Limit *limits) {
    limits[BRANCH_IN] = limit;
    limits[BRANCH_OUT] = limit_opposite(grower->task, limit);
    limits[BRANCH_UNKNOWN] = (Limit){limit.attribute, .kind = LIMIT_UNKNOWN};
}

// An example that gives only a group may fit neither side.
static bool loses_examples(Grower *grower, const Choice *choice, const TreeNode *node) {
    Limit limits[BRANCH_LOST];
    uint32_t sizes[BRANCH_COUNT] = {0};
    branch_limits(grower, limit_of_choice(grower, choice, node), limits);
    sort_out(grower, node, limits, sizes);
    return sizes[BRANCH_LOST];
}

static Choice choose_split(Grower *grower, const TreeNode *node) {
    Choice best = {0};
    for (Axis *axis = grower->axes; axis < grower->axes + grower->task->inputs.count; axis++) {
        Choice choice = best_on_axis(grower, axis, node);
        if (choice.axis && choice.group != NO_INDEX && loses_examples(grower, &choice, node))
            choice.standing = STANDING_LOSSY;
        if (choice.standing > best.standing ||
            (choice.standing == best.standing && choice.score > best.score))
            best = choice;
    }
    return best;
}

// Only known against unknown is left to tell the examples apart. False if not even that is.
static bool limit_to_known(Grower *grower, const TreeNode *node, Limit *limit) {
    for (Axis *axis = grower->axes; axis < grower->axes + grower->task->inputs.count; axis++) {
        const Attribute *attribute = attribute_at(grower->task->system, axis->attribute);
        const uint32_t example = axis->order[node->first], level = axis->levels[example];
        if (level == NO_INDEX || axis->levels[axis->order[node->end - 1]] != NO_INDEX)
            continue;
        const Datum datum = examples_datum(&grower->task->problem->examples,
                                           grower->task->rows.items[example], axis->attribute);
        Condition same = {axis->attribute, OP_EQUAL, .value = datum.value};
        if (attribute->kind == ATTRIBUTE_NUMBER) {
            const bool is_last = level >= attribute->cuts.count;
            same.op = attribute->cuts.count && is_last ? OP_GREATER : OP_LESS_EQUAL;
            same.number =
                attribute->cuts.count ? attribute->cuts.items[level - is_last] : datum.number;
        }
        const LimitList limits = limits_and_condition(grower->task, &(LimitList){0}, &same);
        if (limits.count)
            *limit = *limits.items;
        return limits.count;
    }
    return false;
}

static void split_node(Grower *grower, const TreeNode *node) {
    const Choice choice = choose_split(grower, node);
    Limit limit, limits[BRANCH_LOST];
    if (choice.axis)
        limit = limit_of_choice(grower, &choice, node);
    else if (!limit_to_known(grower, node, &limit))
        return;
    uint32_t sizes[BRANCH_COUNT] = {0};
    branch_limits(grower, limit, limits);
    sort_out(grower, node, limits, sizes);
    partition(grower, node, sizes);
    grower->met_blanks |= sizes[BRANCH_UNKNOWN] > 0;
    for (uint32_t branch = 0, first = node->first; branch < BRANCH_LOST; first += sizes[branch++])
        if (sizes[branch])
            (void)LIST_PUSH(&grower->scratch, &grower->pending,
                            (TreeNode){first, first + sizes[branch],
                                       limits_and(grower->task, &node->limits, limits[branch])});
}

// Lists the commonest values, and is true if there is just one. With two, one order serves both.
static bool is_pure(Grower *grower, const TreeNode *node) {
    const uint32_t *order = grower->axes->order;
    uint32_t *counts = grower->in.counts, found = 0;
    for (uint32_t i = node->first; i < node->end; i++)
        counts[grower->values[order[i]]]++;
    for (; found < VALUES_SORTED_BY; found++) {
        uint32_t most = grower->values[order[node->first]];
        for (uint32_t i = node->first; i < node->end; i++)
            most =
                counts[grower->values[order[i]]] > counts[most] ? grower->values[order[i]] : most;
        if (!counts[most])
            break;
        grower->commonest[found] = most;
        counts[most] = 0;
    }
    for (uint32_t i = node->first; i < node->end; i++)
        counts[grower->values[order[i]]] = 0;
    grower->commonest_count = found == 2 ? 1 : found;
    return found == 1;
}

static Region region_of(const Grower *grower, const TreeNode *node) {
    Region region = {node->limits, .value = *grower->commonest};
    for (uint32_t i = node->first; i < node->end; i++)
        (void)LIST_PUSH(grower->task->pool, &region.rows,
                        grower->task->rows.items[grower->axes->order[i]]);
    return region;
}

static bool sort_axes(Grower *grower) {
    SortItem *items = POOL_NEW(&grower->scratch, SortItem, grower->count);
    for (Axis *axis = grower->axes; items && axis < grower->axes + grower->task->inputs.count;
         axis++) {
        for (uint32_t i = 0; i < grower->count; i++)
            items[i] = (SortItem){axis->levels[i], i};
        if (!radix_sort(items, grower->count))
            return false;
        for (uint32_t i = 0; i < grower->count; i++)
            axis->order[i] = items[i].index;
    }
    return items;
}

static void weigh_axes(Grower *grower, const TreeNode *root) {
    Axis *end = grower->axes + grower->task->inputs.count;
    int64_t greatest = 1;
    is_pure(grower, root);
    for (Axis *axis = grower->axes; axis < end; axis++) {
        axis->merit = 0;
        axis->merit = best_on_axis(grower, axis, root).gain;
        greatest = axis->merit > greatest ? axis->merit : greatest;
    }
    for (Axis *axis = grower->axes; axis < end; axis++)
        axis->merit = nats((double)axis->merit / (double)greatest);
}

static RegionList grow(Grower *grower) {
    const TreeNode root = {0, grower->count, .limits = {0}};
    RegionList leaves = {0};
    grower->scratch.failed |= !sort_axes(grower);
    if (grower->scratch.failed)
        return leaves;
    weigh_axes(grower, &root);
    (void)LIST_PUSH(&grower->scratch, &grower->pending, root);
    while (grower->pending.count && !grower->task->pool->failed) {
        const TreeNode node = grower->pending.items[--grower->pending.count];
        if (is_pure(grower, &node))
            (void)LIST_PUSH(grower->task->pool, &leaves, region_of(grower, &node));
        else
            split_node(grower, &node);
    }
    return leaves;
}

static void open_axis(Grower *grower, Axis *axis, uint32_t index) {
    const GoalTask *task = grower->task;
    const Attribute *attribute = attribute_at(task->system, index);
    *axis = (Axis){index, POOL_NEW(&grower->scratch, uint32_t, grower->count),
                   POOL_NEW(&grower->scratch, uint32_t, grower->count), attribute->cuts, 0};
    for (uint32_t i = 0; attribute_lacks_cuts(attribute) && i < grower->count; i++) {
        const Datum datum = examples_datum(&task->problem->examples, task->rows.items[i], index);
        if (datum_is_known(datum))
            (void)LIST_PUSH(&grower->scratch, &axis->points, datum.number);
    }
    if (attribute_lacks_cuts(attribute))
        numbers_sort_distinct(&axis->points);
    for (uint32_t i = 0; !grower->scratch.failed && i < grower->count; i++) {
        const Datum datum = examples_datum(&task->problem->examples, task->rows.items[i], index);
        axis->levels[i] = !datum_is_known(datum) ? NO_INDEX
                          : attribute->kind == ATTRIBUTE_NUMBER
                              ? numbers_below(&axis->points, datum.number)
                              : attribute->values.items[datum.value].first_leaf;
    }
}

static bool open_grower(Grower *grower) {
    const GoalTask *task = grower->task;
    Pool *pool = &grower->scratch;
    const uint32_t count = grower->count = task->rows.count;
    const uint32_t values = attribute_at(task->system, task->goal)->values.count;
    grower->values = POOL_NEW(pool, uint32_t, count);
    grower->spare = POOL_NEW(pool, uint32_t, count);
    grower->branches = POOL_NEW(pool, uint8_t, count);
    grower->n_log_n = POOL_NEW(pool, int64_t, (size_t)count + 1);
    grower->in.counts = POOL_NEW(pool, uint32_t, values);
    grower->out.counts = POOL_NEW(pool, uint32_t, values);
    grower->axes = POOL_NEW(pool, Axis, task->inputs.count);
    if (!LIST_RESERVE(pool, &grower->runs, count) || pool->failed)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        grower->values[i] = goal_value(task, task->rows.items[i]);
        grower->n_log_n[i + 1] = nats((i + 1.0) * log(i + 1.0));
    }
    for (uint32_t i = 0; i < task->inputs.count; i++)
        open_axis(grower, &grower->axes[i], task->inputs.items[i]);
    return !pool->failed;
}

static uint64_t count_rows(const RegionList *regions) {
    uint64_t count = 0;
    LIST_FOR_EACH (const Region, region, regions)
        count += region->rows.count;
    return count;
}

// In a log of consultations a blank is a question that was not asked, and some answered question
// always leads on. A tree that keeps to those needs no `is unknown`, which a fuller case would
// fail. Where values are merely missing, such a tree is much larger.
RegionList grow_tree(const GoalTask *task) {
    Grower grower = {.task = task};
    RegionList leaves = {0};
    if (task->rows.count && task->inputs.count && open_grower(&grower))
        leaves = grow(&grower);
    if (grower.met_blanks) {
        grower.shuns_blanks = true;
        const RegionList asked = grow(&grower);
        if (asked.count <= leaves.count + leaves.count / 4 + 1 &&
            count_rows(&asked) >= count_rows(&leaves))
            leaves = asked;
    }
    task->pool->failed |= grower.scratch.failed;
    pool_free(&grower.scratch);
    return leaves;
}
