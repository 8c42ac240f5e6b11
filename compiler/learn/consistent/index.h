// The constraints of many regions, by attribute, so that one constraint is compared with all of
// them a word at a time. Regions are numbered by the caller, and sets of them are bitsets.
#pragma once

#include "compiler/learn/consistent/region.h"

typedef struct RegionIndex {
    const GoalTask *task;
    uint32_t count;
    size_t words;
    struct AttributeIndex *attributes;
    uint64_t *scratch;
} RegionIndex;

// It lives in the task's pool.
RegionIndex region_index_new(const GoalTask *task, uint32_t count);
// Enters a region's constraints or, if not `entered`, takes those same ones out.
void region_index_set(RegionIndex *index, uint32_t region, const ConstraintList *constraints,
                      bool entered);
// Adds to `regions` those with a constraint that this one excludes, as constraints_exclude has it.
// The constraint is not `given`.
void region_index_add_excluded(const RegionIndex *index, const Constraint *constraint,
                               uint64_t *regions);
// The same without `is unknown`, on either side.
void region_index_add_contrary(const RegionIndex *index, const Constraint *constraint,
                               uint64_t *regions);
