#include "compiler/learn/associations/items.h"

#include "compiler/learn/associations/indicator.h"
#include "compiler/problem/theory.h"
#include "runtime/association.h"
#include "runtime/condition.h"
#include "runtime/formula.h"

// What the examples say of one attribute.
typedef struct Presence {
    IndexList known; // the rows, listed only if some others are unknown
    bool has_unknown;
    bool is_narrowed; // an axiom describes a row that has no value
    bool *has_group;  // by value: some row gives just that group
    bool may_lead, may_follow;
    uint32_t known_item;
} Presence;

typedef struct Itemiser {
    Items *items;
    const RuleSystem *system;
    Pool *pool;
    IndexList *rows;     // by descriptor
    uint32_t *item_of;   // by descriptor, or NO_INDEX
    Presence *presences; // by attribute
    uint64_t *described; // see theory_describe_examples
} Itemiser;

static void find_sources(Items *items, Pool *pool) {
    const RuleSystem *system = &items->problem->system;
    items->sources = POOL_NEW(pool, bool *, system->attributes.count);
    for (uint32_t index = 0; !pool->failed && index < system->attributes.count; index++)
        if (attribute_at(system, index)->formula &&
            (items->sources[index] = POOL_NEW(pool, bool, system->attributes.count))) {
            items->sources[index][index] = true;
            formulas_mark_operands(system, items->sources[index]);
        }
}

// Such attributes go together by their formulas, whatever the examples.
static bool share_source(const Items *items, uint32_t first, uint32_t second) {
    const bool *of_first = items->sources[first], *of_second = items->sources[second];
    if (!of_first || !of_second)
        return of_first ? of_first[second] : of_second ? of_second[first] : first == second;
    for (uint32_t index = 0; index < items->problem->system.attributes.count; index++)
        if (of_first[index] && of_second[index])
            return true;
    return false;
}

bool items_allow(const Items *items, uint32_t premise, uint32_t target) {
    const RuleSystem *system = &items->problem->system;
    const uint32_t from = item_at(items, premise)->condition.attribute;
    const uint32_t to = item_at(items, target)->condition.attribute;
    return premise < items->premise_count && system_allows(system, from, to) &&
           !share_source(items, from, to);
}

static void find_roles(Itemiser *itemiser) {
    const RuleSystem *system = itemiser->system;
    for (uint32_t index = 0; index < system->attributes.count; index++) {
        const Attribute *attribute = attribute_at(system, index);
        Presence *presence = &itemiser->presences[index];
        presence->may_lead = !system->goals.count;
        LIST_FOR_EACH (const uint32_t, goal, &system->goals)
            presence->may_lead |= *goal != index && system_allows(system, index, *goal);
        presence->may_follow = (!system->goals.count || system_is_goal(system, index)) &&
                               !attribute->open && !attribute_has_probabilities(attribute);
        presence->known_item = NO_INDEX;
    }
    Text name = {0};
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        if (defines_indicator(system, rule, &name))
            itemiser->presences[rule->conclusions->attribute] = (Presence){0};
    itemiser->pool->failed |= name.failed;
    text_free(&name);
}

// True if the axioms give the row some descriptor of the attribute.
static bool add_described(Itemiser *itemiser, uint32_t attribute, uint32_t row) {
    const Lexicon *lexicon = &itemiser->items->lexicon;
    bool any = false;
    BITS_FOR_EACH (descriptor, itemiser->described + (size_t)row * lexicon->words, lexicon->words) {
        IndexList *rows = &itemiser->rows[descriptor];
        if (lexicon->descriptors[descriptor].attribute == attribute &&
            (!rows->count || rows->items[rows->count - 1] != row))
            any = LIST_PUSH(itemiser->pool, rows, row);
    }
    return any;
}

static void read_column(Itemiser *itemiser, uint32_t index) {
    const Examples *examples = &itemiser->items->problem->examples;
    const Column *column = &examples->columns.items[index];
    const Attribute *attribute = attribute_at(itemiser->system, index);
    const IndexList *levels = itemiser->items->lexicon.by_level[index];
    Presence *presence = &itemiser->presences[index];
    Pool *pool = itemiser->pool;
    if (column->is_sparse) {
        LIST_FOR_EACH (const uint32_t, descriptor, &levels[VALUE_TRUE])
            itemiser->rows[*descriptor] = column->present;
        return;
    }
    presence->has_unknown =
        !attribute_is_mark(attribute) &&
        lexicon_has_unknown(&itemiser->items->lexicon, itemiser->items->problem, index);
    presence->has_group = POOL_NEW(pool, bool, attribute->values.count);
    for (uint32_t row = 0; row < examples->count && !pool->failed; row++) {
        const uint32_t level = example_level(attribute, column, row);
        for (uint32_t i = 0; level != NO_INDEX && i < levels[level].count; i++)
            (void)LIST_PUSH(pool, &itemiser->rows[levels[level].items[i]], row);
        if (level >= attribute->leaf_count && level < attribute->values.count)
            presence->has_group[level] = true;
        const bool is_narrowed = itemiser->described && add_described(itemiser, index, row);
        presence->is_narrowed |= is_narrowed;
        if (presence->has_unknown && (level != NO_INDEX || is_narrowed))
            (void)LIST_PUSH(pool, &presence->known, row);
    }
}

// An indicator is counted on the rows that give its attribute, so each of them must settle it.
static bool is_target(const Itemiser *itemiser, const Condition *condition) {
    const RuleSystem *system = itemiser->system;
    const Attribute *attribute = attribute_at(system, condition->attribute);
    const Presence *presence = &itemiser->presences[condition->attribute];
    if (!presence->may_follow || condition_is_definite(system, condition))
        return presence->may_follow;
    for (Datum group = {.value = attribute->leaf_count}; group.value < attribute->values.count;
         group.value++)
        if (presence->has_group[group.value] && !condition_holds(system, condition, group) &&
            !condition_is_refuted(system, condition, group))
            return false;
    return !presence->is_narrowed;
}

static void add_descriptors(Itemiser *itemiser, bool leading) {
    Items *items = itemiser->items;
    for (uint32_t descriptor = 0; descriptor < items->lexicon.count; descriptor++) {
        const Condition *condition = &items->lexicon.descriptors[descriptor];
        if (itemiser->presences[condition->attribute].may_lead != leading)
            continue;
        const Item item = {*condition, descriptor, itemiser->rows[descriptor],
                           is_target(itemiser, condition), .known = NO_INDEX};
        const bool is_used = leading || item.is_target;
        itemiser->item_of[descriptor] = is_used ? items->list.count : NO_INDEX;
        if (is_used)
            (void)LIST_PUSH(itemiser->pool, &items->list, item);
    }
}

static void add_known_items(Itemiser *itemiser) {
    Items *items = itemiser->items;
    for (uint32_t i = 0, end = items->list.count; i < end; i++) {
        const Condition condition = item_at(items, i)->condition;
        Presence *presence = &itemiser->presences[condition.attribute];
        if (!item_at(items, i)->is_target || !presence->has_unknown)
            continue;
        if (presence->known_item == NO_INDEX) {
            presence->known_item = items->list.count;
            (void)LIST_PUSH(itemiser->pool, &items->list,
                            (Item){condition, NO_INDEX, presence->known, .known = NO_INDEX});
        }
        items->list.items[i].known = presence->known_item;
        items->list.items[i].unknown = items->problem->examples.count - presence->known.count;
    }
}

static void add_member(Itemiser *itemiser, uint64_t **set, uint32_t item) {
    if (*set || (*set = POOL_NEW(itemiser->pool, uint64_t, itemiser->items->words)))
        bits_add(*set, item);
}

static void note_implication(Itemiser *itemiser, uint32_t narrow, uint32_t wide) {
    Item *items = itemiser->items->list.items;
    if (!item_implies(&items[wide], narrow))
        add_member(itemiser, &items[narrow].wider, wide);
    add_member(itemiser, &items[narrow].related, wide);
    add_member(itemiser, &items[wide].related, narrow);
}

static void relate_items(Itemiser *itemiser, const Theory *theory) {
    Items *items = itemiser->items;
    const size_t words = items->lexicon.words;
    TheoryWorkspace *workspace = theory_workspace(theory, itemiser->pool);
    uint64_t *closure = POOL_NEW(itemiser->pool, uint64_t, words);
    for (uint32_t i = 0; i < items->list.count && !itemiser->pool->failed; i++) {
        const Item *item = item_at(items, i);
        if (item->descriptor == NO_INDEX || !bits_has(theory->involved, item->descriptor))
            continue;
        memset(closure, 0, words * sizeof *closure);
        bits_add(closure, item->descriptor);
        theory_close(theory, workspace, closure, theory->involved);
        BITS_FOR_EACH (implied, closure, words)
            if (implied != item->descriptor && itemiser->item_of[implied] != NO_INDEX)
                note_implication(itemiser, i, itemiser->item_of[implied]);
    }
}

bool items_build(Items *items, const Problem *problem, uint32_t min_count, Pool *pool,
                 Diagnostics *diagnostics) {
    *items = (Items){.problem = problem};
    const RuleSystem *system = &problem->system;
    const Lexicon *lexicon = &items->lexicon;
    if (!lexicon_build(&items->lexicon, problem, min_count, false, pool, diagnostics))
        return false;
    Itemiser itemiser = {items,
                         system,
                         pool,
                         POOL_NEW(pool, IndexList, lexicon->count),
                         POOL_NEW(pool, uint32_t, lexicon->count),
                         .presences = POOL_NEW(pool, Presence, system->attributes.count)};
    find_sources(items, pool);
    if (pool->failed || !theory_describe_examples(problem, lexicon, &itemiser.described, pool))
        return report_out_of_memory(diagnostics);
    find_roles(&itemiser);
    for (uint32_t index = 0; index < system->attributes.count; index++)
        if (lexicon->by_level[index])
            read_column(&itemiser, index);
    if (pool->failed)
        return report_out_of_memory(diagnostics);
    add_descriptors(&itemiser, true);
    items->premise_count = items->list.count;
    add_descriptors(&itemiser, false);
    add_known_items(&itemiser);
    items->words = bits_words(items->list.count);
    Theory theory;
    const bool ok = theory_build(&theory, system, lexicon, NULL);
    if (ok)
        relate_items(&itemiser, &theory);
    theory_free(&theory);
    return (ok && !pool->failed) || report_out_of_memory(diagnostics);
}
