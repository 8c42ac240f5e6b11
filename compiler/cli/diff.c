// charade diff OLD NEW [CASES]: prints how two rule systems differ, and fails if they do.
#include "compiler/diff/diff.h"
#include "compiler/cli/command.h"
#include "compiler/cli/output.h"
#include "compiler/cli/terminal.h"

static bool write_diff(const Diff *diff, const Invocation *invocation) {
    Diagnostics *diagnostics = invocation->diagnostics;
    Problem *old = diff->problems[SIDE_OLD];
    for (uint32_t i = 1; i < invocation->operand_count; i++)
        if (!LIST_PUSH(&old->system.pool, &old->files, invocation->operands[i]))
            return report_out_of_memory(diagnostics);
    LIST_FOR_EACH (const char *const, file, &diff->problems[SIDE_NEW]->files)
        if (!LIST_PUSH(&old->system.pool, &old->files, *file))
            return report_out_of_memory(diagnostics);
    Output output = {0};
    bool ok = output_open(&output, invocation->options.output, &old->files, diagnostics);
    if (ok) {
        terminal_make_way(diagnostics, output.stream);
        ok = (invocation->options.json ? diff_write_json : diff_write_text)(diff, output.stream) ||
             report_out_of_memory(diagnostics);
    }
    return outputs_close(&output, 1, ok, diagnostics);
}

ExitStatus command_diff(const Invocation *invocation) {
    Diagnostics *diagnostics = invocation->diagnostics;
    const char *cases = invocation->operand_count > SIDE_COUNT ? invocation->operands[2] : NULL;
    if (invocation->options.keep && !cases) {
        report(diagnostics, SEVERITY_ERROR, NOWHERE, "--keep needs CASES, whose columns it names");
        return EXIT_USAGE;
    }
    Invocation second = *invocation;
    second.operands++;
    Problem old, new = {0};
    Diff diff = {.problems = {&old, &new}};
    const bool ok =
        load_rules(invocation, &old) && load_rules(&second, &new) &&
        ((diff_statements(&diff) && diff_rules(&diff)) || report_out_of_memory(diagnostics)) &&
        (!cases || diff_answers(&diff, cases, diagnostics)) && write_diff(&diff, invocation) &&
        diff_is_empty(&diff);
    pool_free(&diff.pool);
    problem_free(&old);
    problem_free(&new);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
