// A model's answers for a frame of cases. Each thread answers the batch that it decoded.
#include "compiler/library/library.h"

#include "compiler/input/table/cases.h"
#include "compiler/run/explain.h"

typedef struct Answerer {
    _Alignas(64) Engine *engine;
    Explainer explainer;
    Datum *given;
    Text conflicts, explanations; // of its batch
} Answerer;

typedef struct FrameRun {
    const Plan *plan;
    const charade_results *results;
    Cases cases;
    Answerer *answerers;
    uint32_t answerer_count;
    Text conflicts, explanations;
} FrameRun;

static bool start_answerers(FrameRun *run, double min_certainty) {
    Table *table = &run->cases.table;
    run->answerers = POOL_NEW(&table->pool, Answerer, table->decoder_count);
    bool ok = run->answerers;
    while (ok && run->answerer_count < table->decoder_count) {
        Answerer *answerer = &run->answerers[run->answerer_count++];
        answerer->explainer = (Explainer){.plan = run->plan, .min_certainty = min_certainty};
        answerer->given = unknown_case(&answerer->explainer.pool, run->plan->system);
        answerer->engine = engine_new(run->plan, min_certainty);
        ok = answerer->given && answerer->engine;
    }
    return ok || report_out_of_memory(table->diagnostics);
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

static void answer_batch(const FrameRun *run, uint32_t index) {
    const Batch *batch = &run->cases.table.decoders[index].batch;
    const charade_results *results = run->results;
    Answerer *answerer = &run->answerers[index];
    for (uint32_t row = 0; row < batch->lines.count; row++) {
        cases_row(&run->cases, batch, row, answerer->given);
        const Outcome *outcome = engine_run(answerer->engine, answerer->given);
        for (size_t i = 0; i < results->count; i++) {
            const uint32_t attribute = results->items[i].attribute;
            store_answer(&results->items[i], batch->start.line - 1 + row,
                         attribute_at(run->plan->system, attribute), &outcome->answers[attribute]);
        }
        if (results->conflicts) {
            if (outcome->conflict)
                explain_conflicts(&answerer->explainer, &answerer->conflicts, answerer->given,
                                  outcome);
            text_add(&answerer->conflicts, "\n");
        }
        if (results->explanations) {
            explain_outcome(&answerer->explainer, &answerer->explanations, answerer->given,
                            outcome);
            text_add(&answerer->explanations, "\n");
        }
    }
}

static bool move_lines(Text *all, Text *some) {
    text_add_bytes(all, text_string(some), some->length);
    const bool ok = !all->failed && !some->failed;
    text_clear(some);
    return ok;
}

static bool answer_round(FrameRun *run, locale_t plain) {
    const uint32_t count = run->cases.table.batch_count;
#pragma omp parallel for schedule(static, 1) num_threads(count) if (count > 1)
    for (uint32_t i = 0; i < count; i++) {
        const locale_t own = uselocale(plain);
        answer_batch(run, i);
        uselocale(own);
    }
    for (uint32_t i = 0; i < count; i++)
        if (!move_lines(&run->conflicts, &run->answerers[i].conflicts) ||
            !move_lines(&run->explanations, &run->answerers[i].explanations))
            return report_out_of_memory(run->cases.table.diagnostics);
    return true;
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
    const TableRequest request = {frame_input(frame), INPUT_CSV, &options, NULL,
                                  .diagnostics = diagnostics};
    FrameRun run = {&model->plan, .results = results};
    bool ok = (in_range || report_error(diagnostics, NOWHERE, "there is no such attribute")) &&
              adopt_settings(&options, system, frame, diagnostics) &&
              cases_open(&run.cases, &request, system, true) &&
              start_answerers(&run, options.min_certainty);
    while (ok && cases_next(&run.cases, &ok))
        ok = answer_round(&run, session->plain);
    for (uint32_t i = 0; i < run.answerer_count; i++) {
        engine_free(run.answerers[i].engine);
        explainer_free(&run.answerers[i].explainer);
        text_free(&run.answerers[i].conflicts);
        text_free(&run.answerers[i].explanations);
    }
    cases_close(&run.cases);
    hand_over(&run.conflicts, results->conflicts, ok);
    hand_over(&run.explanations, results->explanations, ok);
    return session_leave(session, ok, in_range ? CHARADE_FAILED : CHARADE_BAD_CALL);
}
