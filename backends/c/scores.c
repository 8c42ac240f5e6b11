// Walking the bits that fired costs a mispredicted branch or several for each case. Instead a byte
// of the mask holds rules for one value only, and indexes a table of their summed weights.
#include "backends/c/scores.h"

#include "backends/c/ranks.h"
#include "backends/c/syntax.h"
#include "runtime/phrase.h"

#include <assert.h>
#include <inttypes.h>

enum {
    FEWEST_RULES_PER_BYTE = 6,
    MOST_WIDENED_SCORES = 6000,
    VECTOR_BYTES = 16,
    TERMS_PER_LINE = 2
};

static const Attribute *goal_of(const CModel *model) {
    assert(model->layout.is_classifier);
    return attribute_at(model->system, model->layout.plan.decisions.items[0]);
}

static uint32_t bytes_for(const Ballot *ballot, const IndexList *rules) {
    return (rules->count + ballot->rules_per_byte - 1) / ballot->rules_per_byte;
}

// A value's rules are dealt round its bytes, which keeps their tables equally small.
static uint32_t rules_in_byte(const Ballot *ballot, const IndexList *rules, uint32_t byte) {
    const uint32_t bytes = bytes_for(ballot, rules);
    return (rules->count - byte + bytes - 1) / bytes;
}

// Sets the size of a mask, and returns the number of scores in all tables.
static uint64_t measure(Ballot *ballot, uint32_t leaf_count, uint32_t rules_per_byte) {
    ballot->rules_per_byte = rules_per_byte;
    uint32_t bytes = 0, unit = 1;
    uint64_t scores = 0;
    for (const IndexList *rules = ballot->rules; rules < ballot->rules + leaf_count; rules++)
        for (uint32_t i = 0; i < bytes_for(ballot, rules); i++, bytes++)
            scores += 1U << rules_in_byte(ballot, rules, i);
    while (unit < bytes && unit < VECTOR_BYTES)
        unit *= 2;
    ballot->byte_count = (bytes + unit - 1) / unit * unit;
    ballot->word_bytes = unit < sizeof(uint64_t) ? unit : sizeof(uint64_t);
    return scores;
}

// One more rule in a byte doubles its table, so it has to save a whole vector of each mask, or
// bring it down to one word.
static bool is_worth_widening(uint32_t bytes_before, uint32_t bytes_after) {
    return bytes_after + VECTOR_BYTES <= bytes_before ||
           (bytes_after <= sizeof(uint64_t) && bytes_before > sizeof(uint64_t));
}

static void choose_width(Ballot *ballot, uint32_t leaf_count) {
    measure(ballot, leaf_count, FEWEST_RULES_PER_BYTE);
    for (uint32_t wider = FEWEST_RULES_PER_BYTE + 1; wider <= 8; wider++) {
        Ballot trial = *ballot;
        if (measure(&trial, leaf_count, wider) <= MOST_WIDENED_SCORES &&
            is_worth_widening(ballot->byte_count, trial.byte_count))
            *ballot = trial;
    }
}

bool ballot_build(Ballot *ballot, CModel *model) {
    const uint32_t leaf_count = goal_of(model)->leaf_count;
    *ballot = (Ballot){.bits = POOL_NEW(model->pool, uint32_t, model->system->rules.count),
                       .rules = POOL_NEW(model->pool, IndexList, leaf_count),
                       .priors = POOL_NEW(model->pool, uint64_t, leaf_count)};
    for (uint32_t r = 0; !model->pool->failed && r < model->system->rules.count; r++) {
        const Rule *rule = &model->system->rules.items[r];
        ballot->bits[r] = NO_INDEX;
        assert(rule->kind == RULE_EVIDENCE && rule->conclusions->value < leaf_count);
        if (rule->premise_count)
            (void)LIST_PUSH(model->pool, &ballot->rules[rule->conclusions->value], r);
        else
            ballot->priors[rule->conclusions->value] += rule->weight;
    }
    if (model->pool->failed)
        return false;
    choose_width(ballot, leaf_count);
    for (uint32_t leaf = 0, first_byte = 0; leaf < leaf_count; leaf++) {
        const IndexList *rules = &ballot->rules[leaf];
        const uint32_t bytes = bytes_for(ballot, rules);
        for (uint32_t i = 0; i < rules->count; i++)
            ballot->bits[rules->items[i]] = 8 * (first_byte + i % bytes) + i / bytes;
        first_byte += bytes;
    }
    return true;
}

// The table for the byte that holds a value's rules `first`, `first + step`, and so on.
static void add_table(CModel *model, const Ballot *ballot, const IndexList *rules, uint32_t first,
                      uint64_t scale, uint64_t base, uint32_t byte) {
    const uint32_t step = bytes_for(ballot, rules), count = rules_in_byte(ballot, rules, first);
    text_format(text_clear(&model->phrase), "%s_score", model->prefix);
    Text *out = c_open_table(model, text_string(&model->phrase), "scores", number_text(byte).text,
                             1U << count);
    for (uint32_t set = 0; set < 1U << count; set++) {
        uint64_t score = base;
        for (uint32_t i = 0; i < count; i++)
            if (set >> i & 1)
                score += scale * model->system->rules.items[rules->items[first + i * step]].weight;
        c_add_count_item(out, score);
    }
    c_close_table(out);
}

static void add_value(CModel *model, const Ballot *ballot, uint32_t leaf, uint64_t scale,
                      uint32_t place) {
    const IndexList *rules = &ballot->rules[leaf];
    // The totals of a calibrated goal are kept, so they are scaled only once they are added up.
    const bool is_kept = goal_of(model)->calibrated;
    const uint64_t base = is_kept ? ballot->priors[leaf] + 1 : scale * ballot->priors[leaf] + place;
    Text *tally = form_field(&model->form, "@tally@");
    if (is_kept)
        text_format(tally, "    totals[%u] = (%s_total)(", leaf, model->prefix);
    else
        text_format(tally, "    best = %s_max(best, ", model->prefix);
    if (!rules->count)
        text_add_count(tally, base);
    for (uint32_t i = 0; i < bytes_for(ballot, rules); i++) {
        const uint32_t byte = ballot->bits[rules->items[i]] / 8;
        add_table(model, ballot, rules, i, is_kept ? 1 : scale, i ? 0 : base, byte);
        text_format(tally, "%s%s_READ(t->scores_%u[fired[%u]])",
                    !i                   ? ""
                    : i % TERMS_PER_LINE ? " + "
                                         : " +\n        ",
                    model->macro_prefix, byte, byte);
    }
    text_add(tally, ");");
    phrase_name(text_clear(&model->phrase), goal_of(model)->values.items[leaf].name);
    c_add_comment(tally, " ", text_string(&model->phrase));
    if (is_kept)
        text_format(
            tally, "    best = %s_max(best, (%s_score)totals[%u] * %s_SCALE + %" PRIu64 "U);\n",
            model->prefix, model->prefix, leaf, model->macro_prefix,
            scale * model->attributes[model->layout.plan.decisions.items[0]].costs[leaf] + place);
}

static void fill_bits(CModel *model, const Ballot *ballot) {
    Text *out = form_field(&model->form, "@bits@");
    for (uint32_t r = 0; r < model->system->rules.count; r++) {
        if (ballot->bits[r] == NO_INDEX)
            text_format(out, "    %s_ALWAYS,", model->macro_prefix);
        else
            text_format(out, "    %3u,", ballot->bits[r]);
        c_add_rule_comment(model, out, " ", r);
    }
    text_add(form_field(&model->form, "@bit_type@"), c_unsigned_type(8ULL * ballot->byte_count));
}

static bool can_lead(const CModel *model, const Ballot *ballot, uint32_t leaf) {
    return goal_of(model)->calibrated || ballot->rules[leaf].count || ballot->priors[leaf];
}

void c_fill_scores(CModel *model, const Ballot *ballot) {
    const CAttribute *goal = &model->attributes[model->layout.plan.decisions.items[0]];
    const uint32_t leaf_count = goal_of(model)->leaf_count;
    Form *form = &model->form;
    Text *values = form_field(form, "@values@");
    text_format(values, "    %s,\n", goal->unknown);
    uint32_t place = 0;
    for (uint32_t leaf = leaf_count; leaf--;)
        if (can_lead(model, ballot, leaf)) {
            text_format(values, "    %s,\n", goal->constants[leaf]);
            place++;
        }
    uint64_t scale = 2;
    while (scale <= place)
        scale *= 2;
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++)
        if (can_lead(model, ballot, leaf))
            add_value(model, ballot, leaf, scale, place--);
    fill_bits(model, ballot);
    text_add(form_field(form, "@score_type@"),
             (model->greatest_standing + 1) * scale > UINT32_MAX ? "uint64_t" : "uint32_t");
    text_add_count(form_field(form, "@scale@"), scale);
    text_add(form_field(form, "@goal_type@"), goal->type);
    text_add(form_field(form, "@goal@"), goal->field);
}
