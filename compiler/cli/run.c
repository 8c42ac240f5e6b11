// charade run RULES CASES: the engine's answers as CSV.
#include "compiler/cli/command.h"
#include "compiler/cli/output.h"
#include "compiler/cli/terminal.h"
#include "compiler/problem/costs.h"
#include "compiler/run/sheet.h"
#include "compiler/run/stream.h"

#include <inttypes.h>

enum { CONFLICTS_SHOWN = 3 };

typedef struct Conflict {
    Location where;
    const char *text;
} Conflict;

typedef struct Worker {
    _Alignas(64) Explainer explainer;
    Text lines, prose;
    Conflict conflicts[CONFLICTS_SHOWN]; // the first few since its lines were last written
    uint32_t conflict_count;
    uint64_t case_count;
} Worker;

typedef struct RunState {
    Problem problem;
    Diagnostics *diagnostics;
    Plan plan;
    Sheet sheet;
    Output output;
    Pool pool;
    Worker *workers;
    uint32_t worker_count;
    uint64_t case_count, conflict_count;
} RunState;

static bool start_sheet(void *context, uint32_t worker_count, StringList kept) {
    RunState *run = context;
    const Options *options = &run->problem.options;
    const SheetRequest request = {kept, options->probabilities, options->reasons, options->explain};
    run->workers = POOL_NEW(&run->pool, Worker, worker_count);
    if (!run->workers || !sheet_build(&run->sheet, &run->plan, request))
        return report_out_of_memory(run->diagnostics);
    for (; run->worker_count < worker_count; run->worker_count++)
        run->workers[run->worker_count].explainer =
            (Explainer){.plan = &run->plan, .min_certainty = options->min_certainty};
    sheet_add_header(&run->sheet, &run->workers[0].lines);
    return true;
}

static void add_row(void *context, uint32_t index, const AnsweredCase *item) {
    const RunState *run = context;
    Worker *worker = &run->workers[index];
    const Outcome *outcome = item->outcome;
    sheet_add_kept(&run->sheet, &worker->lines, item->kept);
    sheet_add_row(&run->sheet, &worker->lines, &worker->explainer, &worker->prose, item->given,
                  outcome);
    worker->case_count++;
    if (!outcome->conflict)
        return;
    if (run->conflict_count + worker->conflict_count < CONFLICTS_SHOWN) {
        Text *prose = text_clear(&worker->prose);
        explain_conflicts(&worker->explainer, prose, item->given, outcome);
        worker->conflicts[worker->conflict_count] = (Conflict){
            item->where, pool_string(&worker->explainer.pool, text_string(prose), prose->length)};
    }
    worker->conflict_count++;
}

static bool write_rows(void *context, uint32_t index) {
    RunState *run = context;
    Worker *worker = &run->workers[index];
    if (worker->lines.failed || worker->explainer.pool.failed)
        return report_out_of_memory(run->diagnostics);
    for (uint32_t i = 0; i < worker->conflict_count && run->conflict_count + i < CONFLICTS_SHOWN;
         i++)
        report_warning(run->diagnostics, worker->conflicts[i].where, "%s",
                       worker->conflicts[i].text);
    run->conflict_count += worker->conflict_count;
    run->case_count += worker->case_count;
    worker->case_count = worker->conflict_count = 0;
    terminal_make_way(run->diagnostics, run->output.stream);
    fwrite(text_string(&worker->lines), 1, worker->lines.length, run->output.stream);
    text_clear(&worker->lines);
    return !ferror(run->output.stream);
}

static bool require_probabilities(const RunState *run) {
    const RuleSystem *system = &run->problem.system;
    bool any = false;
    LIST_FOR_EACH (const uint32_t, output, &run->plan.outputs) {
        const Attribute *goal = attribute_at(system, *output);
        any |= attribute_has_probabilities(goal);
        if (!attribute_has_probabilities(goal) && run->plan.attributes[*output].evidence.count &&
            (!system->goals.count || system_is_goal(system, *output)))
            return report_error(run->diagnostics, goal->where,
                                "'%s' is not calibrated, so its certainties are no probabilities; "
                                "learn it again to use --probabilities",
                                goal->name);
    }
    return any || report_error(run->diagnostics, NOWHERE,
                               "--probabilities needs a goal that is calibrated or a list");
}

static bool answer_all(RunState *run, const char *path) {
    Problem *problem = &run->problem;
    if (!plan_build(&run->plan, &problem->system) ||
        !LIST_PUSH(&problem->system.pool, &problem->files, path))
        return report_out_of_memory(run->diagnostics);
    if (problem->options.probabilities && !require_probabilities(run))
        return false;
    if (!output_open(&run->output, problem->options.output, &problem->files, run->diagnostics))
        return false;
    const CaseStream stream = {&run->plan,  &problem->options, run->diagnostics,       run,
                               start_sheet, add_row,           .end_batch = write_rows};
    // A table with no row still gets its header. A write error is reported on closing.
    if (!stream_file(&stream, problem, (Input){.path = path}) || !write_rows(run, 0))
        return ferror(run->output.stream);
    if (run->conflict_count)
        report_warning(run->diagnostics, (Location){.file = path},
                       "%" PRIu64 " of %" PRIu64 " case%s had a conflict", run->conflict_count,
                       run->case_count, plural(run->case_count));
    return true;
}

ExitStatus command_run(const Invocation *invocation) {
    RunState run = {.diagnostics = invocation->diagnostics};
    bool ok = load_rules(invocation, &run.problem) &&
              costs_override(&run.problem, run.diagnostics) &&
              answer_all(&run, invocation->operands[1]);
    ok = outputs_close(&run.output, 1, ok, run.diagnostics);
    for (uint32_t i = 0; i < run.worker_count; i++) {
        explainer_free(&run.workers[i].explainer);
        text_free(&run.workers[i].lines);
        text_free(&run.workers[i].prose);
    }
    pool_free(&run.pool);
    sheet_free(&run.sheet);
    plan_free(&run.plan);
    problem_free(&run.problem);
    return ok ? EXIT_DONE : EXIT_FAILED;
}
