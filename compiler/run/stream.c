#include "compiler/run/stream.h"

#include "compiler/input/load.h"
#include "compiler/input/table/cases.h"

#include <assert.h>
#include <locale.h>

typedef struct Workers {
    const CaseStream *stream;
    Pool pool;
    uint32_t count;
    Engine **engines;
    Datum **given;
    const Datum *nothing_known;
} Workers;

static bool start_workers(Workers *workers, uint32_t count, StringList kept) {
    const CaseStream *stream = workers->stream;
    Pool *pool = &workers->pool;
    workers->engines = POOL_NEW(pool, Engine *, count);
    workers->given = POOL_NEW(pool, Datum *, count);
    workers->nothing_known = unknown_case(pool, stream->plan->system);
    for (; !pool->failed && workers->count < count; workers->count++) {
        Pool own = {0}; // so that no two share a cache line
        workers->given[workers->count] = unknown_case(&own, stream->plan->system);
        pool_adopt(pool, &own);
        workers->engines[workers->count] = engine_new(stream->plan, stream->options->min_certainty);
        pool->failed |= !workers->engines[workers->count];
    }
    return pool->failed ? report_out_of_memory(stream->diagnostics)
                        : stream->start(stream->context, count, kept);
}

static void free_workers(Workers *workers) {
    for (uint32_t i = 0; i < workers->count; i++)
        engine_free(workers->engines[i]);
    pool_free(&workers->pool);
}

static void answer(const Workers *workers, uint32_t worker, const Datum *given,
                   const char *const *kept, Location where) {
    const AnsweredCase item = {given, engine_run(workers->engines[worker], given), kept, where};
    workers->stream->take(workers->stream->context, worker, &item);
}

static void answer_batch(const Workers *workers, const Cases *cases, uint32_t worker) {
    const Batch *batch = &cases->table.decoders[worker].batch;
    const size_t width = cases->table.kept.count;
    for (uint32_t row = 0; row < batch->lines.count; row++) {
        const uint32_t line = batch->lines.items[row];
        for (uint32_t gap = batch->gaps.items[row]; gap; gap--)
            answer(workers, worker, workers->nothing_known, NULL,
                   batch_location(batch, line - gap, 0));
        cases_row(cases, batch, row, workers->given[worker]);
        answer(workers, worker, workers->given[worker],
               width ? batch->kept.items + row * width : NULL, batch_location(batch, line, 0));
    }
}

static bool end_batches(const CaseStream *stream, uint32_t count) {
    for (uint32_t worker = 0; stream->end_batch && worker < count; worker++)
        if (!stream->end_batch(stream->context, worker))
            return false;
    return true;
}

static void answer_round(const Workers *workers, const Cases *cases) {
    const uint32_t count = cases->table.batch_count;
    const bool in_parallel = count > 1 && !workers->stream->in_order;
    const locale_t locale = uselocale((locale_t)0); // threads do not inherit it
    assert(count <= workers->count);
#pragma omp parallel for schedule(static, 1) num_threads(count) if (in_parallel)
    for (uint32_t worker = 0; worker < count; worker++) {
        const locale_t own = uselocale(locale);
        answer_batch(workers, cases, worker);
        uselocale(own);
    }
}

bool stream_table(const CaseStream *stream, Input input) {
    const TableRequest request = {input, input_format(input.path, INPUT_CSV), stream->options,
                                  .diagnostics = stream->diagnostics};
    Workers workers = {.stream = stream};
    Cases cases;
    bool ok = cases_open(&cases, &request, stream->plan->system, true) &&
              start_workers(&workers, cases.table.decoder_count, cases.table.kept);
    while (ok && cases_next(&cases, &ok)) {
        answer_round(&workers, &cases);
        ok = end_batches(stream, cases.table.batch_count);
    }
    cases_close(&cases);
    free_workers(&workers);
    return ok;
}

static bool stream_examples(const CaseStream *stream, Problem *problem, Input input) {
    const Examples *examples = &problem->examples;
    const uint32_t first = examples->count;
    if (stream->options->keep)
        return report_error(stream->diagnostics, (Location){.file = input.path},
                            "--keep copies columns, so the cases must be a table");
    Workers workers = {.stream = stream};
    const bool ok = problem_load_examples(problem, input, stream->diagnostics) &&
                    start_workers(&workers, 1, (StringList){0});
    for (uint32_t row = first; ok && row < examples->count; row++) {
        examples_row(examples, row, *workers.given);
        case_hide_goals(&problem->system, *workers.given);
        answer(&workers, 0, *workers.given, NULL, examples_location(examples, row));
    }
    free_workers(&workers);
    return ok && end_batches(stream, 1);
}

bool stream_file(const CaseStream *stream, Problem *problem, Input input) {
    const InputFormat format = input_format(input.path, INPUT_CSV);
    return format == INPUT_CSV || format == INPUT_ARFF ? stream_table(stream, input)
                                                       : stream_examples(stream, problem, input);
}
