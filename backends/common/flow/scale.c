// A scale is a number and its indicators: booleans that exact rules make equivalent to `x > p`, and
// on which nothing else chains. They form a cycle, yet it needs no loop, since all that is known of
// them is two points: the greatest that x is known to pass, and the least that it is known not to.
// Where those cross nothing remains of x, so every comparison on the scale holds. Only a case can
// cross them: an indicator is decided only while its point lies between the two.
#include "backends/common/flow/builder.h"

static Cells cells_of_side(const Builder *builder, uint32_t number, uint32_t point, uint32_t side) {
    return side == VALUE_TRUE ? cells_run(point + 1, builder->plan->attributes[number].cell_count)
                              : cells_run(0, point + 1);
}

static bool cells_equal(Cells a, Cells b) {
    return a.first == b.first && a.last == b.last && !a.bits && !b.bits;
}

// The rule's condition, or NULL unless it has just one.
static const Test *sole_premise(const Builder *builder, const Conclusion *conclusion) {
    return builder->system->rules.items[conclusion->rule].premise_count == 1
               ? &builder->plan->tests.items[*builder->plan->rules[conclusion->rule].premise]
               : NULL;
}

// Whether a rule reads just these cells of one attribute, and concludes those of another.
static bool has_tie(const Builder *builder, uint32_t from, Cells read, uint32_t to, Cells given) {
    const Derivable *derivable = &builder->derivable[to];
    const bool to_indicator = attribute_at(builder->system, to)->kind == ATTRIBUTE_BOOLEAN;
    LIST_FOR_EACH (const Conclusion, conclusion, &derivable->conclusions) {
        const Test *premise = sole_premise(builder, conclusion);
        if (!premise || premise->condition->attribute != from ||
            !cells_equal(premise->cells, read) || conclusion->definite != to_indicator)
            continue;
        const uint32_t flag = conclusion->flag;
        if (to_indicator
                ? derivable->cells.items[flag] == given.first
                : cells_equal(builder->plan->tests.items[derivable->limit_tests.items[flag]].cells,
                              given))
            return true;
    }
    return false;
}

// The cell of the point that the attribute indicates, or NO_INDEX if it is no indicator.
static uint32_t indicated_point(const Builder *builder, uint32_t number, uint32_t attribute) {
    const Derivable *derivable = &builder->derivable[attribute];
    if (attribute_at(builder->system, attribute)->kind != ATTRIBUTE_BOOLEAN ||
        derivable->conclusions.count != BOUND_COUNT)
        return NO_INDEX;
    const Test *read = sole_premise(builder, derivable->conclusions.items);
    if (!read)
        return NO_INDEX;
    const uint32_t point = read->cells.first ? read->cells.first - 1 : read->cells.last;
    for (uint32_t side = 0; side < BOUND_COUNT; side++) {
        const Cells range = cells_of_side(builder, number, point, side);
        const Cells value = cells_run(side, side + 1);
        if (point % 2 == 0 || !has_tie(builder, number, range, attribute, value) ||
            !has_tie(builder, attribute, value, number, range))
            return NO_INDEX;
    }
    return point;
}

// NO_INDEX if the attributes are no scale.
static uint32_t find_number(Builder *builder, const uint32_t *attributes, uint32_t count) {
    uint32_t number = NO_INDEX;
    for (uint32_t i = 0; i < count; i++)
        if (attribute_at(builder->system, attributes[i])->kind == ATTRIBUTE_NUMBER)
            number = attributes[i];
    if (number == NO_INDEX || builder->derivable[number].conclusions.count != 2 * (count - 1))
        return NO_INDEX;
    for (uint32_t i = 0; i < count; i++) {
        if (attributes[i] == number)
            continue;
        builder->known[attributes[i]].point = indicated_point(builder, number, attributes[i]);
        if (builder->known[attributes[i]].point == NO_INDEX)
            return NO_INDEX;
    }
    return number;
}

// That the number is known to lie on this side of the point.
static Term term_bounded(const Builder *builder, const Scale *scale, uint32_t point,
                         uint32_t side) {
    return term_in(scale->bounds[side],
                   cells_of_side(builder, scale->number, point - (side == VALUE_TRUE), side));
}

static void set_bound(Builder *builder, Scale *scale, uint32_t side, const Node *draft) {
    const char *words = side == VALUE_TRUE ? "is above" : "is at most";
    if (draft->rows.count)
        scale->bounds[side] = node_from_draft(builder, draft, NODE_CHOICE, scale->number,
                                              title_of(builder, scale->number, words));
    for (uint32_t i = 0; i < scale->count; i++)
        builder->known[scale->members[i]].version++;
}

static Row row_of_point(uint32_t point) {
    return (Row){.result = RESULT_VALUE, .index = point};
}

static void move_bound(Builder *builder, Scale *scale, uint32_t side, uint32_t point, Term when) {
    Node draft = {0};
    node_add_row(builder, &draft, row_of_point(point), when);
    if (scale->bounds[side])
        node_add_row(builder, &draft, (Row){.result = RESULT_COPY, .source = scale->bounds[side]},
                     ALWAYS);
    set_bound(builder, scale, side, &draft);
}

// The cell of a point, counting from the one that says most on this side.
static uint32_t tightest_point(const Builder *builder, const Scale *scale, uint32_t side,
                               uint32_t rank) {
    const uint32_t count = builder->plan->attributes[scale->number].points.count;
    return 2 * (side == VALUE_TRUE ? count - 1 - rank : rank) + 1;
}

static void bound_by_case(Builder *builder, Scale *scale, uint32_t side) {
    const uint32_t number = scale->number;
    Node draft = {0};
    for (uint32_t rank = 0; rank < builder->plan->attributes[number].points.count; rank++) {
        const uint32_t point = tightest_point(builder, scale, side, rank);
        node_add_row(
            builder, &draft, row_of_point(point),
            term_in(builder->known[number].given, cells_of_side(builder, number, point, side)));
        for (uint32_t i = 0; i < scale->count; i++) {
            const KnownNodes *known = &builder->known[scale->members[i]];
            if (scale->members[i] != number && known->point == point)
                node_add_row(builder, &draft, row_of_point(point),
                             term_in(known->given, cells_run(side, side + 1)));
        }
    }
    set_bound(builder, scale, side, &draft);
}

// Bounds that cross do so at the point of a given indicator. They then move to the far ends.
static void find_conflict(Builder *builder, Scale *scale) {
    Node crossings = {0};
    for (uint32_t i = 0; i < scale->count; i++) {
        const KnownNodes *known = &builder->known[scale->members[i]];
        if (scale->members[i] == scale->number || !known->given)
            continue;
        const Term terms[] = {term_bounded(builder, scale, known->point, VALUE_TRUE),
                              term_bounded(builder, scale, known->point, VALUE_FALSE)};
        node_add(builder, &crossings, (Row){0}, terms, COUNT_OF(terms));
    }
    if (!crossings.rows.count)
        return;
    scale->conflict = (Term){.kind = TERM_TRUE,
                             .node = node_from_draft(builder, &crossings, NODE_TEST, NO_INDEX,
                                                     title_of(builder, scale->number, "is empty"))};
    for (uint32_t side = 0; side < BOUND_COUNT; side++)
        move_bound(builder, scale, side, tightest_point(builder, scale, side, 0), scale->conflict);
}

bool derive_scale(Builder *builder, const uint32_t *attributes, uint32_t count) {
    const uint32_t number = find_number(builder, attributes, count);
    Scale *scale = number == NO_INDEX ? NULL : POOL_NEW(builder->pool, Scale, 1);
    if (!scale)
        return false;
    *scale = (Scale){number, count, attributes, .conflict = NEVER};
    for (uint32_t i = 0; i < count; i++)
        builder->known[attributes[i]].scale = scale;
    for (uint32_t side = 0; side < BOUND_COUNT; side++)
        bound_by_case(builder, scale, side);
    find_conflict(builder, scale);
    return true;
}

static bool may_decide(const Node *decided, uint32_t side) {
    LIST_FOR_EACH (const Row, row, &decided->rows)
        if (row->result == RESULT_VALUE && row->index == side)
            return true;
    return false;
}

void narrow_scale(Builder *builder, uint32_t indicator) {
    const KnownNodes *known = &builder->known[indicator];
    const Node *decided = known->singles[SINGLE_DECIDED];
    for (uint32_t side = 0; side < BOUND_COUNT; side++)
        if (may_decide(decided, side))
            move_bound(builder, known->scale, side, known->point,
                       term_in(decided, cells_run(side, side + 1)));
}

void draft_on_scale(Builder *builder, Node *draft, uint32_t attribute, Cells cells) {
    const KnownNodes *known = &builder->known[attribute];
    const Scale *scale = known->scale;
    if (attribute != scale->number) {
        for (uint32_t side = 0; side < BOUND_COUNT; side++)
            if (cells_have(cells, side))
                draft_add(builder, draft, term_bounded(builder, scale, known->point, side));
        return;
    }
    const uint32_t count = builder->plan->attributes[attribute].cell_count;
    bool bounds_suffice = true; // as they do for `>` and `<=`
    for (uint32_t first = cells_next(cells, 0), end; first != NO_INDEX;
         first = cells_next(cells, end)) {
        end = cells_next_absent(cells, first);
        const Term terms[] = {
            first ? term_in(scale->bounds[VALUE_TRUE], cells_run(first - 1, count)) : ALWAYS,
            end < count ? term_in(scale->bounds[VALUE_FALSE], cells_run(0, end)) : ALWAYS};
        node_add(builder, draft, (Row){0}, terms, COUNT_OF(terms));
        bounds_suffice &= first ? first % 2 == 0 && end == count : end % 2 == 0;
    }
    if (bounds_suffice)
        return;
    draft_add(builder, draft, term_in(known->given, cells));
    draft_add(builder, draft, scale->conflict);
}
