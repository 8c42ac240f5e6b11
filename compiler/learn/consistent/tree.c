// A decision tree, grown until each leaf has examples of one value. A split has a third branch for
// the examples that leave its attribute unknown.
//
// The split that scores best often does not lead to the smallest tree. So where the effort allows,
// a node tries its best few, grows each to the end greedily, and keeps the one with fewest leaves.
#include "compiler/learn/consistent/splits.h"
#include "compiler/problem/descriptors.h"
#include "runtime/plan.h"
#include "support/radix.h"

#include <string.h>

// Looking ahead may take this many steps. It takes some tens of times those of a greedy tree.
enum { LOOKAHEAD_STEPS = 50000000, LOOKAHEAD_PER_GREEDY_STEP = 25, SPLITS_TRIED = 5 };

typedef enum Branch { BRANCH_IN, BRANCH_OUT, BRANCH_UNKNOWN, BRANCH_LOST, BRANCH_COUNT } Branch;

typedef struct Subtree {
    RegionList leaves;
    uint32_t placed; // examples that are in one
} Subtree;

// Fills in the branch of each example of the node, and counts them.
static void sort_out(Grower *grower, const TreeNode *node, const Constraint *constraints,
                     uint32_t *sizes) {
    const GoalTask *task = grower->task;
    const Branch end = task->concluded[constraints->attribute] ? BRANCH_UNKNOWN : BRANCH_LOST;
    for (uint32_t i = node->first; i < node->end; i++) {
        const uint32_t example = grower->axes->order[i];
        Branch branch = 0;
        while (branch < end &&
               !constraint_holds(task, &constraints[branch], task->rows.items[example]))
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

static void branch_constraints(Grower *grower, Constraint constraint, Constraint *constraints) {
    constraints[BRANCH_IN] = constraint;
    constraints[BRANCH_OUT] = constraint_opposite(grower->task, constraint);
    constraints[BRANCH_UNKNOWN] = (Constraint){constraint.attribute, .kind = CONSTRAINT_UNKNOWN};
}

// An example that gives only a group may fit neither side.
static bool loses_examples(Grower *grower, const TreeSplit *split, const TreeNode *node) {
    Constraint constraints[BRANCH_LOST];
    uint32_t sizes[BRANCH_COUNT] = {0};
    branch_constraints(grower, constraint_of_split(grower, split, node), constraints);
    sort_out(grower, node, constraints, sizes);
    return sizes[BRANCH_LOST];
}

static bool is_better(const TreeSplit *a, const TreeSplit *b) {
    return a->standing != b->standing ? a->standing > b->standing : a->score > b->score;
}

// Each attribute's best split, the best first. Those past the last have no axis.
static void rank_splits(Grower *grower, const TreeNode *node, TreeSplit ranked[SPLITS_TRIED]) {
    memset(ranked, 0, SPLITS_TRIED * sizeof *ranked);
    for (TreeAxis *axis = grower->axes; axis < grower->axes + grower->task->inputs.count; axis++) {
        TreeSplit split = best_on_axis(grower, axis, node);
        if (split.axis && split.group != NO_INDEX && loses_examples(grower, &split, node))
            split.standing = STANDING_LOSSY;
        uint32_t place = SPLITS_TRIED;
        for (; place && is_better(&split, &ranked[place - 1]); place--)
            if (place < SPLITS_TRIED)
                ranked[place] = ranked[place - 1];
        if (place < SPLITS_TRIED)
            ranked[place] = split;
    }
}

// Only known against unknown is left to tell the examples apart. False if not even that is.
static bool constrain_to_known(Grower *grower, const TreeNode *node, Constraint *constraint) {
    for (TreeAxis *axis = grower->axes; axis < grower->axes + grower->task->inputs.count; axis++) {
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
        const ConstraintList constraints =
            constraints_and_condition(grower->task, &(ConstraintList){0}, &same);
        if (constraints.count)
            *constraint = *constraints.items;
        return constraints.count;
    }
    return false;
}

static void split_node(Grower *grower, const TreeNode *node, const TreeSplit *split) {
    Constraint constraint, constraints[BRANCH_LOST];
    if (split->axis)
        constraint = constraint_of_split(grower, split, node);
    else if (!constrain_to_known(grower, node, &constraint))
        return;
    uint32_t sizes[BRANCH_COUNT] = {0};
    branch_constraints(grower, constraint, constraints);
    sort_out(grower, node, constraints, sizes);
    partition(grower, node, sizes);
    grower->met_blanks |= sizes[BRANCH_UNKNOWN] > 0;
    for (uint32_t branch = 0, first = node->first; branch < BRANCH_LOST; first += sizes[branch++])
        if (sizes[branch])
            (void)LIST_PUSH(
                &grower->scratch, &grower->pending,
                (TreeNode){first, first + sizes[branch],
                           constraints_and(grower->task, &node->constraints, constraints[branch])});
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
    Region region = {node->constraints, .value = *grower->commonest};
    for (uint32_t i = node->first; i < node->end; i++)
        (void)LIST_PUSH(grower->task->pool, &region.rows,
                        grower->task->rows.items[grower->axes->order[i]]);
    return region;
}

static bool sort_axes(Grower *grower) {
    SortItem *items = POOL_NEW(&grower->scratch, SortItem, grower->count);
    for (TreeAxis *axis = grower->axes; items && axis < grower->axes + grower->task->inputs.count;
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
    TreeAxis *end = grower->axes + grower->task->inputs.count;
    int64_t greatest = 1;
    is_pure(grower, root);
    for (TreeAxis *axis = grower->axes; axis < end; axis++) {
        axis->merit = 0;
        axis->merit = best_on_axis(grower, axis, root).gain;
        greatest = axis->merit > greatest ? axis->merit : greatest;
    }
    for (TreeAxis *axis = grower->axes; axis < end; axis++)
        axis->merit = nats((double)axis->merit / (double)greatest);
}

static Subtree grow_from(Grower *grower, uint32_t floor, uint64_t last_step);

// The node's examples are left in their orders.
static Subtree try_split(Grower *grower, const TreeNode *node, const TreeSplit *split) {
    const GoalTask *task = grower->task;
    const size_t size = node->end - node->first;
    Pool pool = {0};
    GoalTask trial = *task;
    trial.pool = &pool;
    Subtree tree = {0};
    uint32_t *saved = POOL_NEW(&pool, uint32_t, size * task->inputs.count);
    if (saved) {
        for (uint32_t a = 0; a < task->inputs.count; a++)
            memcpy(saved + a * size, grower->axes[a].order + node->first, size * sizeof *saved);
        const uint32_t floor = grower->pending.count;
        grower->task = &trial;
        split_node(grower, &(TreeNode){node->first, node->end, .constraints = {0}}, split);
        tree = grow_from(grower, floor, 0);
        grower->task = task;
        for (uint32_t a = 0; a < task->inputs.count; a++)
            memcpy(grower->axes[a].order + node->first, saved + a * size, size * sizeof *saved);
    }
    task->pool->failed |= pool.failed;
    pool_free(&pool);
    return (Subtree){.leaves.count = tree.leaves.count, .placed = tree.placed};
}

// A split that gains under half as much as the best would win only by luck.
static bool is_contender(const TreeSplit *split, const TreeSplit *best) {
    return split->axis && split->standing == best->standing && 2 * split->gain >= best->gain;
}

static const TreeSplit *look_ahead(Grower *grower, const TreeNode *node, const TreeSplit *ranked) {
    const TreeSplit *best = ranked;
    if (!ranked->axis || system_is_goal(grower->task->system, ranked->axis->attribute))
        return best;
    Subtree least = {0};
    for (const TreeSplit *split = ranked + 1; split < ranked + SPLITS_TRIED; split++) {
        if (!is_contender(split, ranked))
            continue;
        if (!least.placed)
            least = try_split(grower, node, best);
        const Subtree tree = try_split(grower, node, split);
        if (tree.placed != least.placed ? tree.placed > least.placed
                                        : tree.leaves.count < least.leaves.count) {
            least = tree;
            best = split;
        }
    }
    return best;
}

// Grows the pending nodes above `floor`, and looks ahead until `last_step`.
static Subtree grow_from(Grower *grower, uint32_t floor, uint64_t last_step) {
    Subtree tree = {0};
    while (grower->pending.count > floor && may_go_on(grower->task->watch, grower->task->pool)) {
        const TreeNode node = grower->pending.items[--grower->pending.count];
        if (is_pure(grower, &node)) {
            (void)LIST_PUSH(grower->task->pool, &tree.leaves, region_of(grower, &node));
            tree.placed += node.end - node.first;
            continue;
        }
        TreeSplit ranked[SPLITS_TRIED];
        rank_splits(grower, &node, ranked);
        split_node(grower, &node,
                   grower->steps < last_step ? look_ahead(grower, &node, ranked) : ranked);
    }
    grower->pending.count = floor;
    return tree;
}

static Subtree grow(Grower *grower, uint64_t lookahead_steps) {
    const TreeNode root = {0, grower->count, .constraints = {0}};
    grower->steps = 0;
    grower->scratch.failed |= !sort_axes(grower);
    if (grower->scratch.failed)
        return (Subtree){0};
    weigh_axes(grower, &root);
    (void)LIST_PUSH(&grower->scratch, &grower->pending, root);
    return grow_from(grower, 0, lookahead_steps);
}

static void open_axis(Grower *grower, TreeAxis *axis, uint32_t index) {
    const GoalTask *task = grower->task;
    const Attribute *attribute = attribute_at(task->system, index);
    *axis = (TreeAxis){index, POOL_NEW(&grower->scratch, uint32_t, grower->count),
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
    grower->axes = POOL_NEW(pool, TreeAxis, task->inputs.count);
    if (!LIST_RESERVE(pool, &grower->runs, count) || pool->failed)
        return false;
    for (uint32_t i = 0; i < count; i++) {
        grower->values[i] = goal_value(task, task->rows.items[i]);
        grower->n_log_n[i + 1] = nats((i + 1.0) * steady_log(i + 1.0));
    }
    for (uint32_t i = 0; i < task->inputs.count; i++)
        open_axis(grower, &grower->axes[i], task->inputs.items[i]);
    return !pool->failed;
}

// In a log of consultations a blank is a question that was not asked, and some answered question
// always leads on. A tree that keeps to those needs no `is unknown`, which a fuller case would
// fail. Where values are merely missing, such a tree is much larger.
static Subtree grow_greedily(Grower *grower) {
    const Subtree any = grow(grower, 0);
    grower->shuns_blanks = true;
    if (!grower->met_blanks)
        return any;
    const Subtree asked = grow(grower, 0);
    grower->shuns_blanks = asked.leaves.count <= any.leaves.count + any.leaves.count / 4 + 1 &&
                           asked.placed >= any.placed;
    return grower->shuns_blanks ? asked : any;
}

RegionList grow_tree(const GoalTask *task) {
    Grower grower = {.task = task};
    Subtree tree = {0};
    if (task->rows.count && task->inputs.count && open_grower(&grower)) {
        const uint64_t allowed = (uint64_t)LOOKAHEAD_STEPS * task->problem->options.effort;
        tree = grow_greedily(&grower);
        if (grower.steps * LOOKAHEAD_PER_GREEDY_STEP <= allowed)
            tree = grow(&grower, allowed);
    }
    task->pool->failed |= grower.scratch.failed;
    pool_free(&grower.scratch);
    return tree.leaves;
}
