// Pairs each old rule with the new one that it became, if any.
//
// Rules that mean the same are paired first, and then those that differ only in their figures. The
// rest are filed under what one edit would leave of them. Neighbours in that file are candidates,
// and the closest are paired first. So the work is that of sorting.
#include "compiler/diff/meaning.h"

#include "support/random.h"

#include <stdlib.h>
#include <string.h>

enum { NEIGHBOURS = 8, LONGEST_EDITED = 64 };

// An edit of one condition costs 1 at most.
static const double condition_cost = 1.25, conclusion_cost = 1.5, kind_cost = 0.5;

typedef struct Sketch {
    const Rule *rule;
    IndexList premise, conclusions; // restrictions
    uint32_t partner;               // on the other side, or NO_INDEX
    uint32_t next;                  // in a queue of old rules, or a run of new ones
    bool moved;
} Sketch;

typedef struct Filing {
    uint64_t hash;
    double place; // of the condition that is left out, so that close thresholds are neighbours
    uint32_t rule;
    Side side;
} Filing;

typedef struct Pairing {
    double distance;
    uint32_t rules[SIDE_COUNT];
} Pairing;

typedef struct Matcher {
    Diff *diff;
    Meanings meanings;
    Pool *pool;
    Sketch *sketches[SIDE_COUNT];
    uint32_t counts[SIDE_COUNT];
    NumberList key;
    LIST(Filing) filings;
    LIST(Pairing) pairings;
} Matcher;

static void pair(Matcher *matcher, uint32_t old, uint32_t new) {
    matcher->sketches[SIDE_OLD][old].partner = new;
    matcher->sketches[SIDE_NEW][new].partner = old;
}

static void add_to_key(Matcher *matcher, double word) {
    (void)LIST_PUSH(matcher->pool, &matcher->key, word);
}

// The worth of a point belongs to the goal's declaration. Probabilities are rounded, as the share
// that a list rule leaves unsaid is a difference.
static void add_figures(Matcher *matcher, Side side, const Rule *rule) {
    if (rule->kind != RULE_LIST) {
        add_to_key(matcher, rule->points ? -(double)rule->points : rule->weight);
        return;
    }
    const RuleSystem *system = diff_system(matcher->diff, side);
    const uint32_t goal = rule->conclusions->attribute, start = matcher->key.count;
    const SharedAttribute *shared =
        &matcher->meanings.attributes.items[matcher->meanings.shared[side][goal]];
    for (uint32_t leaf = 0; leaf < shared->leaf_count; leaf++)
        add_to_key(matcher, 0);
    for (uint32_t i = 0; !matcher->pool->failed && i < attribute_at(system, goal)->leaf_count; i++)
        matcher->key.items[start + shared->leaves[side][i]] =
            round(1e12 * rule_probability(system, rule, i));
}

// Its length in bytes.
static size_t make_key(Matcher *matcher, Side side, const Sketch *sketch, bool with_figures) {
    matcher->key.count = 0;
    add_to_key(matcher, sketch->rule->kind);
    add_to_key(matcher, sketch->premise.count);
    LIST_FOR_EACH (const uint32_t, restriction, &sketch->premise)
        add_to_key(matcher, *restriction);
    LIST_FOR_EACH (const uint32_t, restriction, &sketch->conclusions)
        add_to_key(matcher, *restriction);
    if (with_figures)
        add_figures(matcher, side, sketch->rule);
    return matcher->key.count * sizeof(double);
}

// Copies are paired in order. The first old rule with a key heads a queue of them all.
static void pair_alike(Matcher *matcher, bool with_figures) {
    Sketch *old = matcher->sketches[SIDE_OLD];
    uint32_t *queues = POOL_NEW(matcher->pool, uint32_t, matcher->counts[SIDE_OLD]);
    NameIndex index = {0};
    for (uint32_t i = matcher->counts[SIDE_OLD]; i-- && !matcher->pool->failed;) {
        if (old[i].partner != NO_INDEX)
            continue;
        const size_t bytes = make_key(matcher, SIDE_OLD, &old[i], with_figures);
        const uint32_t queue = name_index_find(&index, matcher->key.items, bytes);
        old[i].next = queue == NO_INDEX ? NO_INDEX : queues[queue];
        queues[queue == NO_INDEX ? i : queue] = i;
        const void *key =
            queue == NO_INDEX ? pool_copy(matcher->pool, matcher->key.items, bytes, 1) : NULL;
        if (key)
            name_index_add(&index, matcher->pool, key, bytes, i);
    }
    for (uint32_t i = 0; i < matcher->counts[SIDE_NEW] && !matcher->pool->failed; i++) {
        if (matcher->sketches[SIDE_NEW][i].partner != NO_INDEX)
            continue;
        const size_t bytes =
            make_key(matcher, SIDE_NEW, &matcher->sketches[SIDE_NEW][i], with_figures);
        const uint32_t queue = name_index_find(&index, matcher->key.items, bytes);
        if (queue != NO_INDEX && queues[queue] != NO_INDEX) {
            pair(matcher, queues[queue], i);
            queues[queue] = old[queues[queue]].next;
        }
    }
}

static const Restriction *restriction_at(const Matcher *matcher, uint32_t index) {
    return &matcher->meanings.restrictions.items[index];
}

// The hash of a set is the sum of its members', so one can be taken out.
typedef enum RuleRole { IN_PREMISE, IN_CONCLUSION, READ } RuleRole;

static uint64_t hash_of(uint32_t index, RuleRole role) {
    return random_bits(&(Random){(uint64_t)role << 32 | index});
}

static uint64_t hash_all(const Matcher *matcher, const IndexList *restrictions, RuleRole role) {
    uint64_t hash = 0;
    LIST_FOR_EACH (const uint32_t, index, restrictions)
        hash += hash_of(role == READ ? restriction_at(matcher, *index)->attribute : *index, role);
    return hash;
}

static double place_of(const Restriction *restriction) {
    if (!restriction->is_number)
        return restriction->items.count ? *restriction->items.items : 0;
    return isinf(restriction->low) ? restriction->high : restriction->low;
}

static void file_rule(Matcher *matcher, Side side, uint32_t index) {
    const Sketch *sketch = &matcher->sketches[side][index];
    const uint64_t premise = hash_all(matcher, &sketch->premise, IN_PREMISE);
    const uint64_t conclusions = hash_all(matcher, &sketch->conclusions, IN_CONCLUSION);
    const double place =
        sketch->premise.count ? place_of(restriction_at(matcher, *sketch->premise.items)) : 0;
    // The whole rule, its premise alone, and all but the operands of its conditions.
    const uint64_t hashes[] = {premise + conclusions, ~premise,
                               hash_all(matcher, &sketch->premise, READ) + conclusions};
    for (size_t i = 0; i < COUNT_OF(hashes); i++)
        (void)LIST_PUSH(matcher->pool, &matcher->filings, (Filing){hashes[i], place, index, side});
    for (uint32_t i = 0; i < sketch->premise.count && i < LONGEST_EDITED; i++) {
        const Restriction *left_out = restriction_at(matcher, sketch->premise.items[i]);
        const uint64_t rest = *hashes - hash_of(sketch->premise.items[i], IN_PREMISE);
        (void)LIST_PUSH(matcher->pool, &matcher->filings, (Filing){rest, 0, index, side});
        (void)LIST_PUSH(
            matcher->pool, &matcher->filings,
            (Filing){rest + hash_of(left_out->attribute, READ), place_of(left_out), index, side});
    }
}

static int compare_filings(const void *left, const void *right) {
    const Filing *a = left, *b = right;
    if (a->hash != b->hash)
        return a->hash < b->hash ? -1 : 1;
    if (a->place != b->place)
        return a->place < b->place ? -1 : 1;
    return a->rule != b->rule ? compare_indexes(&a->rule, &b->rule) : (int)a->side - (int)b->side;
}

static bool same_restrictions(const IndexList *a, const IndexList *b) {
    return a->count == b->count && !memcmp(a->items, b->items, a->count * sizeof *a->items);
}

// Of two premises, or two lists of conclusions.
typedef struct Likeness {
    double distance;
    uint32_t related, unrelated, shared_attributes;
} Likeness;

static Likeness likeness_of(const Matcher *matcher, const IndexList *a, const IndexList *b) {
    Likeness likeness = {0};
    uint32_t i = 0, j = 0;
    while (i < a->count || j < b->count) {
        const uint32_t x =
            i < a->count ? restriction_at(matcher, a->items[i])->attribute : NO_INDEX;
        const uint32_t y =
            j < b->count ? restriction_at(matcher, b->items[j])->attribute : NO_INDEX;
        const double distance =
            x == y ? restriction_distance(&matcher->meanings, a->items[i], b->items[j]) : INFINITY;
        likeness.distance += fmin(distance, condition_cost);
        likeness.related += !isinf(distance);
        likeness.unrelated += !!isinf(distance);
        likeness.shared_attributes += x == y;
        i += x <= y;
        j += y <= x;
    }
    return likeness;
}

// Infinite unless they conclude on one attribute, and half of what they read is related.
static double rule_distance(const Matcher *matcher, const Sketch *old, const Sketch *new) {
    const Likeness premise = likeness_of(matcher, &old->premise, &new->premise);
    const bool same_conclusions = same_restrictions(&old->conclusions, &new->conclusions);
    if (premise.related < premise.unrelated ||
        !(same_conclusions ||
          likeness_of(matcher, &old->conclusions, &new->conclusions).shared_attributes))
        return INFINITY;
    return premise.distance + (same_conclusions ? 0 : conclusion_cost) +
           (old->rule->kind == new->rule->kind ? 0 : kind_cost);
}

static void offer_pairing(Matcher *matcher, const Filing *a, const Filing *b) {
    Pairing pairing = {0};
    pairing.rules[a->side] = a->rule;
    pairing.rules[b->side] = b->rule;
    pairing.distance = rule_distance(matcher, &matcher->sketches[SIDE_OLD][pairing.rules[SIDE_OLD]],
                                     &matcher->sketches[SIDE_NEW][pairing.rules[SIDE_NEW]]);
    if (!isinf(pairing.distance))
        (void)LIST_PUSH(matcher->pool, &matcher->pairings, pairing);
}

static int compare_pairings(const void *left, const void *right) {
    const Pairing *a = left, *b = right;
    if (a->distance != b->distance)
        return a->distance < b->distance ? -1 : 1;
    const Side side = a->rules[SIDE_OLD] != b->rules[SIDE_OLD] ? SIDE_OLD : SIDE_NEW;
    return compare_indexes(&a->rules[side], &b->rules[side]);
}

static void pair_edited(Matcher *matcher) {
    for (Side side = 0; side < SIDE_COUNT; side++)
        for (uint32_t i = 0; i < matcher->counts[side]; i++)
            if (matcher->sketches[side][i].partner == NO_INDEX)
                file_rule(matcher, side, i);
    const uint32_t count = matcher->filings.count;
    Filing *filings = matcher->filings.items;
    if (count)
        qsort(filings, count, sizeof *filings, compare_filings);
    for (uint32_t i = 0; i < count; i++)
        for (uint32_t j = i + 1;
             j < count && j <= i + NEIGHBOURS && filings[j].hash == filings[i].hash; j++)
            if (filings[i].side != filings[j].side)
                offer_pairing(matcher, &filings[i], &filings[j]);
    if (matcher->pairings.count)
        qsort(matcher->pairings.items, matcher->pairings.count, sizeof(Pairing), compare_pairings);
    LIST_FOR_EACH (const Pairing, pairing, &matcher->pairings)
        if (matcher->sketches[SIDE_OLD][pairing->rules[SIDE_OLD]].partner == NO_INDEX &&
            matcher->sketches[SIDE_NEW][pairing->rules[SIDE_NEW]].partner == NO_INDEX)
            pair(matcher, pairing->rules[SIDE_OLD], pairing->rules[SIDE_NEW]);
}

// The fewest rules have moved: all but a longest run whose old places ascend. `ends` has the last
// rule of the best run of each length, and `next` leads back through a run.
static void find_moves(Matcher *matcher, const IndexList *list) {
    Sketch *new = matcher->sketches[SIDE_NEW];
    uint32_t *ends = POOL_NEW(matcher->pool, uint32_t, list->count), length = 0;
    for (uint32_t i = 0; ends && i < list->count; i++) {
        Sketch *sketch = &new[list->items[i]];
        uint32_t low = 0, high = length;
        while (low < high) {
            const uint32_t middle = (low + high) / 2;
            if (new[ends[middle]].partner < sketch->partner)
                low = middle + 1;
            else
                high = middle;
        }
        sketch->moved = true;
        sketch->next = low ? ends[low - 1] : NO_INDEX;
        ends[low] = list->items[i];
        length += low == length;
    }
    for (uint32_t rule = length ? ends[length - 1] : NO_INDEX; rule != NO_INDEX;
         rule = new[rule].next)
        new[rule].moved = false;
}

static void compare_lists(Matcher *matcher) {
    const uint32_t count = diff_system(matcher->diff, SIDE_NEW)->attributes.count;
    IndexList *lists = POOL_NEW(matcher->pool, IndexList, count);
    for (uint32_t i = 0; lists && i < matcher->counts[SIDE_NEW]; i++) {
        const Sketch *sketch = &matcher->sketches[SIDE_NEW][i];
        if (sketch->partner != NO_INDEX && sketch->rule->kind == RULE_LIST &&
            matcher->sketches[SIDE_OLD][sketch->partner].rule->kind == RULE_LIST)
            (void)LIST_PUSH(matcher->pool, &lists[sketch->rule->conclusions->attribute], i);
    }
    for (uint32_t goal = 0; lists && goal < count; goal++)
        find_moves(matcher, &lists[goal]);
}

static bool same_figures(Matcher *matcher, const Rule *old, const Rule *new) {
    matcher->key.count = 0;
    add_figures(matcher, SIDE_OLD, old);
    const uint32_t length = matcher->key.count;
    add_figures(matcher, SIDE_NEW, new);
    return !matcher->pool->failed && matcher->key.count == 2 * length &&
           !memcmp(matcher->key.items, matcher->key.items + length, length * sizeof(double));
}

static RuleChange change_of(Matcher *matcher, uint32_t index) {
    const Sketch *new = &matcher->sketches[SIDE_NEW][index];
    RuleChange change = {.rules = {new->partner, index}};
    if (new->partner == NO_INDEX)
        return change;
    const Sketch *old = &matcher->sketches[SIDE_OLD][new->partner];
    change.aspects |= same_restrictions(&old->premise, &new->premise) ? 0U : ASPECT_CONDITIONS;
    change.aspects |=
        same_restrictions(&old->conclusions, &new->conclusions) ? 0U : ASPECT_CONCLUSION;
    change.kept_counts = change.aspects && new->rule->covers != UNCOUNTED &&
                         old->rule->covers == new->rule->covers &&
                         old->rule->correct == new->rule->correct;
    if (old->rule->kind != new->rule->kind)
        change.aspects |= ASPECT_KIND;
    else if (!same_figures(matcher, old->rule, new->rule))
        change.aspects |= old->rule->points || new->rule->points ? ASPECT_POINTS : ASPECT_CERTAINTY;
    change.aspects |= new->moved ? ASPECT_POSITION : 0U;
    return change;
}

static void list_changes(Matcher *matcher) {
    Diff *diff = matcher->diff;
    for (uint32_t i = 0; i < matcher->counts[SIDE_OLD]; i++)
        if (matcher->sketches[SIDE_OLD][i].partner == NO_INDEX)
            (void)LIST_PUSH(&diff->pool, &diff->rules, (RuleChange){.rules = {i, NO_INDEX}});
    for (uint32_t i = 0; i < matcher->counts[SIDE_NEW]; i++) {
        const RuleChange change = change_of(matcher, i);
        if (change.aspects || change.rules[SIDE_OLD] == NO_INDEX)
            (void)LIST_PUSH(&diff->pool, &diff->rules, change);
        else
            diff->same_rules++;
    }
}

static bool sketch_rules(Matcher *matcher, Side side) {
    const RuleSystem *system = diff_system(matcher->diff, side);
    matcher->counts[side] = system->rules.count;
    matcher->sketches[side] = POOL_NEW(matcher->pool, Sketch, system->rules.count);
    for (uint32_t i = 0; !matcher->pool->failed && i < system->rules.count; i++) {
        const Rule *rule = &system->rules.items[i];
        Sketch *sketch = &matcher->sketches[side][i];
        *sketch = (Sketch){.rule = rule, .partner = NO_INDEX};
        sketch->premise = meanings_of(&matcher->meanings, side, rule->premise, rule->premise_count);
        sketch->conclusions =
            meanings_of(&matcher->meanings, side, rule->conclusions, rule->conclusion_count);
    }
    return !matcher->pool->failed;
}

bool diff_rules(Diff *diff) {
    Matcher matcher = {.diff = diff, .pool = &matcher.meanings.pool};
    if (meanings_open(&matcher.meanings, diff) && sketch_rules(&matcher, SIDE_OLD) &&
        sketch_rules(&matcher, SIDE_NEW)) {
        pair_alike(&matcher, true);
        pair_alike(&matcher, false);
        pair_edited(&matcher);
        compare_lists(&matcher);
        list_changes(&matcher);
    }
    const bool ok = !matcher.pool->failed && !diff->pool.failed;
    pool_free(matcher.pool);
    return ok;
}
