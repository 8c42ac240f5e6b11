#include "compiler/problem/axioms.h"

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
        if (rule->kind != RULE_AXIOM || !is_in_conflict(outcome, rule))
            continue;
        text_format(text, "\n  %s:%u: axiom ", rule->where.file ? rule->where.file : "",
                    rule->where.line);
        phrase_rule_body(text, system, rule);
        last = rule;
    }
    return last;
}

// Runs the axioms on `row`, which stands for `premise` (or for any case, if that is NULL).
static bool require_no_conflict(AxiomSet *axioms, const Datum *row, const Rule *premise,
                                Diagnostics *diagnostics) {
    const Outcome *outcome = engine_run(axioms->engine, row);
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

static bool start_engine(AxiomSet *axioms) {
    return plan_build(&axioms->plan, &axioms->system) &&
           (axioms->engine = engine_new(&axioms->plan, 0));
}

static bool asks_for_unknown(const Rule *rule) {
    for (uint32_t i = 0; i < rule->premise_count; i++)
        if (rule->premise[i].op == OP_UNKNOWN)
            return true;
    return false;
}

// Axioms contradict each other if they conflict on every case, or on every case that meets the
// premise of one that has a conclusion: that axiom could then never apply. Each premise is put to
// the test as the conclusion of a probe, a rule that fires on one value of an added attribute.
static bool require_consistent(const RuleSystem *only_axioms, Diagnostics *diagnostics) {
    AxiomSet probes = {0};
    RuleSystem *system = &probes.system;
    const uint32_t count = only_axioms->rules.count, selector = only_axioms->attributes.count;
    bool ok = system_copy(system, only_axioms) &&
              system_add_attribute(system, "", ATTRIBUTE_NUMBER) != NO_INDEX;
    for (uint32_t i = 0; ok && i < count; i++) {
        const Rule *axiom = &only_axioms->rules.items[i];
        const Condition chosen = {selector, OP_EQUAL, .number = i};
        if (axiom->premise_count && axiom->conclusion_count && !asks_for_unknown(axiom))
            ok = system_add_rule(system, &(Rule){.kind = RULE_EXACT,
                                                 .premise = &chosen,
                                                 .conclusions = axiom->premise,
                                                 .premise_count = 1,
                                                 .conclusion_count = axiom->premise_count});
    }
    // A case may give anything that a premise leaves open, so `is unknown` must not hold here.
    const Condition impossible = {selector, OP_EQUAL, .number = -1};
    for (uint32_t i = 0; ok && i < count; i++)
        if (asks_for_unknown(&system->rules.items[i])) {
            system->rules.items[i].premise = &impossible;
            system->rules.items[i].premise_count = 1;
        }
    Datum *row = POOL_NEW(&system->pool, Datum, selector + 1);
    ok = (ok && row && start_engine(&probes)) || report_out_of_memory(diagnostics);
    for (uint32_t i = 0; ok && i <= selector; i++)
        row[i] = UNKNOWN_DATUM;
    ok = ok && require_no_conflict(&probes, row, NULL, diagnostics);
    for (uint32_t i = 0; ok && i < count; i++) {
        row[selector] = (Datum){.number = i};
        ok = require_no_conflict(&probes, row, &only_axioms->rules.items[i], diagnostics);
    }
    axiom_set_free(&probes);
    return ok;
}

static bool gather(AxiomSet *set, const RuleSystem *system, bool only_completing) {
    RuleSystem declarations = *system;
    declarations.rules.count = 0;
    LIST_FOR_EACH (const Rule, rule, &system->rules)
        if ((only_completing ? rule_completes_examples(rule) : rule->kind == RULE_AXIOM) &&
            !((set->system.rules.count || system_copy(&set->system, &declarations)) &&
              system_add_rule(&set->system, rule)))
            return false;
    return set->system.rules.count == 0 || start_engine(set);
}

bool axiom_engine_start(AxiomEngine *axioms, const RuleSystem *system, Diagnostics *diagnostics) {
    *axioms = (AxiomEngine){0};
    if (!gather(&axioms->all, system, false) || !gather(&axioms->completing, system, true))
        return report_out_of_memory(diagnostics);
    return !axioms->all.engine || require_consistent(&axioms->all.system, diagnostics);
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

bool axioms_complete_examples(const RuleSystem *system, Examples *examples,
                              Diagnostics *diagnostics) {
    AxiomEngine axioms;
    const bool started = axiom_engine_start(&axioms, system, diagnostics);
    Datum *row = POOL_NEW(&axioms.all.system.pool, Datum, system->attributes.count);
    uint32_t broken = !started || !(row || report_out_of_memory(diagnostics));
    for (uint32_t i = 0;
         started && row && axioms.all.engine && i < examples->count && broken <= MAX_ERRORS_SHOWN;
         i++) {
        examples_row(examples, i, row);
        broken += !axioms_complete_row(&axioms, row, examples_location(examples, i), diagnostics);
        LIST_FOR_EACH (const uint32_t, attribute, &axioms.completing.plan.outputs)
            examples_set(examples, i, *attribute, row[*attribute]);
    }
    axiom_engine_free(&axioms);
    return broken == 0;
}
