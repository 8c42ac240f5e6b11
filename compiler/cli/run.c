// charade run RULES CASES: the engine's answers as CSV. Each thread answers the batch that it read.
#include "compiler/cli/command.h"
#include "compiler/cli/output.h"
#include "compiler/cli/terminal.h"
#include "compiler/input/load.h"
#include "compiler/input/table/cases.h"
#include "compiler/problem/costs.h"
#include "compiler/run/sheet.h"

#include <assert.h>
#include <inttypes.h>

enum { CONFLICTS_SHOWN = 3 };

typedef struct Conflict {
    Location where;
    const char *text;
} Conflict;

typedef struct Worker {
    _Alignas(64) Engine *engine;
    Explainer explainer;
    Datum *given;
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
    const Datum *nothing_known;
    Worker *workers;
    uint32_t worker_count;
    uint64_t case_count, conflict_count;
} RunState;

static bool hire_workers(RunState *run, uint32_t count, StringList kept) {
    const Options *options = &run->problem.options;
    const double min_certainty = options->min_certainty;
    const SheetRequest request = {kept, options->probabilities, options->reasons, options->explain};
    run->pool.failed |= !sheet_build(&run->sheet, &run->plan, request);
    run->nothing_known = unknown_case(&run->pool, &run->problem.system);
    run->workers = POOL_NEW(&run->pool, Worker, count);
    for (; run->workers && run->worker_count < count; run->worker_count++) {
        Worker *worker = &run->workers[run->worker_count];
        worker->explainer = (Explainer){.plan = &run->plan, .min_certainty = min_certainty};
        worker->given = unknown_case(&worker->explainer.pool, &run->problem.system);
        worker->engine = engine_new(&run->plan, min_certainty);
        run->pool.failed |= !worker->given || !worker->engine;
    }
    if (run->pool.failed)
        return report_out_of_memory(run->diagnostics);
    sheet_add_header(&run->sheet, &run->workers[0].lines);
    return true;
}

static void answer_case(const RunState *run, Worker *worker, const Datum *given,
                        const char *const *kept, Location where) {
    const Outcome *outcome = engine_run(worker->engine, given);
    sheet_add_kept(&run->sheet, &worker->lines, kept);
    sheet_add_row(&run->sheet, &worker->lines, &worker->explainer, &worker->prose, given, outcome);
    worker->case_count++;
    if (!outcome->conflict)
        return;
    if (run->conflict_count + worker->conflict_count < CONFLICTS_SHOWN) {
        Text *prose = text_clear(&worker->prose);
        explain_conflicts(&worker->explainer, prose, given, outcome);
        worker->conflicts[worker->conflict_count] = (Conflict){
            where, pool_string(&worker->explainer.pool, text_string(prose), prose->length)};
    }
    worker->conflict_count++;
}

// A write error is reported when the output is closed.
static bool write_answers(RunState *run, Worker *worker) {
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
    return true;
}

static void answer_batch(const RunState *run, const Cases *cases, uint32_t index) {
    const Batch *batch = &cases->table.decoders[index].batch;
    Worker *worker = &run->workers[index];
    const size_t width = run->sheet.kept.count;
    for (uint32_t row = 0; row < batch->lines.count; row++) {
        const uint32_t line = batch->lines.items[row];
        for (uint32_t gap = batch->gaps.items[row]; gap; gap--)
            answer_case(run, worker, run->nothing_known, NULL,
                        batch_location(batch, line - gap, 0));
        cases_row(cases, batch, row, worker->given);
        answer_case(run, worker, worker->given, width ? batch->kept.items + row * width : NULL,
                    batch_location(batch, line, 0));
    }
}

static bool answer_table(RunState *run, Input input, InputFormat format) {
    const TableRequest request = {input, format, &run->problem.options, NULL,
                                  .diagnostics = run->diagnostics};
    Cases cases;
    bool ok = cases_open(&cases, &request, &run->problem.system, true) &&
              hire_workers(run, cases.table.decoder_count, cases.table.kept);
    while (!ferror(run->output.stream) && cases_next(&cases, &ok)) {
        const uint32_t count = cases.table.batch_count;
        assert(count <= run->worker_count);
#pragma omp parallel for schedule(static, 1) num_threads(count) if (count > 1)
        for (uint32_t i = 0; i < count; i++)
            answer_batch(run, &cases, i);
        for (uint32_t i = 0; ok && i < count; i++)
            ok = write_answers(run, &run->workers[i]);
    }
    cases_close(&cases);
    return ok;
}

// The cases are the `example` statements of a .charade file.
static bool answer_examples(RunState *run, Input input) {
    Problem *problem = &run->problem;
    const uint32_t first = problem->examples.count;
    if (problem->options.keep)
        return report_error(run->diagnostics, (Location){.file = input.path},
                            "--keep copies columns, so the cases must be a table");
    if (!problem_load_examples(problem, input, run->diagnostics) ||
        !hire_workers(run, 1, (StringList){0}))
        return false;
    for (uint32_t row = first; row < problem->examples.count; row++) {
        examples_row(&problem->examples, row, run->workers->given);
        LIST_FOR_EACH (const uint32_t, goal, &problem->system.goals)
            run->workers->given[*goal] = UNKNOWN_DATUM;
        answer_case(run, run->workers, run->workers->given, NULL,
                    examples_location(&problem->examples, row));
    }
    return true;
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
    const Input input = {.path = path};
    const InputFormat format = input_format(path, INPUT_CSV);
    if (!output_open(&run->output, problem->options.output, &problem->files, run->diagnostics) ||
        !(format == INPUT_CSV || format == INPUT_ARFF ? answer_table(run, input, format)
                                                      : answer_examples(run, input)) ||
        !write_answers(run, run->workers))
        return false;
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
        engine_free(run.workers[i].engine);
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
