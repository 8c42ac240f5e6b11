#include "compiler/learn/consistent/index.h"

#include "compiler/problem/row_filter.h"
#include "support/bits.h"

#include <string.h>

// The lower bounds of a number, or its upper ones.
typedef struct BoundIndex {
    Column bounds;        // a row for each region
    uint64_t *holders[2]; // the regions that have one, by whether it is strict
} BoundIndex;

// All is NULL until some region constrains the attribute.
typedef struct AttributeIndex {
    // The regions that need a value, and those that need none, where the two exclude each other.
    uint64_t *known, *unknown;
    uint64_t *restricted; // the regions that have a set of leaves
    uint64_t *admitting;  // for each leaf, those of them that have it
    BoundIndex lower, upper;
} AttributeIndex;

RegionIndex region_index_new(const GoalTask *task, uint32_t count) {
    return (RegionIndex){task, count, bits_words(count),
                         POOL_NEW(task->pool, AttributeIndex, task->system->attributes.count),
                         POOL_NEW(task->pool, uint64_t, bits_words(count))};
}

static uint64_t *new_sets(const RegionIndex *index, size_t count) {
    return POOL_NEW(index->task->pool, uint64_t, count * index->words);
}

static BoundIndex new_bounds(const RegionIndex *index, uint32_t count) {
    const NumberList bounds = {POOL_NEW(index->task->pool, double, count), count, 0};
    return (BoundIndex){{.numbers = bounds, .is_number = true},
                        {new_sets(index, 1), new_sets(index, 1)}};
}

static AttributeIndex new_attribute(const RegionIndex *index, const Attribute *attribute) {
    const uint32_t bounded = attribute->kind == ATTRIBUTE_NUMBER ? index->count : 0;
    return (AttributeIndex){new_sets(index, 1),         new_sets(index, 1),
                            new_sets(index, 1),         new_sets(index, attribute->leaf_count),
                            new_bounds(index, bounded), new_bounds(index, bounded)};
}

static void put(uint64_t *regions, uint32_t region, bool entered) {
    (entered ? bits_add : bits_remove)(regions, region);
}

void region_index_set(RegionIndex *index, uint32_t region, const ConstraintList *constraints,
                      bool entered) {
    const GoalTask *task = index->task;
    LIST_FOR_EACH (const Constraint, constraint, constraints) {
        const Attribute *attribute = attribute_at(task->system, constraint->attribute);
        AttributeIndex *on = &index->attributes[constraint->attribute];
        if (!on->known)
            *on = new_attribute(index, attribute);
        if (task->pool->failed)
            return;
        if (constraint->kind == CONSTRAINT_LEAVES) {
            put(on->restricted, region, entered);
            BITS_FOR_EACH (leaf, constraint->leaves, bits_words(attribute->leaf_count))
                put(on->admitting + leaf * index->words, region, entered);
        } else if (constraint->kind != CONSTRAINT_UNKNOWN) {
            BoundIndex *side = constraint->kind == CONSTRAINT_LOWER ? &on->lower : &on->upper;
            put(side->holders[constraint->strict], region, entered);
            side->bounds.numbers.items[region] = constraint->bound;
        }
        if (!task->concluded[constraint->attribute] || constraint->given)
            put(constraint->kind == CONSTRAINT_UNKNOWN ? on->unknown : on->known, region, entered);
    }
}

static void add_beyond_bound(const RegionIndex *index, const Constraint *constraint,
                             uint64_t *regions) {
    const AttributeIndex *on = &index->attributes[constraint->attribute];
    const bool is_lower = constraint->kind == CONSTRAINT_LOWER;
    const BoundIndex *side = is_lower ? &on->upper : &on->lower;
    const Kernel kernel = kernel_resolve(index->task->problem->options.kernel);
    const double far = is_lower ? -INFINITY : INFINITY;
    for (int strict = 0; strict < 2; strict++) {
        const double near =
            strict || constraint->strict ? constraint->bound : nextafter(constraint->bound, far);
        const RowFilter beyond = {&side->bounds, fmin(near, far), fmax(near, far), .hole = NAN};
        memcpy(index->scratch, side->holders[strict], index->words * sizeof *regions);
        KERNEL_PICK(kernel, filter_rows)(&beyond, 0, index->count, index->scratch);
        bits_or(regions, index->scratch, index->words);
    }
}

void region_index_add_contrary(const RegionIndex *index, const Constraint *constraint,
                               uint64_t *regions) {
    const AttributeIndex *on = &index->attributes[constraint->attribute];
    if (!on->known || constraint->kind == CONSTRAINT_UNKNOWN || index->task->pool->failed)
        return;
    if (constraint->kind != CONSTRAINT_LEAVES) {
        add_beyond_bound(index, constraint, regions);
        return;
    }
    const uint32_t leaves = attribute_at(index->task->system, constraint->attribute)->leaf_count;
    memcpy(index->scratch, on->restricted, index->words * sizeof *regions);
    BITS_FOR_EACH (leaf, constraint->leaves, bits_words(leaves))
        bits_subtract(index->scratch, on->admitting + leaf * index->words, index->words);
    bits_or(regions, index->scratch, index->words);
}

void region_index_add_excluded(const RegionIndex *index, const Constraint *constraint,
                               uint64_t *regions) {
    const AttributeIndex *on = &index->attributes[constraint->attribute];
    region_index_add_contrary(index, constraint, regions);
    if (on->known && !index->task->pool->failed)
        bits_or(regions, constraint->kind == CONSTRAINT_UNKNOWN ? on->known : on->unknown,
                index->words);
}
