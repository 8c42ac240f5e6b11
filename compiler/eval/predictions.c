#include "compiler/eval/predictions.h"

#include "runtime/engine.h"
#include "runtime/formula.h"

#include <assert.h>

enum { ROWS_PER_THREAD = 4096 }; // fewer take less time than a thread's engine does to warm up

static uint32_t class_of(const Problem *problem, const Predictions *predictions, Datum datum) {
    const Attribute *goal = attribute_at(&problem->system, predictions->goal);
    if (datum.value >= goal->leaf_count)
        return predictions->class_count;
    if (problem->goal_value == NO_INDEX)
        return datum.value;
    const Value *wanted = &goal->values.items[problem->goal_value];
    return datum.value < wanted->first_leaf || datum.value > wanted->last_leaf;
}

uint32_t actual_class(const Problem *problem, const Predictions *predictions, uint32_t example) {
    return class_of(problem, predictions,
                    examples_datum(&problem->examples, example, predictions->goal));
}

static void record(const Predictions *predictions, const Problem *problem, const Attribute *goal,
                   const Answer *answer, uint32_t example) {
    const uint32_t class = class_of(problem, predictions, answer->datum);
    // A definition of one value rejects whatever it does not accept.
    predictions->answers[example] = problem->goal_value != NO_INDEX ? class != 0 : class;
    if (!predictions->probabilities)
        return;
    double *probabilities = predictions->probabilities + (size_t)example * predictions->class_count;
    // Where the rules say nothing, all classes are equally likely.
    const bool is_silent = isnan(answer_probability(answer, goal, 0));
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        probabilities[leaf] =
            is_silent ? 1.0 / goal->leaf_count : answer_probability(answer, goal, leaf);
}

static bool predict_part(const Predictions *predictions, const Problem *problem, const Plan *plan,
                         const uint32_t *rows, uint32_t first, uint32_t end) {
    const RuleSystem *rules = plan->system;
    Pool pool = {0};
    Engine *engine = engine_new(plan, problem->options.min_certainty);
    Datum *given = POOL_NEW(&pool, Datum, rules->attributes.count);
    const bool ready = engine && given;
    for (uint32_t i = first; ready && i < end; i++) {
        const uint32_t example = rows ? rows[i] : i;
        examples_row(&problem->examples, example, given);
        case_hide_goals(rules, given);
        for (uint32_t added = problem->examples.columns.count; added < rules->attributes.count;
             added++)
            given[added] = derived_datum(rules, added, given);
        const Answer *answers = engine_run(engine, given)->answers;
        for (const Predictions *own = predictions; own < predictions + rules->goals.count; own++)
            record(own, problem, attribute_at(rules, own->goal), &answers[own->goal], example);
    }
    engine_free(engine);
    pool_free(&pool);
    return ready;
}

bool predict(Predictions *predictions, const Problem *problem, const RuleSystem *rules,
             const uint32_t *rows, uint32_t row_count) {
    assert(rules->attributes.count >=
           problem->system.attributes.count); // a learner may derive more
    const uint32_t most = options_threads(&problem->options),
                   enough = row_count / ROWS_PER_THREAD + 1;
    const uint32_t parts = most < enough ? most : enough;
    Plan plan = {0};
    const bool planned = plan_build(&plan, rules);
    bool ok = planned;
#pragma omp parallel for num_threads(parts) reduction(&& : ok) if (parts > 1)
    for (uint32_t part = 0; part < parts; part++)
        ok = planned && ok &&
             predict_part(predictions, problem, &plan, rows,
                          (uint32_t)((uint64_t)row_count * part / parts),
                          (uint32_t)((uint64_t)row_count * (part + 1) / parts));
    plan_free(&plan);
    return ok;
}
