#include "compiler/check/sieve.h"

#include "runtime/segment_tree.h"

#include <stdlib.h>
#include <string.h>

// Of each of the four arrays, so that they stay near the processor.
enum { MASK_WORDS = 1 << 18, WORDS_PER_WORK = 4 };

static int compare_facts(const void *left, const void *right) {
    const SortedFact *a = left, *b = right;
    return a->attribute != b->attribute ? compare_indexes(&a->attribute, &b->attribute)
                                        : compare_indexes(&a->end, &b->end);
}

static void note_holes(const Fact *fact, uint32_t *widest) {
    for (uint32_t cell = fact->cells.first; fact->cells.bits;) {
        const uint32_t hole = cells_next_absent(fact->cells, cell);
        if ((cell = cells_next(fact->cells, hole)) == NO_INDEX)
            return;
        *widest = cell - hole > *widest ? cell - hole : *widest;
    }
}

static void list_facts(Sieve *sieve, const uint32_t *facts, uint32_t count, bool *listed,
                       Pool *pool) {
    for (const uint32_t *index = facts; index < facts + count; index++) {
        const Fact *fact = &sieve->logic->facts[*index];
        if (listed[*index] || fact->is_unknown)
            continue;
        listed[*index] = true;
        note_holes(fact, &sieve->widest_hole[fact->attribute]);
        (void)LIST_PUSH(pool, &sieve->by_first,
                        (SortedFact){fact->attribute, fact->cells.first, *index});
        (void)LIST_PUSH(pool, &sieve->by_last,
                        (SortedFact){fact->attribute, fact->cells.last, *index});
    }
}

static void make_masks(Sieve *sieve, Pool *pool) {
    const Logic *logic = sieve->logic;
    uint32_t cells = 0;
    for (uint32_t i = 0; i < logic->system->attributes.count; i++)
        if (sieve->widest_hole[i] && logic->plan->attributes[i].cell_count > cells)
            cells = logic->plan->attributes[i].cell_count;
    const uint32_t room = 1 + MASK_WORDS / (logic->plan->tests.count + cells + 1);
    const uint32_t needed = (uint32_t)bits_words(sieve->rules->count);
    const size_t words = sieve->words = needed < room ? needed : room;
    const size_t size = words * logic->plan->tests.count;
    sieve->premises = (FactMasks){POOL_NEW(pool, uint64_t, size), POOL_NEW(pool, uint64_t, size)};
    sieve->conclusions =
        (FactMasks){POOL_NEW(pool, uint64_t, size), POOL_NEW(pool, uint64_t, size)};
    sieve->lacking = POOL_NEW(pool, uint64_t, words * 2 * cells);
    sieve->sum = POOL_NEW(pool, uint64_t, words);
    sieve->found = POOL_NEW(pool, uint64_t, words);
}

bool sieve_open(Sieve *sieve, const Logic *logic, const IndexList *rules, Pool *pool) {
    *sieve = (Sieve){logic, rules,
                     .widest_hole = POOL_NEW(pool, uint32_t, logic->system->attributes.count)};
    bool *listed = POOL_NEW(pool, bool, logic->plan->tests.count);
    for (uint32_t i = 0; !pool->failed && i < rules->count; i++) {
        const Implication *rule = &logic->rules[rules->items[i]];
        list_facts(sieve, rule->premise, rule->premise_count, listed, pool);
        list_facts(sieve, rule->conclusions, rule->conclusion_count, listed, pool);
    }
    if (pool->failed)
        return false;
    if (sieve->by_first.items && sieve->by_last.items) {
        qsort(sieve->by_first.items, sieve->by_first.count, sizeof(SortedFact), compare_facts);
        qsort(sieve->by_last.items, sieve->by_last.count, sizeof(SortedFact), compare_facts);
    }
    make_masks(sieve, pool);
    return !pool->failed;
}

static uint64_t *mask_of(const Sieve *sieve, uint64_t *masks, uint32_t index) {
    return masks + (size_t)index * sieve->words;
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

static bool has_or_fits_hole(const Sieve *sieve, const Fact *fact) {
    return fact->cells.bits || (!cells_are_empty(fact->cells) &&
                                cells_count(fact->cells) <= sieve->widest_hole[fact->attribute]);
}

static void note_lacking(Sieve *sieve, Cells cells, uint32_t cell_count, const uint64_t *rules) {
    uint32_t nodes[MOST_SPANNING_NODES];
    for (uint32_t first, end = 0; (first = cells_next_absent(cells, end)) < cell_count;) {
        const uint32_t next = cells_next(cells, first);
        end = next == NO_INDEX ? cell_count : next;
        const uint32_t count = segment_span(cell_count, cells_run(first, end), nodes);
        for (uint32_t i = 0; i < count; i++)
            bits_or(mask_of(sieve, sieve->lacking, nodes[i]), rules, sieve->words);
        spend(sieve, 1 + count, sieve->words);
    }
    sieve->work += cells.bits ? cell_count / 64 : 0;
}

// Hands what was noted at each node down to its cells, and what those share back up.
static void spread_lacking(Sieve *sieve, uint32_t cell_count) {
    const uint32_t words = sieve->words;
    for (uint32_t node = 2; node < 2 * cell_count; node++)
        bits_or(mask_of(sieve, sieve->lacking, node), mask_of(sieve, sieve->lacking, node / 2),
                words);
    for (uint32_t node = cell_count; --node;) {
        uint64_t *own = mask_of(sieve, sieve->lacking, node);
        memcpy(own, mask_of(sieve, sieve->lacking, 2 * node), words * sizeof *own);
        bits_and(own, mask_of(sieve, sieve->lacking, 2 * node + 1), words);
    }
    spend(sieve, 4 * (uint64_t)cell_count, words);
}

static void add_lacking_all(Sieve *sieve, Cells cells, uint32_t cell_count, uint64_t *rules) {
    uint32_t nodes[MOST_SPANNING_NODES];
    memset(sieve->sum, 0xFF, sieve->words * sizeof *sieve->sum);
    sieve->work += cells.bits ? cell_count / 64 : 0;
    for (uint32_t first, end = 0; (first = cells_next(cells, end)) != NO_INDEX;) {
        end = cells_next_absent(cells, first);
        const uint32_t count = segment_span(cell_count, cells_run(first, end), nodes);
        for (uint32_t i = 0; i < count; i++)
            bits_and(sieve->sum, mask_of(sieve, sieve->lacking, nodes[i]), sieve->words);
        spend(sieve, 1 + count, sieve->words);
        if (bits_next(sieve->sum, sieve->words, 0) == NO_INDEX)
            return;
    }
    bits_or(rules, sieve->sum, sieve->words);
}

// Facts that lie between each other's ends may yet clash, if one has holes.
static void clash_by_holes(Sieve *sieve, const FactMasks *masks, uint32_t first, uint32_t end,
                           uint64_t work_end) {
    const SortedFact *sorted = sieve->by_first.items;
    const uint32_t cell_count = sieve->logic->plan->attributes[sorted[first].attribute].cell_count;
    memset(sieve->lacking, 0, 2 * (size_t)cell_count * sieve->words * sizeof *sieve->lacking);
    spend(sieve, cell_count, sieve->words);
    for (uint32_t i = first; i < end && sieve->work < work_end; i++) {
        const Fact *fact = &sieve->logic->facts[sorted[i].fact];
        const uint64_t *rules = mask_of(sieve, masks->having, sorted[i].fact);
        if (has_or_fits_hole(sieve, fact) && bits_next(rules, sieve->words, 0) != NO_INDEX)
            note_lacking(sieve, fact->cells, cell_count, rules);
    }
    spread_lacking(sieve, cell_count);
    for (uint32_t i = first; i < end && sieve->work < work_end; i++) {
        const Fact *fact = &sieve->logic->facts[sorted[i].fact];
        if (has_or_fits_hole(sieve, fact))
            add_lacking_all(sieve, fact->cells, cell_count,
                            mask_of(sieve, masks->clashing, sorted[i].fact));
    }
}

static void note_having(const Sieve *sieve, const FactMasks *masks, const uint32_t *facts,
                        uint32_t count, uint32_t bit) {
    for (uint32_t i = 0; i < count; i++)
        bits_add(mask_of(sieve, masks->having, facts[i]), bit);
}

bool sieve_load(Sieve *sieve, uint32_t first, uint64_t work) {
    const uint64_t work_end = sieve->work + work;
    const size_t fact_count = sieve->logic->plan->tests.count; // bands play no part
    const size_t bytes = sieve->words * fact_count * sizeof(uint64_t);
    sieve->first = first;
    memset(sieve->premises.having, 0, bytes);
    memset(sieve->conclusions.having, 0, bytes);
    spend(sieve, fact_count, sieve->words);
    for (uint32_t bit = 0; bit < 64 * sieve->words && first + bit < sieve->rules->count; bit++) {
        const Implication *rule = &sieve->logic->rules[sieve->rules->items[first + bit]];
        note_having(sieve, &sieve->premises, rule->premise, rule->premise_count, bit);
        note_having(sieve, &sieve->conclusions, rule->conclusions, rule->conclusion_count, bit);
    }
    const SortedFact *facts = sieve->by_first.items;
    for (uint32_t start = 0, end = 0; start < sieve->by_first.count; start = end) {
        while (end < sieve->by_first.count && facts[end].attribute == facts[start].attribute)
            end++;
        const FactMasks *const sides[] = {&sieve->premises, &sieve->conclusions};
        for (size_t i = 0; i < COUNT_OF(sides); i++) {
            clash_by_ends(sieve, sides[i], start, end);
            if (sieve->widest_hole[facts[start].attribute])
                clash_by_holes(sieve, sides[i], start, end, work_end);
        }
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
