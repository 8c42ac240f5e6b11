// An evaluation as text for people.
#include "compiler/eval/eval.h"

#include "support/number.h"

#include <utf8proc.h>

enum { WIDEST_MATRIX = 30, CONFUSIONS_LISTED = 20 };

// A sum of weights, which shows a fraction only while that matters.
static NumberText count_text(double count) {
    NumberText text;
    snprintf(text.text, sizeof text.text, count >= 1000 ? "%.0f" : "%.4g", count);
    return text;
}

// Adds a name, with control characters as spaces, and returns the columns that it takes.
static int add_name(Text *text, const char *name) {
    int width = 0;
    while (*name) {
        utf8proc_int32_t point;
        const utf8proc_ssize_t length = utf8proc_iterate((const uint8_t *)name, -1, &point);
        const bool plain = length > 0 && utf8proc_category(point) != UTF8PROC_CATEGORY_CC;
        text_add_bytes(text, plain ? name : " ", plain ? (size_t)length : 1);
        width += plain ? utf8proc_charwidth(point) : 1;
        name += length > 0 ? length : 1;
    }
    return width;
}

static int widest_class(const GoalFigures *figures) {
    Text scratch = {0};
    int widest = (int)strlen("class");
    LIST_FOR_EACH (const ClassFigures, own, &figures->classes) {
        const int width = add_name(text_clear(&scratch), own->name);
        widest = width > widest ? width : widest;
    }
    text_free(&scratch);
    return widest;
}

static void add_label(Text *text, const GoalFigures *figures, uint32_t class, int width) {
    text_format(text, "%3u ", class + 1);
    const int taken = add_name(text, figures->classes.items[class].name);
    text_format(text, "%*s", width > taken ? width - taken : 0, "");
}

static void add_cell(Text *text, double figure, int decimals, const char *unit) {
    if (isnan(figure))
        text_format(text, "%11s", "-");
    else
        text_format(text, "%*.*f%s", 11 - (int)strlen(unit), decimals, figure, unit);
}

static void add_percent(Text *text, double share) {
    add_cell(text, 100 * share, 1, "%");
}

static void add_class_table(Text *text, const GoalFigures *figures, int width) {
    const bool with_auc = figures->has_probabilities && figures->classes.count > 2;
    const bool with_cost = !isnan(figures->expected_cost);
    text_format(text, "\n    %-*s%11s%11s%11s%11s%s%s\n", width, "class", "examples", "precision",
                "recall", "F1", with_auc ? "        AUC" : "", with_cost ? "       cost" : "");
    for (uint32_t class = 0; class < figures->classes.count; class += 1) {
        const ClassFigures *own = &figures->classes.items[class];
        add_label(text, figures, class, width);
        text_format(text, " %10s", count_text(own->examples).text);
        add_percent(text, own->precision);
        add_percent(text, own->recall);
        add_percent(text, own->f1);
        if (with_auc)
            add_cell(text, own->auc, 3, "");
        if (with_cost)
            text_format(text, " %10g", own->cost);
        text_add(text, "\n");
    }
}

static void add_matrix(Text *text, const GoalFigures *figures, int width) {
    const bool with_unanswered = figures->unanswered > 0;
    const uint32_t classes = figures->classes.count, columns = classes + with_unanswered;
    int cell = 4;
    for (uint32_t i = 0; i < classes * (classes + 1); i++) {
        const int needed = 1 + (int)strlen(count_text(figures->confusion[i]).text);
        cell = needed > cell ? needed : cell;
    }
    text_format(text,
                "\nconfusion matrix: a row for each actual class, a column for each answer\n%*s",
                width + 4, "");
    for (uint32_t answer = 0; answer < classes; answer++)
        text_format(text, "%*u", cell, answer + 1);
    text_format(text, "%*s\n", with_unanswered ? cell : 0, with_unanswered ? "?" : "");
    for (uint32_t actual = 0; actual < classes; actual++) {
        add_label(text, figures, actual, width);
        for (uint32_t answer = 0; answer < columns; answer++)
            text_format(text, "%*s", cell, count_text(confusion_row(figures, actual)[answer]).text);
        text_add(text, "\n");
    }
}

// The largest cells off the diagonal, for a matrix too wide to read.
static void add_worst_confusions(Text *text, const GoalFigures *figures) {
    const ClassFigures *classes = figures->classes.items;
    struct {
        double count;
        uint32_t actual, answer;
    } worst[CONFUSIONS_LISTED + 1] = {0};
    for (uint32_t actual = 0; actual < figures->classes.count; actual++)
        for (uint32_t answer = 0; answer < figures->classes.count; answer++) {
            const double count = actual == answer ? 0 : confusion_row(figures, actual)[answer];
            int place = CONFUSIONS_LISTED;
            for (; place && count > worst[place - 1].count; place--)
                worst[place] = worst[place - 1];
            worst[place].count = count;
            worst[place].actual = actual;
            worst[place].answer = answer;
        }
    text_add(text, "\ncommonest confusions (--json has the whole matrix)\n");
    for (int i = 0; i < CONFUSIONS_LISTED && worst[i].count > 0; i++) {
        text_format(text, "%7s ", count_text(worst[i].count).text);
        add_name(text, classes[worst[i].actual].name);
        text_add(text, " taken for ");
        add_name(text, classes[worst[i].answer].name);
        text_add(text, "\n");
    }
}

static void add_calibration(Text *text, const GoalFigures *figures) {
    text_add(text, "\ncalibration of ");
    add_name(text, figures->positive == NO_INDEX ? "the likeliest class"
                                                 : figures->classes.items[figures->positive].name);
    text_format(text, "\n%13s%11s%11s%11s\n", "probability", "examples", "predicted", "observed");
    LIST_FOR_EACH (const CalibrationBin, bin, &figures->calibration) {
        text_format(text, "%6.1f to %.1f %10s", bin->low, bin->high,
                    count_text(bin->examples).text);
        add_percent(text, bin->predicted);
        add_percent(text, bin->observed);
        text_add(text, "\n");
    }
}

static void add_thresholds(Text *text, const GoalFigures *figures) {
    text_add(text, "\nflagging ");
    add_name(text, figures->classes.items[figures->positive].name);
    text_format(text, " from a probability\n%13s%11s%11s%11s%11s\n", "threshold", "flagged",
                "precision", "recall", "lift");
    LIST_FOR_EACH (const OperatingPoint, point, &figures->thresholds) {
        text_format(text, "%13.2f", point->threshold);
        add_percent(text, point->flagged);
        add_percent(text, point->precision);
        add_percent(text, point->recall);
        add_cell(text, point->lift, 2, "");
        text_add(text, "\n");
    }
}

static void add_accuracy(Text *text, const GoalFigures *figures) {
    text_format(
        text, "accuracy           %.2f%% (%s of %s)\nbaseline           %.2f%%, always answering ",
        100 * figures->accuracy, count_text(figures->correct).text,
        count_text(figures->examples).text, 100 * figures->baseline_accuracy);
    add_name(text, figures->classes.items[figures->commonest].name);
    text_format(text, "\nbalanced accuracy  %.2f%%\n", 100 * figures->balanced_accuracy);
    if (figures->unanswered > 0)
        text_format(text, "unanswered         %s, counted as wrong\n",
                    count_text(figures->unanswered).text);
    if (figures->unanswered > 0 && figures->unanswered < figures->examples)
        text_format(text, "right if answered  %.2f%%\n",
                    100 * figures->correct / (figures->examples - figures->unanswered));
    if (!figures->repeats)
        return;
    text_format(
        text,
        "repeats            %u of %u test rows had the inputs of a row that was learned from\n",
        figures->repeats, figures->rows);
    if (!isnan(figures->accuracy_without_repeats))
        text_format(text, "without repeats    %.2f%% accuracy\n",
                    100 * figures->accuracy_without_repeats);
}

static void add_loss(Text *text, const char *name, double loss, double baseline) {
    if (!isnan(loss))
        text_format(text, "%-19s%.4f (baseline %.4f)\n", name, loss, baseline);
}

static void add_goal(Text *text, const GoalFigures *figures, const RuleSystem *system) {
    const Attribute *goal = attribute_at(system, figures->goal);
    text_add(text, "\ngoal               ");
    add_name(text, goal->name);
    if (figures->unlabelled)
        text_format(text, "\nleft out           %u with no value for it", figures->unlabelled);
    text_add(text, "\n");
    if (figures->examples == 0)
        return;
    add_accuracy(text, figures);
    if (!isnan(figures->auc))
        text_format(text, "AUC                %.4f\n", figures->auc);
    add_loss(text, "log loss", figures->log_loss, figures->baseline_log_loss);
    add_loss(text, "Brier score", figures->brier, figures->baseline_brier);
    add_loss(text, "expected cost", figures->expected_cost, figures->baseline_cost);
    const int width = widest_class(figures);
    add_class_table(text, figures, width);
    if (figures->classes.count <= WIDEST_MATRIX)
        add_matrix(text, figures, width);
    else
        add_worst_confusions(text, figures);
    if (figures->calibration.count)
        add_calibration(text, figures);
    if (figures->thresholds.count)
        add_thresholds(text, figures);
}

void evaluation_as_text(const Evaluation *evaluation, const RuleSystem *system, Text *text) {
    const bool is_mean = evaluation->method == TESTED_BY_FOLDS;
    if (is_mean)
        text_format(text, "tested by          %u-fold stratified cross-validation, seed %u\n",
                    evaluation->folds, evaluation->seed);
    else
        text_format(text, "tested by          %s\n",
                    evaluation->method == TESTED_ON_TABLE ? "a separate table, after learning"
                                                          : "a table, with the rules as they are");
    text_format(text, "%-19s%.*f rule%s, %.*f condition%s, %.*f counting each listed value\n",
                is_mean ? "mean model size" : "model size", is_mean, evaluation->rules,
                is_mean ? "s" : plural((uint64_t)evaluation->rules), is_mean,
                evaluation->conditions, is_mean ? "s" : plural((uint64_t)evaluation->conditions),
                is_mean, evaluation->size);
    if (evaluation->weighted)
        text_add(text, "weights            each row counts by its weight\n");
    LIST_FOR_EACH (const GoalFigures, figures, &evaluation->goals)
        add_goal(text, figures, system);
}
