// The review of `check`, as JSON.
#include "compiler/library/library.h"

#include "backends/common/review_json.h"
#include "compiler/check/review.h"
#include "compiler/input/load.h"

charade_status charade_check(charade_session *session, const charade_model *model,
                             const charade_frame *examples, bool *passed, char **json) {
    Diagnostics *diagnostics = session_enter(session);
    Problem problem;
    const bool loaded =
        model_copy_problem(&problem, session, model) &&
        adopt_settings(&problem.options, &problem.system, examples, diagnostics) &&
        (!examples || problem_load_examples(&problem, frame_input(examples), diagnostics));
    const Review *review =
        loaded ? review_problem(&problem, &problem.system.pool, diagnostics) : NULL;
    *passed = review && !review->failed;
    json_t *root = review ? review_json(review, &problem.system) : NULL;
    *json = root ? json_dumps(root, JSON_INDENT(2)) : NULL;
    if (review && !*json)
        report_out_of_memory(diagnostics);
    json_decref(root);
    problem_free(&problem);
    return session_leave(session, *json, CHARADE_FAILED);
}
