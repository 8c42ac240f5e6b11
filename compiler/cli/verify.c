// charade verify RULES [CASES] --to FORMAT: a real target against the engine.
#include "compiler/verify/verify.h"
#include "compiler/cli/command.h"
#include "compiler/input/load.h"
#include "compiler/verify/probes.h"

// The cases take the place of any examples that came with the rules.
static bool load_cases(const Invocation *invocation, Problem *problem) {
    Diagnostics *diagnostics = invocation->diagnostics;
    Examples *cases = &problem->examples;
    examples_free(cases);
    if (invocation->operand_count == 1)
        return probes_make(&problem->system, problem->options.number, problem->options.seed,
                           cases) ||
               report_out_of_memory(diagnostics);
    cases->keeps_cells = true;
    const Location file = {.file = invocation->operands[1]};
    return (examples_widen(cases, &problem->system) || report_out_of_memory(diagnostics)) &&
           problem_load_examples(problem, (Input){.path = file.file}, diagnostics) &&
           (cases->count || report_error(diagnostics, file, "there is no case to verify"));
}

ExitStatus command_verify(const Invocation *invocation) {
    const Options *options = &invocation->options;
    if (!options->to || !verify_supports(options->to)) {
        report(invocation->diagnostics, SEVERITY_ERROR, NOWHERE,
               "verify needs a target that it can run: --to c, clips, ruleml or sql");
        return EXIT_USAGE;
    }
    if (options->number != NUMBER_DOUBLE && strcmp(options->to, "c") != 0) {
        report(invocation->diagnostics, SEVERITY_ERROR, NOWHERE, "--number is for --to c only");
        return EXIT_USAGE;
    }
    Problem problem;
    const Emission settings = {.system = &problem.system,
                               .prefix = options->prefix,
                               .dialect = options->dialect,
                               .number = options->number,
                               .diagnostics = invocation->diagnostics};
    const bool agreed = load_rules(invocation, &problem) && load_cases(invocation, &problem) &&
                        verify_target(options->to, &settings, &problem.examples);
    problem_free(&problem);
    return agreed ? EXIT_DONE : EXIT_FAILED;
}
