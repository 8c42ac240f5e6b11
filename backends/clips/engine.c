// The tables of the engine, and the flags that choose its parts.
#include "backends/clips/base.h"
#include "runtime/certainty.h"
#include "runtime/flag.h"
#include "runtime/scorecard.h"

static void add_points(ClipsBase *base, uint32_t index) {
    Text *out = clips_open_case(base, "@points@", index);
    text_add(out, "(create$");
    clips_add_numbers(out, base->layout.plan.attributes[index].points);
    text_add(out, "))\n");
}

static void add_flag(ClipsBase *base, uint32_t index, uint32_t truth) {
    Text *out = clips_open_case(base, "@flags@", index);
    text_add(out, "(create$ ");
    clips_add_datum(base, out, index, (Datum){.value = !truth});
    text_add(out, " ");
    clips_add_datum(base, out, index, (Datum){.value = truth});
    text_add(out, "))\n");
}

static void add_words(Text *out, StringList words) {
    LIST_FOR_EACH (const char *const, word, &words) {
        text_add(out, " ");
        clips_add_string(out, *word);
    }
}

// Unless it has only the words of the whole table.
static void add_unknowns(ClipsBase *base, uint32_t index) {
    const StringList words = base->attributes[index].notation.missing;
    const NumberList codes = clips_codes(base, index);
    if (!codes.count && words.count == base->notation.missing.count)
        return;
    Text *out = clips_open_case(base, "@unknowns@", index);
    text_add(out, "(create$");
    add_words(out, words);
    clips_add_numbers(out, codes);
    text_add(out, "))\n");
    form_flag(&base->form, "@codes@", codes.count);
}

static void add_input(ClipsBase *base, uint32_t index) {
    const char *slot = base->attributes[index].slot;
    text_format(form_field(&base->form, "@given_slots@"), "\n   (slot %s)", slot);
    Text *values = form_field(&base->form, "@given_values@");
    if (base->attributes[index].is_operand || attribute_at(base->system, index)->formula)
        text_format(values, "\n      (%s ?x.%s)", slot, slot);
    else
        text_format(values, "\n      (%s (%s-read ?case %s))", slot, base->prefix, slot);
}

static void add_attribute(ClipsBase *base, uint32_t index) {
    const Attribute *attribute = attribute_at(base->system, index);
    if (base->layout.attributes[index].is_input)
        add_input(base, index);
    if (attribute->values.count)
        clips_list_values(base, "@values@", index);
    if (base->layout.plan.attributes[index].points.count)
        add_points(base, index);
    add_unknowns(base, index);
    form_flag(&base->form, "@numbers@", attribute->kind == ATTRIBUTE_NUMBER);
    if (attribute->is_date)
        clips_list(base, "@dates@", index);
    if (attribute->open)
        clips_list(base, "@open@", index);
    if (flag_true_value(attribute) != NO_INDEX)
        add_flag(base, index, flag_true_value(attribute));
    if (clips_has_range(base, index)) {
        clips_list(base, "@narrowing@", index);
        if (base->layout.attributes[index].group_count)
            clips_list(base, "@groups@", index);
    }
}

// A variable for each leaf, since CLIPS copies a whole list to change one item.
static void add_sums(ClipsBase *base, uint32_t index) {
    const Attribute *goal = attribute_at(base->system, index);
    const char *weight = "?e:weight";
    if (is_scorecard(goal))
        weight = pool_format(base->pool, "?e:weight (* ?e:points %d)",
                             factor_weight(goal->odds_per_point));
    Text *out = clips_open_case(base, "@sums@", index);
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        text_format(out, "%s(bind ?t%u %d)", leaf ? " " : "", leaf,
                    factor_weight(goal->values.items[leaf].cost));
    text_format(out, "\n         (do-for-all-facts ((?e %s-evidence)) TRUE (switch ?e:value",
                base->prefix);
    for (uint32_t leaf = 0; weight && leaf < goal->leaf_count; leaf++) {
        text_add(out, "\n            (case ");
        clips_add_datum(base, out, index, (Datum){.value = leaf});
        text_format(out, " then (bind ?t%1$u (+ ?t%1$u %2$s)))", leaf, weight);
    }
    text_add(out, "))\n         (create$");
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        text_format(out, " ?t%u", leaf);
    text_add(out, "))\n");
}

static void add_decision(ClipsBase *base, uint32_t index) {
    const Attribute *goal = attribute_at(base->system, index);
    clips_list(base, "@decisions@", index);
    if (attribute_has_probabilities(goal))
        clips_list(base, "@probabilities@", index);
    clips_list(base, goal->is_list ? "@lists@" : "@weighing@", index);
    if (!goal->is_list)
        add_sums(base, index);
    form_flag(&base->form, "@calibrated@", goal->calibrated);
    Text *costs = clips_open_case(base, "@costs@", index);
    text_add(costs, "(create$");
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++) {
        text_format(costs, " %d", factor_weight(goal->values.items[leaf].cost));
        form_flag(&base->form, "@has_costs@", goal->values.items[leaf].cost != 1);
    }
    text_add(costs, "))\n");
    if (is_scorecard(goal))
        text_format(clips_open_case(base, "@scoring@", index), "(create$ %d %u))\n",
                    factor_weight(goal->odds_per_point),
                    has_signed_score(goal) ? scorecard_positive(base->system, index) + 1 : 0);
}

static void add_condition(ClipsBase *base, Text *out, uint32_t number) {
    const Check *check = &base->layout.checks.items[number];
    const Condition *condition = &check->condition;
    const uint32_t index = condition->attribute;
    const Attribute *attribute = attribute_at(base->system, index);
    const AttributeLayout *place = &base->layout.attributes[index];
    const bool has_range = clips_has_range(base, index);
    const bool is_group = has_range && number < place->first_check + place->group_count;
    text_format(out, "   (%s-add-condition ", base->prefix);
    clips_add_condition(base, out, condition);
    text_format(out, " %s ", base->attributes[index].slot);
    if (is_group || check->definite) {
        text_add(out, is_group ? "group " : "value ");
        clips_add_datum(base, out, index, (Datum){condition->value, condition->number});
    } else {
        text_add(out, condition->op == OP_UNKNOWN ? "unknown nil" : "bound nil");
    }
    LIST_FOR_EACH (const Span, span, &check->spans)
        text_format(out, " %u %u", span->low, span->high);
    // Where no range is kept, a group that the case gives is a cell of its own.
    for (uint32_t v = attribute->leaf_count; v < attribute->values.count; v++)
        if (!has_range && check_accepts(check, &attribute->values.items[v]))
            text_format(out, " %u %u", v + 1, v + 1);
    text_format(out, ") ; %u\n", number + 1);
}

static void fill_words(ClipsBase *base) {
    flag_add_words(form_field(&base->form, "@false_words@"), VALUE_FALSE, '"', " ");
    flag_add_words(form_field(&base->form, "@true_words@"), VALUE_TRUE, '"', " ");
    add_words(form_field(&base->form, "@missing_words@"), base->notation.missing);
}

void clips_fill_engine(ClipsBase *base) {
    static const char *const may_be_empty[] = {"@outputs@", "@given_values@", "@given_slots@"};
    const Layout *layout = &base->layout;
    Form *form = &base->form;
    for (size_t i = 0; i < COUNT_OF(may_be_empty); i++)
        form_field(form, may_be_empty[i]);
    for (uint32_t a = 0; a < base->system->attributes.count; a++)
        if (clips_is_used(base, a))
            add_attribute(base, a);
    LIST_FOR_EACH (const uint32_t, output, &layout->plan.outputs) {
        clips_list(base, "@outputs@", *output);
        clips_list(base, layout->attributes[*output].is_input ? "@given_outputs@" : "@goals@",
                   *output);
    }
    LIST_FOR_EACH (const uint32_t, decision, &layout->plan.decisions)
        add_decision(base, *decision);
    for (uint32_t check = 0; check < layout->checks.count; check++)
        add_condition(base, form_field(form, "@conditions@"), check);
    fill_words(base);
    form_flag(form, "@has_dates@", layout->has_dates);
    form_flag(form, "@exact@", layout->plan.can_conflict);
    form_flag(form, "@turns@", !layout->is_classifier);
}
