// How generated C turns weights into certainties and probabilities, when it is asked for them.
#include "runtime/certainty.h"
#include "backends/c/numbers.h"
#include "backends/c/syntax.h"

#include <math.h>

_Static_assert(WEIGHT_PER_HALVING == 4096 && DOUBT_BITS == 18, "certainty.c.in states both");

static void fill_kinds(CModel *model) {
    Form *form = &model->form;
    uint32_t most_leaves = 1;
    LIST_FOR_EACH (const uint32_t, decision, &model->layout.plan.decisions) {
        const Attribute *goal = attribute_at(model->system, *decision);
        form_flag(form, "@evidence@", true);
        form_flag(form, "@rom@", true);
        form_flag(form, "@probabilities@", attribute_has_probabilities(goal));
        form_flag(form, "@plain_evidence@", !attribute_has_probabilities(goal));
        form_flag(form, "@calibrated@", goal->calibrated);
        form_flag(form, "@lists@", goal->is_list);
        form_flag(form, "@doubts@", !goal->is_list);
        if (!goal->is_list && goal->leaf_count > most_leaves)
            most_leaves = goal->leaf_count;
    }
    form_set_count(form, "@most_leaves@", most_leaves);
}

static void fill_types(CModel *model) {
    uint64_t sum = 1, most_values = 0;
    uint32_t dearest = 0;
    LIST_FOR_EACH (const Rule, rule, &model->system->rules)
        sum += rule->kind == RULE_EVIDENCE ? rule->weight : 0;
    LIST_FOR_EACH (const uint32_t, decision, &model->layout.plan.decisions) {
        const Attribute *goal = attribute_at(model->system, *decision);
        most_values = goal->values.count > most_values ? goal->values.count : most_values;
        for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
            if (model->attributes[*decision].costs[leaf] > dearest)
                dearest = model->attributes[*decision].costs[leaf];
    }
    Form *form = &model->form;
    model->greatest_standing = sum + dearest;
    form_set(form, "@total_type@", model->greatest_standing > UINT32_MAX ? "uint64_t" : "uint32_t");
    form_set(form, "@leader_type@", c_unsigned_type(most_values));
}

static void add_share(CModel *model, const char *value, double probability) {
    Text *out = form_field(&model->form, "@shares@");
    text_format(out, "        {%s, ", value);
    c_add_fraction(model, out, probability);
    text_add(out, "},\n");
}

// The leaves that a list rule names, and then what each of the others has.
static uint32_t add_shares(CModel *model, const Rule *rule) {
    const uint32_t goal = rule->conclusions->attribute, leader = rule->conclusions->value;
    const CAttribute *named = &model->attributes[goal];
    add_share(model, named->constants[leader], rule->certainty);
    uint32_t unnamed = !leader;
    for (const ClassShare *other = rule->others; other < rule->others + rule->other_count;
         other++) {
        add_share(model, named->constants[other->leaf], other->probability);
        unnamed += other->leaf == unnamed;
        unnamed += leader == unnamed;
    }
    const bool has_rest = unnamed < attribute_at(model->system, goal)->leaf_count;
    add_share(model, "0", has_rest ? rule_probability(model->system, rule, unnamed) : 0);
    return rule->other_count + 2;
}

static void fill_shares(CModel *model) {
    enum { BASES_BEFORE_LISTS = 4 };
    uint32_t count = 0;
    for (uint32_t r = 0; r < model->system->rules.count; r++) {
        if (model->system->rules.items[r].kind != RULE_LIST)
            continue;
        c_add_rule_comment(model, form_field(&model->form, "@shares@"), "        ", r);
        model->first_shares[r] = count;
        count += add_shares(model, &model->system->rules.items[r]);
    }
    form_set_count(&model->form, "@share_count@", count);
    form_set(&model->form, "@basis_type@", c_unsigned_type(count + BASES_BEFORE_LISTS));
}

// A cost adds to a total for the decision. The least is taken off all, so that none is negative.
static void find_costs(CModel *model, uint32_t index) {
    const Attribute *goal = attribute_at(model->system, index);
    uint32_t *costs = POOL_NEW(model->pool, uint32_t, goal->leaf_count);
    model->attributes[index].costs = costs;
    if (!costs || !goal->calibrated)
        return;
    double least = INFINITY;
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        least = fmin(least, goal->values.items[leaf].cost);
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        costs[leaf] =
            (uint32_t)(factor_weight(goal->values.items[leaf].cost) - factor_weight(least));
}

bool c_fill_certainty(CModel *model) {
    Form *form = &model->form;
    LIST_FOR_EACH (const uint32_t, decision, &model->layout.plan.decisions)
        find_costs(model, *decision);
    model->first_shares = POOL_NEW(model->pool, uint32_t, model->system->rules.count);
    if (model->pool->failed)
        return false;
    fill_kinds(model);
    fill_types(model);
    fill_shares(model);
    Text *factors = form_field(form, "@doubt_factors@");
    for (int bit = 0; bit < DOUBT_BITS; bit++) {
        text_add(factors, bit % 3 ? " " : "        ");
        c_add_fraction(model, factors, DOUBT_FACTORS[bit]);
        text_add(factors, bit % 3 == 2 ? ",\n" : ",");
    }
    return true;
}
