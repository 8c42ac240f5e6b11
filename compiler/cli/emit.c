// `learn` and `compile`: both end by writing a rule system through a back end.
#include "backends/backend.h"
#include "compiler/cli/command.h"
#include "compiler/cli/output.h"
#include "compiler/learn/learn.h"
#include "compiler/proof/review.h"

static bool names_a_file(const char *output) {
    return output && strcmp(output, "-") != 0;
}

// NULL after reporting bad usage.
static const Backend *choose_backend(const Invocation *invocation) {
    const Options *options = &invocation->options;
    if (!options->to) {
        const Backend *implied = options->output ? backend_for_path(options->output) : NULL;
        return implied ? implied : backend_named("charade");
    }
    if (backend_named(options->to))
        return backend_named(options->to);
    Text names = {0};
    for (uint32_t i = 0; backend_at(i); i++)
        text_format(&names, "%s%s", i ? ", " : "", backend_at(i)->name);
    report(invocation->diagnostics, SEVERITY_ERROR, NOWHERE,
           "there is no format '%s'; choose from %s", options->to, text_string(&names));
    text_free(&names);
    return NULL;
}

// Opens the output and, for a back end that writes one, the header beside it.
static bool open_outputs(Problem *problem, const Backend *backend, Output outputs[2],
                         Emission *emission) {
    const char *path = problem->options.output;
    if (!output_open(&outputs[0], path, &problem->files, emission->diagnostics))
        return false;
    emission->out = outputs[0].stream;
    if (!names_a_file(path) || !outputs[0].temporary)
        return true;
    Pool *pool = &problem->system.pool;
    const char *name = basename(path), *dot = strrchr(name, '.');
    const char *end = dot && dot != name ? dot : name + strlen(name);
    const char *header = pool_format(pool, "%.*s.h", (int)(end - path), path);
    emission->stem = pool_string(pool, name, (size_t)(end - name));
    if (!header || !emission->stem)
        return report_out_of_memory(emission->diagnostics);
    if (!backend->wants_header || strcmp(header, path) == 0)
        return true;
    if (!output_open(&outputs[1], header, &problem->files, emission->diagnostics))
        return false;
    emission->header = outputs[1].stream;
    return true;
}

// The examples of --examples take the place of the input's own.
static bool gather_examples(Problem *problem, const Backend *backend, Emission *emission) {
    const char *path = problem->options.examples;
    if (path) {
        examples_free(&problem->examples);
        if (!examples_widen(&problem->examples, &problem->system))
            return report_out_of_memory(emission->diagnostics);
        if (!problem_load_examples(problem, (Input){.path = path}, emission->diagnostics))
            return false;
    }
    if (path || (backend->wants_review && problem->examples.count))
        emission->examples = &problem->examples;
    if (backend->wants_review)
        emission->review = review_problem(problem, &problem->system.pool, emission->diagnostics);
    return !backend->wants_review || emission->review;
}

static ExitStatus load_and_emit(const Invocation *invocation, bool learning) {
    const Backend *backend = choose_backend(invocation);
    if (!backend)
        return EXIT_USAGE;
    Diagnostics *diagnostics = invocation->diagnostics;
    const Options *options = &invocation->options;
    const char *path = invocation->operands[0];
    Problem problem = {.options = *options, .will_learn = learning && !backend->wants_review};
    Emission emission = {.system = &problem.system,
                         .stem = "model",
                         .prefix = options->prefix,
                         .dialect = options->dialect,
                         .table = options->table,
                         .with_main = options->with_main,
                         .diagnostics = diagnostics};
    Output outputs[2] = {0};
    bool ok = problem_load(&problem, (Input){.path = path},
                           input_format(path, learning ? INPUT_CSV : INPUT_CHARADE), diagnostics);
    const char *const read_later[] = {options->examples, problem.options.oracle, options->answers};
    for (size_t i = 0; ok && i < COUNT_OF(read_later); i++)
        ok = !read_later[i] || LIST_PUSH(&problem.system.pool, &problem.files, read_later[i]) ||
             report_out_of_memory(diagnostics);
    // The outputs are opened first, so that a bad path costs no learning time.
    ok = ok && open_outputs(&problem, backend, outputs, &emission) &&
         (!learning || (learn(&problem, diagnostics) &&
                        (options->quiet || report_unclassified(&problem, diagnostics)))) &&
         gather_examples(&problem, backend, &emission) && backend->emit(&emission);
    ok = outputs_close(outputs, 2, ok, diagnostics);
    problem_free(&problem);
    return ok ? EXIT_DONE : EXIT_FAILED;
}

ExitStatus command_learn(const Invocation *invocation) {
    return load_and_emit(invocation, true);
}

ExitStatus command_compile(const Invocation *invocation) {
    const InputFormat format = input_format(invocation->operands[0], INPUT_CHARADE);
    if (format != INPUT_CSV && format != INPUT_ARFF)
        return load_and_emit(invocation, false);
    report(invocation->diagnostics, SEVERITY_ERROR, (Location){.file = invocation->operands[0]},
           "a table has no rules to compile; 'charade learn' makes them");
    return EXIT_FAILED;
}
