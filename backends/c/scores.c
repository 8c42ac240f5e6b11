// Walking the bits that fired costs a mispredicted branch or several for each case. Instead a byte
// of the mask holds rules for one value only, and indexes a table of their summed weights.
#include "backends/c/scores.h"

#include "backends/c/parts.h"
#include "backends/c/syntax.h"
#include "backends/c/tables.h"
#include "runtime/phrase.h"

#include <assert.h>

enum {
    FEWEST_RULES_PER_BYTE = 6,
    MOST_CHEAP_SCORES = 384,
    MOST_WIDENED_SCORES = 6000,
    VECTOR_BYTES = 16,
    TERMS_PER_LINE = 2
};

static const Attribute *goal_of(const CModel *model) {
    assert(model->layout.is_classifier);
    return attribute_at(model->system, model->layout.plan.decisions.items[0]);
}

static uint32_t bytes_for(const Packing *packing, const IndexList *rules) {
    return (rules->count + packing->rules_per_byte - 1) / packing->rules_per_byte;
}

// A value's rules are dealt round its bytes, which keeps their tables equally small.
static uint32_t rules_in_byte(const Packing *packing, const IndexList *rules, uint32_t byte) {
    const uint32_t bytes = bytes_for(packing, rules);
    return (rules->count - byte + bytes - 1) / bytes;
}

static Packing pack(Packing packing, uint32_t leaf_count, uint32_t rules_per_byte) {
    packing.rules_per_byte = rules_per_byte;
    packing.table_count = packing.score_count = 0;
    for (const IndexList *rules = packing.rules; rules < packing.rules + leaf_count; rules++)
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

static void choose_width(Packing *packing, uint32_t leaf_count) {
    *packing = pack(*packing, leaf_count, FEWEST_RULES_PER_BYTE);
    for (uint32_t wider = FEWEST_RULES_PER_BYTE + 1; wider <= 8; wider++) {
        const Packing widened = pack(*packing, leaf_count, wider);
        if (is_worth_widening(packing, &widened))
            *packing = widened;
    }
}

bool packing_build(Packing *packing, CModel *model) {
    const uint32_t leaf_count = goal_of(model)->leaf_count;
    *packing = (Packing){.bits = POOL_NEW(model->pool, uint32_t, model->system->rules.count),
                         .rules = POOL_NEW(model->pool, IndexList, leaf_count),
                         .priors = POOL_NEW(model->pool, uint64_t, leaf_count)};
    for (uint32_t r = 0; !model->pool->failed && r < model->system->rules.count; r++) {
        const Rule *rule = &model->system->rules.items[r];
        packing->bits[r] = NO_INDEX;
        assert(rule->kind == RULE_EVIDENCE && rule->conclusions->value < leaf_count);
        if (rule->premise_count)
            (void)LIST_PUSH(model->pool, &packing->rules[rule->conclusions->value], r);
        else
            packing->priors[rule->conclusions->value] += rule->weight;
    }
    if (model->pool->failed)
        return false;
    choose_width(packing, leaf_count);
    for (uint32_t leaf = 0, first_byte = 0; leaf < leaf_count; leaf++) {
        const IndexList *rules = &packing->rules[leaf];
        const uint32_t bytes = bytes_for(packing, rules);
        for (uint32_t i = 0; i < rules->count; i++)
            packing->bits[rules->items[i]] = 8 * (first_byte + i % bytes) + i / bytes;
        first_byte += bytes;
    }
    return true;
}

// The table for the byte that holds a value's rules `first`, `first + step`, and so on.
static void add_table(CModel *model, const Packing *packing, const IndexList *rules, uint32_t first,
                      uint64_t scale, uint64_t base, uint32_t byte) {
    const uint32_t step = bytes_for(packing, rules), count = rules_in_byte(packing, rules, first);
    Text *out = c_open_member(model, "model_score", "scores", number_text(byte).text, 1U << count);
    for (uint32_t set = 0; set < 1U << count; set++) {
        uint64_t score = base;
        for (uint32_t i = 0; i < count; i++)
            if (set >> i & 1)
                score += scale * model->system->rules.items[rules->items[first + i * step]].weight;
        c_add_count_item(out, score);
    }
    c_close_member(out);
}

static void add_value(CModel *model, const Packing *packing, uint32_t leaf, uint64_t scale) {
    const IndexList *rules = &packing->rules[leaf];
    const uint64_t cost = model->attributes[model->layout.plan.decisions.items[0]].costs[leaf];
    const uint64_t base = scale * (packing->priors[leaf] + cost) + scale - 1 - (leaf + 1);
    Text *tally = form_field(&model->form, "@tally@");
    text_format(tally, "    best = %s_higher(best, totals, ", model->prefix);
    if (!rules->count)
        text_add_count(tally, base);
    for (uint32_t i = 0; i < bytes_for(packing, rules); i++) {
        const uint32_t byte = packing->bits[rules->items[i]] / 8;
        add_table(model, packing, rules, i, scale, i ? 0 : base, byte);
        if (i)
            text_add(tally, i % TERMS_PER_LINE ? " + " : " +\n        ");
        text_format(tally, "%s_READ(t->scores_%u[fired[%u]])", model->macro_prefix, byte, byte);
    }
    text_add(tally, ");");
    phrase_name(text_clear(&model->phrase), goal_of(model)->values.items[leaf].name);
    c_add_comment(tally, " ", text_string(&model->phrase));
}

static void fill_costs(CModel *model, const Packing *packing, const uint32_t *costs) {
    const Attribute *goal = goal_of(model);
    bool has_costs = false, has_priors = false;
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++) {
        has_costs |= costs[leaf] > 0;
        has_priors |= packing->priors[leaf] > 0;
    }
    // A calibrated goal is decided even with no evidence, but only a cost can then outweigh a
    // prior.
    form_flag(&model->form, "@weightless@", goal->calibrated && (has_costs || !has_priors));
    form_flag(&model->form, "@costs@", has_costs);
    if (!has_costs)
        return;
    Text *out = c_open_member(model, "model_total", "value", "costs", goal->leaf_count);
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        c_add_count_item(out, costs[leaf]);
    c_close_member(out);
}

static void fill_bits(CModel *model, const Packing *packing) {
    Text *out = form_field(&model->form, "@bits@");
    for (uint32_t r = 0; r < model->system->rules.count; r++) {
        if (packing->bits[r] == NO_INDEX)
            text_format(out, "    %s_ALWAYS,", model->macro_prefix);
        else
            text_format(out, "    %3u,", packing->bits[r]);
        c_add_rule_comment(model, out, " ", r);
    }
    form_set(&model->form, "@bit_type@", c_unsigned_type(8ULL * packing->byte_count));
}

void c_fill_scores(CModel *model, const Packing *packing) {
    const CAttribute *goal = &model->attributes[model->layout.plan.decisions.items[0]];
    const uint32_t leaf_count = goal_of(model)->leaf_count;
    Form *form = &model->form;
    uint64_t scale = 2;
    while (scale <= leaf_count)
        scale *= 2;
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++)
        if (goal_of(model)->calibrated || packing->rules[leaf].count || packing->priors[leaf])
            add_value(model, packing, leaf, scale);
    const Scope scope = {
        "const model_tables *t, const uint8_t *fired, model_total *totals, model_score best",
        "t, fired, totals, best", "model_score", "best"};
    c_cut_into_parts(model, form_field(form, "@tally@"), scope, form_field(form, "@tally_parts@"));
    fill_costs(model, packing, goal->costs);
    fill_bits(model, packing);
    form_set(form, "@score_type@",
             (model->greatest_standing + 1) * scale > UINT32_MAX ? "uint64_t" : "uint32_t");
    form_set_count(form, "@scale@", scale);
    form_set(form, "@goal_type@", goal->type);
    form_set(form, "@goal@", goal->field);
    form_flag(form, "@tallies@", goal_of(model)->calibrated);
    text_format(form_field(form, "@fired@"),
                goal_of(model)->calibrated ? "result->%s.weights.fired" : "result->fired",
                goal->field);
}
