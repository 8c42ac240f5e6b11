// A model through a back end, into memory or a file.
#include "compiler/library/library.h"

#include "compiler/emit/emission.h"
#include "compiler/input/load.h"

#include <stdlib.h>

void charade_set_examples(charade_session *session, const charade_frame *examples) {
    session->examples = examples;
}

// The model's own settings say how the session's examples are read.
static bool write_model(const charade_session *session, Emission *emission, Problem *problem,
                        const Backend *backend) {
    const charade_frame *frame = session->examples;
    Diagnostics *diagnostics = emission->diagnostics;
    if (frame)
        emission->examples = &problem->examples;
    return adopt_settings(&problem->options, &problem->system, frame, diagnostics) &&
           (!frame || problem_load_examples(problem, frame_input(frame), diagnostics)) &&
           emission_write(emission, problem, backend);
}

charade_status charade_save(charade_session *session, const charade_model *model,
                            const char *path) {
    Diagnostics *diagnostics = session_enter(session);
    const Backend *backend = emission_backend(session->options.to, path, diagnostics);
    if (!backend)
        return session_leave(session, false, CHARADE_BAD_CALL);
    Problem problem;
    StagedFile files[EMISSION_FILES] = {0};
    bool ok = model_copy_problem(&problem, session, model);
    Emission emission = emission_start(&problem, &problem.options, diagnostics);
    ok = ok && emission_open(&emission, &problem, backend, path, staged_file_open, files) &&
         write_model(session, &emission, &problem, backend);
    ok = staged_files_close(files, EMISSION_FILES, ok, diagnostics);
    problem_free(&problem);
    return session_leave(session, ok, CHARADE_FAILED);
}

static bool emit_text(charade_session *session, Problem *problem, const Backend *backend,
                      char **text, size_t *length) {
    Diagnostics *diagnostics = &session->diagnostics;
    Emission emission = emission_start(problem, &problem->options, diagnostics);
    emission.out = open_memstream(text, length);
    if (!emission.out)
        return report_out_of_memory(diagnostics);
    const bool ok = write_model(session, &emission, problem, backend),
               whole = !ferror(emission.out);
    const bool closed = fclose(emission.out) == 0 && *text;
    return ok && ((whole && closed) || report_out_of_memory(diagnostics));
}

charade_status charade_emit(charade_session *session, const charade_model *model,
                            const char *format, char **text, size_t *length) {
    Diagnostics *diagnostics = session_enter(session);
    const Backend *backend = emission_backend(format, NULL, diagnostics);
    Problem problem = {0};
    char *written = NULL;
    size_t size = 0;
    const bool ok = backend && model_copy_problem(&problem, session, model) &&
                    emit_text(session, &problem, backend, &written, &size);
    problem_free(&problem);
    if (!ok)
        free(written);
    *text = ok ? written : NULL;
    if (length)
        *length = ok ? size : 0;
    return session_leave(session, ok, backend ? CHARADE_FAILED : CHARADE_BAD_CALL);
}
