// Walking the bits that fired costs a mispredicted branch or several for each case. Instead each
// byte of the mask indexes a table of its rules' summed weights, and one of a scorecard's points.
#include "backends/c/packing.h"
#include "backends/c/parts.h"
#include "backends/c/syntax.h"
#include "backends/c/tables.h"
#include "runtime/certainty.h"
#include "runtime/phrase.h"

enum { TERMS_PER_LINE = 2 };

// What the rules of one value add up to: `base`, and each one's weight times `times`, over `over`.
typedef struct Sum {
    const char *name, *type; // of its tables
    uint64_t base, times, over;
} Sum;

// The table for the byte that holds a value's rules `first`, `first + step`, and so on.
static void add_table(CModel *model, const Packing *packing, const IndexList *rules, uint32_t first,
                      Sum sum, uint32_t byte) {
    const uint32_t step = bytes_for(packing, rules), count = rules_in_byte(packing, rules, first);
    Text *out = c_open_member(model, sum.type, sum.name, number_text(byte).text, 1U << count);
    for (uint32_t set = 0; set < 1U << count; set++) {
        uint64_t weight = 0;
        for (uint32_t i = 0; i < count; i++)
            if (set >> i & 1)
                weight += model->system->rules.items[rules->items[first + i * step]].weight;
        c_add_count_item(out, (first ? 0 : sum.base) + weight * sum.times / sum.over);
    }
    c_close_member(out);
}

// Adds the tables, and appends the expression that reads them.
static void add_sum(CModel *model, const Packing *packing, uint32_t leaf, Sum sum, Text *out) {
    const IndexList *rules = &packing->rules[leaf];
    if (!rules->count)
        text_add_count(out, sum.base);
    for (uint32_t i = 0; i < bytes_for(packing, rules); i++) {
        const uint32_t byte = packing->bits[rules->items[i]] / 8;
        add_table(model, packing, rules, i, sum, byte);
        if (i)
            text_add(out, i % TERMS_PER_LINE ? " + " : " +\n        ");
        text_format(out, "%s_READ(t->%s_%u[fired[%u]])", model->macro_prefix, sum.name, byte, byte);
    }
}

static void add_value(CModel *model, const Packing *packing, uint32_t leaf, uint64_t scale) {
    const uint64_t start = packing->priors[leaf] + packing->named->costs[leaf];
    const Sum score = {"scores", "model_score", scale * start + scale - 1 - (leaf + 1), scale, 1};
    Text *tally = form_field(&model->form, "@tally@");
    text_format(tally, "    best = %s_higher(best, totals, ", model->prefix);
    add_sum(model, packing, leaf, score, tally);
    text_add(tally, ");");
    phrase_name(text_clear(&model->phrase), packing->goal->values.items[leaf].name);
    c_add_comment(tally, " ", text_string(&model->phrase));
}

static void fill_points(CModel *model, const Packing *packing) {
    Form *form = &model->form;
    const CAttribute *named = packing->named;
    const uint64_t point = (uint64_t)factor_weight(packing->goal->odds_per_point);
    Text *out = form_field(form, "@add_points@");
    text_format(out, "    result->%s.points[%s] = 0;\n", named->field, named->unknown);
    for (uint32_t leaf = 0; leaf < packing->goal->leaf_count; leaf++) {
        const Sum points = {"points", "uint32_t", packing->priors[leaf] / point, 1, point};
        text_format(out, "    result->%s.points[%s] = ", named->field, named->constants[leaf]);
        add_sum(model, packing, leaf, points, out);
        text_add(out, ";\n");
    }
    const Scope scope = {"const model_tables *t, const uint8_t *fired, model_result *result",
                         .arguments = "t, fired, result"};
    c_cut_into_parts(model, out, scope, form_field(form, "@tally_parts@"));
    c_add_signed_score(model, model->layout.plan.outputs.items[0], form_field(form, "@card@"), out);
}

static void fill_costs(CModel *model, const Packing *packing) {
    const Attribute *goal = packing->goal;
    const uint32_t *costs = packing->named->costs;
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

void c_fill_scores(CModel *model, const Packing *packing) {
    const Attribute *goal = packing->goal;
    Form *form = &model->form;
    uint64_t scale = 2;
    while (scale <= goal->leaf_count)
        scale *= 2;
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        if (goal->calibrated || packing->rules[leaf].count || packing->priors[leaf])
            add_value(model, packing, leaf, scale);
    const Scope scope = {"const model_tables *t, const uint8_t *fired, model_total *totals",
                         "t, fired, totals", "model_score", "best"};
    c_cut_into_parts(model, form_field(form, "@tally@"), scope, form_field(form, "@tally_parts@"));
    if (is_scorecard(goal))
        fill_points(model, packing);
    fill_costs(model, packing);
    form_set(form, "@score_type@",
             (model->greatest_standing + 1) * scale > UINT32_MAX ? "uint64_t" : "uint32_t");
    form_set_count(form, "@scale@", scale);
    form_flag(form, "@tallies@", goal->calibrated);
    if (goal->calibrated)
        text_format(form_set(form, "@fired@", ""), "result->%s.weights.fired",
                    packing->named->field);
    form_fill(form, backends_c_scores_c_in, form_field(form, "@deciding@"));
}
