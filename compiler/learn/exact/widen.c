// Two rules cannot conflict while some limit of the one excludes a limit of the other, outright or
// by an axiom. So a region may drop or loosen a limit as long as each rival is still excluded.
// Regions are taken from the best supported down, and one that already lies within a widened one is
// dropped.
#include "compiler/learn/exact/region.h"

#include "support/bits.h"

#include <stdlib.h>
#include <string.h>

// Widening compares each region with all. Past this many pairs, the rest stay as they are.
static const uint64_t most_pairs = 200000000;

// A rival that a limit excludes, for as long as it excludes `by`.
typedef struct Exclusion {
    uint32_t rival;
    const Limit *by;
} Exclusion;

typedef struct Guard {
    Limit limit;
    LIST(Exclusion) exclusions;
    uint32_t next; // on the same attribute, plus 1
    bool dropped;
} Guard;

typedef struct Widener {
    const GoalTask *task;
    RegionList *regions;
    const BarrierList *barriers;
    const EntailmentList *entailments;
    LIST(Guard) guards; // for the region in hand; those past the count keep their room
    uint32_t guard_count;
    uint32_t *first_guard; // for each attribute, plus 1
    uint32_t *guarded;     // for each rival, the limits that exclude it
} Widener;

// `by` is the rival's own limit, or what an axiom makes of one, which allows an unknown value too.
static void meet_limit(Widener *widener, uint32_t rival, const Limit *by, bool is_own) {
    for (uint32_t at = widener->first_guard[by->attribute]; at;) {
        Guard *guard = &widener->guards.items[at - 1];
        const uint32_t count = guard->exclusions.count;
        if ((is_own || guard->limit.kind != LIMIT_UNKNOWN) &&
            limits_exclude(widener->task, &guard->limit, by) &&
            !(count && guard->exclusions.items[count - 1].rival == rival) &&
            LIST_PUSH(widener->task->pool, &guard->exclusions, (Exclusion){rival, by}))
            widener->guarded[rival]++;
        at = guard->next;
    }
}

static void meet_rival(Widener *widener, uint32_t rival, const LimitList *limits) {
    widener->guarded[rival] = 0;
    LIST_FOR_EACH (const Limit, limit, limits)
        meet_limit(widener, rival, limit, true);
    LIST_FOR_EACH (Entailment, entailment, widener->entailments)
        if (widener->first_guard[entailment->to.attribute] &&
            limits_lie_within(widener->task, limits, &(LimitList){&entailment->from, 1, 1}))
            meet_limit(widener, rival, &entailment->to, false);
}

static bool open_guards(Widener *widener, const Region *region) {
    const GoalTask *task = widener->task;
    while (widener->guards.count < region->limits.count)
        if (!LIST_PUSH(task->pool, &widener->guards, (Guard){0}))
            return false;
    widener->guard_count = region->limits.count;
    for (uint32_t i = 0; i < region->limits.count; i++) {
        Guard *guard = &widener->guards.items[i];
        guard->limit = region->limits.items[i];
        guard->exclusions.count = 0;
        guard->dropped = false;
        guard->next = widener->first_guard[guard->limit.attribute];
        widener->first_guard[guard->limit.attribute] = i + 1;
    }
    const uint32_t count = widener->regions->count;
    for (uint32_t i = 0; i < count; i++)
        if (widener->regions->items[i].value != region->value &&
            widener->regions->items[i].rows.count)
            meet_rival(widener, i, &widener->regions->items[i].limits);
    for (uint32_t i = 0; i < widener->barriers->count; i++)
        if (barrier_bars(task, &widener->barriers->items[i], region->value))
            meet_rival(widener, count + i, &widener->barriers->items[i].limits);
    LIST_FOR_EACH (const Limit, limit, &region->limits)
        widener->first_guard[limit->attribute] = 0;
    return true;
}

// `is unknown` goes first, and then what excludes least.
static int compare_guards(const void *left, const void *right) {
    const Guard *a = left, *b = right;
    if ((a->limit.kind == LIMIT_UNKNOWN) != (b->limit.kind == LIMIT_UNKNOWN))
        return a->limit.kind == LIMIT_UNKNOWN ? -1 : 1;
    if (a->exclusions.count != b->exclusions.count)
        return compare_indexes(&a->exclusions.count, &b->exclusions.count);
    return a->limit.attribute != b->limit.attribute
               ? compare_indexes(&a->limit.attribute, &b->limit.attribute)
               : (int)a->limit.kind - (int)b->limit.kind;
}

// Modifiers may not be left to make a premise alone.
static bool is_last_anchor(const Widener *widener, const Guard *guard) {
    uint32_t anchors = 0, modifiers = 0;
    for (const Guard *other = widener->guards.items;
         other < widener->guards.items + widener->guard_count; other++) {
        const bool modifier = attribute_at(widener->task->system, other->limit.attribute)->modifier;
        anchors += other != guard && !other->dropped && !modifier;
        modifiers += other != guard && !other->dropped && modifier;
    }
    return modifiers && !anchors;
}

static void drop_if_idle(Widener *widener, Guard *guard) {
    LIST_FOR_EACH (const Exclusion, exclusion, &guard->exclusions)
        if (widener->guarded[exclusion->rival] == 1)
            return;
    if (guard->dropped || is_last_anchor(widener, guard))
        return;
    guard->dropped = true;
    LIST_FOR_EACH (const Exclusion, exclusion, &guard->exclusions)
        widener->guarded[exclusion->rival]--;
    guard->exclusions.count = 0;
}

// A range of ordered values stays one.
static void keep_range(uint64_t *wide, const uint64_t *narrow, uint32_t count) {
    for (uint32_t leaf = 1; leaf < count; leaf++)
        if (leaf > bits_next(narrow, bits_words(count), 0) && !bits_has(narrow, leaf) &&
            !bits_has(wide, leaf - 1))
            bits_remove(wide, leaf);
    for (uint32_t leaf = bits_next(narrow, bits_words(count), 0); leaf--;)
        if (!bits_has(wide, leaf + 1))
            bits_remove(wide, leaf);
}

// The loosest limit that excludes the rivals which no other does. Where that would ask only for a
// known value, it stays as it is.
static Limit loosest(const Widener *widener, const Guard *guard) {
    const GoalTask *task = widener->task;
    const Attribute *attribute = attribute_at(task->system, guard->limit.attribute);
    LimitList loose = {0};
    LIST_FOR_EACH (const Exclusion, exclusion, &guard->exclusions)
        if (widener->guarded[exclusion->rival] == 1 && exclusion->by->kind != LIMIT_UNKNOWN &&
            !(loose.count && limits_exclude(task, loose.items, exclusion->by)))
            loose = limits_and(task, &loose, limit_opposite(task, *exclusion->by));
    if (!loose.count || task->pool->failed)
        return guard->limit;
    if (attribute->kind != ATTRIBUTE_ORDERED)
        return *loose.items;
    uint64_t *leaves;
    const Limit range = limit_of_leaves(task, guard->limit.attribute, &leaves);
    if (leaves) {
        bits_or(leaves, loose.items->leaves, bits_words(attribute->leaf_count));
        keep_range(leaves, guard->limit.leaves, attribute->leaf_count);
    }
    return range;
}

static void loosen(Widener *widener, Guard *guard) {
    if (guard->dropped || guard->limit.kind == LIMIT_UNKNOWN)
        return;
    guard->limit = loosest(widener, guard);
    LIST_FOR_EACH (const Exclusion, exclusion, &guard->exclusions)
        widener->guarded[exclusion->rival] -=
            !limits_exclude(widener->task, &guard->limit, exclusion->by);
}

static void widen(Widener *widener, Region *region) {
    if (!region->limits.count || !open_guards(widener, region))
        return;
    Guard *guards = widener->guards.items, *end = guards + widener->guard_count;
    qsort(guards, widener->guard_count, sizeof *guards, compare_guards);
    // Dropping a modifier may free the condition that was kept beside it.
    for (int pass = 0; pass < 2; pass++)
        for (Guard *guard = guards; guard < end; guard++)
            drop_if_idle(widener, guard);
    region->limits.count = 0;
    for (Guard *guard = guards; guard < end; guard++) {
        loosen(widener, guard);
        if (!guard->dropped)
            region->limits.items[region->limits.count++] = guard->limit;
    }
}

static int compare_support(const void *left, const void *right) {
    const Region *a = left, *b = right;
    return a->rows.count != b->rows.count ? compare_indexes(&b->rows.count, &a->rows.count)
                                          : compare_indexes(a->rows.items, b->rows.items);
}

// Whether another region of the same value has all of this one.
static bool is_taken(const GoalTask *task, const RegionList *regions, const Region *region) {
    LIST_FOR_EACH (const Region, other, regions)
        if (other != region && other->rows.count && other->value == region->value &&
            limits_lie_within(task, &region->limits, &other->limits))
            return true;
    return false;
}

// Only a set that lists its values gets shorter by losing one.
static void shorten_set(const GoalTask *task, const RegionList *regions, Region *region,
                        Limit *limit) {
    const Attribute *attribute = attribute_at(task->system, limit->attribute);
    if (limit->kind != LIMIT_LEAVES || attribute->kind != ATTRIBUTE_NOMINAL)
        return;
    const size_t words = bits_words(attribute->leaf_count);
    const uint64_t *all = limit->leaves;
    const uint32_t count = bits_count(all, words);
    if (count < 2 || 2 * count > attribute->leaf_count)
        return;
    uint64_t *one, *kept;
    *limit = limit_of_leaves(task, limit->attribute, &one);
    const Limit shorter = limit_of_leaves(task, limit->attribute, &kept);
    for (uint32_t leaf = 0; one && kept && leaf < attribute->leaf_count; leaf++)
        if (bits_has(all, leaf)) {
            bits_add(one, leaf);
            if (!is_taken(task, regions, region))
                bits_add(kept, leaf);
            bits_remove(one, leaf);
        }
    *limit = shorter;
}

static bool is_derived(const GoalTask *task, const Region *region, const Limit *limit,
                       const EntailmentList *entailments) {
    LIST_FOR_EACH (Entailment, entailment, entailments)
        if (entailment->chains && entailment->to.attribute == limit->attribute &&
            entailment->from.attribute != limit->attribute &&
            !attribute_at(task->system, entailment->from.attribute)->modifier &&
            limit_implies(task, &entailment->to, limit) &&
            limits_lie_within(task, &region->limits, &(LimitList){&entailment->from, 1, 1}))
            return true;
    return false;
}

static bool is_empty(const GoalTask *task, const Limit *limit) {
    return limit->kind == LIMIT_LEAVES && limits_exclude(task, limit, limit);
}

static void shorten(const GoalTask *task, const RegionList *regions, Region *region,
                    const EntailmentList *entailments) {
    LimitList *limits = &region->limits;
    for (uint32_t i = limits->count; i-- && !task->pool->failed;)
        if (is_derived(task, region, &limits->items[i], entailments))
            limits->items[i] = limits->items[--limits->count];
    LIST_FOR_EACH (Limit, limit, limits) {
        shorten_set(task, regions, region, limit);
        if (is_empty(task, limit))
            region->rows.count = 0;
    }
}

// A region is dropped by taking its rows.
void widen_regions(const GoalTask *task, RegionList *regions, const BarrierList *barriers) {
    const uint32_t count = regions->count, rivals = count + barriers->count;
    const EntailmentList entailments = list_entailments(task);
    Widener widener = {task,
                       regions,
                       barriers,
                       &entailments,
                       .first_guard =
                           POOL_NEW(task->pool, uint32_t, task->system->attributes.count),
                       .guarded = POOL_NEW(task->pool, uint32_t, rivals)};
    if (!count || task->pool->failed)
        return;
    Region *items = regions->items;
    qsort(items, count, sizeof *items, compare_support);
    const uint64_t allowed = most_pairs * task->problem->options.effort / rivals;
    for (uint32_t i = 0; i < count && i < allowed && may_go_on(task->watch, task->pool); i++) {
        if (!items[i].rows.count)
            continue;
        widen(&widener, &items[i]);
        for (uint32_t j = 0; j < count; j++)
            if (j != i && items[j].rows.count && items[j].value == items[i].value &&
                limits_lie_within(task, &items[j].limits, &items[i].limits))
                items[j].rows.count = 0;
    }
    // Last, since what is dropped here may be all that shows two regions to be apart.
    for (uint32_t i = count < allowed ? count : (uint32_t)allowed;
         i-- && may_go_on(task->watch, task->pool);)
        if (items[i].rows.count)
            shorten(task, regions, &items[i], &entailments);
    regions->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (items[i].rows.count)
            items[regions->count++] = items[i];
}
