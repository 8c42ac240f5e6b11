// A split is scored by the information that it gains on the examples that give its attribute, less
// the cost of naming it (Quinlan, 1996).
#include "compiler/learn/consistent/splits.h"

#include "compiler/problem/descriptors.h"
#include "runtime/plan.h"
#include "support/bits.h"

#include <stdlib.h>

static void tally_add(const Grower *grower, ClassCounts *tally, uint32_t value, uint32_t step) {
    tally->sum -= grower->n_log_n[tally->counts[value]];
    tally->counts[value] += step;
    tally->total += step;
    tally->sum += grower->n_log_n[tally->counts[value]];
}

// Either tally may be NULL.
static void move_examples(const Grower *grower, const uint32_t *order, uint32_t first, uint32_t end,
                          ClassCounts *from, ClassCounts *to) {
    for (uint32_t i = first; i < end; i++) {
        if (from)
            tally_add(grower, from, grower->values[order[i]], UINT32_MAX);
        if (to)
            tally_add(grower, to, grower->values[order[i]], 1);
    }
}

static int64_t entropy_of(const Grower *grower, const ClassCounts *tally) {
    return grower->n_log_n[tally->total] - tally->sum;
}

static void list_runs(Grower *grower, const TreeAxis *axis, const TreeNode *node) {
    grower->runs.count = 0;
    for (uint32_t first = node->first, end = first; first < node->end; first = end) {
        const uint32_t level = axis->levels[axis->order[first]];
        while (end < node->end && axis->levels[axis->order[end]] == level)
            end++;
        if (level != NO_INDEX)
            grower->runs.items[grower->runs.count++] = (LevelRun){level, first, end, 0};
    }
}

static int compare_shares(const void *left, const void *right) {
    const LevelRun *a = left, *b = right;
    return a->share != b->share ? (a->share > b->share ? -1 : 1)
                                : compare_indexes(&a->level, &b->level);
}

static void sort_runs(Grower *grower, const TreeAxis *axis, uint32_t value) {
    LIST_FOR_EACH (LevelRun, run, &grower->runs) {
        uint32_t count = 0;
        for (uint32_t i = run->first; i < run->end; i++)
            count += grower->values[axis->order[i]] == value;
        run->share = (double)count / (run->end - run->first);
    }
    qsort(grower->runs.items, grower->runs.count, sizeof(LevelRun), compare_shares);
}

// Moves the split's runs in and back, and scores it: once they all are in, or after each.
static void try_runs(Grower *grower, TreeSplit split, bool each, TreeSplit *best) {
    const uint32_t *order = split.axis->order, count = grower->runs.count, end = split.end;
    const LevelRun *runs = grower->runs.items;
    const bool is_goal = system_is_goal(grower->task->system, split.axis->attribute);
    double cost = each && split.sorted_by == NO_INDEX ? steady_log(count - 1)
                                                      : steady_log(count - (count == 2));
    double subsets = 0; // the log of their number, of this size
    for (uint32_t i = split.first; i < end; i++) {
        move_examples(grower, order, runs[i].first, runs[i].end, &grower->out, &grower->in);
        if (!each && i + 1 < end)
            continue;
        if (split.sorted_by != NO_INDEX)
            cost = subsets += steady_log((double)(count - i) / (i + 1));
        split.end = i + 1;
        split.gain =
            grower->entropy - entropy_of(grower, &grower->in) - entropy_of(grower, &grower->out);
        // An earlier goal is what the structure means a rule to read.
        split.score = split.gain + (is_goal ? UNITS_PER_NAT : split.axis->merit - nats(cost));
        if (!best->axis || split.score > best->score)
            *best = split;
    }
    for (uint32_t i = split.first; i < end; i++)
        move_examples(grower, order, runs[i].first, runs[i].end, &grower->in, &grower->out);
}

static void try_groups(Grower *grower, TreeSplit split, const Attribute *attribute,
                       TreeSplit *best) {
    const LevelRun *runs = grower->runs.items;
    for (split.group = 0; split.group < attribute->values.count; split.group++) {
        const Value *value = &attribute->values.items[split.group];
        for (split.first = 0;
             split.first < grower->runs.count && runs[split.first].level < value->first_leaf;)
            split.first++;
        for (split.end = split.first;
             split.end < grower->runs.count && runs[split.end].level <= value->last_leaf;)
            split.end++;
        if (split.end - split.first < grower->runs.count)
            try_runs(grower, split, false, best);
    }
}

static void try_sets(Grower *grower, TreeSplit split, TreeSplit *best) {
    const uint32_t count = grower->runs.count;
    for (split.first = 0; split.first < count; split.first++) {
        split.end = split.first + 1;
        try_runs(grower, split, false, best);
    }
    split.first = 0;
    split.end = count - 1;
    for (uint32_t i = 0; count > 3 && i < grower->commonest_count; i++) {
        split.sorted_by = grower->commonest[i];
        sort_runs(grower, split.axis, split.sorted_by);
        try_runs(grower, split, true, best);
    }
}

TreeSplit best_on_axis(Grower *grower, TreeAxis *axis, const TreeNode *node) {
    const Attribute *attribute = attribute_at(grower->task->system, axis->attribute);
    TreeSplit best = {0};
    grower->steps += node->end - node->first;
    list_runs(grower, axis, node);
    if (grower->runs.count < 2)
        return best;
    const uint32_t known_end = grower->runs.items[grower->runs.count - 1].end;
    move_examples(grower, axis->order, node->first, known_end, NULL, &grower->out);
    grower->entropy = entropy_of(grower, &grower->out);
    const TreeSplit split = {STANDING_FULL, .axis = axis, .end = grower->runs.count - 1,
                             .sorted_by = NO_INDEX, .group = NO_INDEX};
    if (attribute->kind == ATTRIBUTE_NUMBER || attribute->kind == ATTRIBUTE_ORDERED)
        try_runs(grower, split, true, &best);
    else if (attribute->kind == ATTRIBUTE_HIERARCHY)
        try_groups(grower, split, attribute, &best);
    else
        try_sets(grower, split, &best);
    move_examples(grower, axis->order, node->first, known_end, &grower->out, NULL);
    if (known_end < node->end && grower->shuns_blanks)
        best.standing = STANDING_BLANK;
    if (known_end < node->end && grower->task->concluded[axis->attribute])
        best.standing = STANDING_LOSSY;
    return best;
}

// About midway between the two levels.
static double threshold_between(const Grower *grower, const TreeAxis *axis, uint32_t below,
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
Constraint constraint_of_split(Grower *grower, const TreeSplit *split, const TreeNode *node) {
    const TreeAxis *axis = split->axis;
    const Attribute *attribute = attribute_at(grower->task->system, axis->attribute);
    list_runs(grower, axis, node);
    if (split->sorted_by != NO_INDEX)
        sort_runs(grower, axis, split->sorted_by);
    const LevelRun *runs = grower->runs.items;
    if (attribute->kind == ATTRIBUTE_NUMBER)
        return (Constraint){axis->attribute, CONSTRAINT_UPPER,
                            .bound = threshold_between(grower, axis, runs[split->end - 1].level,
                                                       runs[split->end].level)};
    uint64_t *leaves;
    const Constraint constraint = constraint_of_leaves(grower->task, axis->attribute, &leaves);
    if (!leaves)
        return constraint;
    if (split->group != NO_INDEX) {
        const Value *group = &attribute->values.items[split->group];
        bits_add_range(leaves, group->first_leaf, group->last_leaf + 1);
    } else if (attribute->kind == ATTRIBUTE_ORDERED) {
        bits_add_range(leaves, 0, (runs[split->end - 1].level + runs[split->end].level + 1) / 2);
    } else {
        uint32_t sizes[2] = {0};
        for (uint32_t i = 0; i < grower->runs.count; i++)
            sizes[split->first <= i && i < split->end] += runs[i].end - runs[i].first;
        const bool named = sizes[true] <= sizes[false];
        for (uint32_t i = 0; i < grower->runs.count; i++)
            if ((split->first <= i && i < split->end) == named)
                bits_add(leaves, runs[i].level);
    }
    return constraint;
}
