// An evaluation as text for people, and as JSON. An example with no answer counts as wrong.
#include "compiler/eval/eval.h"

#include <jansson.h>
#include <utf8proc.h>

enum { WIDEST_MATRIX = 30, CONFUSIONS_LISTED = 20, JSON_DIGITS = 10 };

typedef struct ClassFigures {
    uint32_t examples, predicted, correct;
    double precision, recall, f1; // NaN where there is nothing to divide by
} ClassFigures;

typedef struct Figures {
    uint32_t examples, correct, unanswered;
    double accuracy, balanced_accuracy;
} Figures;

static double ratio(double part, double whole) {
    return whole > 0 ? part / whole : NAN;
}

static ClassFigures class_figures(const Confusion *confusion, uint32_t class) {
    const uint32_t classes = confusion->classes.count;
    ClassFigures figures = {.correct = confusion_row(confusion, class)[class]};
    for (uint32_t other = 0; other <= classes; other++) {
        figures.examples += confusion_row(confusion, class)[other];
        figures.predicted += other < classes ? confusion_row(confusion, other)[class] : 0;
    }
    figures.precision = ratio(figures.correct, figures.predicted);
    figures.recall = ratio(figures.correct, figures.examples);
    figures.f1 = ratio(2.0 * figures.correct, (double)figures.predicted + figures.examples);
    return figures;
}

static Figures overall_figures(const Confusion *confusion) {
    Figures figures = {0};
    double recalls = 0, present = 0;
    for (uint32_t class = 0; class < confusion->classes.count; class += 1) {
        const ClassFigures own = class_figures(confusion, class);
        figures.examples += own.examples;
        figures.correct += own.correct;
        figures.unanswered += confusion_row(confusion, class)[confusion->classes.count];
        recalls += own.examples ? own.recall : 0;
        present += own.examples > 0;
    }
    figures.accuracy = ratio(figures.correct, figures.examples);
    figures.balanced_accuracy = ratio(recalls, present);
    return figures;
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

static int widest_class(const Confusion *confusion) {
    Text scratch = {0};
    int widest = (int)strlen("class");
    LIST_FOR_EACH (const char *const, name, &confusion->classes) {
        const int width = add_name(text_clear(&scratch), *name);
        widest = width > widest ? width : widest;
    }
    text_free(&scratch);
    return widest;
}

static void add_label(Text *text, const Confusion *confusion, uint32_t class, int width) {
    text_format(text, "%3u ", class + 1);
    const int taken = add_name(text, confusion->classes.items[class]);
    text_format(text, "%*s", width > taken ? width - taken : 0, "");
}

static void add_percent(Text *text, double share) {
    if (isnan(share))
        text_format(text, "%11s", "-");
    else
        text_format(text, "%10.1f%%", 100 * share);
}

static void add_class_table(Text *text, const Confusion *confusion, int width) {
    text_format(text, "\n    %-*s%11s%11s%11s%11s\n", width, "class", "examples", "precision",
                "recall", "F1");
    for (uint32_t class = 0; class < confusion->classes.count; class += 1) {
        const ClassFigures figures = class_figures(confusion, class);
        add_label(text, confusion, class, width);
        text_format(text, "%11u", figures.examples);
        add_percent(text, figures.precision);
        add_percent(text, figures.recall);
        add_percent(text, figures.f1);
        text_add(text, "\n");
    }
}

static void add_matrix(Text *text, const Confusion *confusion, int width, bool with_unanswered) {
    const uint32_t classes = confusion->classes.count, columns = classes + with_unanswered;
    int cell = 4;
    for (uint64_t i = 0, limit = 1000; i < classes * (classes + UINT64_C(1)); i++)
        for (; confusion->counts[i] >= limit; limit *= 10)
            cell++;
    text_format(text,
                "\nconfusion matrix: a row for each actual class, a column for each answer\n%*s",
                width + 4, "");
    for (uint32_t answer = 0; answer < classes; answer++)
        text_format(text, "%*u", cell, answer + 1);
    text_format(text, "%*s\n", with_unanswered ? cell : 0, with_unanswered ? "?" : "");
    for (uint32_t actual = 0; actual < classes; actual++) {
        add_label(text, confusion, actual, width);
        for (uint32_t answer = 0; answer < columns; answer++)
            text_format(text, "%*u", cell, confusion_row(confusion, actual)[answer]);
        text_add(text, "\n");
    }
}

// The largest cells off the diagonal, for a matrix too wide to read.
static void add_worst_confusions(Text *text, const Confusion *confusion) {
    const uint32_t classes = confusion->classes.count;
    text_add(text, "\ncommonest confusions (--json has the whole matrix)\n");
    // A key holds a count above the complement of its cell, so that each is below the last.
    uint64_t last = UINT64_MAX;
    for (int listed = 0; listed < CONFUSIONS_LISTED; listed++) {
        uint64_t best = 0;
        for (uint32_t actual = 0; actual < classes; actual++) {
            for (uint32_t answer = 0; answer < classes; answer++) {
                const uint64_t key = (uint64_t)confusion_row(confusion, actual)[answer] << 32 |
                                     ~(actual * classes + answer);
                best = actual != answer && key < last && key > best ? key : best;
            }
        }
        if (!(best >> 32))
            break;
        last = best;
        text_format(text, "%7u ", (uint32_t)(best >> 32));
        add_name(text, confusion->classes.items[~(uint32_t)best / classes]);
        text_add(text, " taken for ");
        add_name(text, confusion->classes.items[~(uint32_t)best % classes]);
        text_add(text, "\n");
    }
}

static void add_goal(Text *text, const Confusion *confusion, const RuleSystem *system) {
    const Figures figures = overall_figures(confusion);
    text_add(text, "\ngoal               ");
    add_name(text, attribute_at(system, confusion->goal)->name);
    if (confusion->unlabelled)
        text_format(text, "\nleft out           %u with no value for it", confusion->unlabelled);
    text_add(text, "\n");
    if (!figures.examples)
        return;
    text_format(text, "accuracy           %.2f%% (%u of %u)\nbalanced accuracy  %.2f%%\n",
                100 * figures.accuracy, figures.correct, figures.examples,
                100 * figures.balanced_accuracy);
    if (figures.unanswered)
        text_format(text, "unanswered         %u, counted as wrong\n", figures.unanswered);
    if (figures.unanswered && figures.unanswered < figures.examples)
        text_format(text, "right if answered  %.2f%%\n",
                    100 * ratio(figures.correct, figures.examples - figures.unanswered));
    const int width = widest_class(confusion);
    add_class_table(text, confusion, width);
    if (confusion->classes.count <= WIDEST_MATRIX)
        add_matrix(text, confusion, width, figures.unanswered > 0);
    else
        add_worst_confusions(text, confusion);
}

void evaluation_as_text(const Evaluation *evaluation, const RuleSystem *system, Text *text) {
    if (evaluation->folds)
        text_format(text,
                    "tested by          %u-fold stratified cross-validation, seed %u\n"
                    "mean model size    %.1f rules, %.1f conditions\n",
                    evaluation->folds, evaluation->seed, evaluation->rules, evaluation->conditions);
    else
        text_format(
            text,
            "tested by          a separate table\nmodel size         %.0f rules, %.0f conditions\n",
            evaluation->rules, evaluation->conditions);
    LIST_FOR_EACH (const Confusion, confusion, &evaluation->goals)
        add_goal(text, confusion, system);
}

static json_t *json_share(double share) {
    return isnan(share) ? json_null() : json_real(share);
}

// Jansson passes a NULL from a failed allocation up through "o" and the `_new` calls.
static json_t *json_with(json_t *array, json_t *item) {
    if (json_array_append_new(array, item) == 0)
        return array;
    json_decref(array);
    return NULL;
}

static json_t *goal_as_json(const Confusion *confusion, const RuleSystem *system) {
    const uint32_t count = confusion->classes.count;
    json_t *classes = json_array(), *matrix = json_array();
    for (uint32_t class = 0; class < count; class += 1) {
        const ClassFigures own = class_figures(confusion, class);
        const uint32_t *answers = confusion_row(confusion, class);
        classes = json_with(classes, json_pack("{ss si si si si so so so}", "name",
                                               confusion->classes.items[class], "examples",
                                               own.examples, "predicted", own.predicted, "correct",
                                               own.correct, "unanswered", answers[count],
                                               "precision", json_share(own.precision), "recall",
                                               json_share(own.recall), "f1", json_share(own.f1)));
        json_t *row = json_array();
        for (uint32_t answer = 0; answer < count; answer++)
            row = json_with(row, json_integer(answers[answer]));
        matrix = json_with(matrix, row);
    }
    const Figures figures = overall_figures(confusion);
    return json_pack("{ss si si si si so so so so}", "goal",
                     attribute_at(system, confusion->goal)->name, "examples", figures.examples,
                     "correct", figures.correct, "unanswered", figures.unanswered, "unlabelled",
                     confusion->unlabelled, "accuracy", json_share(figures.accuracy),
                     "balanced_accuracy", json_share(figures.balanced_accuracy), "classes", classes,
                     "confusion", matrix);
}

static int append_bytes(const char *bytes, size_t length, void *text) {
    text_add_bytes(text, bytes, length);
    return 0;
}

void evaluation_as_json(const Evaluation *evaluation, const RuleSystem *system, Text *text) {
    json_t *further = json_array();
    for (uint32_t i = 1; i < evaluation->goals.count; i++)
        further = json_with(further, goal_as_json(&evaluation->goals.items[i], system));
    json_t *root = goal_as_json(evaluation->goals.items, system);
    json_t *rest = json_pack("{sf sf si sI so}", "rules", evaluation->rules, "conditions",
                             evaluation->conditions, "folds", evaluation->folds, "seed",
                             (json_int_t)evaluation->seed, "further_goals", further);
    if (json_object_update_new(root, rest) != 0 ||
        json_dump_callback(root, append_bytes, text, JSON_REAL_PRECISION(JSON_DIGITS)) != 0)
        text->failed = true;
    text_add(text, "\n");
    json_decref(root);
}
