#include "backends/c/state.h"

#include "backends/c/numbers.h"
#include "backends/c/parts.h"
#include "backends/c/syntax.h"
#include "backends/c/tables.h"
#include "runtime/phrase.h"

#include <assert.h>
#include <math.h>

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

static void add_cell(const CState *state, Text *out, uint32_t attribute, uint32_t cell) {
    const CAttribute *named = &state->model->attributes[attribute];
    text_add(out, ", ");
    if (named->constants)
        text_add(out, cell ? named->constants[cell - 1] : named->unknown);
    else
        text_add_count(out, cell);
}

static void add_condition(CState *state, uint32_t index) {
    const Check *check = &state->model->layout.checks.items[index];
    const uint32_t attribute = check->condition.attribute;
    const char *name = state->conditions[index] = name_condition(state->model, &check->condition);
    if (check->condition.op == OP_UNKNOWN && !state->model->layout.attributes[attribute].is_input)
        text_format(form_field(state->form, "@hidden@"),
                    "    state->holds[%s] = true; // no case gives a goal\n", name);
    text_format(form_field(state->form, "@condition_names@"), "    %s = %u,\n", name,
                state->span_count);
    Text *out = form_field(state->form, "@spans@");
    for (uint32_t i = 0; i < larger(check->spans.count, 1); i++, state->span_count++) {
        const Span span = check->spans.count ? check->spans.items[i] : (Span){1, 0};
        text_format(out, "    {%s, %s", name, state->attributes[attribute]);
        add_cell(state, out, attribute, span.low);
        add_cell(state, out, attribute, span.high);
        text_add(out, !state->narrowing ? "},\n" : check->definite ? ", true},\n" : ", false},\n");
    }
}

// This and the next return the name of a new table, or "NULL" if it would be empty.
static const char *add_cuts(CModel *model, uint32_t attribute) {
    const NumberList *points = &model->layout.plan.attributes[attribute].points;
    if (!points->count)
        return "NULL";
    const char *name = c_symbol(model, model->attributes[attribute].field, "cuts");
    Text *out = c_open_table(model, "@points@", "model_number", name, 2 * points->count);
    LIST_FOR_EACH (const double, point, points) {
        c_add_cut_item(model, out, nextafter(*point, -INFINITY));
        c_add_cut_item(model, out, *point);
    }
    text_add(out, "\n};\n");
    return name;
}

static const char *add_points(CModel *model, uint32_t attribute) {
    const NumberList *points = &model->layout.plan.attributes[attribute].points;
    if (!points->count)
        return "NULL";
    const char *name = c_symbol(model, model->attributes[attribute].field, "points");
    Text *out = c_open_table(model, "@points@", "model_number", name, points->count);
    LIST_FOR_EACH (const double, point, points)
        c_add_cut_item(model, out, number_type_nearest(model->number, *point));
    text_add(out, "\n};\n");
    return name;
}

static void add_attribute_row(CState *state, uint32_t cell_count, const char *comment) {
    Text *out = form_field(state->form, "@attributes@");
    text_format(out, "    {%u", state->span_count);
    if (state->narrowing)
        text_format(out, ", %u, %u", cell_count, state->flag_count);
    text_format(out, "}, // %s\n", comment);
}

static void add_attribute(CState *state, uint32_t index) {
    CModel *model = state->model;
    const AttributeLayout *place = &model->layout.attributes[index];
    const uint32_t cell_count = model->layout.plan.attributes[index].cell_count;
    text_format(text_clear(&model->phrase), "at %s", model->attributes[index].field);
    state->attributes[index] = c_constant(model, text_string(&model->phrase));
    text_format(form_field(state->form, "@attribute_names@"), "    %s,\n",
                state->attributes[index]);
    add_attribute_row(state, cell_count, model->attributes[index].field);
    state->flag_count += place->is_narrowed || place->is_output ? cell_count : 0;
    state->largest_index = larger(state->largest_index, larger(cell_count, index + 1));
    for (uint32_t check = place->first_check; check < place->end_check; check++)
        add_condition(state, check);
}

static void add_given(CState *state, uint32_t index) {
    CModel *model = state->model;
    const Attribute *attribute = attribute_at(model->system, index);
    const char *prefix = model->prefix, *given = model->attributes[index].given;
    const bool is_number = attribute->kind == ATTRIBUTE_NUMBER;
    Text *out = form_field(state->form, "@give@");
    if (is_number)
        text_format(out, "    %s_mark(state, %s, %s_cell(%s, %s, %uU));\n", prefix,
                    state->attributes[index], prefix, given, add_cuts(model, index),
                    2 * model->layout.plan.attributes[index].points.count);
    else
        text_format(out, "    %s_give(state, %s, (uint32_t)%s, %uU);\n", prefix,
                    state->attributes[index], given, attribute->values.count);
    form_flag(state->form, is_number ? "@given_numbers@" : "@given_names@", true);
    form_flag(state->form, "@tests_known@", is_number);
    form_flag(state->form, "@given_groups@", model->layout.attributes[index].group_count);
}

static void add_answer(CState *state, uint32_t index) {
    CModel *model = state->model;
    const AttributeLayout *place = &model->layout.attributes[index];
    const CAttribute *named = &model->attributes[index];
    const char *prefix = model->prefix, *constant = state->attributes[index];
    Text *out = form_field(state->form, "@answer@");
    if (!constant) {
        if (!place->is_concluded)
            text_format(out, "    result->%s.value = %s;\n", named->field, named->unknown);
        return;
    }
    form_flag(state->form, "@settles@", true);
    text_format(out, "    result->%s.value = ", named->field);
    if (!named->constants) {
        text_format(out, "%s_settle_number(state, %s, %s, %s);\n", prefix, constant,
                    add_points(model, index), place->is_input ? named->given : named->unknown);
        form_flag(state->form, "@answered_numbers@", true);
        form_flag(state->form, "@tests_known@", true);
    } else if (place->group_count && place->is_narrowed) {
        text_format(out, "(%s)%s_settle_group(state, %s, %uU);\n", named->type, prefix, constant,
                    place->group_count);
        form_flag(state->form, "@answered_groups@", true);
    } else {
        text_format(out, "(%s)%s_settle(state, %s);\n", named->type, prefix, constant);
    }
    if (model->has_probabilities && model->layout.plan.attributes[index].evidence.count) {
        text_format(out, "    %s_confirm(&result->%s.weights, (size_t)result->%s.value);\n", prefix,
                    named->field, named->field);
        form_flag(state->form, "@confirms@", true);
    }
    if (model->layout.plan.can_conflict)
        text_format(out, "    result->%s.conflict = state->conflict[%s];\n", named->field,
                    constant);
}

bool c_state_build(CState *state, CModel *model, TrackFilter *is_tracked) {
    const Layout *layout = &model->layout;
    const uint32_t attribute_count = model->system->attributes.count;
    *state = (CState){.model = model,
                      .form = &model->form,
                      .conditions = POOL_NEW(model->pool, const char *, layout->checks.count),
                      .attributes = POOL_NEW(model->pool, const char *, attribute_count)};
    if (model->pool->failed)
        return false;
    for (uint32_t a = 0; a < attribute_count; a++) {
        state->is_kept |= is_tracked(layout, a);
        state->narrowing |= is_tracked(layout, a) && layout->attributes[a].is_narrowed;
    }
    for (uint32_t a = 0; a < attribute_count; a++) {
        if (!is_tracked(layout, a))
            continue;
        add_attribute(state, a);
        if (layout->attributes[a].is_input)
            add_given(state, a);
    }
    add_attribute_row(state, 0, "the end");
    text_format(form_field(state->form, "@spans@"), "    {%s_THEN, 0, 1, 0%s}, // the end\n",
                model->macro_prefix, state->narrowing ? ", false" : "");
    return !model->pool->failed;
}

static const char *add_costs(CModel *model, uint32_t index) {
    const Attribute *goal = attribute_at(model->system, index);
    if (!goal->calibrated)
        return "NULL";
    const char *name = c_symbol(model, model->attributes[index].field, "costs");
    Text *out = c_open_table(model, "@costs@", "model_total", name, goal->leaf_count);
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        c_add_count_item(out, model->attributes[index].costs[leaf]);
    text_add(out, "\n};\n");
    return name;
}

void c_add_weighing(CState *state, Text *out, uint32_t goal) {
    CModel *model = state->model;
    text_format(out, "%uU, ", attribute_at(model->system, goal)->leaf_count);
    if (state->narrowing)
        text_format(out, "state, %s, ", state->attributes[goal]);
    if (form_has(state->form, "@calibrated@"))
        text_format(out, "%s, ", add_costs(model, goal));
    text_format(out, "&result->%s.weight%s", model->attributes[goal].field,
                model->has_probabilities ? "s" : "");
}

Text *c_open_decision(CState *state, uint32_t goal) {
    Text *out = form_field(state->form, "@decide@");
    text_format(out, "    if (%s_is_open(state, %s)) {\n", state->model->prefix,
                state->attributes[goal]);
    return out;
}

void c_close_decision(CState *state, uint32_t goal) {
    const CModel *model = state->model;
    Text *out = form_field(state->form, "@decide@");
    bool may_chain = false;
    LIST_FOR_EACH (const uint32_t, reader, &model->layout.plan.attributes[goal].readers)
        may_chain |= rule_chains(&model->system->rules.items[*reader]);
    if (may_chain)
        form_fill(state->form, "        model_chain(@context@, result);\n", out);
    text_add(out, "    }\n");
}

// Lays out the statements of model_run.
static void fill_steps(CState *state) {
    Form *form = state->form;
    Text *steps = form_field(form, "@steps@");
    form_fill(form,
              "@give@\n@hidden@\n"
              "@if conflicts\n    model_chain(@context@, result);\n@end\n"
              "@decide@\n@answer@\n@answer_weights@\n",
              steps);
    Scope scope = {"const @input_type@ *input, model_result *result", .arguments = "input, result"};
    if (form_has(form, "@gathers@"))
        scope = (Scope){"const @input_type@ *input, model_state *state, model_total *totals, "
                        "model_result *result",
                        .arguments = "input, state, totals, result"};
    else if (state->is_kept)
        scope = (Scope){"const @input_type@ *input, model_state *state, model_result *result",
                        .arguments = "input, state, result"};
    c_cut_into_parts(state->model, steps, scope, form_field(form, "@run_parts@"));
}

void c_state_finish(CState *state, const char *rules) {
    Form *form = state->form;
    const Plan *plan = &state->model->layout.plan;
    const uint32_t rule_count = plan->system->rules.count;
    LIST_FOR_EACH (const uint32_t, output, &plan->outputs)
        add_answer(state, *output);
    const uint32_t largest =
        larger(state->largest_index, larger(state->span_count, state->flag_count));
    form_set(form, "@index_type@", c_unsigned_type(largest));
    form_set_count(form, "@span_count@", state->span_count);
    form_set_count(form, "@flag_count@", state->flag_count);
    form_set_count(form, "@fired_bytes@", larger(1, (rule_count + 7) / 8));
    form_flag(form, "@narrowing@", state->narrowing);
    form_flag(form, "@has_rules@", rule_count);
    form_flag(form, "@rom@", state->is_kept);
    if (state->is_kept)
        form_fill(form, backends_c_state_c_in, form_field(form, "@state@"));
    form_fill(form, rules, form_field(form, "@rules@"));
    fill_steps(state);
    form_fill(form, backends_c_general_c_in, form_field(form, "@engine@"));
}
