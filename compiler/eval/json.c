// An evaluation as JSON. Jansson passes a NULL from a failed allocation up through "o" and the
// `_new` calls.
#include "compiler/eval/eval.h"

#include "support/json.h"

enum { JSON_DIGITS = 10 };

static json_t *json_figure(double figure) {
    return isnan(figure) ? json_null() : json_real(figure);
}

// A sum of weights is an integer when it is whole.
static json_t *json_count(double count) {
    return count == floor(count) && count < 0x1p53 ? json_integer((json_int_t)count)
                                                   : json_real(count);
}

static json_t *json_class_name(const GoalFigures *figures, uint32_t class) {
    return class < figures->classes.count ? json_string(figures->classes.items[class].name)
                                          : json_null();
}

// clang-format off
static json_t *classes_as_json(const GoalFigures *figures) {
    json_t *classes = json_array();
    LIST_FOR_EACH (const ClassFigures, own, &figures->classes)
        classes = json_push(classes, json_pack("{ss so so so so so so so so sf}",
            "name", own->name,
            "examples", json_count(own->examples),
            "predicted", json_count(own->predicted),
            "correct", json_count(own->correct),
            "unanswered", json_count(own->unanswered),
            "precision", json_figure(own->precision),
            "recall", json_figure(own->recall),
            "f1", json_figure(own->f1),
            "auc", json_figure(own->auc),
            "cost", own->cost));
    return classes;
}

static json_t *calibration_as_json(const GoalFigures *figures) {
    json_t *bins = json_array();
    LIST_FOR_EACH (const CalibrationBin, bin, &figures->calibration)
        bins = json_push(bins, json_pack("{sf sf so sf sf}",
            "low", bin->low,
            "high", bin->high,
            "examples", json_count(bin->examples),
            "predicted", bin->predicted,
            "observed", bin->observed));
    return bins;
}

static json_t *points_as_json(const OperatingPoints *points) {
    json_t *array = json_array();
    LIST_FOR_EACH (const OperatingPoint, point, points)
        array = json_push(array, json_pack("{sf sf so so so so}",
            "threshold", point->threshold,
            "flagged", point->flagged,
            "precision", json_figure(point->precision),
            "recall", json_figure(point->recall),
            "lift", json_figure(point->lift),
            "false_positive_rate", json_figure(point->false_positive_rate)));
    return array;
}

static json_t *baseline_as_json(const GoalFigures *figures) {
    return json_pack("{so so so so so}",
        "class", json_class_name(figures, figures->commonest),
        "accuracy", json_figure(figures->baseline_accuracy),
        "log_loss", json_figure(figures->baseline_log_loss),
        "brier", json_figure(figures->baseline_brier),
        "expected_cost", json_figure(figures->baseline_cost));
}

static json_t *confusion_as_json(const GoalFigures *figures) {
    json_t *matrix = json_array();
    for (uint32_t actual = 0; actual < figures->classes.count; actual++) {
        json_t *row = json_array();
        for (uint32_t answer = 0; answer < figures->classes.count; answer++)
            row = json_push(row, json_count(confusion_row(figures, actual)[answer]));
        matrix = json_push(matrix, row);
    }
    return matrix;
}

static json_t *goal_as_json(const GoalFigures *figures, const RuleSystem *system) {
    return json_pack("{ss si so so so si so so so so so so so si so so so so so so so}",
        "goal", attribute_at(system, figures->goal)->name,
        "rows", figures->rows,
        "examples", json_count(figures->examples),
        "correct", json_count(figures->correct),
        "unanswered", json_count(figures->unanswered),
        "unlabelled", figures->unlabelled,
        "accuracy", json_figure(figures->accuracy),
        "balanced_accuracy", json_figure(figures->balanced_accuracy),
        "auc", json_figure(figures->auc),
        "log_loss", json_figure(figures->log_loss),
        "brier", json_figure(figures->brier),
        "expected_cost", json_figure(figures->expected_cost),
        "baseline", baseline_as_json(figures),
        "repeats", figures->repeats,
        "accuracy_without_repeats", json_figure(figures->accuracy_without_repeats),
        "classes", classes_as_json(figures),
        "confusion", confusion_as_json(figures),
        "positive", json_class_name(figures, figures->positive),
        "calibration", calibration_as_json(figures),
        "thresholds", points_as_json(&figures->thresholds),
        "roc", points_as_json(&figures->roc));
}
// clang-format on

void evaluation_as_json(const Evaluation *evaluation, const RuleSystem *system, Text *text) {
    json_t *further = json_array();
    for (uint32_t i = 1; i < evaluation->goals.count; i++)
        further = json_push(further, goal_as_json(&evaluation->goals.items[i], system));
    json_t *root = goal_as_json(evaluation->goals.items, system);
    json_t *rest = json_pack("{sf sf sf sb sb si sI so}", "rules", evaluation->rules, "conditions",
                             evaluation->conditions, "size", evaluation->size, "learned",
                             evaluation->method != TESTED_AS_GIVEN, "weighted",
                             evaluation->weighted, "folds", evaluation->folds, "seed",
                             (json_int_t)evaluation->seed, "further_goals", further);
    if (json_object_update_new(root, rest) != 0 ||
        json_dump_callback(root, json_into_text, text, JSON_REAL_PRECISION(JSON_DIGITS)) != 0)
        text->failed = true;
    text_add(text, "\n");
    json_decref(root);
}
