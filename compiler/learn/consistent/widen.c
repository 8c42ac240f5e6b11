// Two rules cannot conflict while some constraint of the one excludes a constraint of the other,
// outright or by an axiom. So a region may drop or loosen a constraint as long as each rival is
// still excluded. Regions are taken from the best supported down, and one that already lies within
// a widened one is dropped.
#include "compiler/learn/consistent/index.h"

#include "support/bits.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

// Widening compares each region with all, 64 at a time. Past this many pairs, the rest stay as they
// are.
static const uint64_t MOST_PAIRS = 2500000000;

// A constraint of the region in hand.
typedef struct Guard {
    Constraint constraint;
    uint64_t *excluded; // of the rivals
    uint32_t excluded_count;
    bool dropped;
} Guard;

// The index numbers the regions, and then the barriers.
typedef struct Widener {
    const GoalTask *task;
    RegionList *regions;
    const BarrierList *barriers;
    EntailmentList entailments;
    RegionIndex index;
    uint64_t *kept;     // the regions that were not dropped, and the barriers
    uint64_t **allies;  // by value, once needed: its regions, and the barriers that allow it
    LIST(Guard) guards; // those past the count keep their room
    uint32_t guard_count;
    uint64_t *rivals, *shared, *found; // `shared` has the rivals that several guards exclude
} Widener;

static const ConstraintList *constraints_of(const Widener *widener, uint32_t number) {
    const uint32_t count = widener->regions->count;
    return number < count ? &widener->regions->items[number].constraints
                          : &widener->barriers->items[number - count].constraints;
}

static const uint64_t *allies_of(Widener *widener, uint32_t value) {
    const uint32_t count = widener->regions->count;
    if (widener->allies[value])
        return widener->allies[value];
    uint64_t *allies = POOL_NEW(widener->task->pool, uint64_t, widener->index.words);
    for (uint32_t i = 0; allies && i < widener->index.count; i++)
        if (i < count ? widener->regions->items[i].value == value
                      : !barrier_bars(widener->task, &widener->barriers->items[i - count], value))
            bits_add(allies, i);
    return widener->allies[value] = allies;
}

// What an axiom makes of a rival's constraint allows an unknown value too.
static bool excludes_by_axiom(const GoalTask *task, const Constraint *constraint,
                              const Entailment *entailment) {
    return constraint->attribute == entailment->to.attribute &&
           constraint->kind != CONSTRAINT_UNKNOWN &&
           constraints_exclude(task, constraint, &entailment->to);
}

static void find_excluded(Widener *widener, Guard *guard) {
    const size_t words = widener->index.words;
    memset(guard->excluded, 0, words * sizeof *guard->excluded);
    region_index_add_excluded(&widener->index, &guard->constraint, guard->excluded);
    LIST_FOR_EACH (const Entailment, entailment, &widener->entailments)
        if (excludes_by_axiom(widener->task, &guard->constraint, entailment))
            region_index_add_contrary(&widener->index, &entailment->not_from, guard->excluded);
    bits_and(guard->excluded, widener->rivals, words);
}

static void find_shared(Widener *widener) {
    const size_t words = widener->index.words;
    uint64_t *restrict any = memset(widener->found, 0, words * sizeof *any);
    uint64_t *restrict shared = memset(widener->shared, 0, words * sizeof *shared);
    for (uint32_t i = 0; i < widener->guard_count; i++) {
        const uint64_t *excluded = widener->guards.items[i].excluded;
        for (size_t word = 0; !widener->guards.items[i].dropped && word < words; word++) {
            shared[word] |= any[word] & excluded[word];
            any[word] |= excluded[word];
        }
    }
}

// The constraint of a rival, or of what the axioms make of it, by which the guard excludes it.
static const Constraint *excluded_by(const Widener *widener, const Guard *guard, uint32_t rival) {
    const GoalTask *task = widener->task;
    const ConstraintList *constraints = constraints_of(widener, rival);
    LIST_FOR_EACH (const Constraint, constraint, constraints)
        if (constraint->attribute == guard->constraint.attribute &&
            constraints_exclude(task, &guard->constraint, constraint))
            return constraint;
    const Entailment *entailment = widener->entailments.items;
    while (!excludes_by_axiom(task, &guard->constraint, entailment) ||
           !constraints_imply(task, constraints, &entailment->from)) {
        entailment++;
        assert(entailment < widener->entailments.items + widener->entailments.count);
    }
    return &entailment->to;
}

static bool open_guards(Widener *widener, const Region *region) {
    Pool *pool = widener->task->pool;
    const size_t words = widener->index.words;
    const uint64_t *allies = allies_of(widener, region->value);
    while (!pool->failed && widener->guards.count < region->constraints.count)
        (void)LIST_PUSH(pool, &widener->guards,
                        (Guard){.excluded = POOL_NEW(pool, uint64_t, words)});
    if (pool->failed)
        return false;
    memcpy(widener->rivals, widener->kept, words * sizeof *allies);
    bits_subtract(widener->rivals, allies, words);
    widener->guard_count = region->constraints.count;
    for (uint32_t i = 0; i < region->constraints.count; i++) {
        Guard *guard = &widener->guards.items[i];
        *guard = (Guard){region->constraints.items[i], .excluded = guard->excluded};
        find_excluded(widener, guard);
        guard->excluded_count = bits_count(guard->excluded, words);
    }
    find_shared(widener);
    return true;
}

// `is unknown` goes first, and then what excludes least.
static int compare_guards(const void *left, const void *right) {
    const Guard *a = left, *b = right;
    if ((a->constraint.kind == CONSTRAINT_UNKNOWN) != (b->constraint.kind == CONSTRAINT_UNKNOWN))
        return a->constraint.kind == CONSTRAINT_UNKNOWN ? -1 : 1;
    if (a->excluded_count != b->excluded_count)
        return compare_indexes(&a->excluded_count, &b->excluded_count);
    return compare_constraints(&a->constraint, &b->constraint);
}

// Modifiers may not be left to make a premise alone.
static bool is_last_anchor(const Widener *widener, const Guard *guard) {
    uint32_t anchors = 0, modifiers = 0;
    for (const Guard *other = widener->guards.items;
         other < widener->guards.items + widener->guard_count; other++) {
        const bool modifier =
            attribute_at(widener->task->system, other->constraint.attribute)->modifier;
        anchors += other != guard && !other->dropped && !modifier;
        modifiers += other != guard && !other->dropped && modifier;
    }
    return modifiers && !anchors;
}

static void drop_if_idle(Widener *widener, Guard *guard) {
    if (guard->dropped || !bits_within(guard->excluded, widener->shared, widener->index.words) ||
        is_last_anchor(widener, guard))
        return;
    guard->dropped = true;
    find_shared(widener);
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

// The loosest constraint that excludes the rivals which no other does. Where that would ask only
// for a known value, it stays as it is.
static Constraint loosest(const Widener *widener, const Guard *guard) {
    const GoalTask *task = widener->task;
    const Attribute *attribute = attribute_at(task->system, guard->constraint.attribute);
    ConstraintList loose = {0};
    for (size_t word = 0; word < widener->index.words; word++)
        for (uint64_t sole = guard->excluded[word] & ~widener->shared[word]; sole;
             sole &= sole - 1) {
            const Constraint *by = excluded_by(widener, guard, bits_lowest(sole, word));
            if (by->kind != CONSTRAINT_UNKNOWN &&
                !(loose.count && constraints_exclude(task, loose.items, by)))
                loose = constraints_and(task, &loose, constraint_opposite(task, *by));
        }
    if (!loose.count || task->pool->failed)
        return guard->constraint;
    if (attribute->kind != ATTRIBUTE_ORDERED)
        return *loose.items;
    uint64_t *leaves;
    const Constraint range = constraint_of_leaves(task, guard->constraint.attribute, &leaves);
    if (leaves) {
        bits_or(leaves, loose.items->leaves, bits_words(attribute->leaf_count));
        keep_range(leaves, guard->constraint.leaves, attribute->leaf_count);
    }
    return range;
}

static void loosen(Widener *widener, Guard *guard) {
    if (guard->dropped || guard->constraint.kind == CONSTRAINT_UNKNOWN ||
        widener->task->pool->failed)
        return;
    guard->constraint = loosest(widener, guard);
    find_excluded(widener, guard);
    find_shared(widener);
}

static void widen(Widener *widener, Region *region) {
    if (!region->constraints.count || !open_guards(widener, region))
        return;
    Guard *guards = widener->guards.items, *end = guards + widener->guard_count;
    qsort(guards, widener->guard_count, sizeof *guards, compare_guards);
    // Dropping a modifier may free the condition that was kept beside it.
    for (int pass = 0; pass < 2; pass++)
        for (Guard *guard = guards; guard < end; guard++)
            drop_if_idle(widener, guard);
    region->constraints.count = 0;
    for (Guard *guard = guards; guard < end; guard++) {
        loosen(widener, guard);
        if (!guard->dropped)
            region->constraints.items[region->constraints.count++] = guard->constraint;
    }
}

static int compare_support(const void *left, const void *right) {
    const Region *a = left, *b = right;
    return a->rows.count != b->rows.count ? compare_indexes(&b->rows.count, &a->rows.count)
                                          : compare_indexes(a->rows.items, b->rows.items);
}

// The other regions of its value that it may share a case with. NULL when memory ran out.
static const uint64_t *find_neighbours(Widener *widener, const Region *region) {
    const size_t words = widener->index.words;
    const uint64_t *allies = allies_of(widener, region->value);
    if (!allies)
        return NULL;
    uint64_t *found = memset(widener->found, 0, words * sizeof *found);
    LIST_FOR_EACH (const Constraint, constraint, &region->constraints)
        region_index_add_excluded(&widener->index, constraint, found);
    bits_add(found, (size_t)(region - widener->regions->items));
    bits_add_range(found, widener->regions->count, widener->index.count);
    for (size_t word = 0; word < words; word++)
        found[word] = ~found[word] & allies[word] & widener->kept[word];
    return found;
}

static void drop_regions_within(Widener *widener, const Region *region) {
    const uint64_t *neighbours = find_neighbours(widener, region);
    BITS_FOR_EACH (other, neighbours, neighbours ? widener->index.words : 0)
        if (constraints_lie_within(widener->task, constraints_of(widener, other),
                                   &region->constraints))
            bits_remove(widener->kept, other);
}

// Whether another region of the same value has all of this one.
static bool is_taken(Widener *widener, const Region *region) {
    const uint64_t *neighbours = find_neighbours(widener, region);
    BITS_FOR_EACH (other, neighbours, neighbours ? widener->index.words : 0)
        if (constraints_lie_within(widener->task, &region->constraints,
                                   constraints_of(widener, other)))
            return true;
    return false;
}

// Only a set that lists its values gets shorter by losing one.
static void shorten_set(Widener *widener, Region *region, Constraint *constraint) {
    const GoalTask *task = widener->task;
    const Attribute *attribute = attribute_at(task->system, constraint->attribute);
    if (constraint->kind != CONSTRAINT_LEAVES || attribute->kind != ATTRIBUTE_NOMINAL)
        return;
    const size_t words = bits_words(attribute->leaf_count);
    const uint64_t *all = constraint->leaves;
    const uint32_t count = bits_count(all, words);
    if (count < 2 || 2 * count > attribute->leaf_count)
        return;
    uint64_t *one, *kept;
    *constraint = constraint_of_leaves(task, constraint->attribute, &one);
    const Constraint shorter = constraint_of_leaves(task, constraint->attribute, &kept);
    for (uint32_t leaf = 0; one && kept && leaf < attribute->leaf_count; leaf++)
        if (bits_has(all, leaf)) {
            bits_add(one, leaf);
            if (!is_taken(widener, region))
                bits_add(kept, leaf);
            bits_remove(one, leaf);
        }
    *constraint = shorter;
}

static bool is_derived(const Widener *widener, const Region *region, const Constraint *constraint) {
    const GoalTask *task = widener->task;
    LIST_FOR_EACH (const Entailment, entailment, &widener->entailments)
        if (entailment->chains && entailment->to.attribute == constraint->attribute &&
            entailment->from.attribute != constraint->attribute &&
            !attribute_at(task->system, entailment->from.attribute)->modifier &&
            constraint_implies(task, &entailment->to, constraint) &&
            constraints_imply(task, &region->constraints, &entailment->from))
            return true;
    return false;
}

static bool is_empty(const GoalTask *task, const Constraint *constraint) {
    return constraint->kind == CONSTRAINT_LEAVES &&
           constraints_exclude(task, constraint, constraint);
}

static void shorten(Widener *widener, Region *region) {
    ConstraintList *constraints = &region->constraints;
    for (uint32_t i = constraints->count; i-- && !widener->task->pool->failed;)
        if (is_derived(widener, region, &constraints->items[i]))
            constraints->items[i] = constraints->items[--constraints->count];
    LIST_FOR_EACH (Constraint, constraint, constraints) {
        shorten_set(widener, region, constraint);
        if (is_empty(widener->task, constraint))
            bits_remove(widener->kept, (size_t)(region - widener->regions->items));
    }
}

// Keeps the index up to date. False if the region was dropped before, or the work is to stop.
static bool change(Widener *widener, uint32_t number, void (*step)(Widener *, Region *)) {
    Region *region = &widener->regions->items[number];
    if (!bits_has(widener->kept, number) || !may_go_on(widener->task->watch, widener->task->pool))
        return false;
    region_index_set(&widener->index, number, &region->constraints, false);
    step(widener, region);
    region_index_set(&widener->index, number, &region->constraints, true);
    return true;
}

static bool widener_start(Widener *widener) {
    const GoalTask *task = widener->task;
    const uint32_t count = widener->regions->count + widener->barriers->count;
    widener->entailments = list_entailments(task);
    widener->index = region_index_new(task, count);
    widener->allies =
        POOL_NEW(task->pool, uint64_t *, attribute_at(task->system, task->goal)->values.count);
    widener->kept = POOL_NEW(task->pool, uint64_t, widener->index.words);
    widener->rivals = POOL_NEW(task->pool, uint64_t, widener->index.words);
    widener->shared = POOL_NEW(task->pool, uint64_t, widener->index.words);
    widener->found = POOL_NEW(task->pool, uint64_t, widener->index.words);
    for (uint32_t i = 0; i < count && !task->pool->failed; i++) {
        region_index_set(&widener->index, i, constraints_of(widener, i), true);
        bits_add(widener->kept, i);
    }
    return !task->pool->failed;
}

void widen_regions(const GoalTask *task, RegionList *regions, const BarrierList *barriers) {
    const uint32_t count = regions->count;
    if (!count)
        return;
    qsort(regions->items, count, sizeof(Region), compare_support);
    Widener widener = {task, regions, .barriers = barriers};
    if (!widener_start(&widener))
        return;
    const uint64_t allowed = MOST_PAIRS * task->problem->options.effort / widener.index.count;
    const uint32_t end = count < allowed ? count : (uint32_t)allowed;
    for (uint32_t i = 0; i < end; i++)
        if (change(&widener, i, widen))
            drop_regions_within(&widener, &regions->items[i]);
    // Last, since what is dropped here may be all that shows two regions to be apart.
    for (uint32_t i = end; i--;)
        change(&widener, i, shorten);
    regions->count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (bits_has(widener.kept, i))
            regions->items[regions->count++] = regions->items[i];
}
