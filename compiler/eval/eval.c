#include "compiler/eval/eval.h"

#include "compiler/eval/giveaway.h"
#include "compiler/eval/validator.h"
#include "compiler/input/identifiers.h"
#include "compiler/problem/costs.h"

bool evaluate_rules(Evaluation *evaluation, const Problem *problem, Diagnostics *diagnostics) {
    Validator validator = {evaluation, problem, .diagnostics = diagnostics};
    return validator_finish(&validator, validator_start(&validator, TESTED_AS_GIVEN) &&
                                            validator_test(&validator, &problem->system, NULL,
                                                           problem->examples.count) &&
                                            validator_measure(&validator));
}

bool evaluate(Evaluation *evaluation, Problem *problem, Diagnostics *diagnostics) {
    const char *test = problem->options.test;
    *evaluation = (Evaluation){0};
    if (!require_goal(problem, diagnostics))
        return false;
    if (!problem->examples.count && problem->system.rules.count)
        return test ? costs_override(problem, diagnostics) &&
                          evaluate_rules_on(evaluation, problem, (Input){.path = test}, diagnostics)
                    : report_error(
                          diagnostics, NOWHERE,
                          "there are rules but no examples; give --test TABLE to score the rules");
    report_identifiers(problem, diagnostics);
    return report_giveaways(problem, diagnostics) &&
           (test ? learn_and_test(evaluation, problem, diagnostics)
                 : cross_validate(evaluation, problem, diagnostics));
}
