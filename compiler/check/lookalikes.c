#include "compiler/check/lookalikes.h"

#include "compiler/check/reviewer.h"
#include "compiler/problem/descriptors.h"

static const uint64_t unknown_key = UINT64_MAX;

// Equal keys for values that are described alike.
static uint64_t number_key(const Lookalikes *found, uint32_t attribute, double number) {
    const NumberList *cuts = &attribute_at(found->system, attribute)->cuts;
    uint64_t key = 0;
    if (isnan(number))
        return unknown_key;
    if (found->by_cuts && cuts->count)
        return numbers_below(cuts, number);
    number += 0.0; // -0 becomes 0
    memcpy(&key, &number, sizeof key);
    return key;
}

static uint64_t key_of(const Lookalikes *found, uint32_t row, uint32_t attribute) {
    const Column *column = &found->examples->columns.items[attribute];
    if (column->is_number)
        return number_key(found, attribute, column->numbers.items[row]);
    return column->values.items[row] == NO_INDEX ? unknown_key : column->values.items[row];
}

// Whether `other` has every value that `row` has.
static bool is_included(const Lookalikes *found, uint32_t row, uint32_t other) {
    LIST_FOR_EACH (const uint32_t, input, &found->inputs) {
        const uint64_t key = key_of(found, row, *input);
        if (key != unknown_key && key != key_of(found, other, *input))
            return false;
    }
    return true;
}

bool lookalikes_differ(const Lookalikes *found, uint32_t row, uint32_t other, uint32_t goal) {
    const Datum one = examples_datum(found->examples, row, goal);
    const Datum two = examples_datum(found->examples, other, goal);
    return datum_is_known(one) && datum_is_known(two) &&
           !datum_within(attribute_at(found->system, goal), one, two) &&
           !datum_within(attribute_at(found->system, goal), two, one);
}

uint32_t lookalikes_uncut(const Lookalikes *found, uint32_t row, uint32_t other) {
    LIST_FOR_EACH (const uint32_t, input, &found->inputs)
        if (examples_datum(found->examples, row, *input).number !=
            examples_datum(found->examples, other, *input).number)
            return *input;
    return NO_INDEX;
}

uint32_t lookalikes_fuller(const Lookalikes *found, uint32_t row, uint32_t goal) {
    for (uint32_t other = 0; other < found->examples->count; other++)
        if (lookalikes_differ(found, row, other, goal) && is_included(found, row, other))
            return other;
    return NO_INDEX;
}

static uint64_t mix(uint64_t hash, uint64_t key) {
    hash = (hash ^ key) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

static void hash_column(const Lookalikes *found, uint32_t attribute, uint64_t *hashes) {
    const Column *column = &found->examples->columns.items[attribute];
    const uint32_t count = found->examples->count;
    if (column->is_number)
        for (uint32_t row = 0; row < count; row++)
            hashes[row] =
                mix(hashes[row], number_key(found, attribute, column->numbers.items[row]));
    else
        for (uint32_t row = 0; row < count; row++)
            hashes[row] = mix(hashes[row], column->values.items[row]);
}

// For each example, the first with the same hash. NULL when memory ran out.
static uint32_t *group_by_hash(const Lookalikes *found, Pool *pool) {
    const uint32_t count = found->examples->count;
    size_t size = 2;
    while (size < 2 * (size_t)count)
        size *= 2;
    uint64_t *hashes = POOL_NEW(pool, uint64_t, count);
    uint32_t *slots = POOL_NEW(pool, uint32_t, size), *groups = POOL_NEW(pool, uint32_t, count);
    if (pool->failed)
        return NULL;
    LIST_FOR_EACH (const uint32_t, input, &found->inputs)
        hash_column(found, *input, hashes);
    for (uint32_t row = 0; row < count; row++) {
        size_t slot = hashes[row] & (size - 1);
        while (slots[slot] && hashes[slots[slot] - 1] != hashes[row])
            slot = (slot + 1) & (size - 1);
        if (!slots[slot])
            slots[slot] = row + 1;
        groups[row] = slots[slot] - 1;
    }
    return groups;
}

// The first member of a group to give the goal, and the first to give another value.
typedef struct Dissent {
    uint32_t first, second;
} Dissent;

static void pair_off(Lookalikes *found, const uint32_t *groups, uint32_t goal, Dissent *dissents) {
    const uint32_t count = found->examples->count;
    memset(dissents, 0xFF, count * sizeof *dissents);
    for (uint32_t row = 0; row < count; row++) {
        Dissent *dissent = &dissents[groups[row]];
        if (dissent->first == NO_INDEX)
            dissent->first = key_of(found, row, goal) == unknown_key ? NO_INDEX : row;
        else if (dissent->second == NO_INDEX && lookalikes_differ(found, row, dissent->first, goal))
            dissent->second = row;
    }
    for (uint32_t row = 0; row < count; row++) {
        const Dissent dissent = dissents[groups[row]];
        if (dissent.second == NO_INDEX || found->twin[row] != NO_INDEX)
            continue;
        const uint32_t other =
            lookalikes_differ(found, row, dissent.first, goal) ? dissent.first : dissent.second;
        if (lookalikes_differ(found, row, other, goal) && is_included(found, row, other) &&
            is_included(found, other, row)) {
            found->twin[row] = other;
            found->twin_count++;
        }
    }
}

static bool list_inputs(Lookalikes *found, const IndexList *goals, Pool *pool) {
    const RuleSystem *system = found->system;
    bool *is_goal = POOL_NEW(pool, bool, system->attributes.count);
    if (!is_goal)
        return false;
    LIST_FOR_EACH (const uint32_t, goal, goals)
        is_goal[*goal] = true;
    for (uint32_t i = 0; i < system->attributes.count; i++)
        if (!is_goal[i] && (!system->layer_count || attribute_at(system, i)->layer))
            LIST_PUSH(pool, &found->inputs, i);
    return !pool->failed;
}

const uint32_t *lookalikes_group(const Problem *problem, Pool *pool) {
    Lookalikes found = {.system = &problem->system, .examples = &problem->examples};
    return list_inputs(&found, &problem->system.goals, pool) ? group_by_hash(&found, pool) : NULL;
}

bool lookalikes_find(Lookalikes *found, const Problem *problem, const IndexList *goals,
                     Pool *pool) {
    const uint32_t count = problem->examples.count;
    *found = (Lookalikes){.system = &problem->system,
                          .examples = &problem->examples,
                          .by_cuts = method_is(&problem->system, "exact"),
                          .twin = POOL_NEW(pool, uint32_t, count)};
    if (!found->twin || !list_inputs(found, goals, pool))
        return false;
    memset(found->twin, 0xFF, count * sizeof *found->twin);
    Pool scratch = {0};
    Dissent *dissents = POOL_NEW(&scratch, Dissent, count);
    const uint32_t *groups = group_by_hash(found, &scratch);
    for (uint32_t i = 0; groups && i < goals->count; i++)
        pair_off(found, groups, goals->items[i], dissents);
    const bool failed = scratch.failed;
    pool_free(&scratch);
    return !failed;
}
