#include "compiler/diff/meaning.h"

#include "runtime/plan.h"

#include <stdlib.h>
#include <string.h>

static void share_leaves(Meanings *meanings, SharedAttribute *shared, Side side,
                         const Attribute *attribute) {
    uint32_t *leaves = POOL_NEW(&meanings->pool, uint32_t, attribute->leaf_count);
    shared->leaves[side] = leaves;
    for (uint32_t leaf = 0; leaves && leaf < attribute->leaf_count; leaf++) {
        // No name is empty, so that stands for any other.
        const char *name =
            leaf < attribute_listed_count(attribute) ? attribute->values.items[leaf].name : "";
        leaves[leaf] = name_index_find(&shared->leaf_index, name, strlen(name));
        if (leaves[leaf] == NO_INDEX) {
            leaves[leaf] = shared->leaf_count++;
            name_index_add(&shared->leaf_index, &meanings->pool, name, strlen(name), leaves[leaf]);
        }
    }
}

bool meanings_open(Meanings *meanings, const Diff *diff) {
    *meanings = (Meanings){.diff = diff};
    for (Side side = 0; side < SIDE_COUNT; side++) {
        const RuleSystem *system = diff_system(diff, side);
        meanings->shared[side] = POOL_NEW(&meanings->pool, uint32_t, system->attributes.count);
        for (uint32_t i = 0; !meanings->pool.failed && i < system->attributes.count; i++) {
            uint32_t index =
                system_find_attribute(diff_system(diff, SIDE_OLD), attribute_at(system, i)->name);
            if (side == SIDE_OLD || index == NO_INDEX) {
                index = meanings->attributes.count;
                if (!LIST_PUSH(&meanings->pool, &meanings->attributes,
                               (SharedAttribute){.own = {NO_INDEX, NO_INDEX}}))
                    return false;
            }
            meanings->shared[side][i] = index;
            meanings->attributes.items[index].own[side] = i;
            share_leaves(meanings, &meanings->attributes.items[index], side,
                         attribute_at(system, i));
        }
    }
    return !meanings->pool.failed;
}

// Keeps the items that the other list has, or those that it has not. Both are ascending.
static void filter(NumberList *items, const NumberList *other, bool wanted) {
    uint32_t kept = 0, at = 0;
    for (uint32_t i = 0; i < items->count; i++) {
        while (at < other->count && other->items[at] < items->items[i])
            at++;
        if ((at < other->count && other->items[at] == items->items[i]) == wanted)
            items->items[kept++] = items->items[i];
    }
    items->count = kept;
}

static double next_number(const Attribute *attribute, double number, double towards) {
    return attribute->is_date ? number + copysign(1, towards) : nextafter(number, towards);
}

static void restrict_number(Meanings *meanings, const Attribute *attribute,
                            const Condition *condition, Restriction *restriction) {
    const Operator op = condition->op;
    const double number = condition->number;
    if (op == OP_NOT_EQUAL)
        (void)LIST_PUSH(&meanings->pool, &meanings->excluded, number + 0.0);
    if (op == OP_EQUAL || op == OP_GREATER_EQUAL || op == OP_GREATER)
        restriction->low = fmax(
            restriction->low, op == OP_GREATER ? next_number(attribute, number, INFINITY) : number);
    if (op == OP_EQUAL || op == OP_LESS_EQUAL || op == OP_LESS)
        restriction->high = fmin(
            restriction->high, op == OP_LESS ? next_number(attribute, number, -INFINITY) : number);
}

// An excluded number at an end of the range moves that end, and one outside it says nothing.
static void settle_number(const Attribute *attribute, NumberList holes, Restriction *restriction) {
    for (; holes.count && *holes.items <= restriction->low; holes.count--)
        if (*holes.items++ == restriction->low)
            restriction->low = next_number(attribute, restriction->low, INFINITY);
    for (; holes.count && holes.items[holes.count - 1] >= restriction->high; holes.count--)
        if (holes.items[holes.count - 1] == restriction->high)
            restriction->high = next_number(attribute, restriction->high, -INFINITY);
    if (restriction->low > restriction->high) {
        restriction->low = INFINITY;
        restriction->high = -INFINITY;
    }
    restriction->items = holes;
}

static void list_leaves(Meanings *meanings, const Attribute *attribute, const uint32_t *shared,
                        const Condition *condition, NumberList *leaves) {
    const Operator op = condition->op;
    for (uint32_t i = 0; i < (operator_has_set(op) ? condition->value : 1); i++) {
        const Value *value =
            &attribute->values.items[operator_has_set(op) ? condition->set[i] : condition->value];
        const uint32_t first =
            op == OP_LESS || op == OP_LESS_EQUAL ? 0 : value->first_leaf + (op == OP_GREATER);
        const uint32_t end = op == OP_GREATER || op == OP_GREATER_EQUAL
                                 ? attribute->leaf_count
                                 : value->last_leaf + (op != OP_LESS);
        for (uint32_t leaf = first; leaf < end; leaf++)
            (void)LIST_PUSH(&meanings->pool, leaves, shared[leaf]);
    }
}

static void restrict_leaves(Meanings *meanings, const Attribute *attribute, const uint32_t *shared,
                            const Condition *condition, Restriction *restriction) {
    if (condition->op == OP_NOT_EQUAL || condition->op == OP_NOT_IN) {
        list_leaves(meanings, attribute, shared, condition, &meanings->excluded);
        return;
    }
    NumberList *leaves = restriction->negated ? &meanings->allowed : &meanings->listed;
    leaves->count = 0;
    list_leaves(meanings, attribute, shared, condition, leaves);
    numbers_sort_distinct(leaves);
    filter(&meanings->allowed, leaves, true);
    restriction->negated = false;
}

static void settle_leaves(Meanings *meanings, uint32_t leaf_count, Restriction *restriction) {
    if (!restriction->negated)
        filter(&meanings->allowed, &meanings->excluded, false);
    restriction->items = restriction->negated ? meanings->excluded : meanings->allowed;
    const uint64_t twice = 2 * (uint64_t)restriction->items.count;
    if (twice + restriction->negated <= leaf_count)
        return;
    meanings->listed.count = 0;
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++)
        (void)LIST_PUSH(&meanings->pool, &meanings->listed, leaf);
    filter(&meanings->listed, &restriction->items, false);
    restriction->items = meanings->listed;
    restriction->negated = !restriction->negated;
}

// NO_INDEX when memory ran out.
static uint32_t intern(Meanings *meanings, Restriction restriction) {
    Pool *pool = &meanings->pool;
    const double head[] = {restriction.attribute, restriction.is_number, restriction.unknown,
                           restriction.compares,  restriction.negated,   restriction.low + 0.0,
                           restriction.high + 0.0};
    const size_t count = COUNT_OF(head) + restriction.items.count, bytes = count * sizeof(double);
    if (!LIST_RESERVE(pool, &meanings->key, count) || !meanings->key.items)
        return NO_INDEX;
    memcpy(meanings->key.items, head, sizeof head);
    if (restriction.items.count)
        memcpy(meanings->key.items + COUNT_OF(head), restriction.items.items, bytes - sizeof head);
    const uint32_t known =
        name_index_find(&meanings->restriction_index, meanings->key.items, bytes);
    if (known != NO_INDEX)
        return known;
    double *key = pool_copy(pool, meanings->key.items, count, sizeof(double));
    if (!key)
        return NO_INDEX;
    restriction.items.items = key + COUNT_OF(head);
    const uint32_t index = meanings->restrictions.count;
    return LIST_PUSH(pool, &meanings->restrictions, restriction) &&
                   name_index_add(&meanings->restriction_index, pool, key, bytes, index)
               ? index
               : NO_INDEX;
}

// The conditions are all on one attribute, and name it by its shared index.
static uint32_t restrict_attribute(Meanings *meanings, Side side, const Condition *conditions,
                                   uint32_t count) {
    const SharedAttribute *shared = &meanings->attributes.items[conditions->attribute];
    const Attribute *attribute = attribute_at(diff_system(meanings->diff, side), shared->own[side]);
    Restriction restriction = {conditions->attribute, attribute->kind == ATTRIBUTE_NUMBER,
                               .negated = true, .low = -INFINITY, .high = INFINITY};
    meanings->excluded.count = 0;
    for (const Condition *condition = conditions; condition < conditions + count; condition++) {
        restriction.compares |= condition->op != OP_UNKNOWN;
        if (condition->op == OP_UNKNOWN)
            restriction.unknown = true;
        else if (restriction.is_number)
            restrict_number(meanings, attribute, condition, &restriction);
        else
            restrict_leaves(meanings, attribute, shared->leaves[side], condition, &restriction);
    }
    numbers_sort_distinct(&meanings->excluded);
    if (restriction.is_number)
        settle_number(attribute, meanings->excluded, &restriction);
    else
        settle_leaves(meanings, shared->leaf_count, &restriction);
    return intern(meanings, restriction);
}

static int compare_attributes(const void *left, const void *right) {
    const Condition *a = left, *b = right;
    return compare_indexes(&a->attribute, &b->attribute);
}

IndexList meanings_of(Meanings *meanings, Side side, const Condition *conditions, uint32_t count) {
    IndexList restrictions = {POOL_NEW(&meanings->pool, uint32_t, count), 0, count};
    if (!LIST_RESERVE(&meanings->pool, &meanings->conditions, count) || meanings->pool.failed ||
        !count)
        return restrictions;
    Condition *sorted = meanings->conditions.items;
    for (uint32_t i = 0; i < count; i++) {
        sorted[i] = conditions[i];
        sorted[i].attribute = meanings->shared[side][conditions[i].attribute];
    }
    qsort(sorted, count, sizeof *sorted, compare_attributes);
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        while (end < count && sorted[end].attribute == sorted[first].attribute)
            end++;
        restrictions.items[restrictions.count++] =
            restrict_attribute(meanings, side, sorted + first, end - first);
    }
    return restrictions;
}

// 0 for equal ends, and 1 if only one of them is bounded.
static double end_distance(double a, double b) {
    return a == b                 ? 0
           : isinf(a) || isinf(b) ? 1
                                  : fabs(a / 2 - b / 2) / (fabs(a) / 2 + fabs(b) / 2);
}

static double range_distance(const Restriction *a, const Restriction *b) {
    const bool same_shape = !isinf(a->low) == !isinf(b->low) && !isinf(a->high) == !isinf(b->high);
    const double distance = (end_distance(a->low, b->low) + end_distance(a->high, b->high)) / 2;
    const bool overlap = a->low <= b->high && b->low <= a->high;
    return distance < 1 && (overlap || same_shape) ? distance : INFINITY;
}

// Jaccard's, for sets that meet.
static double set_distance(const Restriction *a, const Restriction *b, uint32_t leaf_count) {
    double shared = 0;
    for (uint32_t i = 0, j = 0; i < a->items.count && j < b->items.count;) {
        const double x = a->items.items[i], y = b->items.items[j];
        shared += x == y;
        i += x <= y;
        j += y <= x;
    }
    const double in_a = a->negated ? leaf_count - a->items.count : a->items.count;
    const double in_b = b->negated ? leaf_count - b->items.count : b->items.count;
    // Those listed by `a` that `b` allows, and then those that both allow.
    const double listed = b->negated ? a->items.count - shared : shared;
    const double both = a->negated ? in_b - listed : listed;
    return both > 0 ? 1 - both / (in_a + in_b - both) : INFINITY;
}

double restriction_distance(const Meanings *meanings, uint32_t one, uint32_t other) {
    const Restriction *a = &meanings->restrictions.items[one];
    const Restriction *b = &meanings->restrictions.items[other];
    if (one == other)
        return 0;
    if (a->attribute != b->attribute || a->is_number != b->is_number || a->unknown != b->unknown)
        return INFINITY;
    return a->is_number ? range_distance(a, b)
                        : set_distance(a, b, meanings->attributes.items[a->attribute].leaf_count);
}
