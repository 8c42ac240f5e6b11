#include "compiler/learn/pac/guarantee.h"

// A bound that a coin would meet says nothing.
static const double VACUOUS = 0.5;

static bool state(PacTask *task, Text *sentence) {
    if (sentence->failed || !system_add_note(task->system, text_string(sentence)))
        return report_out_of_memory(task->diagnostics);
    report_summary(task->diagnostics, "%s", text_string(sentence));
    text_clear(sentence);
    return true;
}

// Three digits, rounded up, since it is an upper bound.
static double percent_above(double share) {
    const double scale = pow(10, 2 - floor(log10(100 * share)));
    return ceil(100 * share * scale) / scale;
}

static void phrase_bound(Text *text, const Guarantee *guarantee, double delta) {
    static const char *const arguments[] = {"Occam's razor", "the length of the result",
                                            "sample compression"};
    const double examples = (double)guarantee->examples;
    const Argument argument = best_argument(&guarantee->complexity, examples, delta);
    const double error = error_bound(&guarantee->complexity, argument, examples, delta);
    if (error >= VACUOUS)
        text_format(text,
                    "The guarantee is vacuous: at delta %g, %.0f example%s cannot bound the error "
                    "below %g%%.",
                    delta, examples, plural(guarantee->examples), 100 * VACUOUS);
    else
        text_format(text,
                    "Guarantee: with confidence %.12g%% (delta %g), the error is at most %g%%: "
                    "the rules reject no more than that share of new positive cases. It follows "
                    "from %.0f examples by %s.",
                    100 * (1 - delta), delta, percent_above(error), examples, arguments[argument]);
}

static void phrase_assumptions(Text *text, const Guarantee *guarantee) {
    text_add(text, "It assumes independent examples, drawn as the new cases will be. ");
    text_format(text,
                guarantee->refuted
                    ? "The target is not %s, so negative cases can be accepted."
                    : "If the target is %s, no fully known negative case is accepted.",
                guarantee->target);
}

static void phrase_needed(Text *text, const Guarantee *guarantee, double epsilon, double delta) {
    const Complexity *complexity = &guarantee->complexity;
    const double if_unchanged = fmin(examples_needed(complexity, BY_DESCRIPTION, epsilon, delta),
                                     examples_needed(complexity, BY_WITNESSES, epsilon, delta));
    text_format(text, "An error of at most %g%% (epsilon %g) takes ", 100 * epsilon, epsilon);
    if (!guarantee->k) {
        text_format(text, "%.15g examples, if they bring no new term.", if_unchanged);
        return;
    }
    const double always = examples_needed(complexity, BY_CLASS, epsilon, delta);
    text_format(text, "%.15g examples", always);
    if (if_unchanged < always)
        text_format(text, ", or %.15g if these rules still stand then", if_unchanged);
    text_format(text, "; the textbook form of Occam's razor asks for %.15g.",
                occam_examples((double)guarantee->size, epsilon, delta));
}

static void phrase_reference(Text *text, const Guarantee *guarantee, double h) {
    const double size = fmax((double)guarantee->size, 1);
    text_format(text, "For reference, Valiant's L(h, S) = L(%g, %.0f) = %.15g examples", h, size,
                valiant_trials(h, size));
    text_format(text, ", and his bound 2h(S + ln h) is %.15g", valiant_trials_bound(h, size));
    if (guarantee->k)
        text_format(text, ", or %.15g with S = (2n)^(k+1)",
                    valiant_trials_bound(h, pow(guarantee->literals, guarantee->k + 1)));
    text_add(text, ".");
}

bool guarantee_state(PacTask *task, const Guarantee *guarantee) {
    const double delta = task->problem->options.delta;
    const double epsilon = task->problem->options.epsilon;
    Text text = {0};
    phrase_bound(&text, guarantee, delta);
    bool ok = state(task, &text);
    phrase_assumptions(&text, guarantee);
    ok = ok && state(task, &text);
    if (epsilon > 0) {
        phrase_needed(&text, guarantee, epsilon, delta);
        ok = ok && state(task, &text);
    }
    phrase_reference(&text, guarantee, fmax(2, 1 / (epsilon > 0 ? fmin(epsilon, delta) : delta)));
    ok = ok && state(task, &text);
    text_free(&text);
    return ok;
}
