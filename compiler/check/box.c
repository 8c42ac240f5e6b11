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

static void end_change(Choices *choices) {
    choices->left = cells_of_bits(choices->bits, choices->words);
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
    end_change(choices);
    return true;
}

static Cells choices_meeting(Box *box, const Fact *fact) {
    const Attribute *attribute = attribute_at(box->logic->system, fact->attribute);
    const Choices *choices = &box->choices[fact->attribute];
    if (fact->is_unknown)
        return cells_run(choices->unknown, choices->unknown + 1);
    uint64_t *bits = attribute->values.count > attribute->leaf_count
                         ? POOL_NEW(box->pool, uint64_t, choices->words)
                         : NULL;
    if (!bits)
        return fact->cells;
    bits_or_cells(bits, fact->cells);
    for (uint32_t group = attribute->leaf_count; group < attribute->values.count; group++)
        if (cells_within(value_cells(&attribute->values.items[group]), fact->cells))
            bits_add(bits, group);
    return cells_of_bits(bits, choices->words);
}

bool box_open(Box *box, const Logic *logic, Pool *pool) {
    *box = (Box){.logic = logic,
                 .pool = pool,
                 .choices = POOL_NEW(pool, Choices, logic->system->attributes.count),
                 .meeting = POOL_NEW(pool, Cells, logic->fact_count),
                 .version = 1};
    if (pool->failed)
        return false;
    for (uint32_t i = 0; i < logic->system->attributes.count; i++)
        if (!open_choices(box, i))
            return false;
    for (uint32_t i = 0; i < logic->fact_count; i++)
        box->meeting[i] = choices_meeting(box, &logic->facts[i]);
    LIST_FOR_EACH (const uint32_t, goal, &logic->system->goals)
        box_fix(box, *goal, box->choices[*goal].unknown);
    return !pool->failed;
}

Truth box_truth(Box *box, uint32_t fact) {
    const Cells left = box->choices[box->logic->facts[fact].attribute].left;
    const Cells meeting = box->meeting[fact];
    box->work += 2 + (meeting.bits ? (meeting.last - meeting.first) / 128 : 0);
    if (!cells_meet(left, meeting))
        return TRUTH_NO;
    return cells_within(left, meeting) ? TRUTH_YES : TRUTH_MAYBE;
}

// Whether some choice of a value lies outside the cells, or else whether some does not.
static bool any_choice(Box *box, uint32_t index, Cells cells, bool outside) {
    const Attribute *attribute = attribute_at(box->logic->system, index);
    const uint32_t cell_count = box->logic->plan->attributes[index].cell_count;
    const Choices *choices = &box->choices[index];
    for (uint32_t choice = choices->left.first; choice < choices->unknown;
         choice = cells_next(choices->left, choice + 1)) {
        box->work++;
        const bool meets = choice < cell_count
                               ? cells_have(cells, choice)
                               : cells_meet(value_cells(&attribute->values.items[choice]), cells);
        if (meets != outside)
            return true;
    }
    return false;
}

bool box_excludes(Box *box, uint32_t attribute, Cells cells) {
    const Choices *choices = &box->choices[attribute];
    return choices->left.last != choices->unknown && !any_choice(box, attribute, cells, false);
}

bool box_may_exclude(Box *box, uint32_t attribute, Cells cells) {
    return any_choice(box, attribute, cells, true);
}

bool box_may_give(const Box *box, uint32_t attribute) {
    return box->choices[attribute].left.first != box->choices[attribute].unknown;
}

Split box_split_choices(const Box *box, uint32_t attribute) {
    const Cells left = box->choices[attribute].left;
    return left.first < left.last ? (Split){attribute, NO_INDEX, left.first, true} : NO_SPLIT;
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
        end_change(choices);
    }
}

void box_allow_cells(Box *box, uint32_t attribute) {
    Choices *choices = begin_change(box, attribute);
    if (choices) {
        memset(choices->bits, 0, choices->words * sizeof(uint64_t));
        add_cells(box, attribute);
        end_change(choices);
    }
}

void box_keep(Box *box, Split split, bool side) {
    const Cells kept = split.fact == NO_INDEX ? cells_run(split.choice, split.choice + 1)
                                              : box->meeting[split.fact];
    Choices *choices = begin_change(box, split.attribute);
    if (!choices)
        return;
    for (uint32_t word = 0; word < choices->words; word++)
        choices->bits[word] &= side ? cells_word(kept, word) : ~cells_word(kept, word);
    end_change(choices);
}

bool box_give(Box *box, uint32_t fact) {
    const Truth truth = box_truth(box, fact);
    if (truth == TRUTH_MAYBE)
        box_keep(box, (Split){box->logic->facts[fact].attribute, fact, .side = true}, true);
    return truth != TRUTH_NO;
}

void box_undo(Box *box, uint32_t mark) {
    for (; box->trail.count > mark; box->version++) {
        Choices *choices = &box->choices[box->trail.items[--box->trail.count]];
        box->trail.count -= choices->words;
        memcpy(choices->bits, box->trail.items + box->trail.count,
               choices->words * sizeof(uint64_t));
        end_change(choices);
    }
}

void box_case(Box *box, Datum *data) {
    const uint32_t count = box->logic->system->attributes.count;
    for (uint32_t i = 0; i < count; i++) {
        const Choices *choices = &box->choices[i];
        data[i] = choices->left.last == choices->unknown ? UNKNOWN_DATUM
                                                         : box_datum(box, i, choices->left.first);
    }
    box->work += count;
}
