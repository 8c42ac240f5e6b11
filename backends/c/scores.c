// Walking the bits that fired costs a mispredicted branch or several for each case. Instead a byte
// of the mask holds rules for one value only, and indexes a table of their summed weights.
#include "backends/c/scores.h"

#include "backends/c/ranks.h"
#include "backends/c/syntax.h"
#include "backends/phrase.h"

// More would halve the bytes only slowly, while each doubles the tables.
enum { RULES_PER_BYTE = 6, TERMS_PER_LINE = 3 };

static const Attribute *goal_of(const CModel *model) {
    return attribute_at(model->system, model->layout.plan.decisions.items[0]);
}

static uint32_t bytes_for(const IndexList *rules) {
    return (rules->count + RULES_PER_BYTE - 1) / RULES_PER_BYTE;
}

bool ballot_build(Ballot *ballot, CModel *model) {
    const uint32_t leaf_count = goal_of(model)->leaf_count;
    *ballot = (Ballot){.bits = POOL_NEW(model->pool, uint32_t, model->system->rules.count),
                       .rules = POOL_NEW(model->pool, IndexList, leaf_count),
                       .priors = POOL_NEW(model->pool, uint64_t, leaf_count),
                       .word_bytes = 1};
    for (uint32_t r = 0; !model->pool->failed && r < model->system->rules.count; r++) {
        const Rule *rule = &model->system->rules.items[r];
        ballot->bits[r] = NO_INDEX;
        if (rule->premise_count)
            (void)LIST_PUSH(model->pool, &ballot->rules[rule->conclusions->value], r);
        else
            ballot->priors[rule->conclusions->value] += rule->weight;
    }
    // A value's rules are dealt round its bytes, which keeps their tables equally small.
    for (uint32_t leaf = 0; !model->pool->failed && leaf < leaf_count; leaf++) {
        const IndexList *rules = &ballot->rules[leaf];
        const uint32_t bytes = bytes_for(rules);
        for (uint32_t i = 0; i < rules->count; i++)
            ballot->bits[rules->items[i]] = 8 * (ballot->byte_count + i % bytes) + i / bytes;
        ballot->byte_count += bytes;
    }
    // Past one word, pairs of words suit the vector registers of any processor that has them.
    uint32_t unit = 1;
    while (unit < ballot->byte_count && unit < 16)
        unit *= 2;
    ballot->byte_count = (ballot->byte_count + unit - 1) / unit * unit;
    ballot->word_bytes = unit < 8 ? unit : 8;
    return !model->pool->failed;
}

// The table for the byte that holds a value's rules `first`, `first + step`, and so on.
static void add_table(CModel *model, const IndexList *rules, uint32_t first, uint64_t scale,
                      uint64_t base, uint32_t byte) {
    const uint32_t step = bytes_for(rules), count = (rules->count - first + step - 1) / step;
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
    const uint64_t base = scale * ballot->priors[leaf] + place;
    Text *tally = form_field(&model->form, "@tally@");
    text_format(tally, "    best = %s_max(best, ", model->prefix);
    if (!rules->count)
        text_add_count(tally, base);
    for (uint32_t i = 0; i < bytes_for(rules); i++) {
        const uint32_t byte = ballot->bits[rules->items[i]] / 8;
        add_table(model, rules, i, scale, i ? 0 : base, byte);
        text_format(tally, "%st->scores_%u[fired[%u]]",
                    !i                   ? ""
                    : i % TERMS_PER_LINE ? " + "
                                         : " +\n        ",
                    byte, byte);
    }
    text_add(tally, ");");
    phrase_name(text_clear(&model->phrase), goal_of(model)->values.items[leaf].name);
    c_add_comment(tally, " ", text_string(&model->phrase));
}

static void fill_bits(CModel *model, const Ballot *ballot) {
    Text *out = form_field(&model->form, "@bits@");
    for (uint32_t r = 0; r < model->system->rules.count; r++) {
        if (ballot->bits[r] == NO_INDEX)
            text_format(out, "    %s_ALWAYS,", model->macro_prefix);
        else
            text_format(out, "    %3u,", ballot->bits[r]);
        phrase_rule(text_clear(&model->phrase), model->system, &model->system->rules.items[r]);
        c_add_comment(out, " ", text_string(&model->phrase));
    }
    text_add(form_field(&model->form, "@bit_type@"), c_unsigned_type(8ULL * ballot->byte_count));
}

static bool is_supported(const Ballot *ballot, uint32_t leaf) {
    return ballot->rules[leaf].count || ballot->priors[leaf];
}

void c_fill_scores(CModel *model, const Ballot *ballot) {
    const CAttribute *goal = &model->attributes[model->layout.plan.decisions.items[0]];
    const uint32_t leaf_count = goal_of(model)->leaf_count;
    Form *form = &model->form;
    Text *values = form_field(form, "@values@");
    text_format(values, "    %s,\n", goal->unknown);
    uint32_t place = 0;
    for (uint32_t leaf = leaf_count; leaf--;)
        if (is_supported(ballot, leaf)) {
            text_format(values, "    %s,\n", goal->constants[leaf]);
            place++;
        }
    uint64_t scale = 2, total = 1;
    while (scale <= place)
        scale *= 2;
    for (uint32_t leaf = 0; leaf < leaf_count; leaf++)
        if (is_supported(ballot, leaf))
            add_value(model, ballot, leaf, scale, place--);
    LIST_FOR_EACH (const Rule, rule, &model->system->rules)
        total += rule->weight;
    fill_bits(model, ballot);
    text_add(form_field(form, "@score_type@"),
             total * scale > UINT32_MAX ? "uint64_t" : "uint32_t");
    text_add_count(form_field(form, "@scale@"), scale);
    text_add(form_field(form, "@goal_type@"), goal->type);
    text_add(form_field(form, "@goal@"), goal->field);
}
