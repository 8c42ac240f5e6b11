// The tables of a consultation: the rules as data, what is sought, and how each input is asked.
#include "backends/clips/base.h"
#include "runtime/dependency.h"
#include "runtime/phrase.h"

// Each value is tried against the axioms before a question, which is too slow past so many.
enum { MAX_VALUES_TRIED = 64 };

// So dear that anything else is asked first.
static const double COST_OF_ASKING_LAST = 1e20;

static void add_label(ClipsBase *base, uint32_t index) {
    const char *name = attribute_at(base->system, index)->name;
    if (!strcmp(name, base->attributes[index].slot))
        return;
    Text *out = clips_open_case(base, "@labels@", index);
    phrase_name(text_clear(&base->phrase), name);
    clips_add_string(out, text_string(&base->phrase));
    text_add(out, ")\n");
}

static void add_question(ClipsBase *base, uint32_t index) {
    const ClipsAttribute *attribute = &base->attributes[index];
    Text *wordings = clips_open_case(base, "@wordings@", index);
    clips_add_string(wordings, attribute->question->text);
    text_add(wordings, ")\n");
    if (!attribute->question->condition_count)
        return;
    form_flag(&base->form, "@gates@", true);
    Text *out = form_field(&base->form, "@rule_table@");
    text_format(out, "   (%s-add-rule ?t %s question 0 0", base->prefix, attribute->slot);
    for (uint32_t i = 0; i < attribute->question->condition_count; i++)
        text_format(out, " %u", base->layout.check_of_test[attribute->gate.items[i]] + 1);
    text_add(out, " gives)\n");
}

static void add_input(ClipsBase *base, uint32_t index, uint32_t position) {
    const double cost = clips_asking_cost(base, index);
    clips_list(base, "@inputs@", index);
    if (layout_is_supplied(&base->layout, index))
        text_format(form_field(&base->form, "@replies@"), "\n      (%s (nth$ %u ?given))",
                    base->attributes[index].slot, position);
    Text *costs = form_field(&base->form, "@asking_costs@");
    text_add(costs, " ");
    clips_add_number(costs, clips_is_asked_last(base, index) ? cost * COST_OF_ASKING_LAST : cost);
    if (base->attributes[index].question && cost > 0)
        add_question(base, index);
}

static void add_derived(ClipsBase *base, uint32_t index) {
    const ClipsAttribute *derived = &base->attributes[index];
    Text *sources = clips_open_case(base, "@sources@", index);
    text_add(sources, "(create$");
    LIST_FOR_EACH (const uint32_t, source, &derived->sources)
        text_format(sources, " %s", base->attributes[*source].slot);
    text_add(sources, "))\n");
    Text *out = form_field(&base->form, "@updates@");
    text_format(out, "   (bind ?given (%s-update %s ?given (%s-derive-%s", base->prefix,
                derived->slot, base->prefix, derived->slot);
    LIST_FOR_EACH (const uint32_t, operand, &derived->operands)
        text_format(out, " (%s-reply %s ?given)", base->prefix, base->attributes[*operand].slot);
    text_add(out, ")))\n");
}

static void add_rule(ClipsBase *base, uint32_t index) {
    const Rule *rule = &base->system->rules.items[index];
    Text *out = form_field(&base->form, "@rule_table@");
    text_format(out, "   (%s-add-rule ?t %s %s %u %s", base->prefix, base->rules[index],
                rule->points ? "points" : rule_kind_name(rule->kind),
                rule->kind == RULE_LIST ? 1 : rule->weight,
                number_text(rule->points ? rule->points : rule->certainty).text);
    for (uint32_t i = 0; i < rule->premise_count; i++)
        text_format(out, " %u", layout_premise(&base->layout, index, i) + 1);
    text_add(out, " gives");
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        text_format(out, " %u", layout_conclusion(&base->layout, index, i) + 1);
    text_add(out, ")\n");
    form_flag(&base->form, "@constraints_sought@",
              !rule->conclusion_count && !base->system->goals.count);
}

// The inputs that axioms might leave one value. Without a goal, the axioms are what is checked.
static void fill_constrained(ClipsBase *base) {
    RuleSystem axioms;
    base->pool->failed |= !system_view(&axioms, base->system, rule_is_axiom);
    axioms.questions.count = axioms.derived_order.count = 0;
    const bool *named = system_mentions(&axioms, base->pool);
    for (uint32_t a = 0; named && base->system->goals.count && a < axioms.attributes.count; a++) {
        const uint32_t leaves = attribute_at(&axioms, a)->leaf_count;
        if (named[a] && leaves && leaves <= MAX_VALUES_TRIED &&
            layout_is_supplied(&base->layout, a) && clips_asking_cost(base, a) > 0) {
            text_format(clips_open_case(base, "@constrained@", a), "%u)\n", leaves);
            form_flag(&base->form, "@assumes@", true);
        }
    }
    system_free(&axioms);
}

// A case is trusted not to contradict the rules about its own inputs, nor to make consistent rules
// conflict. But what is left unasked is unknown, which may fire a rule that the whole case does
// not.
static void fill_undisputed(ClipsBase *base) {
    const RuleSystem *system = base->system;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        for (uint32_t i = 0; rule_chains(rule) && i < rule->premise_count; i++)
            if (rule->premise[i].op == OP_UNKNOWN &&
                clips_asking_cost(base, rule->premise[i].attribute) > 0)
                return;
    LIST_FOR_EACH (const uint32_t, output, &base->layout.plan.outputs)
        if (base->layout.attributes[*output].is_input || system->claims & CLAIM_CONSISTENT)
            clips_list(base, "@undisputed@", *output);
}

static void walk_from(DependencyWalk *walk, uint32_t attribute) {
    walk_enter(walk, attribute);
    while (walk_next(walk, &attribute) != WALK_DONE) {
    }
}

// A decision is worth questions only if what is sought, or a question, depends on it.
static void fill_sought(ClipsBase *base) {
    const Plan *plan = &base->layout.plan;
    const IndexList *goals = &base->system->goals;
    DependencyWalk walk;
    if (!walk_open(&walk, plan, (LinkChoice){.backward = true}, base->pool))
        return;
    LIST_FOR_EACH (const uint32_t, sought, goals->count ? goals : &plan->outputs) {
        clips_list(base, "@sought@", *sought);
        walk_from(&walk, *sought);
    }
    LIST_FOR_EACH (const Question, question, &base->system->questions)
        for (uint32_t i = 0; i < question->condition_count; i++)
            walk_from(&walk, question->conditions[i].attribute);
    LIST_FOR_EACH (const uint32_t, decision, &plan->decisions)
        if (walk.place[*decision])
            clips_list(base, "@pursued@", *decision);
}

void clips_fill_consultation(ClipsBase *base) {
    static const char *const may_be_empty[] = {"@inputs@", "@replies@", "@asking_costs@",
                                               "@sought@", "@pursued@", "@undisputed@"};
    const Layout *layout = &base->layout;
    for (size_t i = 0; i < COUNT_OF(may_be_empty); i++)
        form_field(&base->form, may_be_empty[i]);
    for (uint32_t rule = 0; rule < base->system->rules.count; rule++)
        add_rule(base, rule);
    for (uint32_t a = 0, inputs = 0; a < base->system->attributes.count; a++) {
        if (clips_is_used(base, a))
            add_label(base, a);
        if (clips_is_read(base, a))
            add_input(base, a, ++inputs);
    }
    LIST_FOR_EACH (const uint32_t, index, &layout->computed)
        add_derived(base, *index);
    fill_constrained(base);
    fill_undisputed(base);
    fill_sought(base);
    Text *possible = form_field(&base->form, "@possible@");
    if (layout->plan.can_conflict)
        text_format(possible, "(%s-possible ?sure (create$ ?sure ?free))", base->prefix);
    else
        text_add(possible, "(create$ ?sure ?free)");
}
