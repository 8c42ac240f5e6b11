#include "compiler/problem/axioms.h"

#include "runtime/item.h"
#include "runtime/phrase.h"
#include "support/limits.h"

static void axiom_set_free(AxiomSet *axioms) {
    engine_free(axioms->engine);
    plan_free(&axioms->plan);
    system_free(&axioms->system);
    axioms->engine = NULL;
}

void axiom_engine_free(AxiomEngine *axioms) {
    axiom_set_free(&axioms->all);
    axiom_set_free(&axioms->completing);
}

static bool is_in_conflict(const Outcome *outcome, const Rule *rule) {
    for (uint32_t i = 0; i < rule->conclusion_count; i++)
        if (outcome->answers[rule->conclusions[i].attribute].conflict)
            return true;
    return rule->conclusion_count == 0;
}

// Lists the fired axioms that take part in the conflict, and returns the last of them.
static const Rule *list_culprits(Text *text, const RuleSystem *system, const Outcome *outcome) {
    const Rule *last = NULL;
    for (uint32_t i = 0; i < outcome->fired_count; i++) {
        const Rule *rule = &system->rules.items[outcome->fired[i]];
        if (!is_in_conflict(outcome, rule))
            continue;
        text_format(text, "\n  %s:%u: axiom ", rule->where.file ? rule->where.file : "",
                    rule->where.line);
        phrase_rule_body(text, system, rule);
        last = rule;
    }
    return last;
}

// Runs the axioms on a case of which only the premise is known, or nothing if that is NULL.
static bool require_no_conflict(AxiomSet *axioms, const Datum *nothing, const Rule *premise,
                                Diagnostics *diagnostics) {
    const Outcome *outcome =
        premise ? engine_suppose(axioms->engine, nothing,
                                 axioms->plan.rules[premise - axioms->system.rules.items].premise,
                                 premise->premise_count)
                : engine_run(axioms->engine, nothing);
    if (!outcome->conflict)
        return true;
    Text culprits = {0}, when = {0};
    const Rule *last = list_culprits(&culprits, &axioms->system, outcome);
    if (premise) {
        text_add(&when, " whenever ");
        phrase_conditions(&when, &axioms->system, premise->premise, premise->premise_count);
    }
    report(diagnostics, SEVERITY_ERROR,
           premise ? premise->where
           : last  ? last->where
                   : NOWHERE,
           "the axioms contradict each other%s:%s", text_string(&when), text_string(&culprits));
    text_free(&culprits);
    text_free(&when);
    return false;
}

static bool axiom_set_start(AxiomSet *set, const RuleSystem *system, RuleFilter *wanted) {
    return system_view(&set->system, system, wanted) &&
           (!set->system.rules.count ||
            (plan_build(&set->plan, &set->system) && (set->engine = engine_new(&set->plan, 0))));
}

// A case may give anything that a premise leaves open, so `is unknown` proves nothing.
static bool is_axiom_on_values(const Rule *rule) {
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (rule->premise[i].op == OP_UNKNOWN)
            return false;
    return rule_is_axiom(rule);
}

// Axioms contradict each other if they conflict on every case, or on every case that meets the
// premise of one that has a conclusion: that axiom could then never apply.
static bool require_consistent(const RuleSystem *system, Diagnostics *diagnostics) {
    AxiomSet set = {0};
    const bool started = axiom_set_start(&set, system, is_axiom_on_values);
    Datum *nothing = POOL_NEW(&set.system.pool, Datum, system->attributes.count);
    for (uint32_t i = 0; nothing && i < system->attributes.count; i++)
        nothing[i] = UNKNOWN_DATUM;
    bool ok = (started && nothing) || report_out_of_memory(diagnostics);
    ok = ok && (!set.engine || require_no_conflict(&set, nothing, NULL, diagnostics));
    LIST_FOR_EACH (const Rule, axiom, &set.system.rules)
        if (axiom->premise_count && axiom->conclusion_count)
            ok = ok && require_no_conflict(&set, nothing, axiom, diagnostics);
    axiom_set_free(&set);
    return ok;
}

bool axiom_engine_start(AxiomEngine *axioms, const RuleSystem *system, Diagnostics *diagnostics) {
    *axioms = (AxiomEngine){0};
    if (!axiom_set_start(&axioms->all, system, rule_is_axiom) ||
        !axiom_set_start(&axioms->completing, system, rule_completes_examples))
        return report_out_of_memory(diagnostics);
    return !axioms->all.engine || require_consistent(system, diagnostics);
}

bool axioms_complete_row(AxiomEngine *axioms, Datum *row, Location where,
                         Diagnostics *diagnostics) {
    if (!axioms->all.engine)
        return true;
    const Outcome *outcome = engine_run(axioms->all.engine, row);
    if (outcome->conflict) {
        Text culprits = {0};
        list_culprits(&culprits, &axioms->all.system, outcome);
        report(diagnostics, SEVERITY_ERROR, where, "this example breaks an axiom:%s",
               text_string(&culprits));
        text_free(&culprits);
        return false;
    }
    const AxiomSet *completing = &axioms->completing;
    if (completing->engine && completing->system.rules.count < axioms->all.system.rules.count)
        outcome = engine_run(completing->engine, row);
    LIST_FOR_EACH (const uint32_t, attribute, &completing->plan.outputs)
        row[*attribute] = outcome->answers[*attribute].datum;
    return true;
}

// Among the items that the axioms conclude on.
static void replace_items(const AxiomEngine *axioms, Datum *row, uint32_t from, uint32_t to) {
    LIST_FOR_EACH (const uint32_t, attribute, &axioms->completing.plan.outputs)
        if (row[*attribute].value == from && attribute_is_item(&axioms->all.system, *attribute))
            row[*attribute].value = to;
}

bool axioms_complete_examples(const RuleSystem *system, Examples *examples,
                              Diagnostics *diagnostics) {
    AxiomEngine axioms;
    bool started = axiom_engine_start(&axioms, system, diagnostics);
    Datum *row = POOL_NEW(&axioms.all.system.pool, Datum, system->attributes.count);
    LIST_FOR_EACH (const uint32_t, attribute, &axioms.completing.plan.outputs)
        if (started && !examples_make_dense(examples, *attribute))
            started = report_out_of_memory(diagnostics);
    uint32_t broken = !started || !(row || report_out_of_memory(diagnostics));
    for (uint32_t i = 0;
         started && row && axioms.all.engine && i < examples->count && broken <= MAX_ERRORS_SHOWN;
         i++) {
        examples_row(examples, i, row);
        // A basket need not list an item that follows from its others.
        replace_items(&axioms, row, VALUE_FALSE, NO_INDEX);
        broken += !axioms_complete_row(&axioms, row, examples_location(examples, i), diagnostics);
        replace_items(&axioms, row, NO_INDEX, VALUE_FALSE);
        LIST_FOR_EACH (const uint32_t, attribute, &axioms.completing.plan.outputs)
            examples_set(examples, i, *attribute, row[*attribute]);
    }
    axiom_engine_free(&axioms);
    return broken == 0;
}
