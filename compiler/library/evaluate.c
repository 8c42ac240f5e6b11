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

static charade_status evaluate_on(charade_session *session, const charade_model *model, Input table,
                                  charade_figures *figures, char **json) {
    Diagnostics *diagnostics = session_enter(session);
    Evaluation evaluation = {0};
    Problem problem;
    const bool ok = model_copy_problem(&problem, session, model) &&
                    adopt_settings(&problem.options, &problem.system, table.frame, diagnostics) &&
                    evaluate_rules_on(&evaluation, &problem, table, diagnostics);
    return end_evaluation(session, ok, &evaluation, &problem, figures, json);
}

charade_status charade_evaluate(charade_session *session, const charade_model *model,
                                const char *name, const void *bytes, size_t length,
                                charade_figures *figures, char **json) {
    return evaluate_on(session, model, (Input){.path = name, .bytes = bytes, .length = length},
                       figures, json);
}

charade_status charade_evaluate_frame(charade_session *session, const charade_model *model,
                                      const charade_frame *frame, charade_figures *figures,
                                      char **json) {
    return evaluate_on(session, model, frame_input(frame), figures, json);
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
