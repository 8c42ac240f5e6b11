// A leaf gains if the rules for it can only turn on, and those against it only off. Where weights
// are odds, what surely moves one way makes up for what may move the other. In a list, a rule that
// turns on takes cases from the later rules, and one that turns off gives cases to them.
#include "compiler/check/trend.h"

#include "compiler/check/chain.h"

#include <math.h>
#include <string.h>

enum { MAX_TREND_DEPTH = 500 };

// Of a fact or a premise.
typedef struct Shift {
    Truth before, after;
    unsigned trend;
} Shift;

// What is followed of an attribute: whether it lies in some cells, or the probability of one.
typedef struct Tracked {
    uint32_t attribute;
    Cells cells;
    bool is_probability;
} Tracked;

typedef struct Extremes {
    double least, greatest;
} Extremes;

bool trends_open(Trends *trends, Forecast *forecast, Pool *pool) {
    const uint32_t count = forecast->logic->system->attributes.count;
    *trends = (Trends){.forecast = forecast,
                       .affected = POOL_NEW(pool, bool, count),
                       .known = POOL_NEW(pool, KnownTrend, forecast->logic->fact_count),
                       .searched = POOL_NEW(pool, uint64_t, count),
                       .pending = index_room(pool, count)};
    return !pool->failed;
}

void trends_raise(Trends *trends, uint32_t attribute, bool downward) {
    const Plan *plan = trends->forecast->logic->plan;
    trends->attribute = attribute;
    trends->downward = downward;
    trends->from = trends->to = NO_INDEX;
    trends->forecast->without_conflict = true;
    trends->forecast->box.version++;
    memset(trends->affected, false, plan->system->attributes.count);
    trends->affected[attribute] = true;
    IndexList *pending = &trends->pending;
    for (push_index(pending, attribute); pending->count;) {
        const IndexList *readers = &plan->attributes[pending->items[--pending->count]].readers;
        LIST_FOR_EACH (const uint32_t, reader, readers) {
            const Rule *rule = &plan->system->rules.items[*reader];
            for (uint32_t i = 0; i < rule->conclusion_count; i++) {
                if (!trends->affected[rule->conclusions[i].attribute])
                    push_index(pending, rule->conclusions[i].attribute);
                trends->affected[rule->conclusions[i].attribute] = true;
            }
        }
    }
}

static unsigned reversed(unsigned trend) {
    return (trend & TREND_RISES ? TREND_FALLS : 0U) | (trend & TREND_FALLS ? TREND_RISES : 0U);
}

static Shift shift_of_raised(const Trends *trends, Cells cells) {
    if (trends->from != NO_INDEX)
        return (Shift){cells_have(cells, trends->from) ? TRUTH_YES : TRUTH_NO,
                       cells_have(cells, trends->to) ? TRUTH_YES : TRUTH_NO, TREND_EITHER};
    const uint32_t count = trends->forecast->logic->plan->attributes[trends->attribute].cell_count;
    const unsigned trend = (cells.bits || cells.first ? TREND_RISES : 0U) |
                           (cells.bits || cells.last + 1 < count ? TREND_FALLS : 0U);
    return (Shift){TRUTH_MAYBE, TRUTH_MAYBE, trends->downward ? reversed(trend) : trend};
}

static Shift tightened(Shift shift) {
    if (shift.before == TRUTH_YES || shift.after == TRUTH_NO)
        shift.trend &= TREND_FALLS;
    if (shift.before == TRUTH_NO || shift.after == TRUTH_YES)
        shift.trend &= TREND_RISES;
    if (shift.before != TRUTH_MAYBE && !shift.trend)
        shift.after = shift.before;
    return shift;
}

static unsigned trend_of(Trends *trends, Tracked subject);

static Shift shift_of_fact(Trends *trends, uint32_t index, uint32_t stage) {
    Forecast *forecast = trends->forecast;
    const Fact *fact = &forecast->logic->facts[index];
    if (fact->attribute == trends->attribute)
        return fact->is_unknown ? (Shift){TRUTH_NO, TRUTH_NO, 0}
                                : tightened(shift_of_raised(trends, fact->cells));
    const Truth before = forecast_fact(forecast, index, stage);
    if (fact->is_unknown || !trends->affected[fact->attribute])
        return (Shift){before, before, 0};
    KnownTrend *known = &trends->known[index];
    if (known->version != forecast->box.version) {
        *known = (KnownTrend){forecast->box.version, TREND_EITHER}; // which a cycle finds
        known->trend = trend_of(trends, (Tracked){fact->attribute, fact->cells, false});
    }
    return tightened((Shift){before, TRUTH_MAYBE, known->trend});
}

static uint32_t stage_of(const Trends *trends, uint32_t index) {
    const Forecast *forecast = trends->forecast;
    const Rule *rule = &forecast->logic->system->rules.items[index];
    return rule_chains(rule) ? forecast->last_stage
                             : forecast->concluders[rule->conclusions->attribute].turn;
}

static Shift shift_of_premise(Trends *trends, uint32_t index) {
    const Implication *rule = &trends->forecast->logic->rules[index];
    Shift shift = {TRUTH_YES, TRUTH_YES, 0};
    trends->forecast->box.work += 4 * (1 + (uint64_t)rule->premise_count);
    for (uint32_t i = 0; i < rule->premise_count; i++) {
        const Shift part = shift_of_fact(trends, rule->premise[i], stage_of(trends, index));
        shift = (Shift){truth_and(shift.before, part.before), truth_and(shift.after, part.after),
                        shift.trend | part.trend};
    }
    // An exact rule that holds in the end may yet have come too late for a decision.
    const Rule *source = &trends->forecast->logic->system->rules.items[index];
    const bool may_be_late =
        rule_chains(source) && forecast_last_stage(trends->forecast, index) > STAGE_CHAINED;
    return may_be_late && shift.trend ? (Shift){TRUTH_MAYBE, TRUTH_MAYBE, shift.trend}
                                      : tightened(shift);
}

static unsigned trend_by_chaining(Trends *trends, Tracked subject) {
    const Logic *logic = trends->forecast->logic;
    const Concluders *concluders = &trends->forecast->concluders[subject.attribute];
    unsigned trend = 0;
    LIST_FOR_EACH (const uint32_t, index, &concluders->chaining) {
        const Implication *rule = &logic->rules[*index];
        const unsigned moves = shift_of_premise(trends, *index).trend;
        for (uint32_t i = 0; moves && i < rule->conclusion_count; i++) {
            const Fact *fact = &logic->facts[rule->conclusions[i]];
            if (fact->attribute != subject.attribute)
                continue;
            if (fact->cells.first != fact->cells.last)
                return TREND_EITHER;
            if (cells_have(subject.cells, fact->cells.first))
                trend |= moves;
            else if (concluders->turn || subject.is_probability)
                trend |= reversed(moves);
        }
    }
    return trend;
}

static unsigned trend_by_evidence(Trends *trends, Tracked subject) {
    const Plan *plan = trends->forecast->logic->plan;
    const Attribute *attribute = attribute_at(plan->system, subject.attribute);
    const bool offsets = attribute->calibrated && attribute->leaf_count == 2;
    int64_t least = 0, greatest = 0; // change in the lead of the cells
    LIST_FOR_EACH (const uint32_t, index, &plan->attributes[subject.attribute].evidence) {
        const Rule *rule = &plan->system->rules.items[*index];
        const Shift shift = shift_of_premise(trends, *index);
        const bool is_sure = offsets && shift.before != TRUTH_MAYBE && shift.after != TRUTH_MAYBE;
        const unsigned trend = cells_have(subject.cells, rule->conclusions->value)
                                   ? shift.trend
                                   : reversed(shift.trend);
        const int64_t gain = trend & TREND_RISES ? rule->weight : 0;
        const int64_t loss = trend & TREND_FALLS ? rule->weight : 0;
        least += (is_sure ? gain : 0) - loss;
        greatest += gain - (is_sure ? loss : 0);
    }
    return (greatest > 0 ? TREND_RISES : 0U) | (least < 0 ? TREND_FALLS : 0U);
}

static unsigned trend_towards(double value, Extremes others) {
    return (value > others.least ? TREND_RISES : 0U) | (value < others.greatest ? TREND_FALLS : 0U);
}

// Takes in an earlier rule. One that surely fires leaves the later ones no case.
static Extremes with_rule(Extremes later, double value, Truth holds, bool may_be_ruled_out) {
    if (holds == TRUTH_YES && !may_be_ruled_out)
        return (Extremes){value, value};
    return holds == TRUTH_NO ? later
                             : (Extremes){fmin(later.least, value), fmax(later.greatest, value)};
}

// From the last rule to the first, so `trend` is of the list from the rule in hand on.
static unsigned trend_by_list(Trends *trends, Tracked subject) {
    const Plan *plan = trends->forecast->logic->plan;
    const PlanAttribute *planned = &plan->attributes[subject.attribute];
    const bool narrowed =
        planned->narrowed || box_may_give(&trends->forecast->box, subject.attribute);
    // Past the end no fact holds, and there is no probability to compare.
    Extremes before = subject.is_probability ? (Extremes){INFINITY, -INFINITY} : (Extremes){0, 0};
    Extremes after = before;
    unsigned trend = 0;
    for (uint32_t i = planned->evidence.count; i--;) {
        const Rule *rule = &plan->system->rules.items[planned->evidence.items[i]];
        const Shift shift = shift_of_premise(trends, planned->evidence.items[i]);
        const double value = subject.is_probability
                                 ? rule_probability(plan->system, rule, subject.cells.first)
                                 : cells_have(subject.cells, rule->conclusions->value);
        if (!narrowed && (shift.before == TRUTH_YES || shift.after == TRUTH_YES))
            trend = 0;
        if (shift.trend & TREND_RISES)
            trend |= trend_towards(value, before);
        if (shift.trend & TREND_FALLS)
            trend |= reversed(trend_towards(value, after));
        before = with_rule(before, value, shift.before, narrowed);
        after = with_rule(after, value, shift.after, narrowed);
    }
    return trend;
}

static unsigned trend_of(Trends *trends, Tracked subject) {
    if (trends->depth == MAX_TREND_DEPTH)
        return TREND_EITHER;
    trends->depth++;
    const unsigned trend =
        trend_by_chaining(trends, subject) |
        (attribute_at(trends->forecast->logic->system, subject.attribute)->is_list
             ? trend_by_list(trends, subject)
             : trend_by_evidence(trends, subject));
    trends->depth--;
    return trend;
}

unsigned trend_of_leaf(Trends *trends, uint32_t goal, uint32_t leaf) {
    return trend_of(trends, (Tracked){goal, {leaf, leaf, NULL}, true});
}

// What makes the rule move comes first, and then what lets it fire.
static Split split_moving_rule(Trends *trends, uint32_t index) {
    const Logic *logic = trends->forecast->logic;
    const Implication *rule = &logic->rules[index];
    const uint32_t stage = stage_of(trends, index);
    Split split = NO_SPLIT;
    for (uint32_t i = 0; !split_exists(split) && i < rule->premise_count; i++)
        if (shift_of_fact(trends, rule->premise[i], stage).trend)
            split = trend_split(trends, logic->facts[rule->premise[i]].attribute);
    return split_exists(split)
               ? split
               : forecast_split(trends->forecast, rule->premise, rule->premise_count, stage);
}

Split trend_split(Trends *trends, uint32_t goal) {
    Forecast *forecast = trends->forecast;
    const IndexList *const lists[] = {&forecast->concluders[goal].chaining,
                                      &forecast->logic->plan->attributes[goal].evidence};
    if (goal == trends->attribute || trends->searched[goal] == forecast->box.version ||
        trends->depth == MAX_TREND_DEPTH)
        return NO_SPLIT;
    trends->searched[goal] = forecast->box.version;
    trends->depth++;
    Split split = NO_SPLIT;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        LIST_FOR_EACH (const uint32_t, rule, lists[i])
            if (!split_exists(split) && shift_of_premise(trends, *rule).trend)
                split = split_moving_rule(trends, *rule);
    trends->depth--;
    return split;
}
