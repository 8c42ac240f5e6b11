#include "compiler/problem/lexicon.h"

#include "compiler/problem/cover.h"
#include "runtime/condition.h"
#include "runtime/item.h"
#include "support/bits.h"
#include "support/limits.h"
#include "support/radix.h"

enum { DESCRIPTORS_ALWAYS_KEPT = 1024, DESCRIPTORS_PER_ATTRIBUTE = 16 };

static uint32_t count_levels(const Attribute *attribute) {
    return attribute->kind == ATTRIBUTE_NUMBER ? attribute->cuts.count + 1
                                               : attribute->values.count;
}

// The first level from `level` on at which the descriptor holds, or NO_INDEX.
static uint32_t next_level(const RuleSystem *system, const Condition *descriptor, uint32_t level) {
    const Attribute *attribute = attribute_at(system, descriptor->attribute);
    if (attribute->kind == ATTRIBUTE_NOMINAL && descriptor->op == OP_EQUAL)
        return level <= descriptor->value ? descriptor->value : NO_INDEX;
    for (; level < count_levels(attribute); level++)
        if (condition_holds(system, descriptor, level_datum(attribute, level)))
            return level;
    return NO_INDEX;
}

// Fills the bitset of the examples that give the attribute, and counts those at each level. False
// when memory ran out.
static bool count_column(const Problem *problem, uint32_t index, uint64_t *known,
                         uint32_t *counts) {
    const Attribute *attribute = attribute_at(&problem->system, index);
    const Column *column = &problem->examples.columns.items[index];
    const uint32_t rows = problem->examples.count;
    if (column->is_sparse) {
        counts[VALUE_TRUE] = column->present.count;
        return true;
    }
    const size_t words = bits_words(rows);
    if (!cover_premise(problem, &(Condition){index, .op = OP_UNKNOWN}, 1, known, words))
        return false;
    for (size_t word = 0; word < words; word++) {
        known[word] ^= word < rows / 64 ? UINT64_MAX : (UINT64_C(1) << rows % 64) - 1;
        for (uint64_t rest = known[word]; rest; rest &= rest - 1)
            counts[example_level(attribute, column, bits_lowest(rest, word))]++;
    }
    return true;
}

// Keys are supports. False when memory ran out.
static bool count_supports(Lexicon *lexicon, const Problem *problem, const ConditionList *listed,
                           SortItem *supports, Pool *pool, Pool *scratch) {
    const RuleSystem *system = &problem->system;
    uint32_t **counts = POOL_NEW(scratch, uint32_t *, system->attributes.count);
    lexicon->known = POOL_NEW(pool, uint64_t *, system->attributes.count);
    for (uint32_t a = 0; counts && lexicon->known && a < system->attributes.count; a++) {
        counts[a] = POOL_NEW(scratch, uint32_t, count_levels(attribute_at(system, a)));
        if (!problem->examples.columns.items[a].is_sparse)
            lexicon->known[a] = POOL_NEW(pool, uint64_t, bits_words(problem->examples.count));
    }
    if (scratch->failed || pool->failed)
        return false;
    bool ok = true;
#pragma omp parallel for reduction(&& : ok) num_threads(threads_for_cells(problem))
    for (uint32_t a = 0; a < system->attributes.count; a++)
        ok = ok && count_column(problem, a, lexicon->known[a], counts[a]);
    for (uint32_t i = 0; i < listed->count; i++) {
        const Condition *descriptor = &listed->items[i];
        supports[i].index = i;
        for (uint32_t level = 0; (level = next_level(system, descriptor, level)) != NO_INDEX;
             level++)
            supports[i].key += counts[descriptor->attribute][level];
    }
    return ok;
}

// The attributes that an axiom can give descriptors in examples where they have no value.
static const bool *find_narrowed(const RuleSystem *system, Pool *pool) {
    bool *narrowed = POOL_NEW(pool, bool, system->attributes.count);
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; narrowed && rule_is_axiom(rule) && i < rule->conclusion_count; i++)
            narrowed[rule->conclusions[i].attribute] = true;
    return narrowed;
}

static bool keep_descriptor(Lexicon *lexicon, const RuleSystem *system, const Condition *descriptor,
                            uint32_t rank, Pool *pool) {
    IndexList **levels = &lexicon->by_level[descriptor->attribute];
    if (!*levels)
        *levels =
            POOL_NEW(pool, IndexList, count_levels(attribute_at(system, descriptor->attribute)));
    for (uint32_t level = 0; *levels && (level = next_level(system, descriptor, level)) != NO_INDEX;
         level++)
        (void)LIST_PUSH(pool, &(*levels)[level], lexicon->count);
    lexicon->descriptors[lexicon->count] = *descriptor;
    lexicon->ranks[lexicon->count++] = rank;
    return !pool->failed;
}

static bool choose_descriptors(Lexicon *lexicon, const Problem *problem, bool may_raise, Pool *pool,
                               Pool *scratch) {
    const RuleSystem *system = &problem->system;
    ConditionList listed = {0};
    descriptors_list(system, problem->options.negation, scratch, &listed);
    const bool *narrowed = find_narrowed(system, scratch);
    SortItem *supports = POOL_NEW(scratch, SortItem, listed.count);
    lexicon->descriptors = POOL_NEW(pool, Condition, listed.count);
    lexicon->ranks = POOL_NEW(pool, uint32_t, listed.count);
    lexicon->by_level = POOL_NEW(pool, IndexList *, system->attributes.count);
    if (scratch->failed || pool->failed ||
        !count_supports(lexicon, problem, &listed, supports, pool, scratch) ||
        !radix_sort(supports, listed.count))
        return false;
    const uint32_t most =
        DESCRIPTORS_ALWAYS_KEPT + DESCRIPTORS_PER_ATTRIBUTE * system->attributes.count;
    if (may_raise && listed.count > most &&
        supports[listed.count - most - 1].key >= lexicon->min_support)
        lexicon->min_support = (uint32_t)supports[listed.count - most - 1].key + 1;
    for (int modifiers = 0; modifiers < 2; modifiers++) {
        lexicon->first_modifier = lexicon->count;
        for (const SortItem *next = supports; next < supports + listed.count; next++) {
            const Condition *descriptor = &listed.items[next->index];
            if (attribute_at(system, descriptor->attribute)->modifier == modifiers &&
                !descriptor_is_absence(system, descriptor) &&
                (next->key >= lexicon->min_support || narrowed[descriptor->attribute]) &&
                !keep_descriptor(lexicon, system, descriptor, next->index, pool))
                return false;
        }
    }
    lexicon->words = (uint32_t)bits_words(lexicon->count ? lexicon->count : 1);
    return true;
}

bool lexicon_build(Lexicon *lexicon, const Problem *problem, uint32_t min_support, bool may_raise,
                   Pool *pool, Diagnostics *diagnostics) {
    *lexicon = (Lexicon){.min_support = min_support};
    LIST_FOR_EACH (const Attribute, attribute, &problem->system.attributes)
        if ((attribute->kind != ATTRIBUTE_NOMINAL || problem->options.negation) &&
            count_levels(attribute) > MAX_RELATED_VALUES)
            return report_error(
                diagnostics, attribute->where,
                "'%s' has %u values, and with an order, a hierarchy or --negation the "
                "learner takes %d; leave it out with --ignore",
                attribute->name, count_levels(attribute), MAX_RELATED_VALUES);
    Pool scratch = {0};
    const bool ok = choose_descriptors(lexicon, problem, may_raise, pool, &scratch);
    pool_free(&scratch);
    return ok || report_out_of_memory(diagnostics);
}

void lexicon_conditions(const Lexicon *lexicon, uint32_t *descriptors, uint32_t count,
                        Condition *conditions) {
    for (uint32_t i = 1; i < count; i++) {
        const uint32_t descriptor = descriptors[i];
        uint32_t at = i;
        for (; at && lexicon->ranks[descriptors[at - 1]] > lexicon->ranks[descriptor]; at--)
            descriptors[at] = descriptors[at - 1];
        descriptors[at] = descriptor;
    }
    for (uint32_t i = 0; i < count; i++)
        conditions[i] = lexicon->descriptors[descriptors[i]];
}

bool lexicon_has_unknown(const Lexicon *lexicon, const Problem *problem, uint32_t attribute) {
    const uint32_t rows = problem->examples.count;
    return lexicon->known[attribute] &&
           bits_count(lexicon->known[attribute], bits_words(rows)) < rows;
}
