// The rules as a table for program.c.in, which grows linearly with them.
#include "backends/c/state.h"
#include "backends/c/syntax.h"

// C has no empty arrays, so the first attribute counts even if no rule speaks of it.
static bool matters(const Layout *layout, uint32_t attribute) {
    return !attribute || layout->plan.attributes[attribute].tests.count ||
           layout->attributes[attribute].is_output;
}

static void add_step(Text *program, const char *name, const char *ending) {
    c_next_item(program);
    text_add(program, name);
    text_add(program, ending);
}

static void add_rules(const CState *state) {
    CModel *model = state->model;
    Text *program = form_field(&model->form, "@program@");
    Text *starts = form_field(&model->form, "@starts@");
    Text *weights = form_field(&model->form, "@weights@");
    uint64_t length = 0;
    for (uint32_t r = 0; r < model->system->rules.count; r++) {
        const Rule *rule = &model->system->rules.items[r];
        c_add_rule_comment(model, program, "    ", r);
        for (uint32_t i = 0; i < rule->premise_count; i++)
            add_step(program, state->conditions[layout_premise(&model->layout, r, i)], ",");
        add_step(program, model->macro_prefix, "_THEN,");
        for (uint32_t i = 0; i < rule->conclusion_count; i++)
            add_step(program, state->conditions[layout_conclusion(&model->layout, r, i)], ",");
        text_add(program, "\n");
        c_add_count_item(starts, length);
        c_add_count_item(weights, rule->kind == RULE_EVIDENCE ? rule->weight : 0);
        length += rule->premise_count + 1 + rule->conclusion_count;
    }
    c_add_count_item(starts, length);
    text_add(starts, "\n");
    text_add(weights, "\n");
    text_add(form_field(&model->form, "@offset_type@"), c_unsigned_type(length));
}

static void add_decision(CState *state, uint32_t goal) {
    CModel *model = state->model;
    const char *prefix = model->prefix, *constant = state->attributes[goal];
    Text *out = form_field(&model->form, "@decide@");
    text_format(out, "    if (%s_is_open(state, %s)) {\n", prefix, constant);
    text_format(out, "        %s_gather(state, %s, totals, result);\n", prefix, constant);
    text_format(out, "        %s_set(state, %s,\n            %s_weigh(totals, ", prefix, constant,
                prefix);
    c_add_weighing(state, out, goal);
    text_add(out, "));\n");
    if (model->layout.plan.can_conflict)
        text_format(out, "        %s_chain(state, result);\n", prefix);
    text_add(out, "    }\n");
}

void c_fill_program(CModel *model) {
    CState state;
    if (!c_state_build(&state, model, matters))
        return;
    add_rules(&state);
    LIST_FOR_EACH (const uint32_t, goal, &model->layout.plan.decisions)
        add_decision(&state, *goal);
    text_add(form_field(&model->form, "@context@"), "state");
    form_flag(&model->form, "@concludes@", model->layout.plan.can_conflict);
    form_flag(&model->form, "@gathers@", model->layout.plan.decisions.count);
    c_state_finish(&state, backends_c_program_c_in);
}
