// The CLIPS back end: the declarations, a defrule for each rule, the part of the engine that they
// need, and the same rules as data for a consultation to reason about.
#include "backends/clips/base.h"
#include "runtime/certainty.h"
#include "runtime/flag.h"
#include "runtime/notation.h"
#include "runtime/phrase.h"

extern const char backends_clips_model_clp_in[], backends_clips_engine_clp_in[],
    backends_clips_questions_clp_in[], backends_clips_dialogue_clp_in[];

static void add_comment(Text *out, const char *indent, const char *lines) {
    while (*lines) {
        const size_t length = strcspn(lines, "\n");
        text_format(out, "%s; %.*s\n", indent, (int)length, lines);
        lines += length + (lines[length] == '\n');
    }
}

static void fill_banner(ClipsBase *base, bool has_alias) {
    const uint32_t count = base->system->rules.count;
    Text *lines = text_clear(&base->phrase);
    text_format(lines,
                "%u rule%s compiled by Charade for CLIPS 6.30 and later. To change them, edit "
                "their source.\n",
                count, plural(count));
    phrase_controls(lines, base->system);
    add_comment(form_field(&base->form, "@banner@"), "", text_string(lines));
    text_format(form_field(&base->form, "@consult_name@"), "%s%sconsult",
                has_alias ? "" : base->prefix, has_alias ? "" : "-");
    form_flag(&base->form, "@alias@", has_alias);
}

static void list_attribute(ClipsBase *base, const char *key, uint32_t attribute) {
    text_format(form_field(&base->form, key), " %s", base->attributes[attribute].slot);
}

static void add_slot(ClipsBase *base, uint32_t index) {
    Text *slots = form_field(&base->form, "@slots@");
    text_format(slots, "   (slot %s)", base->attributes[index].slot);
    phrase_attribute(text_clear(&base->phrase), attribute_at(base->system, index));
    if (base->attributes[index].has_strings)
        text_add(&base->phrase, " (give these as strings)");
    add_comment(slots, "  ", text_string(&base->phrase));
}

static void add_input(ClipsBase *base, uint32_t index, uint32_t position) {
    const char *slot = base->attributes[index].slot;
    list_attribute(base, "@inputs@", index);
    text_format(form_field(&base->form, "@given_slots@"), "\n      (%s (nth$ %u ?given))", slot,
                position);
    form_flag(&base->form, "@given_outputs@", base->layout.attributes[index].is_output);
}

static void add_range(ClipsBase *base, uint32_t index) {
    const Attribute *attribute = attribute_at(base->system, index);
    const NumberList *points = &base->layout.plan.attributes[index].points;
    if (!points->count && !attribute->values.count)
        return;
    Text *out = form_field(&base->form, points->count ? "@points@" : "@values@");
    text_format(out, "      (case %s then (create$", base->attributes[index].slot);
    LIST_FOR_EACH (const double, point, points) {
        text_add(out, " ");
        clips_add_number(out, *point);
    }
    LIST_FOR_EACH (const Value, value, &attribute->values) {
        text_add(out, " ");
        clips_add_value(base, out, index, value->name);
    }
    text_add(out, "))\n");
}

static void add_label(ClipsBase *base, uint32_t index) {
    const char *name = attribute_at(base->system, index)->name,
               *slot = base->attributes[index].slot;
    if (!strcmp(name, slot))
        return;
    Text *out = form_field(&base->form, "@labels@");
    text_format(out, "      (case %s then ", slot);
    phrase_name(text_clear(&base->phrase), name);
    clips_add_string(out, text_string(&base->phrase));
    text_add(out, ")\n");
}

static void add_costs(ClipsBase *base, uint32_t index) {
    const Attribute *attribute = attribute_at(base->system, index);
    if (!attribute->calibrated || !base->layout.plan.attributes[index].evidence.count)
        return;
    Text *out = form_field(&base->form, "@costs@");
    text_format(out, "      (case %s then (create$", base->attributes[index].slot);
    for (uint32_t leaf = 0; leaf < attribute->leaf_count; leaf++)
        text_format(out, " %d", factor_weight(attribute->values.items[leaf].cost));
    text_add(out, "))\n");
}

static void fill_attributes(ClipsBase *base) {
    const Layout *layout = &base->layout;
    uint32_t input_count = 0;
    for (uint32_t a = 0; a < base->system->attributes.count; a++) {
        if (layout->attributes[a].is_input)
            add_slot(base, a);
        if (!clips_is_used(base, a))
            continue;
        if (layout->attributes[a].is_input)
            add_input(base, a, ++input_count);
        if (attribute_at(base->system, a)->is_date)
            list_attribute(base, "@date_attributes@", a);
        if (attribute_at(base->system, a)->open)
            list_attribute(base, "@open_attributes@", a);
        add_range(base, a);
        add_label(base, a);
        add_costs(base, a);
        form_flag(&base->form, "@narrowing@", clips_has_range(base, a));
        form_flag(&base->form, "@groups@",
                  clips_has_range(base, a) && layout->attributes[a].group_count);
    }
    const IndexList *goals = &base->system->goals;
    LIST_FOR_EACH (const uint32_t, sought, goals->count ? goals : &layout->plan.outputs)
        list_attribute(base, "@sought@", *sought);
    LIST_FOR_EACH (const uint32_t, output, &layout->plan.outputs)
        list_attribute(base, "@outputs@", *output);
    LIST_FOR_EACH (const uint32_t, decision, &layout->plan.decisions)
        list_attribute(base, "@decisions@", *decision);
}

static void fill_asked_last(ClipsBase *base) {
    bool *listed = POOL_NEW(base->pool, bool, base->system->attributes.count);
    LIST_FOR_EACH (const Rule, rule, &base->system->rules)
        for (uint32_t i = 0; listed && rule->kind == RULE_EXACT && i < rule->conclusion_count;
             i++) {
            const uint32_t attribute = rule->conclusions[i].attribute;
            if (!listed[attribute] && base->layout.attributes[attribute].is_input)
                list_attribute(base, "@asked_last@", attribute);
            listed[attribute] = true;
        }
}

static void add_condition(ClipsBase *base, Text *out, uint32_t number) {
    const Check *check = &base->layout.checks.items[number];
    const uint32_t index = check->condition.attribute;
    const Attribute *attribute = attribute_at(base->system, index);
    const AttributeLayout *place = &base->layout.attributes[index];
    text_format(out, "   (%s-add-condition ", base->prefix);
    clips_add_condition(base, out, &check->condition);
    text_format(out, " %s ", base->attributes[index].slot);
    if (number < place->first_check + place->group_count) {
        text_add(out, "group ");
        clips_add_value(base, out, index, attribute->values.items[check->condition.value].name);
    } else {
        text_add(out, check->condition.op == OP_UNKNOWN ? "unknown nil"
                      : check->definite                 ? "value nil"
                                                        : "bound nil");
    }
    LIST_FOR_EACH (const Span, span, &check->spans)
        text_format(out, " %u %u", span->low, span->high);
    // Where no range is kept, a group that the case gives is a cell of its own.
    for (uint32_t v = attribute->leaf_count; v < attribute->values.count; v++)
        if (!clips_has_range(base, index) && check_accepts(check, &attribute->values.items[v]))
            text_format(out, " %u %u", v + 1, v + 1);
    text_format(out, ") ; %u\n", number + 1);
}

static void add_rule_data(ClipsBase *base, Text *out, uint32_t index) {
    const Rule *rule = &base->system->rules.items[index];
    text_format(out, "   (%s-add-rule ?t %s %u", base->prefix, base->rules[index],
                rule->kind == RULE_EVIDENCE ? rule->weight : 0);
    for (uint32_t i = 0; i < rule->premise_count; i++)
        text_format(out, " %u", layout_premise(&base->layout, index, i) + 1);
    text_add(out, " gives");
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        text_format(out, " %u", layout_conclusion(&base->layout, index, i) + 1);
    text_add(out, ")\n");
    form_flag(&base->form, "@constraints_sought@",
              !rule->conclusion_count && !base->system->goals.count);
}

static bool write_base(ClipsBase *base, const Emission *emission) {
    static const char *const lists[] = {
        "@slots@",      "@inputs@",     "@outputs@",        "@decisions@", "@values@",
        "@points@",     "@labels@",     "@conditions@",     "@sought@",    "@given_slots@",
        "@rule_table@", "@asked_last@", "@date_attributes@"};
    const Layout *layout = &base->layout;
    Form *form = &base->form;
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        form_field(form, lists[i]);
    text_format(form_field(form, "model-"), "%s-", base->prefix);
    fill_banner(base, !emission->prefix);
    fill_attributes(base);
    fill_asked_last(base);
    flag_add_words(form_field(form, "@false_words@"), VALUE_FALSE, '"', " ");
    flag_add_words(form_field(form, "@true_words@"), VALUE_TRUE, '"', " ");
    const StringList missing = notation_of(base->system, base->pool).missing;
    for (uint32_t i = 0; !base->pool->failed && i < missing.count; i++) {
        text_add(form_field(form, "@missing_words@"), " ");
        clips_add_string(form_field(form, "@missing_words@"), missing.items[i]);
    }
    for (uint32_t bit = 0; bit < DOUBT_BITS; bit++) {
        text_add(form_field(form, "@doubt_factors@"), " ");
        clips_add_number(form_field(form, "@doubt_factors@"), DOUBT_FACTORS[bit]);
    }
    clips_fill_rules(base);
    for (uint32_t check = 0; check < layout->checks.count; check++)
        add_condition(base, form_field(form, "@conditions@"), check);
    for (uint32_t rule = 0; rule < base->system->rules.count; rule++)
        add_rule_data(base, form_field(form, "@rule_table@"), rule);
    form_flag(form, "@evidence@", layout->plan.decisions.count);
    form_flag(form, "@stages@", layout->plan.decisions.count && !layout->is_classifier);
    form_flag(form, "@conflicts@", layout->plan.can_conflict);
    form_flag(form, "@numbers@", layout->has_numbers);
    form_flag(form, "@dates@", layout->has_dates);
    form_fill(form, backends_clips_engine_clp_in, form_field(form, "@engine@"));
    form_fill(form, backends_clips_questions_clp_in, form_field(form, "@consult@"));
    text_add(form_field(form, "@consult@"), "\n");
    form_fill(form, backends_clips_dialogue_clp_in, form_field(form, "@consult@"));
    return !base->pool->failed && !base->phrase.failed &&
           form_write(form, backends_clips_model_clp_in, emission->out);
}

// CLIPS's reader takes a backspace as an order to delete, even inside a string.
static bool values_are_readable(const Emission *emission) {
    LIST_FOR_EACH (const Attribute, attribute, &emission->system->attributes)
        LIST_FOR_EACH (const Value, value, &attribute->values)
            if (strchr(value->name, '\b'))
                return report_error(emission->diagnostics, attribute->where,
                                    "a value of '%s' holds a backspace, which CLIPS cannot read",
                                    attribute->name);
    return true;
}

bool emit_clips(const Emission *emission) {
    if (!values_are_readable(emission))
        return false;
    ClipsBase base;
    const bool done = clips_base_build(&base, emission) && write_base(&base, emission);
    clips_base_free(&base);
    return done || report_out_of_memory(emission->diagnostics);
}
