// No RuleML engine has Charade's meaning, so the document is read back, with its comments ignored,
// and the rules that its logic states are run on the cases.
#include "compiler/input/load.h"
#include "compiler/problem/problem.h"
#include "compiler/verify/trial.h"
#include "runtime/formula.h"

// Whether data mean the same in both systems.
static bool declare_alike(const RuleSystem *a, const RuleSystem *b) {
    bool alike = a->attributes.count == b->attributes.count && a->goals.count == b->goals.count;
    for (uint32_t i = 0; alike && i < a->attributes.count; i++) {
        const Attribute *x = attribute_at(a, i), *y = attribute_at(b, i);
        alike = !strcmp(x->name, y->name) && x->values.count == y->values.count &&
                system_is_goal(a, i) == system_is_goal(b, i);
        for (uint32_t value = 0; alike && value < x->values.count; value++)
            alike = !strcmp(x->values.items[value].name, y->values.items[value].name);
    }
    return alike;
}

static void answer_case(Trial *trial, Engine *engine, uint32_t row, Datum *given) {
    const RuleSystem *system = trial->plan->system;
    trial_case(trial, row, given);
    case_derive(system, given);
    const Outcome *outcome = engine_run(engine, given);
    Response *response = &trial->responses[row];
    response->answered = true;
    response->conflict = outcome->conflict;
    for (uint32_t i = 0; i < trial->plan->outputs.count; i++) {
        const uint32_t output = trial->plan->outputs.items[i];
        const Attribute *attribute = attribute_at(system, output);
        const Answer *answer = &outcome->answers[output];
        Reply *reply = &response->replies[i];
        *reply = (Reply){answer->datum, answer->conflict, answer->weight, answer_certainty(answer),
                         reply->probabilities};
        for (uint32_t leaf = 0; reply->probabilities && leaf < attribute->leaf_count; leaf++)
            reply->probabilities[leaf] = answer_probability(answer, attribute, leaf);
    }
    for (uint32_t i = 0; i < outcome->fired_count; i++)
        trial_fired(response, outcome->fired[i]);
}

static bool answer_cases(Trial *trial, const RuleSystem *system) {
    if (!declare_alike(trial->plan->system, system))
        return report_error(trial->diagnostics, NOWHERE,
                            "the RuleML reads back with other declarations");
    Plan plan = {0};
    Datum *given = POOL_NEW(&trial->pool, Datum, system->attributes.count);
    Engine *engine = given && plan_build(&plan, system) ? engine_new(&plan, 0) : NULL;
    for (uint32_t row = 0; engine && row < trial->cases->count; row++)
        answer_case(trial, engine, row, given);
    const bool ran = engine || report_out_of_memory(trial->diagnostics);
    engine_free(engine);
    plan_free(&plan);
    return ran;
}

bool verify_ruleml(Trial *trial) {
    trial->engine = "the RuleML, read back,";
    trial->gives_probabilities = true;
    trial->lists_rules = !trial->settings.dialect; // a dialect may split a rule into several
    const char *path = trial_path(trial, "model.ruleml");
    Problem problem = {.options = options_default()};
    const bool done =
        trial_emit(trial, emit_ruleml, "model.ruleml", NULL) &&
        problem_load(&problem, (Input){.path = path}, INPUT_RULEML, trial->diagnostics) &&
        answer_cases(trial, &problem.system);
    problem_free(&problem);
    return done;
}
