// A rule file as an oracle. Attributes and values match by name, and flags by meaning, so a column
// of 0 and 1 can stand for a boolean.
#include "compiler/learn/pac/oracle.h"

#include "compiler/input/load.h"
#include "runtime/flag.h"
#include "runtime/formula.h"
#include "support/number.h"

static Datum translate(const Attribute *from, const Attribute *to, Datum datum) {
    if (!datum_is_known(datum) || (from->kind == ATTRIBUTE_NUMBER && to->kind == ATTRIBUTE_NUMBER))
        return datum;
    const NumberText number = number_text(datum.number);
    const char *name =
        from->kind == ATTRIBUTE_NUMBER ? number.text : from->values.items[datum.value].name;
    if (to->kind == ATTRIBUTE_NUMBER) {
        Datum parsed = {0};
        return number_parse(name, strlen(name), &parsed.number) ? parsed : UNKNOWN_DATUM;
    }
    const uint32_t value = attribute_match_label(to, name);
    return (Datum){.value = value == NO_INDEX ? flag_value_named(to, name) : value};
}

// Our goal if the rules conclude on it; else their own one goal, if that is a flag.
static bool find_verdict(RuleOracle *oracle, const PacTask *task, Location where) {
    const RuleSystem *theirs = &oracle->problem.system;
    const Attribute *goal = task->goal == NO_INDEX ? NULL : attribute_at(task->system, task->goal);
    const IndexList *outputs = &oracle->plan.outputs;
    oracle->verdict = NO_INDEX;
    if (!outputs->count)
        return theirs->rules.count ||
               report_error(task->diagnostics, where, "the oracle has no rules");
    LIST_FOR_EACH (const uint32_t, output, outputs) {
        const Attribute *attribute = attribute_at(theirs, *output);
        if (goal && !strcmp(attribute->name, goal->name)) {
            oracle->verdict = *output;
            oracle->positive = translate(goal, attribute, (Datum){.value = task->value}).value;
            return (attribute->kind != ATTRIBUTE_NUMBER && oracle->positive != NO_INDEX) ||
                   report_error(task->diagnostics, where, "the oracle's '%s' has no value '%s'",
                                goal->name, goal->values.items[task->value].name);
        }
    }
    oracle->verdict = outputs->items[0];
    oracle->positive = flag_true_value(attribute_at(theirs, oracle->verdict));
    return ((outputs->count == 1 || theirs->goals.count == 1) && oracle->positive != NO_INDEX) ||
           report_error(task->diagnostics, where,
                        "cannot tell which conclusion means yes: give the oracle one boolean goal, "
                        "or name a goal that it shares with the examples");
}

bool rule_oracle_start(RuleOracle *oracle, const PacTask *task) {
    const char *path = task->problem->options.oracle;
    const Location where = {.file = path};
    oracle->problem = (Problem){.options = options_default()};
    if (!problem_load(&oracle->problem, (Input){.path = path}, input_format(path, INPUT_CHARADE),
                      task->diagnostics))
        return false;
    RuleSystem *theirs = &oracle->problem.system;
    oracle->attributes = POOL_NEW(&theirs->pool, uint32_t, theirs->attributes.count);
    oracle->given = POOL_NEW(&theirs->pool, Datum, theirs->attributes.count);
    bool *needed = POOL_NEW(&theirs->pool, bool, theirs->attributes.count);
    if (theirs->pool.failed || !plan_build(&oracle->plan, theirs))
        return report_out_of_memory(task->diagnostics);
    if (!find_verdict(oracle, task, where))
        return false;
    for (uint32_t a = 0; a < theirs->attributes.count; a++)
        needed[a] = oracle->plan.attributes[a].readers.count &&
                    system_find_attribute(task->system, attribute_at(theirs, a)->name) == NO_INDEX;
    formulas_mark_operands(theirs, needed);
    for (uint32_t a = 0; a < theirs->attributes.count; a++) {
        const char *name = attribute_at(theirs, a)->name;
        const PlanAttribute *use = &oracle->plan.attributes[a];
        const uint32_t ours = system_find_attribute(task->system, name);
        oracle->attributes[a] = a == oracle->verdict ? NO_INDEX : ours;
        if (ours == NO_INDEX && needed[a] && !is_concluded(use) &&
            !attribute_at(theirs, a)->formula)
            return report_error(task->diagnostics, where,
                                "the oracle reads '%s', which the examples lack", name);
    }
    oracle->engine = engine_new(&oracle->plan, 0);
    return oracle->engine || report_out_of_memory(task->diagnostics);
}

bool rule_oracle_accepts(RuleOracle *oracle, const RuleSystem *system, const Datum *data) {
    const RuleSystem *theirs = &oracle->problem.system;
    for (uint32_t a = 0; a < theirs->attributes.count; a++) {
        const uint32_t ours = oracle->attributes[a];
        oracle->given[a] = ours == NO_INDEX ? UNKNOWN_DATUM
                                            : translate(attribute_at(system, ours),
                                                        attribute_at(theirs, a), data[ours]);
    }
    // The learner lowers a derived attribute of its own like any other, so that one is given.
    LIST_FOR_EACH (const uint32_t, index, &theirs->derived_order)
        if (oracle->attributes[*index] == NO_INDEX)
            oracle->given[*index] = derived_datum(theirs, *index, oracle->given);
    const Outcome *outcome = engine_run(oracle->engine, oracle->given);
    return !outcome->conflict &&
           (oracle->verdict == NO_INDEX ||
            outcome->answers[oracle->verdict].datum.value == oracle->positive);
}

void rule_oracle_free(RuleOracle *oracle) {
    engine_free(oracle->engine);
    plan_free(&oracle->plan);
    problem_free(&oracle->problem);
}
