#include "compiler/check/forecast.h"

#include "compiler/check/chain.h"
#include "runtime/certainty.h"

#include <string.h>

// Bounds the recursion through chains. Deeper down, everything is a maybe.
enum { MAX_FORECAST_DEPTH = 1000 };

static uint32_t greater(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

uint32_t forecast_last_stage(const Forecast *forecast, uint32_t index) {
    const Rule *rule = &forecast->logic->system->rules.items[index];
    uint32_t stage = STAGE_CONSTRAINTS;
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (rule->premise[i].op != OP_UNKNOWN)
            stage = greater(stage, forecast->concluders[rule->premise[i].attribute].last_stage);
    return stage;
}

// Hands a stage on through chaining. The latest go first, so an attribute is reached once.
static void spread_stage(Forecast *forecast, uint32_t source, uint32_t stage, IndexList *pending) {
    const Plan *plan = forecast->logic->plan;
    if (forecast->concluders[source].last_stage >= stage)
        return;
    forecast->concluders[source].last_stage = stage;
    for (push_index(pending, source); pending->count;) {
        const IndexList *readers = &plan->attributes[pending->items[--pending->count]].readers;
        LIST_FOR_EACH (const uint32_t, reader, readers) {
            const Rule *rule = &plan->system->rules.items[*reader];
            for (uint32_t i = 0; rule_chains(rule) && i < rule->conclusion_count; i++) {
                Concluders *reached = &forecast->concluders[rule->conclusions[i].attribute];
                reached->overruled |= reached->turn && reached->turn < stage;
                if (reached->last_stage < stage) {
                    reached->last_stage = stage;
                    push_index(pending, rule->conclusions[i].attribute);
                }
            }
        }
    }
}

static bool find_stages(Forecast *forecast, Pool *pool) {
    const Plan *plan = forecast->logic->plan;
    IndexList pending = index_room(pool, plan->system->attributes.count);
    if (!pending.items)
        return false;
    for (uint32_t i = 0; i < plan->decisions.count; i++)
        forecast->concluders[plan->decisions.items[i]].turn = STAGE_CHAINED + i;
    for (uint32_t i = plan->decisions.count; i--;)
        spread_stage(forecast, plan->decisions.items[i], STAGE_CHAINED + i + 1, &pending);
    LIST_FOR_EACH (const Rule, rule, &plan->system->rules)
        for (uint32_t i = 0; rule->kind == RULE_EXACT && i < rule->conclusion_count; i++)
            spread_stage(forecast, rule->conclusions[i].attribute, STAGE_CHAINED, &pending);
    return true;
}

static void list_concluders(Forecast *forecast, uint32_t index, Pool *pool) {
    const Rule *rule = &forecast->logic->system->rules.items[index];
    if (!rule->conclusion_count)
        (void)LIST_PUSH(pool, &forecast->nevers, index);
    for (uint32_t i = 0; rule_chains(rule) && i < rule->conclusion_count; i++) {
        Concluders *concluders = &forecast->concluders[rule->conclusions[i].attribute];
        IndexList *rules = &concluders->chaining;
        if (rules->count && rules->items[rules->count - 1] == index)
            continue;
        (void)LIST_PUSH(pool, rules, index);
        if (rule_is_axiom(rule))
            (void)LIST_PUSH(pool, &concluders->axioms, index);
    }
}

bool forecast_open(Forecast *forecast, const Logic *logic, Pool *pool) {
    const uint32_t count = logic->system->attributes.count;
    *forecast = (Forecast){.logic = logic,
                           .concluders = POOL_NEW(pool, Concluders, count),
                           .outlooks = POOL_NEW(pool, Outlook, count),
                           .totals = POOL_NEW(pool, int64_t *, count),
                           .last_stage = STAGE_CHAINED + logic->plan->decisions.count};
    if (!box_open(&forecast->box, logic, pool))
        return false;
    for (uint32_t rule = 0; rule < logic->system->rules.count; rule++)
        list_concluders(forecast, rule, pool);
    for (uint32_t i = 0; i < count; i++) {
        const PlanAttribute *planned = &logic->plan->attributes[i];
        if (!is_concluded(planned))
            continue;
        forecast->outlooks[i] = (Outlook){.possible = POOL_NEW(pool, uint64_t, planned->cell_words),
                                          .sure = POOL_NEW(pool, uint64_t, planned->cell_words),
                                          .common = POOL_NEW(pool, uint64_t, planned->cell_words)};
        if (planned->has_exact_rules)
            (void)LIST_PUSH(pool, &forecast->chained, i);
        if (planned->evidence.count)
            forecast->totals[i] = POOL_NEW(pool, int64_t, 2 * (size_t)planned->cell_count);
    }
    return !pool->failed && find_stages(forecast, pool);
}

Truth forecast_premise(Forecast *forecast, uint32_t index, uint32_t stage) {
    const Implication *rule = &forecast->logic->rules[index];
    Truth truth = TRUTH_YES;
    forecast->box.work++;
    for (uint32_t i = 0; truth != TRUTH_NO && i < rule->premise_count; i++)
        truth = truth_and(truth, forecast_fact(forecast, rule->premise[i], stage));
    return truth;
}

static const IndexList *chaining_in(const Forecast *forecast, uint32_t attribute, uint32_t stage) {
    const Concluders *concluders = &forecast->concluders[attribute];
    return stage == STAGE_CONSTRAINTS ? &concluders->axioms : &concluders->chaining;
}

static void foresee_chaining(Forecast *forecast, uint32_t attribute, Outlook *outlook) {
    const Logic *logic = forecast->logic;
    const uint32_t words = logic->plan->attributes[attribute].cell_words;
    const IndexList *rules = chaining_in(forecast, attribute, outlook->stage);
    LIST_FOR_EACH (const uint32_t, index, rules) {
        const Implication *rule = &logic->rules[*index];
        const Truth truth = forecast_premise(forecast, *index, outlook->stage);
        for (uint32_t i = 0; truth != TRUTH_NO && i < rule->conclusion_count; i++) {
            if (logic->facts[rule->conclusions[i]].attribute != attribute)
                continue;
            const Cells cells = logic->facts[rule->conclusions[i]].cells;
            bits_or_cells(outlook->possible, cells);
            bits_and_cells(outlook->common, cells, words);
            if (truth == TRUTH_YES)
                bits_and_cells(outlook->sure, cells, words);
            outlook->has_sure |= truth == TRUTH_YES;
            outlook->has_exact = true;
            forecast->box.work += words;
        }
    }
}

// These two add the leaves that may lead, and are true if one of them must. `alone` means that
// nothing else is known of the attribute, so that no leaf is ruled out.
static bool foresee_list(Forecast *forecast, uint32_t attribute, bool alone, uint64_t *leaders) {
    const Plan *plan = forecast->logic->plan;
    LIST_FOR_EACH (const uint32_t, rule, &plan->attributes[attribute].evidence) {
        const Truth truth = forecast_premise(forecast, *rule, forecast->concluders[attribute].turn);
        if (truth != TRUTH_NO)
            bits_add(leaders, plan->system->rules.items[*rule].conclusions->value);
        if (truth == TRUTH_YES && alone)
            return true;
    }
    return false;
}

static bool foresee_evidence(Forecast *forecast, uint32_t index, bool alone, uint64_t *leaders) {
    const Plan *plan = forecast->logic->plan;
    const Attribute *attribute = attribute_at(plan->system, index);
    const uint32_t leaves = attribute->leaf_count;
    int64_t *least = forecast->totals[index], *most = least + leaves;
    for (uint32_t leaf = 0; leaf < leaves; leaf++)
        least[leaf] = most[leaf] =
            attribute->calibrated ? factor_weight(attribute->values.items[leaf].cost) : 0;
    LIST_FOR_EACH (const uint32_t, each, &plan->attributes[index].evidence) {
        const Rule *rule = &plan->system->rules.items[*each];
        const Truth truth = forecast_premise(forecast, *each, forecast->concluders[index].turn);
        least[rule->conclusions->value] += truth == TRUTH_YES ? rule->weight : 0;
        most[rule->conclusions->value] += truth != TRUTH_NO ? rule->weight : 0;
    }
    uint32_t ahead = 0;
    for (uint32_t leaf = 1; leaf < leaves; leaf++)
        ahead = least[leaf] > least[ahead] ? leaf : ahead;
    for (uint32_t leaf = 0; leaf < leaves; leaf++)
        if ((attribute->calibrated || most[leaf]) &&
            (!alone || most[leaf] >= least[ahead] + (leaf > ahead)))
            bits_add(leaders, leaf);
    forecast->box.work += 10 * (uint64_t)leaves;
    return alone && (attribute->calibrated || least[ahead]);
}

// NULL within a cycle.
static const Outlook *look_out(Forecast *forecast, uint32_t attribute, uint32_t stage) {
    const Concluders *concluders = &forecast->concluders[attribute];
    const PlanAttribute *planned = &forecast->logic->plan->attributes[attribute];
    Outlook *outlook = &forecast->outlooks[attribute];
    stage = stage < concluders->last_stage ? stage : concluders->last_stage;
    if (outlook->busy || forecast->depth == MAX_FORECAST_DEPTH)
        return NULL;
    if (outlook->version == forecast->box.version && outlook->stage == stage)
        return outlook;
    outlook->has_sure = outlook->has_exact = false;
    outlook->busy = true;
    outlook->stage = stage;
    outlook->version = forecast->box.version;
    forecast->depth++;
    memset(outlook->possible, 0, planned->cell_words * sizeof(uint64_t));
    bits_add_range(outlook->sure, 0, planned->cell_count);
    bits_add_range(outlook->common, 0, planned->cell_count);
    foresee_chaining(forecast, attribute, outlook);
    if (concluders->turn && concluders->turn < stage) {
        const bool alone = !outlook->has_exact && !box_may_give(&forecast->box, attribute);
        const bool is_decided =
            attribute_at(forecast->logic->system, attribute)->is_list
                ? foresee_list(forecast, attribute, alone, outlook->possible)
                : foresee_evidence(forecast, attribute, alone, outlook->possible);
        if (is_decided)
            bits_and(outlook->sure, outlook->possible, planned->cell_words);
        outlook->has_sure |= is_decided;
    }
    forecast->depth--;
    outlook->busy = false;
    return outlook;
}

Truth forecast_fact(Forecast *forecast, uint32_t index, uint32_t stage) {
    const Fact *fact = &forecast->logic->facts[index];
    const Truth given = box_truth(&forecast->box, index);
    if (given == TRUTH_YES || fact->is_unknown || !forecast->outlooks[fact->attribute].possible)
        return given;
    const Cells cells = fact->cells;
    const uint32_t words = forecast->logic->plan->attributes[fact->attribute].cell_words;
    if (forecast->without_conflict && box_excludes(&forecast->box, fact->attribute, cells))
        return TRUTH_NO;
    const Outlook *outlook = look_out(forecast, fact->attribute, stage);
    if (!outlook)
        return TRUTH_MAYBE;
    const bool meets_sure = bits_meet_cells(outlook->sure, cells);
    if (outlook->has_sure && meets_sure && bits_within_cells(outlook->sure, cells, words))
        return TRUTH_YES;
    if (forecast->without_conflict && !meets_sure)
        return TRUTH_NO;
    return bits_meet_cells(outlook->possible, cells) ? TRUTH_MAYBE : given;
}

bool forecast_dooms(Forecast *forecast, uint32_t stage) {
    LIST_FOR_EACH (const uint32_t, never, &forecast->nevers)
        if (forecast_premise(forecast, *never, stage) == TRUTH_YES)
            return true;
    LIST_FOR_EACH (const uint32_t, attribute, &forecast->chained) {
        const uint32_t words = forecast->logic->plan->attributes[*attribute].cell_words;
        const Outlook *outlook = look_out(forecast, *attribute, stage);
        if (!outlook->has_sure)
            continue;
        const Cells sure = cells_of_bits(outlook->sure, words);
        if (cells_are_empty(sure) || box_excludes(&forecast->box, *attribute, sure))
            return true;
    }
    return false;
}

bool forecast_may_clash(Forecast *forecast, uint32_t attribute) {
    const uint32_t words = forecast->logic->plan->attributes[attribute].cell_words;
    const Outlook *outlook = look_out(forecast, attribute, forecast->last_stage);
    if (!outlook->has_exact)
        return false;
    const Cells common = cells_of_bits(outlook->common, words);
    return cells_are_empty(common) ||
           (forecast->concluders[attribute].overruled &&
            !bits_within(outlook->possible, outlook->common, words)) ||
           box_may_exclude(&forecast->box, attribute, common);
}

static bool concludes_within(const Logic *logic, uint32_t index, uint32_t attribute, Cells cells) {
    const Implication *rule = &logic->rules[index];
    for (uint32_t i = 0; i < rule->conclusion_count; i++) {
        const Fact *fact = &logic->facts[rule->conclusions[i]];
        if (fact->attribute == attribute && cells_meet(fact->cells, cells))
            return true;
    }
    return false;
}

static Split split_rules(Forecast *forecast, const IndexList *rules, uint32_t attribute,
                         const Cells *cells, uint32_t stage) {
    Split split = NO_SPLIT;
    for (uint32_t i = 0; !split_exists(split) && i < rules->count; i++) {
        const uint32_t index = rules->items[i];
        const Implication *rule = &forecast->logic->rules[index];
        if ((!cells || concludes_within(forecast->logic, index, attribute, *cells)) &&
            forecast_premise(forecast, index, stage) == TRUTH_MAYBE)
            split = forecast_split(forecast, rule->premise, rule->premise_count, stage);
    }
    return split;
}

Split forecast_split_concluders(Forecast *forecast, uint32_t attribute, const Cells *cells,
                                uint32_t stage) {
    const Concluders *concluders = &forecast->concluders[attribute];
    const IndexList *evidence = &forecast->logic->plan->attributes[attribute].evidence;
    Outlook *outlook = &forecast->outlooks[attribute];
    if (outlook->searched == forecast->box.version || forecast->depth == MAX_FORECAST_DEPTH)
        return NO_SPLIT;
    outlook->searched = forecast->box.version;
    forecast->depth++;
    Split split =
        split_rules(forecast, chaining_in(forecast, attribute, stage), attribute, cells, stage);
    const bool is_decided = concluders->turn && concluders->turn < stage;
    if (!split_exists(split) && is_decided)
        split = split_rules(forecast, evidence, attribute, cells, concluders->turn);
    if (!split_exists(split) && is_decided && cells) {
        split = split_rules(forecast, evidence, attribute, NULL, concluders->turn);
        split.side = !split.side;
    }
    forecast->depth--;
    if (split_exists(split))
        outlook->searched = 0;
    return split;
}

Split forecast_split(Forecast *forecast, const uint32_t *facts, uint32_t count, uint32_t stage) {
    Split split = NO_SPLIT;
    for (uint32_t i = 0; !split_exists(split) && i < count; i++) {
        const Fact *fact = &forecast->logic->facts[facts[i]];
        if (forecast_fact(forecast, facts[i], stage) != TRUTH_MAYBE)
            continue;
        split = box_truth(&forecast->box, facts[i]) == TRUTH_MAYBE
                    ? (Split){fact->attribute, facts[i], .side = true}
                    : forecast_split_concluders(forecast, fact->attribute, &fact->cells, stage);
    }
    return split;
}
