// The rules as a table for program.c.in, which grows linearly with them. They stand in the order in
// which they are tried: the exact ones, each after those that it needs, and then each goal's.
#include "backends/c/state.h"
#include "backends/c/syntax.h"
#include "runtime/dependency.h"
#include "support/radix.h"

// C has no empty arrays, so the first attribute counts even if no rule speaks of it.
static bool matters(const Layout *layout, uint32_t attribute) {
    return !attribute || layout->plan.attributes[attribute].tests.count ||
           layout->attributes[attribute].is_output;
}

// Numbers the attributes that exact rules conclude, from 1, each after those that its rules read,
// cycles aside. NULL when memory ran out.
static uint32_t *rank_attributes(CModel *model) {
    const Plan *plan = &model->layout.plan;
    uint32_t *ranks = POOL_NEW(model->pool, uint32_t, model->system->attributes.count);
    const LinkChoice choice = {rule_chains, .backward = true, .skips_unknown = true};
    DependencyWalk walk;
    if (!walk_open(&walk, plan, choice, model->pool))
        return NULL;
    for (uint32_t root = 0, rank = 0, attribute; root < model->system->attributes.count; root++) {
        walk_enter(&walk, root);
        for (WalkEvent event; (event = walk_next(&walk, &attribute)) != WALK_DONE;)
            if (event == WALK_CYCLE)
                form_flag(&model->form, "@cycles@", true);
            else if (plan->attributes[attribute].has_exact_rules)
                ranks[attribute] = ++rank;
    }
    return ranks;
}

// NULL when memory ran out.
static SortItem *order_rules(CModel *model) {
    const RuleSystem *system = model->system;
    SortItem *order = POOL_NEW(model->pool, SortItem, system->rules.count);
    const uint32_t *ranks = rank_attributes(model);
    if (!ranks)
        return NULL;
    for (uint32_t r = 0; r < system->rules.count; r++) {
        const Rule *rule = &system->rules.items[r];
        order[r].index = r;
        for (const Condition *c = rule->premise; c < rule->premise + rule->premise_count; c++)
            if (c->op != OP_UNKNOWN && ranks[c->attribute] > order[r].key)
                order[r].key = ranks[c->attribute];
    }
    uint64_t turn = system->attributes.count;
    LIST_FOR_EACH (const uint32_t, goal, &model->layout.plan.decisions) {
        turn++;
        LIST_FOR_EACH (const uint32_t, rule, &model->layout.plan.attributes[*goal].evidence)
            order[*rule].key = turn;
    }
    model->pool->failed |= !radix_sort(order, system->rules.count);
    return model->pool->failed ? NULL : order;
}

static void add_step(Text *program, const char *name, const char *ending) {
    c_next_item(program);
    text_add(program, name);
    text_add(program, ending);
}

static void add_rule(const CState *state, uint32_t index) {
    CModel *model = state->model;
    const Rule *rule = &model->system->rules.items[index];
    Text *program = form_field(&model->form, "@program@");
    c_add_rule_comment(model, program, "    ", index);
    for (uint32_t i = 0; i < rule->premise_count; i++)
        add_step(program, state->conditions[layout_premise(&model->layout, index, i)], ",");
    add_step(program, model->macro_prefix, "_THEN,");
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        add_step(program, state->conditions[layout_conclusion(&model->layout, index, i)], ",");
    text_add(program, "\n");
}

// Returns the number of exact rules.
static uint32_t add_rules(const CState *state, const SortItem *order) {
    CModel *model = state->model;
    Form *form = &model->form;
    Text *starts = form_field(form, "@starts@"), *numbers = form_field(form, "@rule_numbers@");
    Text *weights = form_field(form, "@weights@");
    uint64_t length = 0;
    uint32_t exact_count = 0, heaviest = 0;
    for (uint32_t row = 0; row < model->system->rules.count; row++) {
        const Rule *rule = &model->system->rules.items[order[row].index];
        add_rule(state, order[row].index);
        c_add_count_item(starts, length);
        length += rule->premise_count + 1 + rule->conclusion_count;
        c_add_count_item(numbers, order[row].index);
        form_flag(form, "@reordered@", order[row].index != row);
        if (rule_chains(rule)) {
            exact_count++;
        } else {
            c_add_count_item(weights, rule->weight);
            heaviest = rule->weight > heaviest ? rule->weight : heaviest;
        }
    }
    c_add_count_item(starts, length);
    text_add(starts, "\n");
    text_add(numbers, "\n");
    text_add(weights, "\n");
    form_set(form, "@offset_type@", c_unsigned_type(length));
    form_set(form, "@rule_number_type@", c_unsigned_type(model->system->rules.count));
    form_set(form, "@rule_weight_type@", c_unsigned_type(heaviest));
    form_set_count(form, "@exact_count@", exact_count);
    return exact_count;
}

static void add_decision(CState *state, uint32_t goal, uint32_t first, uint32_t end) {
    const char *prefix = state->model->prefix;
    Text *out = c_open_decision(state, goal);
    text_format(out, "        %s_gather(state, %uU, %uU, totals, result);\n", prefix, first, end);
    text_format(out, "        %s_set(state, %s,\n            %s_weigh(totals, ", prefix,
                state->attributes[goal], prefix);
    c_add_weighing(state, out, goal);
    text_add(out, "));\n");
    c_close_decision(state, goal);
}

void c_fill_program(CModel *model) {
    const Plan *plan = &model->layout.plan;
    const SortItem *order = order_rules(model);
    CState state;
    if (!order || !c_state_build(&state, model, matters))
        return;
    form_set(&model->form, "@context@", "state");
    uint32_t row = add_rules(&state, order);
    LIST_FOR_EACH (const uint32_t, goal, &plan->decisions) {
        add_decision(&state, *goal, row, row + plan->attributes[*goal].evidence.count);
        row += plan->attributes[*goal].evidence.count;
    }
    form_flag(&model->form, "@concludes@", plan->can_conflict);
    form_flag(&model->form, "@gathers@", plan->decisions.count);
    c_state_finish(&state, backends_c_program_c_in);
}
