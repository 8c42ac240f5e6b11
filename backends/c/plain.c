// The rules as C that a person can review: an `if` for each. A condition tests the case itself,
// unless rules conclude on its attribute; only such attributes are tracked.
#include "backends/c/condition.h"
#include "backends/c/parts.h"
#include "backends/c/state.h"
#include "backends/c/syntax.h"
#include "runtime/certainty.h"

static bool is_tracked(const Layout *layout, uint32_t attribute) {
    return !layout->is_classifier && layout->attributes[attribute].is_concluded;
}

// Starts the next term of a premise, on a line of its own.
static void next_term(Text *out, const char *indent, uint32_t *terms) {
    if ((*terms)++)
        text_format(out, " &&\n%s    ", indent);
}

static bool spans_meet(const Check *a, const Check *b) {
    LIST_FOR_EACH (const Span, one, &a->spans)
        LIST_FOR_EACH (const Span, other, &b->spans)
            if (one->low <= other->high && other->low <= one->high)
                return true;
    return false;
}

// Compilers warn of `x == A && x == B`.
static bool contradicts_earlier(const Layout *layout, uint32_t rule, uint32_t position) {
    const Check *check = &layout->checks.items[layout_premise(layout, rule, position)];
    for (uint32_t i = 0; i < position; i++) {
        const Check *earlier = &layout->checks.items[layout_premise(layout, rule, i)];
        if (earlier->condition.attribute == check->condition.attribute &&
            !spans_meet(earlier, check))
            return true;
    }
    return false;
}

static void add_premise(const CState *state, Text *out, const char *indent, uint32_t rule,
                        uint32_t terms) {
    CModel *model = state->model;
    const size_t start = out->length;
    for (uint32_t i = 0; i < model->system->rules.items[rule].premise_count; i++) {
        const uint32_t check = layout_premise(&model->layout, rule, i);
        next_term(out, indent, &terms);
        if (state->conditions[check])
            text_format(out, "state->holds[%s]", state->conditions[check]);
        else if (contradicts_earlier(&model->layout, rule, i))
            text_add(out, "false");
        else
            c_add_test(model, out, &model->layout.checks.items[check]);
    }
    // The `if` has brackets enough for a lone term.
    if (terms == 1 && !out->failed && out->bytes[start] == '(') {
        out->length -= 2;
        memmove(out->bytes + start, out->bytes + start + 1, out->length - start);
    }
    text_add(out, ") {\n");
}

static void add_firing(CModel *model, Text *out, const char *indent, uint32_t rule) {
    text_format(out, "%s%s_fire(result, %uU);\n", indent, model->prefix, rule);
}

static void add_exact_rule(const CState *state, uint32_t index) {
    CModel *model = state->model;
    const Rule *rule = &model->system->rules.items[index];
    Text *out = form_field(&model->form, "@exact_rules@");
    c_add_rule_comment(model, out, "        ", index);
    text_format(out, "        if (!%s_fired(result, %uU)", model->prefix, index);
    add_premise(state, out, "        ", index, 1);
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        text_format(out, "            %s_conclude(state, %s);\n", model->prefix,
                    state->conditions[layout_conclusion(&model->layout, index, i)]);
    if (!rule->conclusion_count)
        text_add(out, "            result->conflict = true;\n");
    add_firing(model, out, "            ", index);
    text_add(out, "            progress = true;\n        }\n");
    form_flag(&model->form, "@concludes@", rule->conclusion_count);
}

static void add_evidence_rule(const CState *state, Text *out, uint32_t index) {
    CModel *model = state->model;
    const Rule *rule = &model->system->rules.items[index];
    const CAttribute *goal = &model->attributes[rule->conclusions->attribute];
    const char *indent = rule->premise_count ? "        " : "    ";
    const char *value = goal->constants[rule->conclusions->value];
    c_add_rule_comment(model, out, "    ", index);
    if (rule->premise_count) {
        text_add(out, "    if (");
        add_premise(state, out, "    ", index, 0);
    }
    if (rule->points)
        text_format(out, "%sresult->%s.points[%s] += %uU;\n", indent, goal->field, value,
                    rule->points);
    else
        text_format(out, "%stotals[%s] += %uU;\n", indent, value, rule->weight);
    add_firing(model, out, indent, index);
    text_add(out, rule->premise_count ? "    }\n" : "");
}

static void add_totals(const CModel *model, Text *out, uint32_t index) {
    const Attribute *goal = attribute_at(model->system, index);
    const CAttribute *named = &model->attributes[index];
    text_format(out,
                "    for (size_t value = 1U; value <= %uU; value++) {\n"
                "        totals[value] = (%s_total)result->%s.points[value] * %dU; // the weight "
                "of a point\n    }\n",
                goal->leaf_count, model->prefix, named->field, factor_weight(goal->odds_per_point));
}

static void add_evidence(CState *state, Text *out, uint32_t index, Text *parts) {
    CModel *model = state->model;
    const Attribute *goal = attribute_at(model->system, index);
    LIST_FOR_EACH (const uint32_t, rule, &model->layout.plan.attributes[index].evidence)
        add_evidence_rule(state, out, *rule);
    const Scope scope = {"@parameters@, model_total *totals, model_result *result",
                         .arguments = "@context@, totals, result"};
    c_cut_into_parts(model, out, scope, parts);
    c_add_signed_score(model, index, parts, out);
    if (is_scorecard(goal))
        add_totals(model, out, index);
    text_format(out, "    result->%s.value =\n        (%s)%s_weigh(totals, ",
                model->attributes[index].field, model->attributes[index].type, model->prefix);
    c_add_weighing(state, out, index);
    text_add(out, ");\n");
}

// Returns whether later rules can be reached.
static bool add_list_rule(const CState *state, Text *out, uint32_t index, bool is_first) {
    CModel *model = state->model;
    const Rule *rule = &model->system->rules.items[index];
    const uint32_t attribute = rule->conclusions->attribute;
    const CAttribute *goal = &model->attributes[attribute];
    const char *value = goal->constants[rule->conclusions->value];
    const bool may_be_excluded = model->layout.attributes[attribute].is_narrowed;
    const bool is_tested = rule->premise_count || may_be_excluded;
    text_add(out, is_first ? "    " : " else ");
    text_add(out, is_tested ? "if (" : "{\n");
    if (may_be_excluded)
        text_format(out, "%s_remains(state, %s, %s)", model->prefix, state->attributes[attribute],
                    value);
    if (is_tested)
        add_premise(state, out, is_first ? "    " : "           ", index, may_be_excluded);
    c_add_rule_comment(model, out, "        ", index);
    text_format(out, "        result->%s.value = %s;\n", goal->field, value);
    text_format(out, "        result->%s.weights.basis = %s_LISTED + %uU;\n", goal->field,
                model->macro_prefix, model->first_shares[index]);
    add_firing(model, out, "        ", index);
    text_add(out, "    }");
    return is_tested;
}

static void add_list(const CState *state, Text *out, uint32_t index) {
    CModel *model = state->model;
    const IndexList *rules = &model->layout.plan.attributes[index].evidence;
    const char *field = model->attributes[index].field;
    bool goes_on = true;
    uint32_t reached = 0;
    for (; goes_on && reached < rules->count; reached++)
        goes_on = add_list_rule(state, out, rules->items[reached], !reached);
    text_add(out, goes_on ? " else {\n        // The answer stays unknown.\n    }\n" : "\n");
    for (uint32_t i = reached; i < rules->count; i++) {
        text_add(out, "    // No case reaches this:\n");
        c_add_rule_comment(model, out, "    ", rules->items[i]);
    }
    text_format(out, "    result->%1$s.weights.leader = (%2$s)result->%1$s.value;\n", field,
                text_string(form_field(&model->form, "@leader_type@")));
}

static void add_decision(CState *state, uint32_t index) {
    CModel *model = state->model;
    Form *form = &model->form;
    const char *prefix = model->prefix, *field = model->attributes[index].field;
    const char *function = c_symbol(model, field, "rules");
    const Attribute *goal = attribute_at(model->system, index);
    Text *out = form_field(form, "@deciders@"), *rules = form_set(form, "@goal_rules@", "");
    if (goal->is_list)
        add_list(state, rules, index);
    else
        add_evidence(state, rules, index, out);
    text_format(out, "static void %s", function);
    form_fill(form, "(@parameters@, model_result *result) {\n@unused@\n", out);
    if (!goal->is_list)
        text_format(out,
                    "    %1$s_total totals[%2$u];\n"
                    "    %1$s_clear((unsigned char *)totals, sizeof totals);\n",
                    prefix, goal->leaf_count + 1);
    form_fill(form, "@goal_rules@\n}\n\n", out);
    if (!state->is_kept) {
        text_format(form_field(form, "@decide@"), "    %s(input, result);\n", function);
        return;
    }
    text_format(c_open_decision(state, index),
                "        %s(input, state, result);\n"
                "        %s_set(state, %s, (size_t)result->%s.value);\n",
                function, prefix, state->attributes[index], field);
    c_close_decision(state, index);
}

void c_fill_plain(CModel *model) {
    Form *form = &model->form;
    CState state;
    if (!c_state_build(&state, model, is_tracked))
        return;
    form_fill(form,
              state.is_kept ? "const @input_type@ *input, model_state *state"
                            : "const @input_type@ *input",
              form_field(form, "@parameters@"));
    form_set(form, "@context@", state.is_kept ? "input, state" : "input");
    form_set(form, "@unused@",
             state.is_kept ? "    (void)input;\n    (void)state;\n" : "    (void)input;\n");
    for (uint32_t r = 0; r < model->system->rules.count; r++)
        if (rule_chains(&model->system->rules.items[r]))
            add_exact_rule(&state, r);
    const Scope scope = {"@parameters@, model_result *result", "@context@, result", "bool",
                         "progress"};
    c_cut_into_parts(model, form_field(form, "@exact_rules@"), scope,
                     form_field(form, "@chain_parts@"));
    LIST_FOR_EACH (const uint32_t, goal, &model->layout.plan.decisions)
        add_decision(&state, *goal);
    c_state_finish(&state, backends_c_plain_c_in);
}
