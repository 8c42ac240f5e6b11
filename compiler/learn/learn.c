#include "compiler/learn/learn.h"

#include "compiler/check/review.h"
#include "compiler/input/identifiers.h"
#include "compiler/learn/associations/associations.h"
#include "compiler/learn/classifier/classifier.h"
#include "compiler/learn/consistent/consistent.h"
#include "compiler/learn/cuts.h"
#include "compiler/learn/exact/exact.h"
#include "compiler/learn/pac/pac.h"
#include "compiler/problem/axioms.h"
#include "compiler/problem/costs.h"
#include "compiler/problem/descriptors.h"
#include "compiler/problem/monotone.h"
#include "runtime/formula.h"

#include <assert.h>

// A flag that does nothing usually means that --goal or --method was forgotten.
static void warn_of_idle_options(const Problem *problem, Diagnostics *diagnostics) {
    static const char classifier[] = "a goal and --method approximate or list";
    const Options *options = &problem->options;
    static const struct {
        const char *name, *needs;
        Method first, last;
    } uses[] = {
        {"size", classifier, METHOD_APPROXIMATE, METHOD_LIST},
        {"balance", classifier, METHOD_APPROXIMATE, METHOD_LIST},
        {"cost", classifier, METHOD_APPROXIMATE, METHOD_LIST},
        {"weight", classifier, METHOD_APPROXIMATE, METHOD_LIST},
        {"positive", classifier, METHOD_APPROXIMATE, METHOD_LIST},
        {"derive", classifier, METHOD_APPROXIMATE, METHOD_LIST},
        {"points", "a goal and --method approximate", METHOD_APPROXIMATE, METHOD_APPROXIMATE},
        {"delta", "--method kcnf or dnf", METHOD_KCNF, METHOD_DNF},
        {"epsilon", "--method kcnf or dnf", METHOD_KCNF, METHOD_DNF},
        {"oracle", "--method dnf", METHOD_DNF, METHOD_DNF},
        {"oracle-program", "--method dnf", METHOD_DNF, METHOD_DNF},
    };
    for (size_t i = 0; i < COUNT_OF(uses); i++)
        if (option_is_given(options, option_named(uses[i].name)) &&
            (options->method < uses[i].first || options->method > uses[i].last))
            report_warning(diagnostics, NOWHERE, "--%s has no effect without %s", uses[i].name,
                           uses[i].needs);
    if (problem->examples.weights.count && !options->weight && !options_choose_classifier(options))
        report_warning(diagnostics, NOWHERE, "the rows' weights have no effect without %s",
                       classifier);
}

// What the input said of an earlier result no longer holds: the settings start afresh.
static bool state_options(const Options *options, RuleSystem *system) {
    system->settings.count = 0;
    system->notes.count = system->claims ? 0 : system->notes.count;
    system->claims = 0;
    for (uint32_t i = 0; option_at(i); i++) {
        const OptionSpec *spec = option_at(i);
        if ((spec->scope & FOR_RESULTS) &&
            (option_is_given(options, spec) || spec == option_named("method")))
            system_state(system, spec->name, option_text(options, spec, &system->pool));
    }
    return !system->pool.failed;
}

static bool has_weight(const Examples *examples) {
    LIST_FOR_EACH (const double, weight, &examples->weights)
        if (*weight > 0)
            return true;
    return !examples->weights.count;
}

// Settles the method, and refuses the options that it could not honour.
static bool resolve_method(Problem *problem, Diagnostics *diagnostics) {
    Options *options = &problem->options;
    if (option_is_given(options, option_named("min-confidence"))) {
        if (options->consistent ||
            (options->method != METHOD_DEFAULT && options->method != METHOD_ASSOCIATIONS))
            return report_error(diagnostics, NOWHERE,
                                "--min-confidence asks for associations, so it needs --method "
                                "associations or none, and no --consistent");
        options->method = METHOD_ASSOCIATIONS;
    }
    if (options->method == METHOD_DEFAULT)
        options->method =
            problem->system.goals.count && !options->consistent ? METHOD_APPROXIMATE : METHOD_EXACT;
    if (options->consistent && options->method != METHOD_EXACT)
        return report_error(diagnostics, NOWHERE, "--consistent needs --method exact");
    warn_of_idle_options(problem, diagnostics);
    // They would be stored, and so stand as a promise that nothing has kept.
    if ((options->increasing || options->decreasing) && !options_choose_classifier(options))
        return report_error(
            diagnostics, NOWHERE,
            "--increasing and --decreasing need a goal and --method approximate or list");
    if (!options_choose_pac(options) && problem->goal_value != NO_INDEX)
        return report_error(diagnostics, NOWHERE,
                            "a goal with a value is for --method kcnf or dnf; give just '%s'",
                            attribute_at(&problem->system, problem->system.goals.items[0])->name);
    return true;
}

static bool prepare_examples(Problem *problem, Diagnostics *diagnostics) {
    const Options *options = &problem->options;
    const Location input = {.file = problem->files.count ? problem->files.items[0] : NULL};
    report_identifiers(problem, diagnostics);
    if (problem->identifiers.count && !problem->system.attributes.count)
        return report_error(diagnostics, input, "there are only identifiers to learn from");
    const bool reads_sparse = options->method == METHOD_ASSOCIATIONS ||
                              (options->method == METHOD_EXACT && !problem->system.goals.count &&
                               !problem->system.rules.count);
    if ((!reads_sparse && !problem_make_dense(problem, diagnostics)) ||
        !axioms_complete_examples(&problem->system, &problem->examples, diagnostics))
        return false;
    if (problem->examples.count == 0 && problem->streamed.count == 0)
        return report_error(diagnostics, input, "there are no examples to learn from");
    if (options_choose_classifier(options) && !has_weight(&problem->examples))
        return report_error(diagnostics, input, "every example has the weight 0");
    return true;
}

// For the learners that work from fixed descriptors.
static bool prepare_cuts(Problem *problem, Diagnostics *diagnostics) {
    const Options *options = &problem->options;
    // Cuts that were fitted to a goal would pass for associations with it.
    if (options->method == METHOD_ASSOCIATIONS)
        return descriptors_choose_cuts(&problem->system, &problem->examples) ||
               report_out_of_memory(diagnostics);
    return options->method != METHOD_EXACT || options->consistent ||
           choose_cuts(problem, diagnostics) || report_out_of_memory(diagnostics);
}

// Sets the costs, and finds any fault in the other options that name classes and attributes.
static bool prepare_classifier(const Problem *problem, RuleSystem *result,
                               Diagnostics *diagnostics) {
    Monotone monotone;
    if (!options_choose_classifier(&problem->options))
        return true;
    if (!costs_choose(result, problem, diagnostics) ||
        !monotone_resolve(&monotone, result, &problem->options, &result->pool, diagnostics))
        return false;
    // It is stored as the goal spells it, which is all that a scorecard looks for.
    return !problem->options.positive ||
           system_state(
               result, "positive",
               attribute_at(result, monotone.goal)->values.items[monotone.positive].name) ||
           report_out_of_memory(diagnostics);
}

// An attribute that the learner declared is derived, or tied to another by axioms, or else the goal
// of examples that are all positive.
static bool adopt_result(Problem *problem, RuleSystem *result) {
    Examples *examples = &problem->examples;
    const uint32_t known = problem->system.attributes.count;
    problem_replace_system(problem, result);
    if (!examples_widen(examples, &problem->system))
        return false;
    for (uint32_t added = known; added < examples->columns.count; added++) {
        if (attribute_at(&problem->system, added)->formula) {
            if (!examples_derive(examples, &problem->system, added))
                return false;
            continue;
        }
        if (!options_choose_pac(&problem->options))
            continue;
        assert(system_is_goal(&problem->system, added));
        for (uint32_t row = 0; row < examples->count; row++)
            examples_set(examples, row, added, (Datum){.value = VALUE_TRUE});
    }
    return true;
}

// The learner keeps its own rules apart, but cannot follow every chain of the input's.
static bool confirm_consistency(Problem *problem, bool has_kept_rules, Diagnostics *diagnostics) {
    RuleSystem *system = &problem->system;
    bool proved = true;
    if (system->claims & CLAIM_CONSISTENT && has_kept_rules &&
        !prove_consistent(problem, &proved, diagnostics))
        return false;
    system->claims &= proved ? ~0U : ~(unsigned)CLAIM_CONSISTENT;
    return true;
}

// The same goes for --increasing and --decreasing, which are stored as a promise.
static bool confirm_directions(const Problem *problem, bool has_kept_rules,
                               Diagnostics *diagnostics) {
    return !has_kept_rules || !(problem->options.increasing || problem->options.decreasing) ||
           require_monotone(problem, diagnostics);
}

static LearnFunction *learner_for(const Options *options) {
    static LearnFunction *const learners[] = {
        [METHOD_EXACT] = learn_exact,     [METHOD_APPROXIMATE] = learn_classifier,
        [METHOD_LIST] = learn_classifier, [METHOD_KCNF] = learn_kcnf,
        [METHOD_DNF] = learn_dnf,         [METHOD_ASSOCIATIONS] = learn_associations};
    return options->consistent ? learn_consistent : learners[options->method];
}

bool learn(Problem *problem, Diagnostics *diagnostics) {
    if (!resolve_method(problem, diagnostics) || !prepare_examples(problem, diagnostics) ||
        !prepare_cuts(problem, diagnostics))
        return false;
    const bool has_kept_rules = problem->system.rules.count;
    const bool derives = problem->options.derive && options_choose_classifier(&problem->options);
    const uint32_t declared = problem->system.attributes.count;
    if (derives && !derive_attributes(problem, diagnostics->watch))
        return report_out_of_memory(diagnostics);
    RuleSystem result = {0};
    const bool ok =
        ((system_copy(&result, &problem->system) && state_options(&problem->options, &result)) ||
         report_out_of_memory(diagnostics)) &&
        prepare_classifier(problem, &result, diagnostics) &&
        learner_for(&problem->options)(problem, &result, diagnostics) &&
        ((adopt_result(problem, &result) && (!derives || drop_unused_derived(problem, declared))) ||
         report_out_of_memory(diagnostics)) &&
        confirm_consistency(problem, has_kept_rules, diagnostics) &&
        confirm_directions(problem, has_kept_rules, diagnostics);
    system_free(&result);
    return ok;
}
