#include "runtime/masks.h"

// An attribute whose masks take no more has one stored for each cell. Another has them only so
// often that the flips between cost no more than the copy, and so memory is linear in the rules.
enum { ALL_STORED_WORDS = 1 << 15 };

typedef struct Flip {
    uint32_t cell, rule;
} Flip;

typedef LIST(Flip) FlipList;

static void flip(uint64_t *mask, uint32_t rule) {
    mask[rule / 64] ^= UINT64_C(1) << rule % 64;
}

static void test_readings(const Masks *masks, const Knowledge *known) {
    memset(masks->room, 0xFF, masks->words * sizeof *masks->room);
    LIST_FOR_EACH (const Reading, reading, &masks->readings)
        masks->room[reading->rule / 64] &=
            ~((uint64_t)!knowledge_holds(known, reading->test) << reading->rule % 64);
}

const uint64_t *masks_compute(const Masks *masks, const Knowledge *known) {
    if (!knowledge_is_one_value(known) || (known->given != masks->given && masks->reads_unknown)) {
        test_readings(masks, known);
        return masks->room;
    }
    const CellMask *mask = &masks->of_cell[known->value];
    memcpy(masks->room, mask->stored, masks->words * sizeof *masks->room);
    for (uint32_t i = mask->first_flip; i < mask->end_flip; i++)
        flip(masks->room, masks->flips[i]);
    return masks->room;
}

// Each rule flips at both ends of each run of the cells on which all its readings hold.
static FlipList list_flips(const Masks *masks, const PlanAttribute *attribute, Pool *scratch) {
    const Cells all = cells_run(0, attribute->cell_count);
    uint64_t *room = POOL_NEW(scratch, uint64_t, attribute->cell_words);
    FlipList flips = {0};
    Cells cells = all;
    for (uint32_t i = 0; room && i < masks->readings.count; i++) {
        const Reading *reading = &masks->readings.items[i];
        if (masks->given || reading->test->condition->op != OP_UNKNOWN)
            cells = cells_meet(cells, reading->test->cells)
                        ? cells_common(cells, reading->test->cells, room, attribute->cell_words)
                        : NO_CELLS;
        if (i + 1 < masks->readings.count && reading[1].rule == reading->rule)
            continue;
        for (uint32_t first, end = 0; (first = cells_next(cells, end)) != NO_INDEX;) {
            end = cells_next_absent(cells, first);
            (void)LIST_PUSH(scratch, &flips, (Flip){first, reading->rule});
            if (end < attribute->cell_count)
                (void)LIST_PUSH(scratch, &flips, (Flip){end, reading->rule});
        }
        cells = all;
    }
    return flips;
}

// Leaves in each cell's `end_flip` where its flips end.
static void sort_flips(Masks *masks, const FlipList *flips, uint32_t cell_count) {
    LIST_FOR_EACH (const Flip, each, flips)
        masks->of_cell[each->cell].first_flip++;
    for (uint32_t cell = 1; cell < cell_count; cell++)
        masks->of_cell[cell].end_flip =
            masks->of_cell[cell - 1].end_flip + masks->of_cell[cell - 1].first_flip;
    LIST_FOR_EACH (const Flip, each, flips)
        masks->flips[masks->of_cell[each->cell].end_flip++] = each->rule;
}

static void store_masks(Masks *masks, uint32_t cell_count, Pool *pool) {
    const size_t most_flips = cell_count * masks->words <= ALL_STORED_WORDS ? 0 : masks->words / 4;
    test_readings(masks, &(Knowledge){.value = NO_INDEX});
    masks->blank = pool_copy(pool, masks->room, masks->words, sizeof *masks->room);
    LIST_FOR_EACH (const Reading, reading, &masks->readings)
        bits_remove(masks->room, reading->rule);
    CellMask mask = {0};
    for (uint32_t cell = 0; cell < cell_count; cell++) {
        while (mask.end_flip < masks->of_cell[cell].end_flip)
            flip(masks->room, masks->flips[mask.end_flip++]);
        if (!cell || mask.end_flip - mask.first_flip > most_flips) {
            mask.stored = pool_copy(pool, masks->room, masks->words, sizeof *masks->room);
            mask.first_flip = mask.end_flip;
        }
        masks->of_cell[cell] = mask;
    }
}

static void fill(Masks *masks, const PlanAttribute *attribute, Pool *pool) {
    Pool scratch = {0};
    masks->given = !is_concluded(attribute);
    const FlipList flips = list_flips(masks, attribute, &scratch);
    masks->of_cell = POOL_NEW(pool, CellMask, attribute->cell_count);
    masks->flips = POOL_NEW(pool, uint32_t, flips.count);
    masks->room = POOL_NEW(pool, uint64_t, masks->words);
    pool->failed |= scratch.failed;
    if (!pool->failed) {
        sort_flips(masks, &flips, attribute->cell_count);
        store_masks(masks, attribute->cell_count, pool);
    }
    pool_free(&scratch);
}

Masks *masks_build(const Plan *plan, size_t words, Pool *pool) {
    const RuleSystem *system = plan->system;
    Masks *all = POOL_NEW(pool, Masks, system->attributes.count);
    for (uint32_t rule = 0; all && rule < system->rules.count; rule++)
        for (uint32_t i = 0; i < system->rules.items[rule].premise_count; i++) {
            const Test *test = &plan->tests.items[plan->rules[rule].premise[i]];
            Masks *masks = &all[test->condition->attribute];
            masks->words = words;
            masks->reads_unknown |= test->condition->op == OP_UNKNOWN;
            (void)LIST_PUSH(pool, &masks->readings, (Reading){test, rule});
        }
    for (uint32_t i = 0; all && !pool->failed && i < system->attributes.count; i++)
        if (all[i].readings.count)
            fill(&all[i], &plan->attributes[i], pool);
    return all;
}
