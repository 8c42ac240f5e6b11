// What `learn` says of its rules on the training rows: all of them, however many.
#include "compiler/eval/eval.h"

#include "compiler/check/review.h"
#include "compiler/eval/giveaway.h"
#include "compiler/eval/predictions.h"
#include "compiler/problem/cover.h"

enum { CLASSES_NAMED = 3 };

typedef struct TrainingErrors {
    uint32_t rows, wrong;
    double weight, wrong_weight;
    bool *occurs, *answered; // by class
} TrainingErrors;

static bool answer_all(Predictions *predictions, const Problem *problem) {
    const RuleSystem *system = &problem->system;
    if (!cover_can_answer(system))
        return predict(predictions, problem, system, NULL, problem->examples.count);
    for (uint32_t i = 0; i < system->goals.count; i++)
        if (!cover_answers(problem, predictions[i].goal, predictions[i].answers))
            return false;
    return true;
}

static void count_errors(TrainingErrors *errors, const Examples *examples,
                         const Predictions *predictions) {
    const uint32_t *labels = examples->columns.items[predictions->goal].values.items;
    for (uint32_t row = 0; row < examples->count; row++) {
        const double weight = examples_weight(examples, row);
        if (labels[row] >= predictions->class_count || weight == 0)
            continue;
        const bool is_wrong = predictions->answers[row] != labels[row];
        errors->rows++;
        errors->wrong += is_wrong;
        errors->weight += weight;
        errors->wrong_weight += is_wrong * weight;
        errors->occurs[labels[row]] = errors->answered[predictions->answers[row]] = true;
    }
}

static bool report_unanswered_classes(const TrainingErrors *errors, const Attribute *goal,
                                      Diagnostics *diagnostics) {
    Text names = {0};
    const char *first = NULL;
    uint32_t count = 0;
    for (uint32_t leaf = 0; leaf < goal->leaf_count; leaf++)
        if (errors->occurs[leaf] && !errors->answered[leaf] && count++ < CLASSES_NAMED) {
            text_format(&names, "%s'%s'", first ? " or " : "", goal->values.items[leaf].name);
            first = first ? first : goal->values.items[leaf].name;
        }
    if (count > CLASSES_NAMED)
        text_format(&names, " or %u more", count - CLASSES_NAMED);
    if (count)
        report_summary(diagnostics,
                       "no training row is answered %s; expect no case to be, unless missing it "
                       "costs more: give --cost %s=N, or --balance",
                       text_string(&names), first);
    const bool ok = !names.failed;
    text_free(&names);
    return ok;
}

static bool report_goal(const Problem *problem, const Predictions *predictions, bool *any_wrong,
                        Pool *pool, Diagnostics *diagnostics) {
    const Attribute *goal = attribute_at(&problem->system, predictions->goal);
    TrainingErrors errors = {.occurs = POOL_NEW(pool, bool, goal->leaf_count),
                             .answered = POOL_NEW(pool, bool, goal->leaf_count + 1)};
    if (pool->failed)
        return false;
    count_errors(&errors, &problem->examples, predictions);
    *any_wrong |= errors.wrong > 0;
    if (errors.rows)
        report_summary(
            diagnostics,
            "'%s' is wrong in %u of %u training row%s (%.1f%%%s); 'charade eval' measures "
            "it on unseen rows",
            goal->name, errors.wrong, errors.rows, plural(errors.rows),
            100 * errors.wrong_weight / errors.weight,
            problem->examples.weights.count ? " by weight" : "");
    return report_unanswered_classes(&errors, goal, diagnostics);
}

bool report_training_errors(const Problem *problem, Diagnostics *diagnostics) {
    const RuleSystem *system = &problem->system;
    if (!options_choose_classifier(&problem->options))
        return report_unclassified(problem, diagnostics);
    Pool pool = {0};
    Predictions *predictions = POOL_NEW(&pool, Predictions, system->goals.count);
    for (uint32_t i = 0; predictions && i < system->goals.count; i++) {
        const uint32_t goal = system->goals.items[i];
        predictions[i] = (Predictions){goal, attribute_at(system, goal)->leaf_count,
                                       POOL_NEW(&pool, uint32_t, problem->examples.count), NULL};
    }
    bool ok = predictions && !pool.failed && answer_all(predictions, problem), any_wrong = false;
    for (uint32_t i = 0; ok && i < system->goals.count; i++)
        ok = report_goal(problem, &predictions[i], &any_wrong, &pool, diagnostics);
    pool_free(&pool);
    // Where rows have weights, the same inputs are meant to recur with each class.
    return (ok || report_out_of_memory(diagnostics)) &&
           (!any_wrong || problem->examples.weights.count ||
            report_lookalikes(problem, diagnostics)) &&
           report_giveaways(problem, diagnostics);
}
