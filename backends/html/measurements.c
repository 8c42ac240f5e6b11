// How well the rules do, for the page: cross-validated first, then on the examples. A figure that
// does not apply is left out. A confusion matrix is sparse: class, answer and rows for each cell.
#include "backends/html/content.h"
#include "runtime/flag.h"

static json_t *put_figure(json_t *object, const char *key, double figure) {
    return isfinite(figure) ? json_put(object, key, json_real(figure)) : object;
}

static json_t *push_cell(json_t *cells, uint32_t actual, uint32_t answer, double rows) {
    return rows > 0 ? json_push(cells, json_pack("[i, i, f]", (int)actual, (int)answer, rows))
                    : cells;
}

static json_t *points_json(const OperatingPoints *points) {
    json_t *array = json_array();
    LIST_FOR_EACH (const OperatingPoint, point, points) {
        json_t *object = put_figure(json_object(), "threshold", point->threshold);
        object = put_figure(object, "flagged", point->flagged);
        object = put_figure(object, "precision", point->precision);
        object = put_figure(object, "found", point->recall);
        array = json_push(array, put_figure(object, "alarms", point->false_positive_rate));
    }
    return array;
}

static json_t *calibration_json(const GoalFigures *figures) {
    json_t *bins = json_array();
    LIST_FOR_EACH (const CalibrationBin, bin, &figures->calibration)
        bins =
            json_push(bins, json_pack("[f, f, f]", bin->predicted, bin->observed, bin->examples));
    return bins;
}

static json_t *losses_json(double accuracy, double auc, double log_loss, double brier,
                           double cost) {
    json_t *object = put_figure(json_object(), "accuracy", accuracy);
    object = put_figure(object, "auc", auc);
    object = put_figure(object, "logLoss", log_loss);
    object = put_figure(object, "brier", brier);
    return put_figure(object, "cost", cost);
}

static json_t *figures_json(const GoalFigures *figures) {
    json_t *classes = json_array(), *cells = json_array();
    for (uint32_t actual = 0; actual < figures->classes.count; actual++) {
        classes = json_push(classes, json_string(figures->classes.items[actual].name));
        for (uint32_t answer = 0; answer <= figures->classes.count; answer++)
            cells = push_cell(cells, actual, answer, confusion_row(figures, actual)[answer]);
    }
    json_t *object = json_pack(
        "{s:i, s:f, s:f, s:i, s:o, s:o, s:o, s:o, s:o, s:o, s:o, s:o}", "goal", (int)figures->goal,
        "rows", figures->examples, "unanswered", figures->unanswered, "repeats",
        (int)figures->repeats, "classes", classes, "cells", cells, "positive",
        json_index(figures->positive), "figures",
        losses_json(figures->accuracy, figures->auc, figures->log_loss, figures->brier,
                    figures->expected_cost),
        "baseline",
        losses_json(figures->baseline_accuracy, isnan(figures->auc) ? NAN : 0.5,
                    figures->baseline_log_loss, figures->baseline_brier, figures->baseline_cost),
        "roc", points_json(&figures->roc), "thresholds", points_json(&figures->thresholds),
        "calibration", calibration_json(figures));
    object = json_put(object, "unlabelled", json_integer(figures->unlabelled));
    return put_figure(object, "withoutRepeats", figures->accuracy_without_repeats);
}

static json_t *score_json(const RuleSystem *system, const Score *score) {
    const Attribute *goal = attribute_at(system, score->attribute);
    const uint32_t leaves = score->confusion ? goal->leaf_count : 0;
    json_t *classes = json_array(), *cells = json_array();
    for (uint32_t actual = 0; actual < leaves; actual++) {
        classes = json_push(classes, json_string(goal->values.items[actual].name));
        for (uint32_t answer = 0; answer <= leaves; answer++)
            cells =
                push_cell(cells, actual, answer, score->confusion[actual * (leaves + 1) + answer]);
    }
    const double rows = (double)score->correct + score->wrong + score->unanswered;
    return json_pack(
        "{s:i, s:f, s:i, s:o, s:o, s:o, s:{}}", "goal", (int)score->attribute, "rows", rows,
        "unanswered", (int)score->unanswered, "classes", classes, "cells", cells, "figures",
        put_figure(json_object(), "accuracy", score->correct / fmax(rows, 1)), "baseline");
}

static json_t *evaluation_json(const Evaluation *evaluation, json_t *goals) {
    LIST_FOR_EACH (const GoalFigures, figures, &evaluation->goals)
        goals = json_push(goals, figures_json(figures));
    return json_pack("{s:i, s:I, s:b, s:o}", "folds", (int)evaluation->folds, "seed",
                     (json_int_t)evaluation->seed, "weighted", evaluation->weighted, "goals",
                     goals);
}

json_t *measurements_json(Content *content) {
    const Dossier *dossier = &content->emission->dossier;
    json_t *measurements = json_array();
    if (dossier->training && dossier->training->validation.goals.count)
        measurements =
            json_push(measurements, evaluation_json(&dossier->training->validation, json_array()));
    if (!content->examples)
        return measurements;
    json_t *scores = json_array();
    for (uint32_t i = 0; !dossier->evaluation.goals.count && i < content->review->scores.count; i++)
        scores = json_push(scores, score_json(content->system, &content->review->scores.items[i]));
    return json_push(measurements, evaluation_json(&dossier->evaluation, scores));
}

uint32_t positive_class(const Content *content, uint32_t goal) {
    const Attribute *attribute = attribute_at(content->system, goal);
    if (attribute->leaf_count != 2)
        return NO_INDEX;
    LIST_FOR_EACH (const GoalFigures, figures, &content->emission->dossier.evaluation.goals)
        if (figures->goal == goal && figures->positive != NO_INDEX)
            return figures->positive;
    return flag_true_value(attribute) != 0;
}
