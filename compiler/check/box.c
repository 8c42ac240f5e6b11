#include "compiler/check/box.h"

#include <math.h>
#include <string.h>

// A whole number where there is one, as dates need.
static double number_in_cell(const NumberList *points, uint32_t cell) {
    const uint32_t above = cell / 2;
    if (cell % 2)
        return points->items[above];
    if (!above)
        return points->count
                   ? fmin(ceil(points->items[0]) - 1, nextafter(points->items[0], -INFINITY))
                   : 0;
    const double low = points->items[above - 1];
    const double whole = fmax(floor(low) + 1, nextafter(low, INFINITY));
    return above == points->count || whole < points->items[above]
               ? whole
               : low / 2 + points->items[above] / 2;
}

Datum box_datum(const Box *box, uint32_t attribute, uint32_t choice) {
    if (choice == box->choices[attribute].unknown)
        return UNKNOWN_DATUM;
    if (attribute_at(box->logic->system, attribute)->kind != ATTRIBUTE_NUMBER)
        return (Datum){.value = choice};
    return (Datum){.number =
                       number_in_cell(&box->logic->plan->attributes[attribute].points, choice)};
}

// No case lies between two days in a row, or between neighbouring doubles.
static bool is_inhabited(const Box *box, uint32_t attribute, uint32_t cell) {
    const PlanAttribute *planned = &box->logic->plan->attributes[attribute];
    const double number = number_in_cell(&planned->points, cell);
    return plan_cell_of_number(planned, number) == cell &&
           (!attribute_at(box->logic->system, attribute)->is_date || number == floor(number));
}

static void add_cells(Box *box, uint32_t attribute) {
    const uint32_t count = box->logic->plan->attributes[attribute].cell_count;
    const bool is_number = attribute_at(box->logic->system, attribute)->kind == ATTRIBUTE_NUMBER;
    bits_add_range(box->choices[attribute].bits, 0, count);
    for (uint32_t cell = 0; is_number && cell < count; cell += 2)
        if (!is_inhabited(box, attribute, cell))
            bits_remove(box->choices[attribute].bits, cell);
}

static bool open_choices(Box *box, uint32_t index) {
    const Attribute *attribute = attribute_at(box->logic->system, index);
    const uint32_t cells = box->logic->plan->attributes[index].cell_count;
    Choices *choices = &box->choices[index];
    choices->unknown = attribute->kind == ATTRIBUTE_NUMBER ? cells : attribute->values.count;
    choices->words = (uint32_t)bits_words((size_t)choices->unknown + 1);
    choices->bits = POOL_NEW(box->pool, uint64_t, choices->words);
    if (!choices->bits)
        return false;
    add_cells(box, index);
    bits_add_range(choices->bits, cells, (size_t)choices->unknown + 1);
    return true;
}

bool box_open(Box *box, const Logic *logic, Pool *pool) {
    *box = (Box){.logic = logic,
                 .pool = pool,
                 .choices = POOL_NEW(pool, Choices, logic->system->attributes.count),
                 .meeting = POOL_NEW(pool, uint64_t *, logic->fact_count),
                 .version = 1};
    if (pool->failed)
        return false;
    for (uint32_t i = 0; i < logic->system->attributes.count; i++)
        if (!open_choices(box, i))
            return false;
    LIST_FOR_EACH (const uint32_t, goal, &logic->system->goals)
        box_fix(box, *goal, box->choices[*goal].unknown);
    return !pool->failed;
}

static const uint64_t *meeting(Box *box, uint32_t index) {
    if (box->meeting[index])
        return box->meeting[index];
    const Plan *plan = box->logic->plan;
    const Fact *fact = &box->logic->facts[index];
    const Attribute *attribute = attribute_at(plan->system, fact->attribute);
    const Choices *choices = &box->choices[fact->attribute];
    uint64_t *bits = POOL_NEW(box->pool, uint64_t, choices->words);
    if (!bits)
        return choices->bits;
    bits_or(bits, plan->tests.items[index].cells, plan->attributes[fact->attribute].cell_words);
    for (uint32_t group = attribute->leaf_count; group < attribute->values.count; group++) {
        const Value *value = &attribute->values.items[group];
        if (cells_within((Cells){value->first_leaf, value->last_leaf, NULL}, fact->cells))
            bits_add(bits, group);
    }
    if (fact->is_unknown)
        bits_add(bits, choices->unknown);
    return box->meeting[index] = bits;
}

Truth box_truth(Box *box, uint32_t fact) {
    const Choices *choices = &box->choices[box->logic->facts[fact].attribute];
    const uint64_t *bits = meeting(box, fact);
    box->work += 2 + choices->words / 2;
    if (!bits_meet(choices->bits, bits, choices->words))
        return TRUTH_NO;
    return bits_within(choices->bits, bits, choices->words) ? TRUTH_YES : TRUTH_MAYBE;
}

// Whether some choice of a value lies outside the cells, or else whether some does not.
static bool any_choice(Box *box, uint32_t index, const uint64_t *cells, bool outside) {
    const Attribute *attribute = attribute_at(box->logic->system, index);
    const PlanAttribute *planned = &box->logic->plan->attributes[index];
    const Choices *choices = &box->choices[index];
    BITS_FOR_EACH (choice, choices->bits, choices->words) {
        if (choice == choices->unknown)
            break;
        box->work++;
        const Value *group = choice < planned->cell_count ? NULL : &attribute->values.items[choice];
        const bool meets =
            group ? bits_next(cells, planned->cell_words, group->first_leaf) <= group->last_leaf
                  : bits_has(cells, choice);
        if (meets != outside)
            return true;
    }
    return false;
}

bool box_excludes(Box *box, uint32_t attribute, const uint64_t *cells) {
    const Choices *choices = &box->choices[attribute];
    return !bits_has(choices->bits, choices->unknown) && !any_choice(box, attribute, cells, false);
}

bool box_may_exclude(Box *box, uint32_t attribute, const uint64_t *cells) {
    return any_choice(box, attribute, cells, true);
}

bool box_may_give(const Box *box, uint32_t attribute) {
    const Choices *choices = &box->choices[attribute];
    return bits_next(choices->bits, choices->words, 0) != choices->unknown;
}

Split box_split_choices(const Box *box, uint32_t attribute) {
    const Choices *choices = &box->choices[attribute];
    const uint32_t first = bits_next(choices->bits, choices->words, 0);
    return bits_next(choices->bits, choices->words, (size_t)first + 1) == NO_INDEX
               ? NO_SPLIT
               : (Split){attribute, NO_INDEX, first, true};
}

static Choices *begin_change(Box *box, uint32_t attribute) {
    Choices *choices = &box->choices[attribute];
    if (!LIST_RESERVE(box->pool, &box->trail, (size_t)box->trail.count + choices->words + 1) ||
        !box->trail.items)
        return NULL;
    memcpy(box->trail.items + box->trail.count, choices->bits, choices->words * sizeof(uint64_t));
    box->trail.count += choices->words;
    box->trail.items[box->trail.count++] = attribute;
    box->version++;
    box->work += choices->words;
    return choices;
}

void box_fix(Box *box, uint32_t attribute, uint32_t choice) {
    Choices *choices = begin_change(box, attribute);
    if (choices) {
        memset(choices->bits, 0, choices->words * sizeof(uint64_t));
        bits_add(choices->bits, choice);
    }
}

void box_allow_cells(Box *box, uint32_t attribute) {
    Choices *choices = begin_change(box, attribute);
    if (choices) {
        memset(choices->bits, 0, choices->words * sizeof(uint64_t));
        add_cells(box, attribute);
    }
}

void box_keep(Box *box, Split split, bool side) {
    if (split.fact == NO_INDEX && side) {
        box_fix(box, split.attribute, split.choice);
        return;
    }
    const uint64_t *bits = split.fact == NO_INDEX ? NULL : meeting(box, split.fact);
    Choices *choices = box->pool->failed ? NULL : begin_change(box, split.attribute);
    if (!choices)
        return;
    if (!bits)
        bits_remove(choices->bits, split.choice);
    else if (side)
        bits_and(choices->bits, bits, choices->words);
    else
        bits_subtract(choices->bits, bits, choices->words);
}

void box_undo(Box *box, uint32_t mark) {
    for (; box->trail.count > mark; box->version++) {
        const Choices *choices = &box->choices[box->trail.items[--box->trail.count]];
        box->trail.count -= choices->words;
        memcpy(choices->bits, box->trail.items + box->trail.count,
               choices->words * sizeof(uint64_t));
    }
}

void box_case(Box *box, Datum *data) {
    const uint32_t count = box->logic->system->attributes.count;
    for (uint32_t i = 0; i < count; i++) {
        const Choices *choices = &box->choices[i];
        data[i] = bits_has(choices->bits, choices->unknown)
                      ? UNKNOWN_DATUM
                      : box_datum(box, i, bits_next(choices->bits, choices->words, 0));
    }
    box->work += count;
}
