// The figures of `eval`, for a model or by cross-validation.
#include "compiler/library/library.h"

#include "compiler/eval/eval.h"
#include "compiler/input/load.h"

// Frees the evaluation and the problem.
static charade_status end_evaluation(charade_session *session, bool ok, Evaluation *evaluation,
                                     Problem *problem, charade_figures *figures, char **json) {
    Text text = {0};
    if (ok && json)
        evaluation_as_json(evaluation, &problem->system, &text);
    if (text.failed) {
        text_free(&text);
        ok = report_out_of_memory(&session->diagnostics);
    }
    if (json)
        *json = ok ? text.bytes : NULL;
    const GoalFigures *first = evaluation->goals.items;
    if (ok)
        *figures = (charade_figures){first->examples,
                                     first->accuracy,
                                     first->balanced_accuracy,
                                     first->baseline_accuracy,
                                     first->auc,
                                     first->log_loss,
                                     first->brier,
                                     first->expected_cost,
                                     evaluation->size};
    pool_free(&evaluation->pool);
    problem_free(problem);
    return session_leave(session, ok, CHARADE_FAILED);
}

// How the model's own tables were read, and its positive class, hold unless the session says
// otherwise.
static bool adopt_settings(Problem *problem, Diagnostics *diagnostics) {
    LIST_FOR_EACH (const Setting, setting, &problem->system.settings) {
        const OptionSpec *spec = option_named(setting->name);
        if (spec && (spec->scope & FOR_FILES) && !option_is_given(&problem->options, spec) &&
            !option_set(&problem->options, spec, setting->value, NOWHERE, diagnostics))
            return false;
    }
    return true;
}

charade_status charade_evaluate(charade_session *session, const charade_model *model,
                                const char *name, const void *bytes, size_t length,
                                charade_figures *figures, char **json) {
    Diagnostics *diagnostics = session_enter(session);
    Evaluation evaluation = {0};
    Problem problem;
    const bool ok =
        model_copy_problem(&problem, session, model) && adopt_settings(&problem, diagnostics) &&
        evaluate_rules_on(&evaluation, &problem,
                          (Input){.path = name, .bytes = bytes, .length = length}, diagnostics);
    return end_evaluation(session, ok, &evaluation, &problem, figures, json);
}

charade_status charade_cross_validate(charade_session *session, const char *name, const void *bytes,
                                      size_t length, charade_figures *figures, char **json) {
    Diagnostics *diagnostics = session_enter(session);
    Evaluation evaluation = {0};
    Problem problem = {.options = session->options, .will_learn = true};
    const bool ok = problem_load(&problem, (Input){.path = name, .bytes = bytes, .length = length},
                                 input_format(name, INPUT_CSV), diagnostics) &&
                    cross_validate(&evaluation, &problem, diagnostics);
    return end_evaluation(session, ok, &evaluation, &problem, figures, json);
}
