#include "compiler/check/sieve.h"

#include <stdlib.h>
#include <string.h>

// Of each of the four arrays, so that they stay near the processor.
enum { MASK_WORDS = 1 << 18, WORDS_PER_WORK = 4 };

static int compare_facts(const void *left, const void *right) {
    const SortedFact *a = left, *b = right;
    return a->attribute != b->attribute ? compare_indexes(&a->attribute, &b->attribute)
                                        : compare_indexes(&a->end, &b->end);
}

static void list_facts(Sieve *sieve, const uint32_t *facts, uint32_t count, bool *listed,
                       Pool *pool) {
    for (const uint32_t *index = facts; index < facts + count; index++) {
        const Fact *fact = &sieve->logic->facts[*index];
        if (listed[*index] || fact->is_unknown)
            continue;
        listed[*index] = true;
        (void)LIST_PUSH(pool, &sieve->by_first,
                        (SortedFact){fact->attribute, fact->cells.first, *index});
        (void)LIST_PUSH(pool, &sieve->by_last,
                        (SortedFact){fact->attribute, fact->cells.last, *index});
    }
}

bool sieve_open(Sieve *sieve, const Logic *logic, const IndexList *rules, Pool *pool) {
    const uint32_t room = 1 + MASK_WORDS / (logic->fact_count + 1);
    const uint32_t needed = (uint32_t)bits_words(rules->count);
    const uint32_t words = needed < room ? needed : room;
    const size_t size = (size_t)words * logic->fact_count;
    *sieve =
        (Sieve){logic,
                rules,
                words,
                .premises = {POOL_NEW(pool, uint64_t, size), POOL_NEW(pool, uint64_t, size)},
                .conclusions = {POOL_NEW(pool, uint64_t, size), POOL_NEW(pool, uint64_t, size)},
                .sum = POOL_NEW(pool, uint64_t, words),
                .found = POOL_NEW(pool, uint64_t, words)};
    bool *listed = POOL_NEW(pool, bool, logic->fact_count);
    for (uint32_t i = 0; listed && i < rules->count; i++) {
        const Implication *rule = &logic->rules[rules->items[i]];
        list_facts(sieve, rule->premise, rule->premise_count, listed, pool);
        list_facts(sieve, rule->conclusions, rule->conclusion_count, listed, pool);
    }
    if (!pool->failed && sieve->by_first.items && sieve->by_last.items) {
        qsort(sieve->by_first.items, sieve->by_first.count, sizeof(SortedFact), compare_facts);
        qsort(sieve->by_last.items, sieve->by_last.count, sizeof(SortedFact), compare_facts);
    }
    return !pool->failed;
}

static uint64_t *mask_of(const Sieve *sieve, uint64_t *masks, uint32_t fact) {
    return masks + (size_t)fact * sieve->words;
}

static void spend(Sieve *sieve, uint64_t masks, uint32_t words) {
    sieve->work += masks * (1 + words / WORDS_PER_WORK);
}

// A fact clashes with all that end before it starts, and with all that start after it ends. The
// facts of one attribute have the same places in both orders.
static void clash_by_ends(Sieve *sieve, const FactMasks *masks, uint32_t first, uint32_t end) {
    const SortedFact *firsts = sieve->by_first.items, *lasts = sieve->by_last.items;
    const uint32_t words = sieve->words;
    memset(sieve->sum, 0, words * sizeof *sieve->sum);
    for (uint32_t i = first, lower = first; i < end; i++) {
        for (; lower < end && lasts[lower].end < firsts[i].end; lower++)
            bits_or(sieve->sum, mask_of(sieve, masks->having, lasts[lower].fact), words);
        memcpy(mask_of(sieve, masks->clashing, firsts[i].fact), sieve->sum,
               words * sizeof *sieve->sum);
    }
    memset(sieve->sum, 0, words * sizeof *sieve->sum);
    for (uint32_t i = end, higher = end; i-- > first;) {
        for (; higher > first && firsts[higher - 1].end > lasts[i].end; higher--)
            bits_or(sieve->sum, mask_of(sieve, masks->having, firsts[higher - 1].fact), words);
        bits_or(mask_of(sieve, masks->clashing, lasts[i].fact), sieve->sum, words);
    }
    spend(sieve, 4 * (uint64_t)(end - first), words);
}

static void note_clash(Sieve *sieve, const FactMasks *masks, uint32_t a, uint32_t b) {
    bits_or(mask_of(sieve, masks->clashing, a), mask_of(sieve, masks->having, b), sieve->words);
    bits_or(mask_of(sieve, masks->clashing, b), mask_of(sieve, masks->having, a), sieve->words);
    spend(sieve, 2, sieve->words);
}

// A fact with holes may also clash with one that lies between its ends.
static void clash_by_holes(Sieve *sieve, uint32_t first, uint32_t end, uint64_t work_end) {
    const SortedFact *facts = sieve->by_first.items;
    for (uint32_t i = first; i < end && sieve->work < work_end; i++) {
        if (!sieve->logic->facts[facts[i].fact].cells.bits)
            continue;
        for (uint32_t j = first; j < end; j++)
            if (facts_clash(sieve->logic, facts[i].fact, facts[j].fact)) {
                note_clash(sieve, &sieve->premises, facts[i].fact, facts[j].fact);
                note_clash(sieve, &sieve->conclusions, facts[i].fact, facts[j].fact);
            }
        sieve->work += end - first;
    }
}

static void note_having(const Sieve *sieve, const FactMasks *masks, const uint32_t *facts,
                        uint32_t count, uint32_t bit) {
    for (uint32_t i = 0; i < count; i++)
        bits_add(mask_of(sieve, masks->having, facts[i]), bit);
}

bool sieve_load(Sieve *sieve, uint32_t first, uint64_t work) {
    const uint64_t work_end = sieve->work + work;
    const size_t bytes = (size_t)sieve->words * sieve->logic->fact_count * sizeof(uint64_t);
    sieve->first = first;
    memset(sieve->premises.having, 0, bytes);
    memset(sieve->conclusions.having, 0, bytes);
    spend(sieve, sieve->logic->fact_count, sieve->words);
    for (uint32_t bit = 0; bit < 64 * sieve->words && first + bit < sieve->rules->count; bit++) {
        const Implication *rule = &sieve->logic->rules[sieve->rules->items[first + bit]];
        note_having(sieve, &sieve->premises, rule->premise, rule->premise_count, bit);
        note_having(sieve, &sieve->conclusions, rule->conclusions, rule->conclusion_count, bit);
    }
    const SortedFact *facts = sieve->by_first.items;
    for (uint32_t start = 0, end = 0; start < sieve->by_first.count; start = end) {
        while (end < sieve->by_first.count && facts[end].attribute == facts[start].attribute)
            end++;
        clash_by_ends(sieve, &sieve->premises, start, end);
        clash_by_ends(sieve, &sieve->conclusions, start, end);
        clash_by_holes(sieve, start, end, work_end);
    }
    return sieve->work < work_end;
}

uint32_t sieve_partners(Sieve *sieve, uint32_t place) {
    const Implication *rule = &sieve->logic->rules[sieve->rules->items[place]];
    const uint32_t before = place - sieve->first;
    const uint32_t words = before < 64 * sieve->words ? (uint32_t)bits_words(before) : sieve->words;
    memset(sieve->found, 0, words * sizeof *sieve->found);
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        bits_or(sieve->found, mask_of(sieve, sieve->conclusions.clashing, rule->conclusions[i]),
                words);
    for (uint32_t i = 0; i < rule->premise_count; i++)
        bits_subtract(sieve->found, mask_of(sieve, sieve->premises.clashing, rule->premise[i]),
                      words);
    bits_and_cells(sieve->found, cells_run(0, before), words);
    spend(sieve, 4 + (uint64_t)rule->premise_count + rule->conclusion_count, words);
    return words;
}
