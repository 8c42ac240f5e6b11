// `learn` and `compile`: both end by writing a rule system through a back end.
#include "compiler/cli/command.h"
#include "compiler/cli/output.h"
#include "compiler/cli/terminal.h"
#include "compiler/emit/dossier.h"
#include "compiler/emit/emission.h"
#include "compiler/eval/eval.h"
#include "compiler/input/load.h"
#include "compiler/learn/learn.h"
#include "compiler/learn/withhold.h"
#include "compiler/problem/costs.h"

static bool learn_for_output(Problem *problem, const Backend *backend, Emission *emission) {
    Diagnostics *diagnostics = emission->diagnostics;
    return (!backend->wants_review ||
            dossier_note_training(&emission->dossier, problem, diagnostics)) &&
           learn(problem, diagnostics) &&
           (problem->options.quiet || report_training_errors(problem, diagnostics)) &&
           withhold_unnamed_values(problem, diagnostics);
}

static ExitStatus load_and_emit(const Invocation *invocation, bool learning) {
    Diagnostics *diagnostics = invocation->diagnostics;
    const Options *options = &invocation->options;
    const Backend *backend = emission_backend(options->to, options->output, diagnostics);
    if (!backend)
        return EXIT_USAGE;
    const char *path = invocation->operands[0];
    Problem problem = {.options = *options,
                       .will_learn = learning,
                       .may_stream = learning && !backend->wants_review};
    Emission emission = emission_start(&problem, options, diagnostics);
    Output outputs[EMISSION_FILES] = {0};
    bool ok = problem_load(&problem, (Input){.path = path},
                           input_format(path, learning ? INPUT_CSV : INPUT_CHARADE), diagnostics);
    ok = ok && (learning || costs_override(&problem, diagnostics));
    const char *const read_later[] = {options->examples, problem.options.oracle, options->answers};
    for (size_t i = 0; ok && i < COUNT_OF(read_later); i++)
        ok = !read_later[i] || LIST_PUSH(&problem.system.pool, &problem.files, read_later[i]) ||
             report_out_of_memory(diagnostics);
    // The outputs are opened first, so that a bad path costs no learning time.
    ok = ok && emission_open(&emission, &problem, backend, options->output, output_open, outputs) &&
         (!learning || learn_for_output(&problem, backend, &emission));
    if (ok)
        terminal_make_way(diagnostics, emission.out);
    ok = ok && emission_write(&emission, &problem, backend);
    ok = outputs_close(outputs, EMISSION_FILES, ok, diagnostics);
    problem_free(&problem);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

ExitStatus command_learn(const Invocation *invocation) {
    return load_and_emit(invocation, true);
}

ExitStatus command_compile(const Invocation *invocation) {
    const char *path = invocation->operands[0];
    return require_rules(path, input_format(path, INPUT_CHARADE), invocation->diagnostics)
               ? load_and_emit(invocation, false)
               : EXIT_FAILED;
}
