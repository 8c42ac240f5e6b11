// A byte of a mask holds rules for one value only.
#include "backends/c/packing.h"

#include <assert.h>

enum {
    FEWEST_RULES_PER_BYTE = 6,
    MOST_CHEAP_SCORES = 384,
    MOST_WIDENED_SCORES = 6000,
    VECTOR_BYTES = 16
};

static Packing pack(Packing packing, uint32_t rules_per_byte) {
    packing.rules_per_byte = rules_per_byte;
    packing.table_count = packing.score_count = 0;
    const IndexList *nevers = &packing.rules[packing.goal->leaf_count];
    for (const IndexList *rules = packing.rules; rules <= nevers; rules++)
        for (uint32_t i = 0; i < bytes_for(&packing, rules); i++, packing.table_count++)
            packing.score_count += 1U << rules_in_byte(&packing, rules, i);
    uint32_t unit = 1;
    while (unit < packing.table_count && unit < VECTOR_BYTES)
        unit *= 2;
    packing.byte_count = (packing.table_count + unit - 1) / unit * unit;
    packing.word_bytes = unit < sizeof(uint64_t) ? unit : sizeof(uint64_t);
    return packing;
}

// One more rule in a byte doubles its table. So it has to save a whole vector of each mask, or
// bring it down to one word; only while the tables are small is one look-up less enough.
static bool is_worth_widening(const Packing *before, const Packing *after) {
    if (after->score_count <= MOST_CHEAP_SCORES)
        return after->table_count < before->table_count;
    return after->score_count <= MOST_WIDENED_SCORES &&
           (after->byte_count + VECTOR_BYTES <= before->byte_count ||
            (after->byte_count <= sizeof(uint64_t) && before->byte_count > sizeof(uint64_t)));
}

// Exact rules need no tables, and so fill their bytes.
static void choose_width(Packing *packing, bool is_exact) {
    *packing = pack(*packing, is_exact ? 8 : FEWEST_RULES_PER_BYTE);
    for (uint32_t wider = packing->rules_per_byte + 1; wider <= 8; wider++) {
        const Packing widened = pack(*packing, wider);
        if (is_worth_widening(packing, &widened))
            *packing = widened;
    }
}

static uint32_t concluded_leaf(const Layout *layout, uint32_t rule) {
    const Check *check = &layout->checks.items[layout_conclusion(layout, rule, 0)];
    assert(check->definite);
    return check->spans.items[0].low - 1;
}

bool packing_build(Packing *packing, CModel *model) {
    const Layout *layout = &model->layout;
    const uint32_t goal = layout->plan.outputs.items[0];
    const uint32_t leaf_count = attribute_at(model->system, goal)->leaf_count;
    *packing = (Packing){.goal = attribute_at(model->system, goal),
                         .named = &model->attributes[goal],
                         .bits = POOL_NEW(model->pool, uint32_t, model->system->rules.count),
                         .rules = POOL_NEW(model->pool, IndexList, leaf_count + 1),
                         .priors = POOL_NEW(model->pool, uint64_t, leaf_count)};
    for (uint32_t r = 0; !model->pool->failed && r < model->system->rules.count; r++) {
        const Rule *rule = &model->system->rules.items[r];
        const uint32_t leaf = rule->conclusion_count ? concluded_leaf(layout, r) : leaf_count;
        packing->bits[r] = NO_INDEX;
        if (rule->premise_count || rule_chains(rule))
            (void)LIST_PUSH(model->pool, &packing->rules[leaf], r);
        else
            packing->priors[leaf] += rule->weight;
    }
    if (model->pool->failed)
        return false;
    choose_width(packing, layout->plan.can_conflict);
    for (uint32_t leaf = 0, first_byte = 0; leaf <= leaf_count; leaf++) {
        const IndexList *rules = &packing->rules[leaf];
        const uint32_t bytes = bytes_for(packing, rules);
        for (uint32_t i = 0; i < rules->count; i++)
            packing->bits[rules->items[i]] = 8 * (first_byte + i % bytes) + i / bytes;
        first_byte += bytes;
    }
    return true;
}
