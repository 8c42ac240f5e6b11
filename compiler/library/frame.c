// A model's answers for a frame of cases.
#include "compiler/library/library.h"

#include "compiler/run/explain.h"
#include "compiler/run/stream.h"

typedef struct Worker {
    _Alignas(64) Explainer explainer;
    Text conflicts, explanations; // of its batch
} Worker;

typedef struct FrameRun {
    const CaseStream *stream;
    const charade_results *results;
    Pool pool;
    Worker *workers;
    uint32_t worker_count;
    Text conflicts, explanations;
} FrameRun;

static bool start_workers(void *context, uint32_t count, StringList kept) {
    (void)kept;
    FrameRun *run = context;
    run->workers = POOL_NEW(&run->pool, Worker, count);
    for (; run->workers && run->worker_count < count; run->worker_count++)
        run->workers[run->worker_count].explainer = (Explainer){
            .plan = run->stream->plan, .min_certainty = run->stream->options->min_certainty};
    return run->workers || report_out_of_memory(run->stream->diagnostics);
}

static void store_answer(const charade_result *result, size_t row, const Attribute *attribute,
                         const Answer *answer) {
    if (result->answers)
        result->answers[row] = !datum_is_known(answer->datum)        ? NAN
                               : attribute->kind == ATTRIBUTE_NUMBER ? answer->datum.number
                                                                     : answer->datum.value;
    if (result->certainties)
        result->certainties[row] = answer_certainty(answer);
    for (uint32_t value = 0; result->probabilities && value < attribute->values.count; value++)
        result->probabilities[row * attribute->values.count + value] =
            value_probability(answer, attribute, value);
}

static void store_case(void *context, uint32_t index, const AnsweredCase *item) {
    const FrameRun *run = context;
    const charade_results *results = run->results;
    Worker *worker = &run->workers[index];
    for (size_t i = 0; i < results->count; i++) {
        const uint32_t attribute = results->items[i].attribute;
        store_answer(&results->items[i], item->where.line - 1,
                     attribute_at(run->stream->plan->system, attribute),
                     &item->outcome->answers[attribute]);
    }
    if (results->conflicts) {
        if (item->outcome->conflict)
            explain_conflicts(&worker->explainer, &worker->conflicts, item->given, item->outcome);
        text_add(&worker->conflicts, "\n");
    }
    if (results->explanations) {
        explain_outcome(&worker->explainer, &worker->explanations, item->given, item->outcome);
        text_add(&worker->explanations, "\n");
    }
}

static bool move_lines(Text *all, Text *some) {
    text_add_bytes(all, text_string(some), some->length);
    const bool ok = !all->failed && !some->failed;
    text_clear(some);
    return ok;
}

static bool gather_lines(void *context, uint32_t index) {
    FrameRun *run = context;
    return (move_lines(&run->conflicts, &run->workers[index].conflicts) &&
            move_lines(&run->explanations, &run->workers[index].explanations)) ||
           report_out_of_memory(run->stream->diagnostics);
}

static void hand_over(Text *lines, char **to, bool ok) {
    if (to)
        *to = ok ? lines->bytes : NULL;
    if (!to || !ok)
        text_free(lines);
}

charade_status charade_run_frame(charade_session *session, const charade_model *model,
                                 const charade_frame *frame, const charade_results *results) {
    Diagnostics *diagnostics = session_enter(session);
    const RuleSystem *system = &model->problem.system;
    bool in_range = true;
    for (size_t i = 0; i < results->count; i++)
        in_range &= results->items[i].attribute < system->attributes.count;
    Options options = session->options;
    FrameRun run = {.results = results};
    const CaseStream stream = {&model->plan,
                               &options,
                               diagnostics,
                               &run,
                               start_workers,
                               store_case,
                               .end_batch = gather_lines};
    run.stream = &stream;
    const bool ok =
        (in_range || report_error(diagnostics, NOWHERE, "there is no such attribute")) &&
        adopt_settings(&options, system, frame, diagnostics) &&
        stream_table(&stream, frame_input(frame));
    for (uint32_t i = 0; i < run.worker_count; i++) {
        explainer_free(&run.workers[i].explainer);
        text_free(&run.workers[i].conflicts);
        text_free(&run.workers[i].explanations);
    }
    pool_free(&run.pool);
    hand_over(&run.conflicts, results->conflicts, ok);
    hand_over(&run.explanations, results->explanations, ok);
    return session_leave(session, ok, in_range ? CHARADE_FAILED : CHARADE_BAD_CALL);
}
