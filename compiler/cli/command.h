// The commands of the `charade` program. Only this folder prints or decides an exit status.
#pragma once

#include "compiler/input/load.h"

typedef enum ExitStatus { EXIT_DONE, EXIT_FAILED, EXIT_USAGE } ExitStatus;

// A parsed command line, with the right number of operands and only the command's own options.
typedef struct Invocation {
    Options options;
    const char *const *operands;
    uint32_t operand_count;
    Diagnostics *diagnostics;
} Invocation;

ExitStatus command_learn(const Invocation *invocation);
ExitStatus command_compile(const Invocation *invocation);
ExitStatus command_run(const Invocation *invocation);
ExitStatus command_check(const Invocation *invocation);
ExitStatus command_diff(const Invocation *invocation);
ExitStatus command_eval(const Invocation *invocation);
ExitStatus command_verify(const Invocation *invocation);
ExitStatus command_describe(const Invocation *invocation);

// Loads the first operand; `otherwise` is its format if the extension does not tell.
static inline bool load_first_operand(const Invocation *invocation, InputFormat otherwise,
                                      Problem *problem) {
    const char *path = invocation->operands[0];
    *problem = (Problem){.options = invocation->options, .will_learn = otherwise == INPUT_CSV};
    return problem_load(problem, (Input){.path = path}, input_format(path, otherwise),
                        invocation->diagnostics);
}

// Loads the first operand as rules, and refuses a table. Call problem_free either way.
static inline bool load_rules(const Invocation *invocation, Problem *problem) {
    const char *path = invocation->operands[0];
    *problem = (Problem){0};
    const bool ok =
        require_rules(path, input_format(path, INPUT_CHARADE), invocation->diagnostics) &&
        load_first_operand(invocation, INPUT_CHARADE, problem);
    problem->options.weight = NULL; // these commands count rows, so their tables need no weights
    return ok;
}
