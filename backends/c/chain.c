// The general engine in C: the rules as tables for chain.c.in, which grow linearly with them.
#include "backends/c/model.h"
#include "backends/c/syntax.h"
#include "runtime/phrase.h"

#include <assert.h>

typedef struct Chain {
    CModel *model;
    Form *form;
    const char **conditions; // the constant of each check
    const char **attributes; // the constant of each attribute that matters, else NULL
    const char **points;     // the table of each number's operands
    uint32_t span_count, flag_count, largest_index;
    bool narrowing;
} Chain;

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static const char *name_condition(CModel *model, const Condition *condition) {
    static const char *const verbs[] = {"is", "is not", "lt",      "le",    "gt",
                                        "ge", "in",     "missing", "not in"};
    const Attribute *attribute = attribute_at(model->system, condition->attribute);
    Text *words = text_clear(&model->phrase);
    assert(condition->op < COUNT_OF(verbs));
    text_format(words, "%s %s ", model->attributes[condition->attribute].field,
                verbs[condition->op]);
    if (operator_has_set(condition->op))
        for (uint32_t i = 0; i < condition->value; i++)
            text_format(words, "%s ", attribute->values.items[condition->set[i]].name);
    else if (condition->op != OP_UNKNOWN && attribute->kind == ATTRIBUTE_NUMBER)
        text_format(words, "%s%s", condition->number < 0 ? "minus " : "",
                    attribute_number_text(attribute, condition->number).text);
    else if (condition->op != OP_UNKNOWN)
        text_add(words, attribute->values.items[condition->value].name);
    return c_constant(model, text_string(words));
}

static void add_cell(const Chain *chain, Text *out, uint32_t attribute, uint32_t cell) {
    const CAttribute *named = &chain->model->attributes[attribute];
    text_add(out, ", ");
    if (named->constants)
        text_add(out, cell ? named->constants[cell - 1] : named->unknown);
    else
        text_add_count(out, cell);
}

static void add_condition(Chain *chain, uint32_t index) {
    const Check *check = &chain->model->layout.checks.items[index];
    const uint32_t attribute = check->condition.attribute;
    const char *name = chain->conditions[index] = name_condition(chain->model, &check->condition);
    if (check->condition.op == OP_UNKNOWN && !chain->model->layout.attributes[attribute].is_input)
        text_format(form_field(chain->form, "@hidden@"),
                    "    state.holds[%s] = true; // no case gives a goal\n", name);
    text_format(form_field(chain->form, "@condition_names@"), "    %s = %u,\n", name,
                chain->span_count);
    Text *out = form_field(chain->form, "@spans@");
    for (uint32_t i = 0; i < larger(check->spans.count, 1); i++, chain->span_count++) {
        const Span span = check->spans.count ? check->spans.items[i] : (Span){1, 0};
        text_format(out, "    {%s, %s", name, chain->attributes[attribute]);
        add_cell(chain, out, attribute, span.low);
        add_cell(chain, out, attribute, span.high);
        text_add(out, !chain->narrowing ? "},\n" : check->definite ? ", true},\n" : ", false},\n");
    }
}

static void add_points(Chain *chain, uint32_t attribute) {
    CModel *model = chain->model;
    const NumberList *points = &model->layout.plan.attributes[attribute].points;
    chain->points[attribute] = "NULL";
    if (!points->count)
        return;
    chain->points[attribute] = c_symbol(model, model->attributes[attribute].field, "points");
    Text *out = form_field(chain->form, "@points@");
    text_format(out, "static const double %s[%u] = {\n", chain->points[attribute], points->count);
    LIST_FOR_EACH (const double, point, points)
        c_add_number_item(out, *point);
    text_add(out, "\n};\n");
}

static void add_attribute_row(Chain *chain, uint32_t cell_count, const char *comment) {
    Text *out = form_field(chain->form, "@attributes@");
    text_format(out, "    {%u", chain->span_count);
    if (chain->narrowing)
        text_format(out, ", %u, %u", cell_count, chain->flag_count);
    text_format(out, "}, // %s\n", comment);
}

static void add_attribute(Chain *chain, uint32_t index) {
    CModel *model = chain->model;
    const AttributeLayout *place = &model->layout.attributes[index];
    const uint32_t cell_count = model->layout.plan.attributes[index].cell_count;
    text_format(text_clear(&model->phrase), "at %s", model->attributes[index].field);
    chain->attributes[index] = c_constant(model, text_string(&model->phrase));
    text_format(form_field(chain->form, "@attribute_names@"), "    %s,\n",
                chain->attributes[index]);
    add_attribute_row(chain, cell_count, model->attributes[index].field);
    chain->flag_count += place->is_narrowed || place->is_output ? cell_count : 0;
    chain->largest_index = larger(chain->largest_index, larger(cell_count, index + 1));
    add_points(chain, index);
    for (uint32_t check = place->first_check; check < place->end_check; check++)
        add_condition(chain, check);
}

static void add_given(Chain *chain, uint32_t index) {
    const CModel *model = chain->model;
    const Attribute *attribute = attribute_at(model->system, index);
    const char *prefix = model->prefix, *field = model->attributes[index].field;
    const bool is_number = attribute->kind == ATTRIBUTE_NUMBER;
    Text *out = form_field(chain->form, "@give@");
    if (is_number)
        text_format(out, "    %s_set(&state, %s, %s_cell(input->%s, %s, %u));\n", prefix,
                    chain->attributes[index], prefix, field, chain->points[index],
                    model->layout.plan.attributes[index].points.count);
    else
        text_format(out, "    %s_give(&state, %s, (unsigned long)input->%s, %u);\n", prefix,
                    chain->attributes[index], field, attribute->values.count);
    form_flag(chain->form, is_number ? "@given_numbers@" : "@given_names@", true);
    form_flag(chain->form, "@given_groups@", model->layout.attributes[index].group_count);
}

static void add_answer(Chain *chain, uint32_t index) {
    const CModel *model = chain->model;
    const AttributeLayout *place = &model->layout.attributes[index];
    const CAttribute *named = &model->attributes[index];
    const char *prefix = model->prefix, *constant = chain->attributes[index];
    Text *out = form_field(chain->form, "@answer@");
    text_format(out, "    result->%s.value = ", named->field);
    if (!named->constants) {
        text_format(out, "%s_settle_number(&state, %s, %s, %s%s);\n", prefix, constant,
                    chain->points[index], place->is_input ? "input->" : "",
                    place->is_input ? named->field : named->unknown);
        form_flag(chain->form, "@answered_numbers@", true);
    } else if (place->group_count && place->is_narrowed) {
        text_format(out, "(%s)%s_settle_group(&state, %s, %u);\n", named->type, prefix, constant,
                    place->group_count);
        form_flag(chain->form, "@answered_groups@", true);
    } else {
        text_format(out, "(%s)%s_settle(&state, %s);\n", named->type, prefix, constant);
    }
    if (model->has_probabilities && model->layout.plan.attributes[index].evidence.count)
        text_format(out, "    %s_confirm(&result->%s.weight, (size_t)result->%s.value);\n", prefix,
                    named->field, named->field);
    if (model->layout.plan.can_conflict)
        text_format(out, "    result->%s.conflict = state.conflict[%s];\n", named->field, constant);
}

static void add_decision(Chain *chain, uint32_t index) {
    CModel *model = chain->model;
    const Attribute *goal = attribute_at(model->system, index);
    const CAttribute *named = &model->attributes[index];
    Text *out = form_field(chain->form, "@decide@");
    if (!model->has_probabilities) {
        text_format(out, "    result->%s.weight = %s_decide(&state, %s, %u, result);\n",
                    named->field, model->prefix, chain->attributes[index], goal->leaf_count);
        return;
    }
    const char *costs = goal->calibrated ? c_symbol(model, named->field, "costs") : "NULL";
    if (goal->calibrated) {
        Text *table = form_field(chain->form, "@costs@");
        text_format(table, "static const %s_total %s[%u] = {\n", model->prefix, costs,
                    goal->leaf_count);
        for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
            c_add_count_item(table, named->costs[leaf]);
        text_add(table, "\n};\n");
    }
    text_format(out, "    %s_decide(&state, %s, %u, %s, &result->%s.weight, result);\n",
                model->prefix, chain->attributes[index], goal->leaf_count, costs, named->field);
}

static void add_step(Text *program, const char *name, const char *ending) {
    c_next_item(program);
    text_add(program, name);
    text_add(program, ending);
}

static void add_rules(Chain *chain) {
    CModel *model = chain->model;
    Text *program = form_field(chain->form, "@program@");
    Text *starts = form_field(chain->form, "@starts@");
    Text *weights = form_field(chain->form, "@weights@");
    uint64_t length = 0;
    for (uint32_t r = 0; r < model->system->rules.count; r++) {
        const Rule *rule = &model->system->rules.items[r];
        phrase_rule(text_clear(&model->phrase), model->system, rule);
        c_add_comment(program, "    ", text_string(&model->phrase));
        for (uint32_t i = 0; i < rule->premise_count; i++)
            add_step(program, chain->conditions[layout_premise(&model->layout, r, i)], ",");
        add_step(program, model->macro_prefix, "_THEN,");
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            add_step(program, chain->conditions[layout_conclusion(&model->layout, r, i)], ",");
        text_add(program, "\n");
        c_add_count_item(starts, length);
        c_add_count_item(weights, rule->kind == RULE_EVIDENCE ? rule->weight : 0);
        length += rule->premise_count + 1 + rule->conclusion_count;
    }
    c_add_count_item(starts, length);
    text_add(starts, "\n");
    text_add(weights, "\n");
    text_add(form_field(chain->form, "@offset_type@"), c_unsigned_type(length));
}

// C has no empty arrays, so the first attribute counts even if no rule speaks of it.
static bool matters(const Layout *layout, uint32_t attribute) {
    return !attribute || layout->plan.attributes[attribute].tests.count ||
           layout->attributes[attribute].is_output;
}

static void add_attributes(Chain *chain) {
    const Layout *layout = &chain->model->layout;
    for (uint32_t a = 0; a < layout->system->attributes.count; a++)
        chain->narrowing |= matters(layout, a) && layout->attributes[a].is_narrowed;
    form_field(chain->form, "@condition_names@");
    for (uint32_t a = 0; a < layout->system->attributes.count; a++) {
        if (!matters(layout, a))
            continue;
        add_attribute(chain, a);
        if (layout->attributes[a].is_input)
            add_given(chain, a);
    }
    add_attribute_row(chain, 0, "the end");
    text_format(form_field(chain->form, "@spans@"), "    {%s_THEN, 0, 1, 0%s}, // the end\n",
                chain->model->macro_prefix, chain->narrowing ? ", false" : "");
}

void c_fill_chain(CModel *model) {
    const uint32_t attribute_count = model->system->attributes.count;
    Form *form = &model->form;
    Chain chain = {.model = model,
                   .form = form,
                   .conditions = POOL_NEW(model->pool, const char *, model->layout.checks.count),
                   .attributes = POOL_NEW(model->pool, const char *, attribute_count),
                   .points = POOL_NEW(model->pool, const char *, attribute_count)};
    if (model->pool->failed)
        return;
    add_attributes(&chain);
    add_rules(&chain);
    form_field(form, "@decide@");
    LIST_FOR_EACH (const uint32_t, decision, &model->layout.plan.decisions)
        add_decision(&chain, *decision);
    LIST_FOR_EACH (const uint32_t, output, &model->layout.plan.outputs)
        add_answer(&chain, *output);
    const uint32_t largest =
        larger(chain.largest_index, larger(chain.span_count, chain.flag_count));
    text_add(form_field(form, "@index_type@"), c_unsigned_type(largest));
    text_add_count(form_field(form, "@span_count@"), chain.span_count);
    text_add_count(form_field(form, "@flag_count@"), chain.flag_count);
    form_flag(form, "@narrowing@", chain.narrowing);
    text_add_count(form_field(form, "@fired_bytes@"), (model->system->rules.count + 7) / 8);
    form_fill(form, backends_c_chain_c_in, form_field(form, "@engine@"));
}
