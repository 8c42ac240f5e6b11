// `eval`: how well rules predict examples that they were not learned from.
#include "compiler/eval/eval.h"
#include "backends/common/backend.h"
#include "compiler/cli/command.h"
#include "compiler/cli/output.h"
#include "compiler/cli/terminal.h"

static bool write_report(const Evaluation *evaluation, const Problem *problem, FILE *stream,
                         Diagnostics *diagnostics) {
    Text text = {0};
    const char *path = problem->options.output;
    const bool as_json =
        problem->options.json || (path && backend_for_path(path) == backend_named("json"));
    (as_json ? evaluation_as_json : evaluation_as_text)(evaluation, &problem->system, &text);
    terminal_make_way(diagnostics, stream);
    const bool whole = text_write(&text, stream);
    text_free(&text);
    return whole || report_out_of_memory(diagnostics);
}

static void warn_of_learning_options(const Options *given, Diagnostics *diagnostics) {
    for (uint32_t i = 0; option_at(i); i++) {
        const OptionSpec *spec = option_at(i);
        if (option_is_given(given, spec) && (spec->scope & FOR_LEARN) &&
            !(spec->scope & (FOR_RUN | FOR_DESCRIBE)) && spec != option_named("positive"))
            report_warning(diagnostics, NOWHERE, "--%s has no effect, since nothing is learned",
                           spec->name);
    }
}

ExitStatus command_eval(const Invocation *invocation) {
    Diagnostics *diagnostics = invocation->diagnostics;
    const Options *options = &invocation->options;
    if (options->test && option_is_given(options, option_named("folds"))) {
        report(diagnostics, SEVERITY_ERROR, NOWHERE, "give --folds or --test, not both");
        return EXIT_USAGE;
    }
    Problem problem;
    Evaluation evaluation = {0};
    Output output = {0};
    bool ok = load_first_operand(invocation, INPUT_CSV, &problem);
    if (ok && options->test && !LIST_PUSH(&problem.system.pool, &problem.files, options->test))
        ok = report_out_of_memory(diagnostics);
    ok = ok && output_open(&output, options->output, &problem.files, diagnostics) &&
         evaluate(&evaluation, &problem, diagnostics) &&
         write_report(&evaluation, &problem, output.stream, diagnostics);
    if (ok && evaluation.method == TESTED_AS_GIVEN)
        warn_of_learning_options(options, diagnostics);
    ok = outputs_close(&output, 1, ok, diagnostics);
    pool_free(&evaluation.pool);
    problem_free(&problem);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
