// The figures that need only the answers. Sums are taken in the order of the rows.
#include "compiler/eval/predictions.h"

#include "support/bits.h"

static void count_answers(GoalFigures *figures, const TestedRows *tested,
                          const Predictions *predictions) {
    const Examples *examples = &tested->problem->examples;
    double fresh = 0, fresh_correct = 0;
    for (uint32_t row = tested->first; row < examples->count; row++) {
        const uint32_t actual = actual_class(tested->problem, predictions, row);
        const double weight = examples_weight(examples, row);
        if (actual == predictions->class_count) {
            figures->unlabelled++;
            continue;
        }
        figures->rows++;
        confusion_row(figures, actual)[predictions->answers[row]] += weight;
        if (tested->repeats && bits_has(tested->repeats, row)) {
            figures->repeats++;
        } else {
            fresh += weight;
            fresh_correct += predictions->answers[row] == actual ? weight : 0;
        }
    }
    figures->accuracy_without_repeats = ratio(fresh_correct, fresh);
}

static void measure_classes(GoalFigures *figures) {
    ClassFigures *classes = figures->classes.items;
    const uint32_t count = figures->classes.count;
    for (uint32_t actual = 0; actual < count; actual++) {
        const double *answers = confusion_row(figures, actual);
        classes[actual].correct = answers[actual];
        classes[actual].examples = classes[actual].unanswered = answers[count];
        for (uint32_t answer = 0; answer < count; answer++) {
            classes[actual].examples += answers[answer];
            classes[answer].predicted += answers[answer];
        }
    }
    LIST_FOR_EACH (ClassFigures, own, &figures->classes) {
        own->precision = ratio(own->correct, own->predicted);
        own->recall = ratio(own->correct, own->examples);
        own->f1 = ratio(2 * own->correct, own->predicted + own->examples);
        own->auc = NAN;
    }
}

static void measure_overall(GoalFigures *figures) {
    const ClassFigures *classes = figures->classes.items, *commonest = classes;
    double recalls = 0, present = 0;
    LIST_FOR_EACH (const ClassFigures, own, &figures->classes) {
        figures->examples += own->examples;
        figures->correct += own->correct;
        figures->unanswered += own->unanswered;
        recalls += own->examples > 0 ? own->recall : 0;
        present += own->examples > 0;
        commonest = own->examples > commonest->examples ? own : commonest;
    }
    figures->accuracy = ratio(figures->correct, figures->examples);
    figures->balanced_accuracy = ratio(recalls, present);
    figures->commonest = (uint32_t)(commonest - classes);
    figures->baseline_accuracy = ratio(commonest ? commonest->examples : 0, figures->examples);
}

static void measure_cost(GoalFigures *figures) {
    double missed = 0, at_stake = 0, dearest = 0;
    bool has_costs = false;
    LIST_FOR_EACH (const ClassFigures, own, &figures->classes) {
        has_costs |= own->cost != 1;
        missed += own->cost * (own->examples - own->correct);
        at_stake += own->cost * own->examples;
        dearest = fmax(dearest, own->cost * own->examples);
    }
    figures->expected_cost = has_costs ? ratio(missed, figures->examples) : NAN;
    figures->baseline_cost = has_costs ? ratio(at_stake - dearest, figures->examples) : NAN;
}

bool measure_answers(GoalFigures *figures, const TestedRows *tested, const Predictions *predictions,
                     Pool *pool) {
    const size_t count = figures->classes.count;
    figures->confusion = POOL_NEW(pool, double, count *(count + 1));
    if (!figures->confusion)
        return false;
    count_answers(figures, tested, predictions);
    measure_classes(figures);
    measure_overall(figures);
    measure_cost(figures);
    return true;
}
